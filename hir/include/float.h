// The properties of the floating types: IEEE 754 single, double and quadruple precision.

#ifndef __GLASSC_FLOAT_H
#define __GLASSC_FLOAT_H

// The base of the exponent.
#define FLT_RADIX 2
// Results are rounded to the nearest value.
#define FLT_ROUNDS 1
// Each operation is done in the precision of its own type.
#define FLT_EVAL_METHOD __FLT_EVAL_METHOD__
// How many decimal digits tell all values of the widest type apart.
#define DECIMAL_DIG 36

// The bits of precision of a `float`.
#define FLT_MANT_DIG 24
// How many decimal digits survive a round trip through a `float`.
#define FLT_DIG 6
// How many decimal digits tell all values of `float` apart.
#define FLT_DECIMAL_DIG 9
// One more than the lowest power of two that is a normal `float`.
#define FLT_MIN_EXP (-125)
// One more than the highest power of two that is a `float`.
#define FLT_MAX_EXP 128
// The lowest power of ten in the normal range of `float`.
#define FLT_MIN_10_EXP (-37)
// The highest power of ten in the range of `float`.
#define FLT_MAX_10_EXP 38
// The largest finite `float`.
#define FLT_MAX 0x1.fffffep+127F
// The smallest positive `float` that has full precision.
#define FLT_MIN 0x1p-126F
// The smallest positive `float`.
#define FLT_TRUE_MIN 0x1p-149F
// The distance from 1 to the next `float`.
#define FLT_EPSILON 0x1p-23F
// A `float` can be subnormal.
#define FLT_HAS_SUBNORM 1

// The bits of precision of a `double`.
#define DBL_MANT_DIG 53
// How many decimal digits survive a round trip through a `double`.
#define DBL_DIG 15
// How many decimal digits tell all values of `double` apart.
#define DBL_DECIMAL_DIG 17
// One more than the lowest power of two that is a normal `double`.
#define DBL_MIN_EXP (-1021)
// One more than the highest power of two that is a `double`.
#define DBL_MAX_EXP 1024
// The lowest power of ten in the normal range of `double`.
#define DBL_MIN_10_EXP (-307)
// The highest power of ten in the range of `double`.
#define DBL_MAX_10_EXP 308
// The largest finite `double`.
#define DBL_MAX 0x1.fffffffffffffp+1023
// The smallest positive `double` that has full precision.
#define DBL_MIN 0x1p-1022
// The smallest positive `double`.
#define DBL_TRUE_MIN 0x1p-1074
// The distance from 1 to the next `double`.
#define DBL_EPSILON 0x1p-52
// A `double` can be subnormal.
#define DBL_HAS_SUBNORM 1

// The bits of precision of a `long double`.
#define LDBL_MANT_DIG 113
// How many decimal digits survive a round trip through a `long double`.
#define LDBL_DIG 33
// How many decimal digits tell all values of `long double` apart.
#define LDBL_DECIMAL_DIG 36
// One more than the lowest power of two that is a normal `long double`.
#define LDBL_MIN_EXP (-16381)
// One more than the highest power of two that is a `long double`.
#define LDBL_MAX_EXP 16384
// The lowest power of ten in the normal range of `long double`.
#define LDBL_MIN_10_EXP (-4931)
// The highest power of ten in the range of `long double`.
#define LDBL_MAX_10_EXP 4932
// The largest finite `long double`.
#define LDBL_MAX 0x1.ffffffffffffffffffffffffffffp+16383L
// The smallest positive `long double` that has full precision.
#define LDBL_MIN 0x1p-16382L
// The smallest positive `long double`.
#define LDBL_TRUE_MIN 0x1p-16494L
// The distance from 1 to the next `long double`.
#define LDBL_EPSILON 0x1p-112L
// A `long double` can be subnormal.
#define LDBL_HAS_SUBNORM 1

#endif
