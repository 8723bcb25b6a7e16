// The overflow builtins on mixes of types. With `-DALL_TYPES` it tries every mix.

#include "digest.h"

#ifdef __SIZEOF_INT128__
typedef __int128 widest;
typedef unsigned __int128 uwidest;
#else
typedef int64_t widest;
typedef uint64_t uwidest;
#endif

#define TOP ((uwidest)1 << (8 * sizeof(widest) - 1))

static const uwidest values[] = {
    0, 1, -1, -2, 127, -128, 0xffff, 0x7fffffff, -0x80000000LL, 0xffffffff, 0x100000000,
    0x180000001, 0x7fffffffffffffff, 0x8000000000000000, 0xffffffffffffffff, TOP - 1, TOP,
};

typedef void Check(uwidest, uwidest);

static void run(Check *check, const char *name) {
    for (int i = 0; i < COUNT(values); i++)
        for (int j = 0; j < COUNT(values); j++) check(values[i], values[j]);
    report(name);
}

#define TRY(op) \
    note(__builtin_##op##_overflow(a, b, &result)), note(result), note((uwidest)result >> 63 >> 1);

#define DEFINE(A, B, R)                                     \
    static void check_##A##B##R(uwidest x, uwidest y) {     \
        A a = x;                                            \
        B b = y;                                            \
        R result;                                           \
        TRY(add) TRY(sub) TRY(mul)                          \
    }
#define RUN(A, B, R) run(check_##A##B##R, #A " " #B " " #R);

#ifdef ALL_TYPES
#define RESULTS(F, A, B)                                                                     \
    F(A, B, int8_t) F(A, B, uint8_t) F(A, B, int16_t) F(A, B, uint16_t) F(A, B, int32_t)     \
    F(A, B, uint32_t) F(A, B, int64_t) F(A, B, uint64_t) F(A, B, widest) F(A, B, uwidest)
#define RIGHTS(F, A)                                                                         \
    RESULTS(F, A, int8_t) RESULTS(F, A, uint8_t) RESULTS(F, A, int16_t)                      \
    RESULTS(F, A, uint16_t) RESULTS(F, A, int32_t) RESULTS(F, A, uint32_t)                   \
    RESULTS(F, A, int64_t) RESULTS(F, A, uint64_t) RESULTS(F, A, widest) RESULTS(F, A, uwidest)
#define MIXES(F)                                                                             \
    RIGHTS(F, int8_t) RIGHTS(F, uint8_t) RIGHTS(F, int16_t) RIGHTS(F, uint16_t)              \
    RIGHTS(F, int32_t) RIGHTS(F, uint32_t) RIGHTS(F, int64_t) RIGHTS(F, uint64_t)            \
    RIGHTS(F, widest) RIGHTS(F, uwidest)
#else
#define MIXES(F)                                                                             \
    F(int32_t, int32_t, int32_t) F(uint32_t, uint32_t, uint32_t) F(int64_t, int64_t, int64_t) \
    F(uint64_t, uint64_t, uint64_t) F(int8_t, uint16_t, uint8_t) F(uint32_t, int32_t, int64_t) \
    F(uint32_t, uint32_t, int64_t) F(int64_t, uint64_t, int16_t) F(int32_t, int8_t, uint64_t) \
    F(uint64_t, int64_t, widest) F(widest, uwidest, widest)
#endif

MIXES(DEFINE)

_Static_assert(__builtin_add_overflow_p(0x7fffffff, 1, 0), "a constant");
_Static_assert(!__builtin_mul_overflow_p(-0x100000000, 0x80000000, 0LL), "the least value");
_Static_assert(__builtin_sub_overflow_p(0ULL, 1ULL, 0ULL), "a borrow");

static void check_other_forms(uwidest x, uwidest y) {
    struct { int narrow : 5; unsigned long long wide : 40; } fields = {0};
    note(__builtin_add_overflow_p((int8_t)x, (int8_t)y, fields.narrow));
    note(__builtin_mul_overflow_p((int64_t)x, (int64_t)y, fields.wide));

    int plain;
    unsigned long size;
    long long wide;
    note(__builtin_ssub_overflow(x, y, &plain)), note(plain);
    note(__builtin_umull_overflow(x, y, &size)), note(size);
    note(__builtin_saddll_overflow(x, y, &wide)), note(wide);

    // Each argument is evaluated once, and the result may replace an operand.
    int counts[2] = {0}, *next = counts;
    note(__builtin_add_overflow(plain++, counts[0], next++)), note(plain), note(next - counts);
    note(__builtin_mul_overflow(wide, wide, &wide)), note(wide);
}

int main(void) {
    MIXES(RUN)
    run(check_other_forms, "other forms");
}
