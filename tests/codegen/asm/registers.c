// Clobbers, register variables, and the `memory` clobber.
#include <stdio.h>

#define ALONE __attribute__((noinline))
volatile long seed = 3;

static long in_named_registers(long x, long y) {
    register long first asm("t3") = x;
    register long second asm("s5") = y;
    register double half asm("fs2") = 0.5;
    asm("fadd.d ft0, fs2, fs2; fcvt.w.d t0, ft0; sub t3, t3, s5; add t3, t3, t0"
        : "+r"(first) : "r"(second), "f"(half) : "t0", "ft0");
    return first;
}

ALONE static long wreck_saved(long n) {
    asm volatile("li ra, 0; li s1, 0; li s2, 0; li s11, 0; fcvt.d.w fs0, zero"
                 ::: "ra", "s1", "x18", "s11", "fs0");
    return n + 1;
}

ALONE static long wreck_all(long n) {
    long far[600];
    long a = n * 3, b = n * 5;
    far[n] = a;
    asm volatile(".irp r, 1,5,6,7,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                 "li x\\r, -1\n.endr"
                 ::: "ra", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0", "a1", "a2", "a3", "a4",
                     "a5", "a6", "a7", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10",
                     "s11", "memory");
    return a + b + far[seed];
}

static long many(long n) {
    long a = n, b = n + 1, c = n + 2, d = n + 3, e = n + 4, f = n + 5, sum;
    asm("add %0, %1, %2; add %0, %0, %7; add %3, %3, %8; add %4, %4, %9; sub %5, %5, %6"
        : "=&r"(sum), "+r"(a), "+r"(b), "+&r"(c), "+&r"(d), "+r"(e), "+r"(f)
        : "r"(n * 7), "r"(n * 11), "r"(n * 13));
    return sum + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f;
}

static int counter;

static void bump(int *cell) {
    asm volatile("lw t0, 0(%0); addi t0, t0, 1; sw t0, 0(%0)" :: "r"(cell) : "t0", "memory");
}

static void barrier(void) {
    int local = 5, total = 0;
    for (int i = 0; i < 10; i++) {
        counter += 2;
        bump(&counter);
        total += counter + local;
        bump(&local);
    }

    local = 40;
    bump(&local);
    printf("%d %d %d\n", counter, total, local);
}

int main(void) {
    double kept = seed * 1.5;
    long a = seed, b = seed * 2, c = seed * 5;
    for (int i = 0; i < 3; i++) {
        a += wreck_saved(b) + in_named_registers(c, i);
        b += wreck_all(seed) + many(a);
        printf("%ld %ld %ld %d\n", a, b, c, (int)(kept *= 2));
    }
    barrier();
}
