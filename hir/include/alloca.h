// Memory on the stack.

#ifndef __GLASSC_ALLOCA_H
#define __GLASSC_ALLOCA_H

#define __need_size_t
#include <stddef.h>

// Allocates bytes that last until the calling function returns.
#define alloca(size) __builtin_alloca(size)

#endif
