// Each constraint and modifier, and operands of each type.
#include <stdio.h>

struct pair { int first, second; unsigned flag : 3; };
int table[4] = {10, 20, 30, 40};

static long subtract(long a, long b) {
    long difference;
    asm("sub %[out], %[a], %[b]" : [out] "=r"(difference) : [a] "r"(a), [b] "r"(b));
    return difference;
}

static long early(long a, long b) {
    long sum;
    asm("li %0, 100; add %0, %0, %1; add %0, %0, %2" : "=&r"(sum) : "r"(a), "r"(b));
    return sum;
}

#define ADD(x, y) ({ long sum; asm("add%i2 %0, %1, %2" : "=r"(sum) : "r"(x), "rI"(y)); sum; })
#define NUMBER(x) ({ long number; asm("li %0, %1" : "=r"(number) : "n"(x)); number; })

static void constants(long n) {
    printf("%ld %ld %ld\n", ADD(n, 5), ADD(n, 5000), ADD(n, n));
    printf("%ld %ld %ld\n", NUMBER(0xffffffffu), NUMBER((unsigned char)200), NUMBER(sizeof table));

    long shifted, zero, any, rest;
    int *third;
    asm("slli %0, %1, %2" : "=r"(shifted) : "r"(n), "K"(4));
    asm("mv %0, %z1" : "=r"(zero) : "rJ"(0));
    asm("li %0, %1" : "=r"(any) : "g"(77));
    asm("li %0, 17 %% 5" : "=r"(rest));
    asm("lla %0, %1" : "=r"(third) : "i"(&table[2]));
    printf("%ld %ld %ld %ld %d\n", shifted, zero, any, rest, *third);
}

static void narrow(void) {
    signed char small;
    unsigned short half;
    int word;
    struct pair bits = {0};
    asm("li %0, 0x1ff; li %1, -2; li %2, 0x80000001; li %3, 13"
        : "=r"(small), "=r"(half), "=r"(word), "=r"(bits.flag));
    printf("%d %d %lld %d\n", small, half, (long long)word, bits.flag);
}

static void floats(float x, double y) {
    float from_bits;
    int bits;
    asm("fsqrt.s %0, %1" : "=f"(x) : "0"(x));
    asm("fmadd.d %0, %0, %1, %2" : "+f"(y) : "f"(2.5), "f"(0.1));
    asm("mv %0, %1" : "=r"(bits) : "r"(x));
    asm("li %0, 0x40400000" : "=r"(from_bits));
    printf("%d %d %x %d\n", (int)x, (int)(y * 10), bits, (int)from_bits);
}

static void memory(void) {
    int cell = 1, loaded;
    struct pair pair = {3, 4};
    asm("lw %0, %1" : "=r"(loaded) : "m"(pair.second));
    asm("sw %1, %0" : "=m"(cell) : "r"(loaded + 1));
    asm("lw t0, %0; addi t0, t0, 2; sw t0, %0" : "+A"(cell) :: "t0");

    int row[2] = {0};
    asm("sw %2, 4(%1)" : "+m"(row) : "r"(row), "r"(9));
    printf("%d %d %d\n", loaded, cell, row[1]);
}

static void places(void) {
    int *cursor = table;
    asm("addi %0, %0, 1" : "+r"(*cursor++));

    long a = 1, b = 2;
    asm("" : "=r"(a), "=r"(b) : "1"(a), "0"(b));
    printf("%d %d %ld %ld\n", table[0], *cursor, a, b);
}

static long either(long n) {
    long low, high;
    asm("addi %0, %2, -1; addi %1, %2, 1" : "=&r"(low), "=r"(high) : "r"(n));
    return n & 1 ? low : high;
}

int main(void) {
    for (long i = 0; i < 40; i++) printf("%ld ", either(i));
    for (long i = 0; i < 3; i++) printf("%ld %ld\n", subtract(i, 7), early(i, i + 1));
    constants(3);
    narrow();
    floats(81, 4);
    memory();
    places();
}
