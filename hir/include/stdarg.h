// Reading the arguments of a variadic function. With `__need___va_list`, only the type under its reserved name.

#ifndef __GNUC_VA_LIST
#define __GNUC_VA_LIST

// The type of `va_list`, for headers that may not define that name.
typedef __builtin_va_list __gnuc_va_list;
#endif

#ifdef __need___va_list
#undef __need___va_list
#elif !defined __GLASSC_STDARG_H
#define __GLASSC_STDARG_H

// A position among variadic arguments. On RISC-V it is a pointer to the next one.
typedef __gnuc_va_list va_list;

// Points `list` at the first argument after the parameter `last`.
#define va_start(list, last) __builtin_va_start(list, last)
// Takes the next argument, which must have this type after the default promotions.
#define va_arg(list, type) __builtin_va_arg(list, type)
// Gives `to` the position that `from` has.
#define va_copy(to, from) __builtin_va_copy(to, from)
// Ends the use of a list.
#define va_end(list) __builtin_va_end(list)
#endif
