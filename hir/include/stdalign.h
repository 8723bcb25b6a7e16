// Alignment.

#ifndef __GLASSC_STDALIGN_H
#define __GLASSC_STDALIGN_H

// Gives a variable or a member a stricter alignment.
#define alignas _Alignas
// The alignment of a type, in bytes.
#define alignof _Alignof
#define __alignas_is_defined 1
#define __alignof_is_defined 1

#endif
