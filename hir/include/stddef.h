// Common types and macros. A header that defines `__need_size_t` or the like first gets only that.

#if !defined __need_size_t && !defined __need_wchar_t && !defined __need_NULL && !defined __need_ptrdiff_t \
    && !defined __need_wint_t
#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#define __need_ptrdiff_t

#ifndef __GLASSC_STDDEF_H
#define __GLASSC_STDDEF_H
// The distance in bytes from the start of a struct to one of its members.
#define offsetof(type, member) __builtin_offsetof(type, member)

// A type whose alignment is as strict as that of any scalar.
typedef struct { long long __integer; long double __wide; } max_align_t;
#endif
#endif

#if defined __need_size_t && !defined _SIZE_T
#define _SIZE_T

// The unsigned type of a size, as `sizeof` gives it.
typedef __SIZE_TYPE__ size_t;
#endif
#undef __need_size_t

#if defined __need_ptrdiff_t && !defined _PTRDIFF_T
#define _PTRDIFF_T

// The signed type of the difference between two pointers.
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
#undef __need_ptrdiff_t

#if defined __need_wchar_t && !defined _WCHAR_T
#define _WCHAR_T

// A wide character: one Unicode code point.
typedef __WCHAR_TYPE__ wchar_t;
#endif
#undef __need_wchar_t

#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T

// A wide character, or `WEOF`.
typedef __WINT_TYPE__ wint_t;
#endif
#undef __need_wint_t

#ifdef __need_NULL
#undef NULL

// The pointer that points to nothing.
#define NULL ((void *)0)
#endif
#undef __need_NULL
