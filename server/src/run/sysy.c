// The SysY library that `glassc run --qemu` links.
// Its symbols are weak, so a C program may use their names.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY __attribute__((weak))

LIBRARY int getint(void) {
    long long value = 0;
    scanf("%lld", &value);
    return (int)value;
}

#ifndef __PICOLIBC__
LIBRARY float getfloat(void) {
    float value = 0;
    scanf("%a", &value);
    return value;
}
#else
// picolibc's `scanf` reads no hexadecimal floats, so this takes the bytes that glibc's would, and
// converts them.
struct numeral {
    char *text;
    size_t length;
};

// Takes the next byte, in lower case, if it is in the set.
static int take(struct numeral *numeral, const char *set) {
    int byte = fgetc(stdin);
    int lower = byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
    if (byte <= 0 || !strchr(set, lower)) {
        ungetc(byte, stdin);
        return 0;
    }

    numeral->text = realloc(numeral->text, numeral->length + 2);
    numeral->text[numeral->length++] = lower;
    numeral->text[numeral->length] = 0;
    return 1;
}

// Takes the rest of a word. The first byte that differs from it is lost too.
static int insist_on(struct numeral *numeral, const char *word) {
    for (; *word; word++) {
        if (!take(numeral, (char[]){*word, 0})) {
            fgetc(stdin);
            return 0;
        }
    }
    return 1;
}

// Returns whether what it took may be a number.
static int take_float(struct numeral *numeral) {
    while (take(numeral, " \t\n\v\f\r")) {}
    take(numeral, "+-");
    if (take(numeral, "n")) return insist_on(numeral, "an");
    if (take(numeral, "i")) {
        return insist_on(numeral, "nf") && (!take(numeral, "i") || insist_on(numeral, "nity"));
    }

    int has_digits = take(numeral, "0");
    int is_hexadecimal = has_digits && take(numeral, "x");
    const char *digits = is_hexadecimal ? "0123456789abcdef" : "0123456789";
    if (is_hexadecimal) has_digits = 0;

    while (take(numeral, digits)) has_digits = 1;
    int has_point = take(numeral, ".");
    while (take(numeral, digits)) has_digits = 1;

    if (has_digits && take(numeral, is_hexadecimal ? "p" : "e")) {
        take(numeral, "+-");
        while (take(numeral, "0123456789")) {}
    }
    return has_digits || has_point;
}

LIBRARY float getfloat(void) {
    struct numeral numeral = {NULL, 0};
    // picolibc's `strtof` may be a bit off, and its `strtod` has bits to spare.
    float value = take_float(&numeral) ? strtod(numeral.text, NULL) : 0;
    free(numeral.text);
    return value;
}
#endif

LIBRARY int getch(void) { return getchar(); }
LIBRARY void putint(int value) { printf("%d", value); }
LIBRARY void putfloat(float value) { printf("%a", value); }
LIBRARY void putch(int c) { putchar(c); }

#define ARRAYS(type, get_all, get, put_all, put)             \
    LIBRARY int get_all(type *elements) {                    \
        int count = get();                                   \
        for (int i = 0; i < count; i++) elements[i] = get(); \
        return count;                                        \
    }                                                        \
    LIBRARY void put_all(int count, type *elements) {        \
        printf("%d:", count);                                \
        for (int i = 0; i < count; i++) {                    \
            putch(' ');                                      \
            put(elements[i]);                                \
        }                                                    \
        putch('\n');                                         \
    }
ARRAYS(int, getarray, getint, putarray, putint)
ARRAYS(float, getfarray, getfloat, putfarray, putfloat)

LIBRARY void putf(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

LIBRARY void starttime(void) {}
LIBRARY void stoptime(void) {}
LIBRARY void _sysy_starttime(int line) {}
LIBRARY void _sysy_stoptime(int line) {}
