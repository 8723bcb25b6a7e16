// The rest of what gcc says of the arithmetic types. picolibc builds its <stdint.h> from these.

#if __riscv_xlen == 64
#define __LONG_WIDTH__ 64
#define __INT32_C(value) value
#define __UINT32_C(value) value##U
#define __INT64_C(value) value##L
#define __UINT64_C(value) value##UL
#else
#define __LONG_WIDTH__ 32
#define __INT32_C(value) value##L
#define __UINT32_C(value) value##UL
#define __INT64_C(value) value##LL
#define __UINT64_C(value) value##ULL
#endif

#define __INT8_C(value) value
#define __UINT8_C(value) value
#define __INT16_C(value) value
#define __UINT16_C(value) value
#define __INTMAX_C(value) __INT64_C(value)
#define __UINTMAX_C(value) __UINT64_C(value)
#define __INT8_MAX__ 0x7f
#define __UINT8_MAX__ 0xff
#define __INT16_MAX__ 0x7fff
#define __UINT16_MAX__ 0xffff
#define __INT32_MAX__ __INT32_C(0x7fffffff)
#define __UINT32_MAX__ __UINT32_C(0xffffffff)
#define __INT64_MAX__ __INT64_C(0x7fffffffffffffff)
#define __UINT64_MAX__ __UINT64_C(0xffffffffffffffff)
#define __INTMAX_MAX__ __INT64_MAX__
#define __UINTMAX_MAX__ __UINT64_MAX__
#define __UINTPTR_MAX__ __SIZE_MAX__
#define __WINT_MIN__ 0U
#define __WINT_MAX__ 0xffffffffU
#define __SIZEOF_WINT_T__ 4
#define __SIG_ATOMIC_TYPE__ int
#define __SIG_ATOMIC_MIN__ (-__INT_MAX__ - 1)
#define __SIG_ATOMIC_MAX__ __INT_MAX__

#define __SCHAR_WIDTH__ 8
#define __SHRT_WIDTH__ 16
#define __INT_WIDTH__ 32
#define __LONG_LONG_WIDTH__ 64
#define __INTMAX_WIDTH__ 64
#define __WCHAR_WIDTH__ 32
#define __WINT_WIDTH__ 32
#define __SIG_ATOMIC_WIDTH__ 32
#define __INTPTR_WIDTH__ __LONG_WIDTH__
#define __PTRDIFF_WIDTH__ __LONG_WIDTH__
#define __SIZE_WIDTH__ __LONG_WIDTH__

#define __INT_LEAST8_TYPE__ __INT8_TYPE__
#define __UINT_LEAST8_TYPE__ __UINT8_TYPE__
#define __INT_LEAST8_MAX__ __INT8_MAX__
#define __UINT_LEAST8_MAX__ __UINT8_MAX__
#define __INT_LEAST8_WIDTH__ 8
#define __INT_LEAST16_TYPE__ __INT16_TYPE__
#define __UINT_LEAST16_TYPE__ __UINT16_TYPE__
#define __INT_LEAST16_MAX__ __INT16_MAX__
#define __UINT_LEAST16_MAX__ __UINT16_MAX__
#define __INT_LEAST16_WIDTH__ 16
#define __INT_LEAST32_TYPE__ __INT32_TYPE__
#define __UINT_LEAST32_TYPE__ __UINT32_TYPE__
#define __INT_LEAST32_MAX__ __INT32_MAX__
#define __UINT_LEAST32_MAX__ __UINT32_MAX__
#define __INT_LEAST32_WIDTH__ 32
#define __INT_LEAST64_TYPE__ __INT64_TYPE__
#define __UINT_LEAST64_TYPE__ __UINT64_TYPE__
#define __INT_LEAST64_MAX__ __INT64_MAX__
#define __UINT_LEAST64_MAX__ __UINT64_MAX__
#define __INT_LEAST64_WIDTH__ 64

// The two C libraries differ in the "fast" types.
#ifdef __GLASSC_PICOLIBC
#define __GLASSC_BY_LIBRARY(glibc, picolibc) picolibc
#else
#define __GLASSC_BY_LIBRARY(glibc, picolibc) glibc
#endif
#define __INT_FAST8_TYPE__ __GLASSC_BY_LIBRARY(signed char, int)
#define __UINT_FAST8_TYPE__ __GLASSC_BY_LIBRARY(unsigned char, unsigned int)
#define __INT_FAST8_MAX__ __GLASSC_BY_LIBRARY(0x7f, __INT_MAX__)
#define __UINT_FAST8_MAX__ __GLASSC_BY_LIBRARY(0xff, 0xffffffffU)
#define __INT_FAST8_WIDTH__ __GLASSC_BY_LIBRARY(8, 32)
#define __INT_FAST16_TYPE__ __GLASSC_BY_LIBRARY(long, int)
#define __UINT_FAST16_TYPE__ unsigned __INT_FAST16_TYPE__
#define __INT_FAST16_MAX__ __GLASSC_BY_LIBRARY(__LONG_MAX__, __INT_MAX__)
#define __UINT_FAST16_MAX__ __GLASSC_BY_LIBRARY(__SIZE_MAX__, 0xffffffffU)
#define __INT_FAST16_WIDTH__ __GLASSC_BY_LIBRARY(__LONG_WIDTH__, 32)
#define __INT_FAST32_TYPE__ __INT_FAST16_TYPE__
#define __UINT_FAST32_TYPE__ __UINT_FAST16_TYPE__
#define __INT_FAST32_MAX__ __INT_FAST16_MAX__
#define __UINT_FAST32_MAX__ __UINT_FAST16_MAX__
#define __INT_FAST32_WIDTH__ __INT_FAST16_WIDTH__
#define __INT_FAST64_TYPE__ __INT64_TYPE__
#define __UINT_FAST64_TYPE__ __UINT64_TYPE__
#define __INT_FAST64_MAX__ __INT64_MAX__
#define __UINT_FAST64_MAX__ __UINT64_MAX__
#define __INT_FAST64_WIDTH__ 64

// What <float.h> says, under gcc's names.
#define __FLT_RADIX__ 2
#define __DECIMAL_DIG__ 36
#define __FINITE_MATH_ONLY__ 0
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLT_MANT_DIG__ 24
#define __FLT_DIG__ 6
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MAX_EXP__ 128
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MAX_10_EXP__ 38
#define __FLT_MAX__ 0x1.fffffep+127F
#define __FLT_MIN__ 0x1p-126F
#define __FLT_DENORM_MIN__ 0x1p-149F
#define __FLT_EPSILON__ 0x1p-23F
#define __FLT_HAS_DENORM__ 1
#define __DBL_MANT_DIG__ 53
#define __DBL_DIG__ 15
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MAX_EXP__ 1024
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MAX_10_EXP__ 308
#define __DBL_MAX__ 0x1.fffffffffffffp+1023
#define __DBL_MIN__ 0x1p-1022
#define __DBL_DENORM_MIN__ 0x1p-1074
#define __DBL_EPSILON__ 0x1p-52
#define __DBL_HAS_DENORM__ 1
#define __LDBL_MANT_DIG__ 113
#define __LDBL_DIG__ 33
#define __LDBL_DECIMAL_DIG__ 36
#define __LDBL_MIN_EXP__ (-16381)
#define __LDBL_MAX_EXP__ 16384
#define __LDBL_MIN_10_EXP__ (-4931)
#define __LDBL_MAX_10_EXP__ 4932
#define __LDBL_MAX__ 0x1.ffffffffffffffffffffffffffffp+16383L
#define __LDBL_MIN__ 0x1p-16382L
#define __LDBL_DENORM_MIN__ 0x1p-16494L
#define __LDBL_EPSILON__ 0x1p-112L
#define __LDBL_HAS_DENORM__ 1
