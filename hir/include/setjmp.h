// Jumps out of functions.

#ifndef __GLASSC_SETJMP_H
#define __GLASSC_SETJMP_H

#ifndef __GLASSC_PICOLIBC
// A place to jump back to: the registers that a call must keep.
typedef struct __jmp_buf_tag {
    long __integers[14];
    double __floats[12];
    int __has_mask;
    unsigned long __mask[128 / sizeof(long)];
} jmp_buf[1];
#else
// A place to jump back to: the registers that a call must keep.
typedef long long jmp_buf[14 + 12 * sizeof(double) / sizeof(long)];
#endif

// Saves the current place and returns 0. After a `longjmp` it returns again, with that call's value.
int setjmp(jmp_buf __place);

// `setjmp` without the cost of saving the signal mask.
int _setjmp(jmp_buf __place);

// Goes back to a `setjmp` whose function is still running. A value of 0 arrives as 1.
_Noreturn void longjmp(jmp_buf __place, int __value);

// The `longjmp` that goes with `_setjmp`.
_Noreturn void _longjmp(jmp_buf __place, int __value);

// The C libraries for rv32 have no `_setjmp`.
#if __riscv_xlen == 64
// Saves the current place and gives 0. After a `longjmp` it gives that call's value.
#define setjmp(place) _setjmp(place)
#endif

#endif
