// Comparing strings without regard to case, and some functions from BSD.

#ifndef __GLASSC_STRINGS_H
#define __GLASSC_STRINGS_H

#define __need_size_t
#include <stddef.h>

// As `strcmp`, with upper and lower case alike.
int strcasecmp(const char *__left, const char *__right);

// As `strncmp`, with upper and lower case alike.
int strncasecmp(const char *__left, const char *__right, size_t __count);

#ifndef __STRICT_ANSI__

// An old name of `strchr`.
char *index(const char *__string, int __c);

// An old name of `strrchr`.
char *rindex(const char *__string, int __c);

// Sets `count` bytes to zero.
void bzero(void *__to, size_t __count);

// As `memmove`, with the source first.
void bcopy(const void *__from, void *__to, size_t __count);

#endif

#endif
