// Wide characters and strings.

#ifndef __GLASSC_WCHAR_H
#define __GLASSC_WCHAR_H

#define __need_size_t
#define __need_wchar_t
#define __need_wint_t
#define __need_NULL
#include <stddef.h>
#define __need___va_list
#include <stdarg.h>
#include <glassc-types.h>

// How far the conversion of a multibyte character has got. All zeros is the start.
typedef __mbstate_t mbstate_t;

// The `wint_t` that marks the end of input.
#define WEOF 0xffffffffU
// The smallest `wchar_t`.
#define WCHAR_MIN __WCHAR_MIN__
// The largest `wchar_t`.
#define WCHAR_MAX __WCHAR_MAX__

// A date, which `<time.h>` defines.
struct tm;

// As `strlen`, for wide characters.
size_t wcslen(const wchar_t *__string);

// As `strcpy`, for wide characters.
wchar_t *wcscpy(wchar_t *__to, const wchar_t *__from);

// As `strncpy`, for wide characters.
wchar_t *wcsncpy(wchar_t *__to, const wchar_t *__from, size_t __count);

// As `strcat`, for wide characters.
wchar_t *wcscat(wchar_t *__to, const wchar_t *__from);

// As `strncat`, for wide characters.
wchar_t *wcsncat(wchar_t *__to, const wchar_t *__from, size_t __count);

// As `strcmp`, for wide characters.
int wcscmp(const wchar_t *__left, const wchar_t *__right);

// As `strncmp`, for wide characters.
int wcsncmp(const wchar_t *__left, const wchar_t *__right, size_t __count);

// As `strcoll`, for wide characters.
int wcscoll(const wchar_t *__left, const wchar_t *__right);

// As `strxfrm`, for wide characters.
size_t wcsxfrm(wchar_t *__to, const wchar_t *__from, size_t __count);

// As `strchr`, for wide characters.
wchar_t *wcschr(const wchar_t *__string, wchar_t __c);

// As `strrchr`, for wide characters.
wchar_t *wcsrchr(const wchar_t *__string, wchar_t __c);

// As `strstr`, for wide characters.
wchar_t *wcsstr(const wchar_t *__string, const wchar_t *__part);

// As `strpbrk`, for wide characters.
wchar_t *wcspbrk(const wchar_t *__string, const wchar_t *__set);

// As `strspn`, for wide characters.
size_t wcsspn(const wchar_t *__string, const wchar_t *__set);

// As `strcspn`, for wide characters.
size_t wcscspn(const wchar_t *__string, const wchar_t *__set);

// As `memcpy`, for wide characters.
wchar_t *wmemcpy(wchar_t *__to, const wchar_t *__from, size_t __count);

// As `memmove`, for wide characters.
wchar_t *wmemmove(wchar_t *__to, const wchar_t *__from, size_t __count);

// As `memset`, for wide characters.
wchar_t *wmemset(wchar_t *__to, wchar_t __c, size_t __count);

// As `memcmp`, for wide characters.
int wmemcmp(const wchar_t *__left, const wchar_t *__right, size_t __count);

// As `memchr`, for wide characters.
wchar_t *wmemchr(const wchar_t *__start, wchar_t __c, size_t __count);

// As `printf`, for wide characters.
int wprintf(const wchar_t *__format, ...);

// As `wprintf`, with a `va_list`.
int vwprintf(const wchar_t *__format, __gnuc_va_list __arguments);

// As `fprintf`, for wide characters.
int fwprintf(struct _IO_FILE *__stream, const wchar_t *__format, ...);

// As `fwprintf`, with a `va_list`.
int vfwprintf(struct _IO_FILE *__stream, const wchar_t *__format, __gnuc_va_list __arguments);

// As `snprintf`, for wide characters.
int swprintf(wchar_t *__buffer, size_t __count, const wchar_t *__format, ...);

// As `swprintf`, with a `va_list`.
int vswprintf(wchar_t *__buffer, size_t __count, const wchar_t *__format, __gnuc_va_list __arguments);

// As `scanf`, for wide characters.
int wscanf(const wchar_t *__format, ...);

// As `wscanf`, with a `va_list`.
int vwscanf(const wchar_t *__format, __gnuc_va_list __arguments);

// As `fscanf`, for wide characters.
int fwscanf(struct _IO_FILE *__stream, const wchar_t *__format, ...);

// As `fwscanf`, with a `va_list`.
int vfwscanf(struct _IO_FILE *__stream, const wchar_t *__format, __gnuc_va_list __arguments);

// As `sscanf`, for wide characters.
int swscanf(const wchar_t *__string, const wchar_t *__format, ...);

// As `swscanf`, with a `va_list`.
int vswscanf(const wchar_t *__string, const wchar_t *__format, __gnuc_va_list __arguments);

// Reads a `long` from the start of a wide string, and stores where it stopped unless `end` is null.
long wcstol(const wchar_t *__string, wchar_t **__end, int __base);

// Reads a `long long` from the start of a wide string, and stores where it stopped unless `end` is null.
long long wcstoll(const wchar_t *__string, wchar_t **__end, int __base);

// Reads an `unsigned long` from the start of a wide string, and stores where it stopped unless `end` is null.
unsigned long wcstoul(const wchar_t *__string, wchar_t **__end, int __base);

// Reads an `unsigned long long` from the start of a wide string, and stores where it stopped unless `end` is null.
unsigned long long wcstoull(const wchar_t *__string, wchar_t **__end, int __base);

// Reads a `double` from the start of a wide string, and stores where it stopped unless `end` is null.
double wcstod(const wchar_t *__string, wchar_t **__end);

// Reads a `float` from the start of a wide string, and stores where it stopped unless `end` is null.
float wcstof(const wchar_t *__string, wchar_t **__end);

// Reads a `long double` from the start of a wide string, and stores where it stopped unless `end` is null.
long double wcstold(const wchar_t *__string, wchar_t **__end);

// As `strtok`, for wide characters. It keeps its place in `rest`.
wchar_t *wcstok(wchar_t *__string, const wchar_t *__separators, wchar_t **__rest);

// As `strftime`, for wide characters.
size_t wcsftime(wchar_t *__buffer, size_t __count, const wchar_t *__format, const struct tm *__date);

// Reads a wide character from standard input, or returns `WEOF`.
wint_t getwchar(void);

// Reads a wide character from a stream, or returns `WEOF`.
wint_t getwc(struct _IO_FILE *__stream);

// Reads a wide character from a stream, or returns `WEOF`.
wint_t fgetwc(struct _IO_FILE *__stream);

// Puts a wide character back.
wint_t ungetwc(wint_t __c, struct _IO_FILE *__stream);

// As `fgets`, for wide characters.
wchar_t *fgetws(wchar_t *__buffer, int __count, struct _IO_FILE *__stream);

// Writes a wide character to standard output.
wint_t putwchar(wchar_t __c);

// Writes a wide character to a stream.
wint_t putwc(wchar_t __c, struct _IO_FILE *__stream);

// Writes a wide character to a stream.
wint_t fputwc(wchar_t __c, struct _IO_FILE *__stream);

// As `fputs`, for wide characters.
int fputws(const wchar_t *__string, struct _IO_FILE *__stream);

// Makes a stream wide if `mode` is positive, or narrow if negative. Returns which it is.
int fwide(struct _IO_FILE *__stream, int __mode);

// The wide character for a byte, or `WEOF`.
wint_t btowc(int __c);

// The byte for a wide character, or `EOF`.
int wctob(wint_t __c);

// Nonzero if no conversion is under way.
int mbsinit(const mbstate_t *__state);

// As `mblen`, with a state of its own.
size_t mbrlen(const char *__bytes, size_t __size, mbstate_t *__state);

// As `mbtowc`, with a state of its own.
size_t mbrtowc(wchar_t *__wide, const char *__bytes, size_t __size, mbstate_t *__state);

// As `wctomb`, with a state of its own.
size_t wcrtomb(char *__bytes, wchar_t __wide, mbstate_t *__state);

// As `mbstowcs`, and moves `from` on.
size_t mbsrtowcs(wchar_t *__to, const char **__from, size_t __count, mbstate_t *__state);

// As `wcstombs`, and moves `from` on.
size_t wcsrtombs(char *__to, const wchar_t **__from, size_t __size, mbstate_t *__state);

#endif
