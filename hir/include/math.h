// Mathematical functions.

#ifndef __GLASSC_MATH_H
#define __GLASSC_MATH_H

// The type in which `float` is computed.
typedef float float_t;

// The type in which `double` is computed.
typedef double double_t;

// The `double` that an overflow gives: infinity.
#define HUGE_VAL (__builtin_huge_val())
// The `float` that an overflow gives.
#define HUGE_VALF (__builtin_huge_valf())
// The `long double` that an overflow gives.
#define HUGE_VALL (__builtin_huge_vall())
// Positive infinity.
#define INFINITY (__builtin_inff())
// A value that is not a number, and equals nothing.
#define NAN (__builtin_nanf(""))
// The class of what is not a number.
#define FP_NAN 0
// The class of the infinities.
#define FP_INFINITE 1
// The class of the two zeros.
#define FP_ZERO 2
// The class of numbers too small to have full precision.
#define FP_SUBNORMAL 3
// The class of ordinary numbers.
#define FP_NORMAL 4
// What `ilogb` gives for zero.
#define FP_ILOGB0 (-2147483647)
// What `ilogb` gives for a NaN.
#define FP_ILOGBNAN 2147483647
// Errors set `errno`.
#define MATH_ERRNO 1
// Errors raise floating-point exceptions.
#define MATH_ERREXCEPT 2
#ifndef __GLASSC_PICOLIBC
// How these functions report errors.
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)
#else
// How these functions report errors.
#define math_errhandling MATH_ERREXCEPT
#endif

// The base of natural logarithms.
#define M_E 2.7182818284590452354
// The logarithm of e to base 2.
#define M_LOG2E 1.4426950408889634074
// The logarithm of e to base 10.
#define M_LOG10E 0.43429448190325182765
// The natural logarithm of 2.
#define M_LN2 0.69314718055994530942
// The natural logarithm of 10.
#define M_LN10 2.30258509299404568402
// Pi.
#define M_PI 3.14159265358979323846
// Half of pi.
#define M_PI_2 1.57079632679489661923
// A quarter of pi.
#define M_PI_4 0.78539816339744830962
// One over pi.
#define M_1_PI 0.31830988618379067154
// Two over pi.
#define M_2_PI 0.63661977236758134308
// Two over the square root of pi.
#define M_2_SQRTPI 1.12837916709551257390
// The square root of 2.
#define M_SQRT2 1.41421356237309504880
// The square root of a half.
#define M_SQRT1_2 0.70710678118654752440

// The functions behind `fpclassify` and `signbit`, one for each type.
int __fpclassify(double __x), __fpclassifyf(float __x), __fpclassifyl(long double __x);
int __signbit(double __x), __signbitf(float __x), __signbitl(long double __x);
#define __GLASSC_BY_TYPE(name, x) _Generic((x), float: name##f, long double: name##l, default: name)(x)

// The class of a value, from `FP_NAN` to `FP_NORMAL`.
#define fpclassify(x) __GLASSC_BY_TYPE(__fpclassify, x)
// Nonzero if the sign is negative, as it is for -0.0 too.
#define signbit(x) __GLASSC_BY_TYPE(__signbit, x)
// Whether the value is not a number.
#define isnan(x) (fpclassify(x) == FP_NAN)
// Whether the value is infinite.
#define isinf(x) (fpclassify(x) == FP_INFINITE)
// Whether the value is neither infinite nor a NaN.
#define isfinite(x) (fpclassify(x) >= FP_ZERO)
// Whether the value is finite, not zero and of full precision.
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
// `x > y`, which is false if either is a NaN.
#define isgreater(x, y) __builtin_isgreater(x, y)
// `x >= y`, which is false if either is a NaN.
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
// `x < y`, which is false if either is a NaN.
#define isless(x, y) __builtin_isless(x, y)
// `x <= y`, which is false if either is a NaN.
#define islessequal(x, y) __builtin_islessequal(x, y)
// `x < y || x > y`, which is false if either is a NaN.
#define islessgreater(x, y) __builtin_islessgreater(x, y)
// Whether either is a NaN.
#define isunordered(x, y) __builtin_isunordered(x, y)

// The angle in radians, from 0 to pi, whose cosine is `x`.
double acos(double __x);
// `acos` for `float`.
float acosf(float __x);
// `acos` for `long double`.
long double acosl(long double __x);

// The angle in radians, from -pi/2 to pi/2, whose sine is `x`.
double asin(double __x);
// `asin` for `float`.
float asinf(float __x);
// `asin` for `long double`.
long double asinl(long double __x);

// The angle in radians, from -pi/2 to pi/2, whose tangent is `x`.
double atan(double __x);
// `atan` for `float`.
float atanf(float __x);
// `atan` for `long double`.
long double atanl(long double __x);

// The angle in radians, from -pi to pi, of the point (x, y).
double atan2(double __y, double __x);
// `atan2` for `float`.
float atan2f(float __y, float __x);
// `atan2` for `long double`.
long double atan2l(long double __y, long double __x);

// The cosine of an angle in radians.
double cos(double __x);
// `cos` for `float`.
float cosf(float __x);
// `cos` for `long double`.
long double cosl(long double __x);

// The sine of an angle in radians.
double sin(double __x);
// `sin` for `float`.
float sinf(float __x);
// `sin` for `long double`.
long double sinl(long double __x);

// The tangent of an angle in radians.
double tan(double __x);
// `tan` for `float`.
float tanf(float __x);
// `tan` for `long double`.
long double tanl(long double __x);

// The inverse hyperbolic cosine.
double acosh(double __x);
// `acosh` for `float`.
float acoshf(float __x);
// `acosh` for `long double`.
long double acoshl(long double __x);

// The inverse hyperbolic sine.
double asinh(double __x);
// `asinh` for `float`.
float asinhf(float __x);
// `asinh` for `long double`.
long double asinhl(long double __x);

// The inverse hyperbolic tangent.
double atanh(double __x);
// `atanh` for `float`.
float atanhf(float __x);
// `atanh` for `long double`.
long double atanhl(long double __x);

// The hyperbolic cosine.
double cosh(double __x);
// `cosh` for `float`.
float coshf(float __x);
// `cosh` for `long double`.
long double coshl(long double __x);

// The hyperbolic sine.
double sinh(double __x);
// `sinh` for `float`.
float sinhf(float __x);
// `sinh` for `long double`.
long double sinhl(long double __x);

// The hyperbolic tangent.
double tanh(double __x);
// `tanh` for `float`.
float tanhf(float __x);
// `tanh` for `long double`.
long double tanhl(long double __x);

// e to the power `x`.
double exp(double __x);
// `exp` for `float`.
float expf(float __x);
// `exp` for `long double`.
long double expl(long double __x);

// 2 to the power `x`.
double exp2(double __x);
// `exp2` for `float`.
float exp2f(float __x);
// `exp2` for `long double`.
long double exp2l(long double __x);

// `exp(x) - 1`, accurate near zero.
double expm1(double __x);
// `expm1` for `float`.
float expm1f(float __x);
// `expm1` for `long double`.
long double expm1l(long double __x);

// Splits `x` into a fraction from 0.5 up to 1, which it returns, and a power of two.
double frexp(double __x, int *__exponent);
// `frexp` for `float`.
float frexpf(float __x, int *__exponent);
// `frexp` for `long double`.
long double frexpl(long double __x, int *__exponent);

// The binary exponent of `x`, as an integer.
int ilogb(double __x);
// `ilogb` for `float`.
int ilogbf(float __x);
// `ilogb` for `long double`.
int ilogbl(long double __x);

// `x` times 2 to the power `exponent`.
double ldexp(double __x, int __exponent);
// `ldexp` for `float`.
float ldexpf(float __x, int __exponent);
// `ldexp` for `long double`.
long double ldexpl(long double __x, int __exponent);

// The natural logarithm.
double log(double __x);
// `log` for `float`.
float logf(float __x);
// `log` for `long double`.
long double logl(long double __x);

// The logarithm to base 10.
double log10(double __x);
// `log10` for `float`.
float log10f(float __x);
// `log10` for `long double`.
long double log10l(long double __x);

// `log(1 + x)`, accurate near zero.
double log1p(double __x);
// `log1p` for `float`.
float log1pf(float __x);
// `log1p` for `long double`.
long double log1pl(long double __x);

// The logarithm to base 2.
double log2(double __x);
// `log2` for `float`.
float log2f(float __x);
// `log2` for `long double`.
long double log2l(long double __x);

// The binary exponent of `x`.
double logb(double __x);
// `logb` for `float`.
float logbf(float __x);
// `logb` for `long double`.
long double logbl(long double __x);

// Stores the whole part of `x` and returns its fraction.
double modf(double __x, double *__whole);
// `modf` for `float`.
float modff(float __x, float *__whole);
// `modf` for `long double`.
long double modfl(long double __x, long double *__whole);

// `x` times 2 to the power `exponent`.
double scalbn(double __x, int __exponent);
// `scalbn` for `float`.
float scalbnf(float __x, int __exponent);
// `scalbn` for `long double`.
long double scalbnl(long double __x, int __exponent);

// `x` times 2 to the power `exponent`.
double scalbln(double __x, long __exponent);
// `scalbln` for `float`.
float scalblnf(float __x, long __exponent);
// `scalbln` for `long double`.
long double scalblnl(long double __x, long __exponent);

// The cube root.
double cbrt(double __x);
// `cbrt` for `float`.
float cbrtf(float __x);
// `cbrt` for `long double`.
long double cbrtl(long double __x);

// The absolute value.
double fabs(double __x);
// `fabs` for `float`.
float fabsf(float __x);
// `fabs` for `long double`.
long double fabsl(long double __x);

// The length of the vector (x, y), with no overflow on the way.
double hypot(double __x, double __y);
// `hypot` for `float`.
float hypotf(float __x, float __y);
// `hypot` for `long double`.
long double hypotl(long double __x, long double __y);

// `base` to the power `exponent`.
double pow(double __base, double __exponent);
// `pow` for `float`.
float powf(float __base, float __exponent);
// `pow` for `long double`.
long double powl(long double __base, long double __exponent);

// The square root.
double sqrt(double __x);
// `sqrt` for `float`.
float sqrtf(float __x);
// `sqrt` for `long double`.
long double sqrtl(long double __x);

// The error function.
double erf(double __x);
// `erf` for `float`.
float erff(float __x);
// `erf` for `long double`.
long double erfl(long double __x);

// `1 - erf(x)`, accurate for large `x`.
double erfc(double __x);
// `erfc` for `float`.
float erfcf(float __x);
// `erfc` for `long double`.
long double erfcl(long double __x);

// The natural logarithm of the magnitude of the gamma function.
double lgamma(double __x);
// `lgamma` for `float`.
float lgammaf(float __x);
// `lgamma` for `long double`.
long double lgammal(long double __x);

// The gamma function.
double tgamma(double __x);
// `tgamma` for `float`.
float tgammaf(float __x);
// `tgamma` for `long double`.
long double tgammal(long double __x);

// Rounds up to a whole number.
double ceil(double __x);
// `ceil` for `float`.
float ceilf(float __x);
// `ceil` for `long double`.
long double ceill(long double __x);

// Rounds down to a whole number.
double floor(double __x);
// `floor` for `float`.
float floorf(float __x);
// `floor` for `long double`.
long double floorl(long double __x);

// Rounds to the nearest whole number, a tie to the even one, and raises no exception.
double nearbyint(double __x);
// `nearbyint` for `float`.
float nearbyintf(float __x);
// `nearbyint` for `long double`.
long double nearbyintl(long double __x);

// Rounds to the nearest whole number, a tie to the even one.
double rint(double __x);
// `rint` for `float`.
float rintf(float __x);
// `rint` for `long double`.
long double rintl(long double __x);

// Rounds to the nearest `long`, a tie to the even one.
long lrint(double __x);
// `lrint` for `float`.
long lrintf(float __x);
// `lrint` for `long double`.
long lrintl(long double __x);

// Rounds to the nearest `long long`, a tie to the even one.
long long llrint(double __x);
// `llrint` for `float`.
long long llrintf(float __x);
// `llrint` for `long double`.
long long llrintl(long double __x);

// Rounds to the nearest whole number, a tie away from zero.
double round(double __x);
// `round` for `float`.
float roundf(float __x);
// `round` for `long double`.
long double roundl(long double __x);

// Rounds to the nearest `long`, a tie away from zero.
long lround(double __x);
// `lround` for `float`.
long lroundf(float __x);
// `lround` for `long double`.
long lroundl(long double __x);

// Rounds to the nearest `long long`, a tie away from zero.
long long llround(double __x);
// `llround` for `float`.
long long llroundf(float __x);
// `llround` for `long double`.
long long llroundl(long double __x);

// Rounds toward zero to a whole number.
double trunc(double __x);
// `trunc` for `float`.
float truncf(float __x);
// `trunc` for `long double`.
long double truncl(long double __x);

// The remainder of `x / y`, with the sign of `x`.
double fmod(double __x, double __y);
// `fmod` for `float`.
float fmodf(float __x, float __y);
// `fmod` for `long double`.
long double fmodl(long double __x, long double __y);

// The distance from the nearest multiple of `y` to `x`.
double remainder(double __x, double __y);
// `remainder` for `float`.
float remainderf(float __x, float __y);
// `remainder` for `long double`.
long double remainderl(long double __x, long double __y);

// The same as `remainder`, and stores the low bits of the quotient.
double remquo(double __x, double __y, int *__quotient);
// `remquo` for `float`.
float remquof(float __x, float __y, int *__quotient);
// `remquo` for `long double`.
long double remquol(long double __x, long double __y, int *__quotient);

// The first value with the sign of the second.
double copysign(double __magnitude, double __sign);
// `copysign` for `float`.
float copysignf(float __magnitude, float __sign);
// `copysign` for `long double`.
long double copysignl(long double __magnitude, long double __sign);

// A quiet NaN.
double nan(const char *__payload);
// `nan` for `float`.
float nanf(const char *__payload);
// `nan` for `long double`.
long double nanl(const char *__payload);

// The next value in the given direction.
double nextafter(double __from, double __toward);
// `nextafter` for `float`.
float nextafterf(float __from, float __toward);
// `nextafter` for `long double`.
long double nextafterl(long double __from, long double __toward);

// The next value in the given direction.
double nexttoward(double __from, long double __toward);
// `nexttoward` for `float`.
float nexttowardf(float __from, long double __toward);
// `nexttoward` for `long double`.
long double nexttowardl(long double __from, long double __toward);

// `x - y`, or zero if that is negative.
double fdim(double __x, double __y);
// `fdim` for `float`.
float fdimf(float __x, float __y);
// `fdim` for `long double`.
long double fdiml(long double __x, long double __y);

// The larger value. A NaN is passed over.
double fmax(double __x, double __y);
// `fmax` for `float`.
float fmaxf(float __x, float __y);
// `fmax` for `long double`.
long double fmaxl(long double __x, long double __y);

// The smaller value. A NaN is passed over.
double fmin(double __x, double __y);
// `fmin` for `float`.
float fminf(float __x, float __y);
// `fmin` for `long double`.
long double fminl(long double __x, long double __y);

// `x * y + z`, rounded once.
double fma(double __x, double __y, double __z);
// `fma` for `float`.
float fmaf(float __x, float __y, float __z);
// `fma` for `long double`.
long double fmal(long double __x, long double __y, long double __z);

#endif
