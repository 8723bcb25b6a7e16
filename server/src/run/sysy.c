// The SysY library that `glassc run --qemu` links. Its symbols are weak, so a C program may use their names.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define LIBRARY __attribute__((weak))

LIBRARY int getint(void) {
    long long value = 0;
    scanf("%lld", &value);
    return (int)value;
}

// picolibc's `scanf` reads no hexadecimal floats.
LIBRARY float getfloat(void) {
    char text[256] = "";
    scanf(" %255[-+.0123456789abcdefABCDEFxXpP]", text);
    return strtof(text, NULL);
}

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
