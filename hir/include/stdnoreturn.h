// Functions that do not return.

#ifndef __GLASSC_STDNORETURN_H
#define __GLASSC_STDNORETURN_H

// Declares that a function never returns to its caller.
#define noreturn _Noreturn

#endif
