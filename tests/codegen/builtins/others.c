// The builtins that count bits, classify floats, measure objects and give hints.

#include <float.h>

#include "digest.h"

static volatile uint64_t integers[] = {0, 1, 40, -1, -40, 0x80000000, 0x7fffffff, 1ULL << 63, 1ULL << 32};

#define BITS(suffix)                                                                        \
    note(__builtin_ffs##suffix(n)), note(__builtin_clrsb##suffix(n));                       \
    note(__builtin_parity##suffix(n)), note(__builtin_popcount##suffix(n));                 \
    note(__builtin_clz##suffix(n | 2)), note(__builtin_ctz##suffix(n | 1u << 31));

_Static_assert(__builtin_ffs(40) == 4 && __builtin_clrsb(-1) == 31, "constants");

static void test_bits(void) {
    for (int i = 0; i < COUNT(integers); i++) {
        uint64_t n = integers[i];
        BITS() BITS(l) BITS(ll)
        note(__builtin_abs(n | 1)), note(__builtin_labs(n | 1)), note(__builtin_llabs(n | 1));
    }
    report("bits");
}

#define CLASSES(T, least)                                                                   \
    {                                                                                       \
        volatile T all[] = {0, -1, least, -least, least / 2, __builtin_inf(), -__builtin_inf(), \
                            __builtin_nan("")};                                             \
        for (int i = 0; i < COUNT(all); i++) {                                              \
            T x = all[i];                                                                   \
            note(__builtin_isnan(x)), note(!!__builtin_isinf(x)), note(__builtin_isinf_sign(x)); \
            note(__builtin_isfinite(x)), note(__builtin_isnormal(x));                       \
            note(__builtin_fpclassify(10, 11, 12, 13, 14, x));                              \
            note(__builtin_isless(x, 0)), note(__builtin_isgreaterequal(x, 0));             \
            note(__builtin_islessgreater(x, 0)), note(__builtin_isunordered(1.0, x));       \
        }                                                                                   \
        report(#T);                                                                         \
    }

static struct { char name[8]; int32_t id; } user;
static char buffer[20];

static void test_sizes(char *volatile unknown) {
    note(__builtin_object_size(buffer, 0)), note(__builtin_object_size(buffer + 5, 2));
    note(__builtin_object_size(&user.name[2], 0)), note(__builtin_object_size(&user.name[2], 1));
    note(__builtin_object_size(&user.id, 0)), note(__builtin_object_size("four", 0));
    note(__builtin_object_size(unknown, 0)), note(__builtin_object_size(unknown, 2));
    report("sizes");
}

static void test_hints(void) {
    char *cursor = buffer;
    __builtin_prefetch(cursor++, 1, 3);
    note((char *)__builtin_assume_aligned(cursor++, 1) - buffer), note(cursor - buffer);
    note(__builtin_expect_with_probability(cursor != 0, 1, 0.9));
    note(__builtin_frame_address(0) != 0);
    report("hints");
}

int main(void) {
    test_bits();
    CLASSES(float, FLT_MIN) CLASSES(double, DBL_MIN) CLASSES(long double, LDBL_MIN)
    test_sizes(buffer), test_hints();
}
