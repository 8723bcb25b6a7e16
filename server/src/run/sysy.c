// The SysY library that `glassc run --qemu` links.
// Its symbols are weak, so a C program may use their names.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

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

// The timers. As in the contest, each is printed to standard error when the program ends.
static struct timer {
    int first_line, last_line;
    long long microseconds;
} *timers, running;
static size_t timer_count;

static long long now(void) {
    struct timeval time;
    gettimeofday(&time, NULL);
    return time.tv_sec * 1000000LL + time.tv_usec;
}

static void print_time(long long microseconds) {
    int seconds = microseconds / 1000000;
    fprintf(stderr, "%dH-%dM-%dS-%dus\n", seconds / 3600, seconds / 60 % 60, seconds % 60,
            (int)(microseconds % 1000000));
}

static void print_timers(void) {
    long long total = 0;
    for (size_t i = 0; i < timer_count; i++) {
        fprintf(stderr, "Timer@%04d-%04d: ", timers[i].first_line, timers[i].last_line);
        print_time(timers[i].microseconds);
        total += timers[i].microseconds;
    }

    fputs("TOTAL: ", stderr);
    print_time(total);
}

LIBRARY void _sysy_starttime(int line) {
    running.first_line = line;
    running.microseconds = now();
}

LIBRARY void _sysy_stoptime(int line) {
    long long elapsed = running.microseconds ? now() - running.microseconds : 0;
    struct timer *longer = realloc(timers, (timer_count + 1) * sizeof *timers);
    if (!longer) return;

    if (timer_count == 0) atexit(print_timers);
    timers = longer;
    timers[timer_count++] = (struct timer){running.first_line, line, elapsed};
}

// PKU's names, which are told no line.
LIBRARY void starttime(void) { _sysy_starttime(0); }
LIBRARY void stoptime(void) { _sysy_stoptime(0); }
