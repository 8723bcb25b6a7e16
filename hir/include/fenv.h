// The floating-point environment: the rounding mode, and the flags that operations raise.

#ifndef __GLASSC_FENV_H
#define __GLASSC_FENV_H

// picolibc has flags and rounding modes only on a machine with floating-point registers.
#if !defined __GLASSC_PICOLIBC || defined __riscv_flen
// The flag for a result that was rounded.
#define FE_INEXACT 0x01
// The flag for a result that was too small.
#define FE_UNDERFLOW 0x02
// The flag for a result that was too large.
#define FE_OVERFLOW 0x04
// The flag for a division by zero.
#define FE_DIVBYZERO 0x08
// The flag for an operation that has no answer, such as the square root of -1.
#define FE_INVALID 0x10
// All the flags.
#define FE_ALL_EXCEPT 0x1f

// Rounds toward zero.
#define FE_TOWARDZERO 1
// Rounds toward minus infinity.
#define FE_DOWNWARD 2
// Rounds toward plus infinity.
#define FE_UPWARD 3
#else
// All the flags.
#define FE_ALL_EXCEPT 0
#endif

// Rounds to the nearest value. A program starts in this mode.
#define FE_TONEAREST 0

#ifndef __GLASSC_PICOLIBC
// The rounding mode and the flags.
typedef unsigned fenv_t;
// The state of some flags.
typedef unsigned fexcept_t;
// The environment in which a program starts.
#define FE_DFL_ENV ((const fenv_t *)-1)
#else
// The rounding mode and the flags.
typedef __SIZE_TYPE__ fenv_t;
// The state of some flags.
typedef __SIZE_TYPE__ fexcept_t;
extern fenv_t _fe_dfl_env;
// The environment in which a program starts.
#define FE_DFL_ENV ((const fenv_t *)&_fe_dfl_env)
#endif

// Which of these flags are raised.
int fetestexcept(int __flags);
// Clears these flags. Returns 0 if it could.
int feclearexcept(int __flags);
// Raises these flags. Returns 0 if it could.
int feraiseexcept(int __flags);
// Saves the state of these flags. Returns 0 if it could.
int fegetexceptflag(fexcept_t *__state, int __flags);
// Gives these flags their saved state. Returns 0 if it could.
int fesetexceptflag(const fexcept_t *__state, int __flags);

// The rounding mode.
int fegetround(void);
// Sets the rounding mode. Returns 0 if it could.
int fesetround(int __mode);

// Saves the environment. Returns 0 if it could.
int fegetenv(fenv_t *__environment);
// Saves the environment, and then clears all the flags. Returns 0 if it could.
int feholdexcept(fenv_t *__environment);
// Goes back to a saved environment. Returns 0 if it could.
int fesetenv(const fenv_t *__environment);
// Like `fesetenv`, but the flags that are raised stay raised.
int feupdateenv(const fenv_t *__environment);

#endif
