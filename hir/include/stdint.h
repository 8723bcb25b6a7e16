// Integer types by their widths.

#ifndef __GLASSC_STDINT_H
#define __GLASSC_STDINT_H

#if __riscv_xlen == 64
// A constant of type `int_least64_t`.
#define INT64_C(value) value##L
// A constant of type `uint_least64_t`.
#define UINT64_C(value) value##UL
#else
// A constant of type `int_least64_t`.
#define INT64_C(value) value##LL
// A constant of type `uint_least64_t`.
#define UINT64_C(value) value##ULL
#endif

// A constant for an `int_least8_t`.
#define INT8_C(value) value
// A constant for a `uint_least8_t`.
#define UINT8_C(value) value
// A constant for an `int_least16_t`.
#define INT16_C(value) value
// A constant for a `uint_least16_t`.
#define UINT16_C(value) value
#if __riscv_xlen == 64
// A constant for an `int_least32_t`.
#define INT32_C(value) value
// A constant for a `uint_least32_t`.
#define UINT32_C(value) value##U
#else
// A constant for an `int_least32_t`.
#define INT32_C(value) value##L
// A constant for a `uint_least32_t`.
#define UINT32_C(value) value##UL
#endif
// A constant of type `intmax_t`.
#define INTMAX_C(value) INT64_C(value)
// A constant of type `uintmax_t`.
#define UINTMAX_C(value) UINT64_C(value)

// The signed integer of exactly 8 bits.
typedef __INT8_TYPE__ int8_t;

// The unsigned integer of exactly 8 bits.
typedef __UINT8_TYPE__ uint8_t;

// The smallest `int8_t`.
#define INT8_MIN (-INT8_MAX - 1)
// The largest `int8_t`.
#define INT8_MAX 127
// The largest `uint8_t`.
#define UINT8_MAX 255

// The signed integer of exactly 16 bits.
typedef __INT16_TYPE__ int16_t;

// The unsigned integer of exactly 16 bits.
typedef __UINT16_TYPE__ uint16_t;

// The smallest `int16_t`.
#define INT16_MIN (-INT16_MAX - 1)
// The largest `int16_t`.
#define INT16_MAX 32767
// The largest `uint16_t`.
#define UINT16_MAX 65535

// The signed integer of exactly 32 bits.
typedef __INT32_TYPE__ int32_t;

// The unsigned integer of exactly 32 bits.
typedef __UINT32_TYPE__ uint32_t;

// The smallest `int32_t`.
#define INT32_MIN (-INT32_MAX - 1)
// The largest `int32_t`.
#define INT32_MAX INT32_C(2147483647)
// The largest `uint32_t`.
#define UINT32_MAX UINT32_C(4294967295)

// The signed integer of exactly 64 bits.
typedef __INT64_TYPE__ int64_t;

// The unsigned integer of exactly 64 bits.
typedef __UINT64_TYPE__ uint64_t;

// The smallest `int64_t`.
#define INT64_MIN (-INT64_MAX - 1)
// The largest `int64_t`.
#define INT64_MAX INT64_C(9223372036854775807)
// The largest `uint64_t`.
#define UINT64_MAX UINT64_C(18446744073709551615)

// The signed integer that can hold a pointer.
typedef __INTPTR_TYPE__ intptr_t;

// The unsigned integer that can hold a pointer.
typedef __UINTPTR_TYPE__ uintptr_t;

// The smallest `intptr_t`.
#define INTPTR_MIN (-INTPTR_MAX - 1)
// The largest `intptr_t`.
#define INTPTR_MAX __INTPTR_MAX__
// The largest `uintptr_t`.
#define UINTPTR_MAX __SIZE_MAX__

// The widest signed integer.
typedef int64_t intmax_t;

// The widest unsigned integer.
typedef uint64_t uintmax_t;

// The smallest `intmax_t`.
#define INTMAX_MIN (-INTMAX_MAX - 1)
// The largest `intmax_t`.
#define INTMAX_MAX INT64_MAX
// The largest `uintmax_t`.
#define UINTMAX_MAX UINT64_MAX

// The smallest signed integer of at least 8 bits.
typedef int8_t int_least8_t;

// The smallest unsigned integer of at least 8 bits.
typedef uint8_t uint_least8_t;

// The smallest `int_least8_t`.
#define INT_LEAST8_MIN (-INT_LEAST8_MAX - 1)
// The largest `int_least8_t`.
#define INT_LEAST8_MAX INT8_MAX
// The largest `uint_least8_t`.
#define UINT_LEAST8_MAX UINT8_MAX

// The smallest signed integer of at least 16 bits.
typedef int16_t int_least16_t;

// The smallest unsigned integer of at least 16 bits.
typedef uint16_t uint_least16_t;

// The smallest `int_least16_t`.
#define INT_LEAST16_MIN (-INT_LEAST16_MAX - 1)
// The largest `int_least16_t`.
#define INT_LEAST16_MAX INT16_MAX
// The largest `uint_least16_t`.
#define UINT_LEAST16_MAX UINT16_MAX

// The smallest signed integer of at least 32 bits.
typedef int32_t int_least32_t;

// The smallest unsigned integer of at least 32 bits.
typedef uint32_t uint_least32_t;

// The smallest `int_least32_t`.
#define INT_LEAST32_MIN (-INT_LEAST32_MAX - 1)
// The largest `int_least32_t`.
#define INT_LEAST32_MAX INT32_MAX
// The largest `uint_least32_t`.
#define UINT_LEAST32_MAX UINT32_MAX

// The smallest signed integer of at least 64 bits.
typedef int64_t int_least64_t;

// The smallest unsigned integer of at least 64 bits.
typedef uint64_t uint_least64_t;

// The smallest `int_least64_t`.
#define INT_LEAST64_MIN (-INT_LEAST64_MAX - 1)
// The largest `int_least64_t`.
#define INT_LEAST64_MAX INT64_MAX
// The largest `uint_least64_t`.
#define UINT_LEAST64_MAX UINT64_MAX

#ifndef __GLASSC_PICOLIBC
#define __FAST_TYPE long
#define __FAST_MAX __LONG_MAX__
#define __UFAST_MAX UINTPTR_MAX
// The fastest signed integer of at least 8 bits.
typedef int8_t int_fast8_t;

// The fastest unsigned integer of at least 8 bits.
typedef uint8_t uint_fast8_t;

// The smallest `int_fast8_t`.
#define INT_FAST8_MIN (-INT_FAST8_MAX - 1)
// The largest `int_fast8_t`.
#define INT_FAST8_MAX INT8_MAX
// The largest `uint_fast8_t`.
#define UINT_FAST8_MAX UINT8_MAX
#else
#define __FAST_TYPE int
#define __FAST_MAX __INT_MAX__
#define __UFAST_MAX 4294967295U
// The fastest signed integer of at least 8 bits.
typedef int int_fast8_t;

// The fastest unsigned integer of at least 8 bits.
typedef unsigned uint_fast8_t;

// The smallest `int_fast8_t`.
#define INT_FAST8_MIN (-INT_FAST8_MAX - 1)
// The largest `int_fast8_t`.
#define INT_FAST8_MAX __INT_MAX__
// The largest `uint_fast8_t`.
#define UINT_FAST8_MAX 4294967295U
#endif

// The fastest signed integer of at least 16 bits.
typedef __FAST_TYPE int_fast16_t;

// The fastest unsigned integer of at least 16 bits.
typedef unsigned __FAST_TYPE uint_fast16_t;

// The smallest `int_fast16_t`.
#define INT_FAST16_MIN (-INT_FAST16_MAX - 1)
// The largest `int_fast16_t`.
#define INT_FAST16_MAX __FAST_MAX
// The largest `uint_fast16_t`.
#define UINT_FAST16_MAX __UFAST_MAX

// The fastest signed integer of at least 32 bits.
typedef __FAST_TYPE int_fast32_t;

// The fastest unsigned integer of at least 32 bits.
typedef unsigned __FAST_TYPE uint_fast32_t;

// The smallest `int_fast32_t`.
#define INT_FAST32_MIN (-INT_FAST32_MAX - 1)
// The largest `int_fast32_t`.
#define INT_FAST32_MAX __FAST_MAX
// The largest `uint_fast32_t`.
#define UINT_FAST32_MAX __UFAST_MAX

// The fastest signed integer of at least 64 bits.
typedef int64_t int_fast64_t;

// The fastest unsigned integer of at least 64 bits.
typedef uint64_t uint_fast64_t;

// The smallest `int_fast64_t`.
#define INT_FAST64_MIN (-INT_FAST64_MAX - 1)
// The largest `int_fast64_t`.
#define INT_FAST64_MAX INT64_MAX
// The largest `uint_fast64_t`.
#define UINT_FAST64_MAX UINT64_MAX

// The largest `size_t`.
#define SIZE_MAX __SIZE_MAX__
// The smallest `ptrdiff_t`.
#define PTRDIFF_MIN (-PTRDIFF_MAX - 1)
// The largest `ptrdiff_t`.
#define PTRDIFF_MAX __PTRDIFF_MAX__
// The smallest `sig_atomic_t`.
#define SIG_ATOMIC_MIN (-SIG_ATOMIC_MAX - 1)
// The largest `sig_atomic_t`.
#define SIG_ATOMIC_MAX __INT_MAX__
// The smallest `wchar_t`.
#define WCHAR_MIN __WCHAR_MIN__
// The largest `wchar_t`.
#define WCHAR_MAX __WCHAR_MAX__
// The smallest `wint_t`.
#define WINT_MIN 0U
// The largest `wint_t`.
#define WINT_MAX 4294967295U

#endif
