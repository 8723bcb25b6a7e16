// The Boolean type.

#ifndef __GLASSC_STDBOOL_H
#define __GLASSC_STDBOOL_H

// A type that holds 0 or 1. Every other value converts to 1.
#define bool _Bool
// The value of a condition that holds.
#define true 1
// The value of a condition that fails.
#define false 0
#define __bool_true_false_are_defined 1

#endif
