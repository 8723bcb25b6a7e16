// The heap, numbers from strings, sorting, and the ends of a program.

#ifndef __GLASSC_STDLIB_H
#define __GLASSC_STDLIB_H

#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#include <stddef.h>
#include <alloca.h>

// The status of a program that succeeded.
#define EXIT_SUCCESS 0
// The status of a program that failed.
#define EXIT_FAILURE 1
// The largest result of `rand`.
#define RAND_MAX 2147483647
// The most bytes that one character takes in the current locale.
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

// The function behind `MB_CUR_MAX`.
size_t __ctype_get_mb_cur_max(void);

// Allocates bytes that hold nothing yet. Returns null if there is no room.
void *malloc(size_t __size);

// Allocates `count` elements of `size` bytes, all zero. Returns null if there is no room.
void *calloc(size_t __count, size_t __size);

// Changes the size of a block, which may move. Returns null, and keeps the block, if there is no room.
void *realloc(void *__block, size_t __size);

// As `malloc`, at a multiple of `alignment`.
void *aligned_alloc(size_t __alignment, size_t __size);

// Gives back a block from `malloc`, `calloc` or `realloc`. Null is ignored.
void free(void *__block);

// The decimal `int` at the start of a string, or 0.
int atoi(const char *__string);

// The decimal `long` at the start of a string, or 0.
long atol(const char *__string);

// The decimal `long long` at the start of a string, or 0.
long long atoll(const char *__string);

// The `double` at the start of a string, or 0.
double atof(const char *__string);

// Reads a `long` from the start of a string, and stores where it stopped unless `end` is null.
long strtol(const char *__string, char **__end, int __base);

// Reads a `long long` from the start of a string, and stores where it stopped unless `end` is null.
long long strtoll(const char *__string, char **__end, int __base);

// Reads an `unsigned long` from the start of a string, and stores where it stopped unless `end` is null.
unsigned long strtoul(const char *__string, char **__end, int __base);

// Reads an `unsigned long long` from the start of a string, and stores where it stopped unless `end` is null.
unsigned long long strtoull(const char *__string, char **__end, int __base);

// Reads a `double` from the start of a string, and stores where it stopped unless `end` is null.
double strtod(const char *__string, char **__end);

// Reads a `float` from the start of a string, and stores where it stopped unless `end` is null.
float strtof(const char *__string, char **__end);

// Reads a `long double` from the start of a string, and stores where it stopped unless `end` is null.
long double strtold(const char *__string, char **__end);

// The next pseudo-random number, from 0 to `RAND_MAX`.
int rand(void);

// Starts the sequence of `rand` again. One seed always gives the same numbers.
void srand(unsigned __seed);

// Sorts an array. `compare` gets pointers to two elements, and returns less than 0 if the first goes first.
void qsort(void *__array, size_t __count, size_t __size, int (*__compare)(const void *, const void *));

// Finds an element that equals the key in a sorted array, or returns null.
void *bsearch(const void *__key, const void *__array, size_t __count, size_t __size,
              int (*__compare)(const void *, const void *));

// The absolute value.
int abs(int __value);

// The result of `div`.
typedef struct { int quot, rem; } div_t;

// The quotient, rounded toward zero, and the remainder.
div_t div(int __dividend, int __divisor);

// The absolute value.
long labs(long __value);

// The result of `ldiv`.
typedef struct { long quot, rem; } ldiv_t;

// The quotient, rounded toward zero, and the remainder.
ldiv_t ldiv(long __dividend, long __divisor);

// The absolute value.
long long llabs(long long __value);

// The result of `lldiv`.
typedef struct { long long quot, rem; } lldiv_t;

// The quotient, rounded toward zero, and the remainder.
lldiv_t lldiv(long long __dividend, long long __divisor);

// Calls the handlers of `atexit`, closes the streams and ends the program.
_Noreturn void exit(int __status);

// Calls the handlers of `at_quick_exit` and ends the program.
_Noreturn void quick_exit(int __status);

// Ends the program at once.
_Noreturn void _Exit(int __status);

// Ends the program as a failure, with `SIGABRT`.
_Noreturn void abort(void);

// Has `exit` call a function. The last one given is called first.
int atexit(void (*__handler)(void));

// Has `quick_exit` call a function.
int at_quick_exit(void (*__handler)(void));

// The value of an environment variable, or null.
char *getenv(const char *__name);

// Runs a command in the shell and waits for it.
int system(const char *__command);

// How many bytes the next character takes, or -1.
int mblen(const char *__bytes, size_t __size);

// Decodes one character. Returns how many bytes it took, or -1.
int mbtowc(wchar_t *__wide, const char *__bytes, size_t __size);

// Encodes one character. Returns how many bytes it takes, or -1.
int wctomb(char *__bytes, wchar_t __wide);

// Decodes a string into at most `count` wide characters.
size_t mbstowcs(wchar_t *__to, const char *__from, size_t __count);

// Encodes a wide string into at most `size` bytes.
size_t wcstombs(char *__to, const wchar_t *__from, size_t __size);

#endif
