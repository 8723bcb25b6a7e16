// Words for the operators that some keyboards lack.

#ifndef __GLASSC_ISO646_H
#define __GLASSC_ISO646_H

// The operator `&&`.
#define and &&
// The operator `&=`.
#define and_eq &=
// The operator `&`.
#define bitand &
// The operator `|`.
#define bitor |
// The operator `~`.
#define compl ~
// The operator `!`.
#define not !
// The operator `!=`.
#define not_eq !=
// The operator `||`.
#define or ||
// The operator `|=`.
#define or_eq |=
// The operator `^`.
#define xor ^
// The operator `^=`.
#define xor_eq ^=

#endif
