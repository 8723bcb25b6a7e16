// The patterns that Zba and Zbb have instructions for, and some that only look like them.
#include <stdio.h>

#define LENGTH(array) (int)(sizeof array / sizeof *array)

typedef unsigned long long u64;

volatile u64 values[] = {0, 1, 31, 32, 0x80, 0xffff8000, 0x7fffffff, 0x100000000, 0x8123456789abcdef, -1};
short shorts[8] = {1, -2, 3, -4, 5, -6, 7, -8};
int ints[8] = {10, 20, 30, 40, 50, 60, 70, 80};
u64 longs[8] = {100, 200, 300, 400, 500, 600, 700, 800};

static u64 hash;

static void add(u64 value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 29); }

#define PATTERNS(name, type, signed_type, width)                                  \
    void name(type x, type y) {                                                   \
        signed_type a = x, b = y;                                                 \
        int n = y & (width - 1);                                                  \
        add(x & ~y), add(~x | y), add(~(x ^ y)), add(x ^ ~y), add(x + (y << 2));  \
        add((signed char)x), add((short)x), add((unsigned short)x), add(x & 0xffff); \
        add(x << 5 | x >> (width - 5)), add(x << 5 | x >> (width - 6)), add(x << 5 | y >> (width - 5)); \
        add(x << n | x >> (-n & (width - 1))), add(x >> n | x << (-n & (width - 1))); \
        add(x << n | x >> n), add(x << (n & 7) | x >> (-n & 7));                  \
        if (n) add(x << n | x >> (width - n)), add(x << n | a >> (width - n));    \
        add(a < b ? a : b), add(a <= b ? b : a), add(x > y ? x : y), add(x >= y ? y : x); \
        add(a > 100 ? 100 : a), add(a < 0 ? 0 : a), add(a > 100 ? 101 : a), add(a < b ? b : 0); \
        if (a < b) a = b;                                                         \
        if (x > y) x = y;                                                         \
        add(a), add(x);                                                           \
    }
PATTERNS(of_ints, unsigned, int, 32)
PATTERNS(of_longs, u64, long long, 64)

void counts(u64 x) {
    unsigned low = x;
    add(__builtin_popcount(low)), add(__builtin_popcountll(x));
    add(__builtin_bswap16(x)), add(__builtin_bswap32(x)), add(__builtin_bswap64(x));
    if (low) add(__builtin_clz(low)), add(__builtin_ctz(low));
    if (x) add(__builtin_clzll(x)), add(__builtin_ctzll(x));
}

void indices(unsigned i, long j) {
    add(shorts[i]), add(ints[i]), add(longs[i]), add(((char *)ints)[i]);
    add(shorts[j]), add(ints[j]), add(longs[j]), add((u64)i << 7);
}

int main(void) {
    for (int i = 0; i < LENGTH(values); i++) {
        for (int j = 0; j < LENGTH(values); j++) {
            of_ints(values[i], values[j]);
            of_longs(values[i], values[j]);
        }
        counts(values[i]);
        indices(values[i] & 7, values[i] >> 61);
        add(values[i] + (unsigned)values[i] * 8ULL), add(values[i] ^ 1ULL << 63);
        printf("%08x\n", (unsigned)(hash >> 32));
    }
}
