// Comparing strings without regard to case.

#ifndef __GLASSC_STRINGS_H
#define __GLASSC_STRINGS_H

#define __need_size_t
#include <stddef.h>

// As `strcmp`, with upper and lower case alike.
int strcasecmp(const char *__left, const char *__right);

// As `strncmp`, with upper and lower case alike.
int strncasecmp(const char *__left, const char *__right, size_t __count);

#endif
