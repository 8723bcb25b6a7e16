// UTF-16 and UTF-32 characters.

#ifndef __GLASSC_UCHAR_H
#define __GLASSC_UCHAR_H

#define __need_size_t
#include <stddef.h>
#include <glassc-types.h>

// How far the conversion of a multibyte character has got. All zeros is the start.
typedef __mbstate_t mbstate_t;

// A unit of UTF-16.
typedef __CHAR16_TYPE__ char16_t;

// Decodes the next unit of UTF-16. Returns how many bytes it took.
size_t mbrtoc16(char16_t *__unit, const char *__bytes, size_t __size, mbstate_t *__state);

// Encodes a unit of UTF-16. Returns how many bytes it wrote.
size_t c16rtomb(char *__bytes, char16_t __unit, mbstate_t *__state);

// A unit of UTF-32.
typedef __CHAR32_TYPE__ char32_t;

// Decodes the next unit of UTF-32. Returns how many bytes it took.
size_t mbrtoc32(char32_t *__unit, const char *__bytes, size_t __size, mbstate_t *__state);

// Encodes a unit of UTF-32. Returns how many bytes it wrote.
size_t c32rtomb(char *__bytes, char32_t __unit, mbstate_t *__state);

#endif
