// Strings and ranges of bytes.

#ifndef __GLASSC_STRING_H
#define __GLASSC_STRING_H

#define __need_size_t
#define __need_NULL
#include <stddef.h>
#include <strings.h>

// The length of a string, without its terminator.
size_t strlen(const char *__string);

// Copies a string with its terminator. Returns `to`.
char *strcpy(char *__to, const char *__from);

// Writes exactly `count` characters: the string, then zeros. A string that is too long gets no terminator.
char *strncpy(char *__to, const char *__from, size_t __count);

// Appends a string. Returns `to`.
char *strcat(char *__to, const char *__from);

// Appends at most `count` characters, and a terminator.
char *strncat(char *__to, const char *__from, size_t __count);

// Zero if the strings are equal, negative if the left one comes first, and else positive.
int strcmp(const char *__left, const char *__right);

// As `strcmp`, for at most `count` characters.
int strncmp(const char *__left, const char *__right, size_t __count);

// As `strcmp`, in the order of the locale.
int strcoll(const char *__left, const char *__right);

// Makes a key that `strcmp` orders as `strcoll` orders the string.
size_t strxfrm(char *__to, const char *__from, size_t __count);

// The first place of a character in a string, or null.
char *strchr(const char *__string, int __c);

// The last place of a character in a string, or null.
char *strrchr(const char *__string, int __c);

// The first place of one string in another, or null.
char *strstr(const char *__string, const char *__part);

// The first place of any character of the set, or null.
char *strpbrk(const char *__string, const char *__set);

// How many characters at the start are in the set.
size_t strspn(const char *__string, const char *__set);

// How many characters at the start are not in the set.
size_t strcspn(const char *__string, const char *__set);

// Copies bytes between ranges that do not overlap. Returns `to`.
void *memcpy(void *__to, const void *__from, size_t __count);

// Copies bytes between ranges that may overlap. Returns `to`.
void *memmove(void *__to, const void *__from, size_t __count);

// Sets `count` bytes to one value. Returns `to`.
void *memset(void *__to, int __c, size_t __count);

// Zero if the bytes are equal, negative if the left ones come first, and else positive.
int memcmp(const void *__left, const void *__right, size_t __count);

// The first place of a value among `count` bytes, or null.
void *memchr(const void *__start, int __c, size_t __count);

// The length of a string, but no more than `limit`.
size_t strnlen(const char *__string, size_t __limit);

// A copy of a string in a block from `malloc`, or null.
char *strdup(const char *__string);

// As `strdup`, for at most `limit` characters.
char *strndup(const char *__string, size_t __limit);

// Cuts the next word out of a string, or with null out of the one before. Returns null when none is left.
char *strtok(char *__string, const char *__separators);

// The meaning of an error number.
char *strerror(int __number);

#endif
