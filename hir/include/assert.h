// Checks of what a program assumes. Each inclusion looks at `NDEBUG` again.

#ifndef __GLASSC_ASSERT_H
#define __GLASSC_ASSERT_H
// Checks a constant condition while compiling.
#define static_assert _Static_assert

// Reports a failed assertion and aborts.
_Noreturn void __assert_fail(const char *__condition, const char *__file, unsigned __line, const char *__function);
#endif

#undef assert
#ifdef NDEBUG
// Does nothing, since `NDEBUG` is defined.
#define assert(condition) ((void)0)
#else
// Aborts with a message if the condition is false. Defining `NDEBUG` turns it off.
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif
