// The ranges of the integer types.

#ifndef __GLASSC_LIMITS_H
#define __GLASSC_LIMITS_H

// A C library's own header adds the limits of its system. glibc's looks for this name, so as not to ask for ours.
#define _GCC_LIMITS_H_
#if __has_include_next(<limits.h>)
#include_next <limits.h>
#endif

#ifndef MB_LEN_MAX
#ifndef __GLASSC_PICOLIBC
// The most bytes that one character takes in any locale.
#define MB_LEN_MAX 16
#else
// The most bytes that one character takes in any locale.
#define MB_LEN_MAX 1
#endif
#endif

// The number of bits in a byte.
#define CHAR_BIT __CHAR_BIT__
#ifdef __CHAR_UNSIGNED__
// The smallest `char`, which is unsigned on RISC-V.
#define CHAR_MIN 0
// The largest `char`.
#define CHAR_MAX UCHAR_MAX
#else
// The smallest `char`, which `-fsigned-char` has made signed.
#define CHAR_MIN SCHAR_MIN
// The largest `char`.
#define CHAR_MAX SCHAR_MAX
#endif

// The smallest `signed char`.
#define SCHAR_MIN (-SCHAR_MAX - 1)
// The largest `signed char`.
#define SCHAR_MAX __SCHAR_MAX__
// The largest `unsigned char`.
#define UCHAR_MAX (SCHAR_MAX * 2 + 1)

// The smallest `short`.
#define SHRT_MIN (-SHRT_MAX - 1)
// The largest `short`.
#define SHRT_MAX __SHRT_MAX__
// The largest `unsigned short`.
#define USHRT_MAX (SHRT_MAX * 2 + 1)

// The smallest `int`.
#define INT_MIN (-INT_MAX - 1)
// The largest `int`.
#define INT_MAX __INT_MAX__
// The largest `unsigned int`.
#define UINT_MAX (INT_MAX * 2U + 1)

// The smallest `long`.
#define LONG_MIN (-LONG_MAX - 1)
// The largest `long`.
#define LONG_MAX __LONG_MAX__
// The largest `unsigned long`.
#define ULONG_MAX (LONG_MAX * 2UL + 1)

#undef LLONG_MIN
#undef LLONG_MAX
#undef ULLONG_MAX

// The smallest `long long`.
#define LLONG_MIN (-LLONG_MAX - 1)
// The largest `long long`.
#define LLONG_MAX __LONG_LONG_MAX__
// The largest `unsigned long long`.
#define ULLONG_MAX (LLONG_MAX * 2ULL + 1)

#endif
