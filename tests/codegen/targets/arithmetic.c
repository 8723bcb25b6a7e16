// Every operation on floats, and every product and quotient, on values at the edges of their types.
// It prints one hash for each kind.
#include <stdio.h>
#include <string.h>

#define LENGTH(array) (int)(sizeof array / sizeof *array)

static unsigned long long hash;

static void add(unsigned long long value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 29); }

static void report(const char *kind) {
    printf("%s %08x%08x\n", kind, (unsigned)(hash >> 32), (unsigned)hash);
    hash = 0;
}

// The sign of a NaN differs between libgcc and the hardware.
static void add_double(double value) {
    unsigned long long bits = 1;
    if (value == value) memcpy(&bits, &value, sizeof value);
    add(bits);
}

static void add_float(float value) {
    union { float value; int bits; } both = {value};
    add(value == value ? both.bits < 0 ? -(long long)both.bits : both.bits : 1);
}

volatile double doubles[] = {0.0, -0.0, 1.0, -1.5, 0.1, 3e9, -7e17, 1e-310, 1.0 / 0.0, 0.0 / 0.0};
volatile long long integers[] = {0, 1, -1, 7, -100, 0x7fffffff, 0x80000001, 0x123456789abcdef, -0x7edcba9876543210};

#define FLOAT_OPERATIONS(type, add_value)                                         \
    for (int i = 0; i < LENGTH(doubles); i++) {                                   \
        for (int j = 0; j < LENGTH(doubles); j++) {                               \
            type x = doubles[i], y = doubles[j];                                  \
            add_value(x + y), add_value(x - y), add_value(x * y), add_value(x / y); \
            add_value(-x), add_value(x * 2.5f - y / 4);                           \
            add((x == y) | (x != y) << 1 | (x < y) << 2 | (x <= y) << 3 | (x > y) << 4 | (x >= y) << 5); \
            if (x < y) add(1);                                                    \
            if (!(x >= y)) add(2);                                                \
            if (x) add(3);                                                        \
        }                                                                         \
        type x = doubles[i];                                                      \
        if (x > -2e9 && x < 2e9) add((int)x);                                     \
        if (x >= 0 && x < 4e9) add((unsigned)x);                                  \
        if (x > -9e18 && x < 9e18) add((long long)x);                             \
        if (x >= 0 && x < 1e19) add((unsigned long long)x);                       \
        add_double(x), add_float(x), add_double((long double)x * 3);              \
    }                                                                             \
    for (int i = 0; i < LENGTH(integers); i++) {                                  \
        long long n = integers[i];                                                \
        add_value((type)(int)n), add_value((type)(unsigned)n);                    \
        add_value((type)n), add_value((type)(unsigned long long)n);               \
    }                                                                             \
    report(#type)

#define INTEGER_OPERATIONS(type)                                                  \
    for (int i = 0; i < LENGTH(integers); i++) {                                  \
        type x = integers[i];                                                     \
        unsigned long long bits = x;                                              \
        for (int j = 0; j < LENGTH(integers); j++) {                              \
            type y = integers[j];                                                 \
            add((type)(bits * y));                                                \
            if (y != 0) add(x / y), add(x % y);                                   \
        }                                                                         \
        add((unsigned)x * 60), add((unsigned)x * -7), add((unsigned)x * 0x55555555); \
        add(bits * 10), add(bits * -1000), add(bits * 0x8000000000000000);        \
        add(x / 10), add(x % 1000), add(x / 16), add(x % 8), add(x / -3);         \
    }                                                                             \
    report(#type)

// More floats live across the calls than there are registers.
static float crowded(float a, double b) {
    float c = a + 1, d = a * c, e = c - d, f = d * 0.5f;
    double g = b + a, h = g * b, i = h - c;
    add_double(i);
    add_float(f);
    return a + c + d + e + f + g + h + i;
}

int main(void) {
    FLOAT_OPERATIONS(float, add_float);
    FLOAT_OPERATIONS(double, add_double);
    INTEGER_OPERATIONS(int);
    INTEGER_OPERATIONS(unsigned);
    INTEGER_OPERATIONS(long long);
    INTEGER_OPERATIONS(unsigned long long);
#ifdef __SIZEOF_INT128__
    add((unsigned __int128)integers[7] * integers[8] >> 64);
#endif
    add_float(crowded(doubles[4], doubles[3]));
    report("others");
    printf("%.3f %g\n", doubles[3], (float)doubles[4]);
}
