// Corners of the library in which C leaves a choice, or that set `errno`.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(call) (errno = 0, result = call, printf(#call " %a %d\n", result, errno))

// What the C libraries of both targets can do.
static void portable(void) {
    for (int number = -1; number < 145; number++) printf("%d %s\n", number, strerror(number));
    puts(strerror(EILSEQ));
    printf("%2$d %1$s\n", "one", 2);
    printf("%d\n", realloc(malloc(8), 0) == NULL);

    printf("%d ", rand());
    unsigned seeds[] = {0, 1, 77, 0x80000001, 0xffffffff};
    for (int i = 0; i < 5; i++) {
        srand(seeds[i]);
        printf("%d ", rand());
        printf("%d\n", rand());
    }

    char key[8];
    printf("%d %s\n", (int)strxfrm(key, "abc", sizeof key), key);
    printf("%" PRIdMAX " %" PRIuMAX "\n", imaxabs(strtoimax("-12", NULL, 10)), strtoumax("-1", NULL, 0));
    printf("%d\n", fputs("text", stdout));
    printf("%d\n", puts("text"));

    volatile double minus_one = -1;
    errno = 0;
    printf("%d ", isnan(sqrt(minus_one)) != 0);
    printf("%d\n", errno == (math_errhandling & MATH_ERRNO ? EDOM : 0));
}

static void glibc(void) {
    int (*tests[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower,
                           isprint, ispunct, isspace, isupper, isxdigit, tolower, toupper};
    for (int c = EOF; c < 256; c++) {
        for (int i = 0; i < 14; i++) printf("%d ", tests[i](c));
        putchar('\n');
    }

    double result;
    REAL(exp(1000)), REAL(exp(-1000)), REAL(expf(100)), REAL(expf(-200)), REAL(exp2(-2000)), REAL(exp(-INFINITY));
    REAL(pow(0, -1)), REAL(pow(0, 2)), REAL(pow(10, -400)), REAL(pow(-8, 0.5)), REAL(powf(10, 40));
    REAL(log(0)), REAL(log(-1)), REAL(log1p(-1)), REAL(acos(2)), REAL(acosh(0)), REAL(atanh(1)), REAL(sin(INFINITY));
    REAL(fmod(1, 0)), REAL(remainder(5, 2)), REAL(cosh(1000)), REAL(hypot(3, 4)), REAL(cbrt(-8)), REAL(fdim(1, 3));
    REAL(ldexp(1, 5000)), REAL(ldexp(1, -5000)), REAL(ldexp(0, 1)), REAL(round(-0.4)), REAL(rint(2.5));
    REAL(fmin(0.0, -0.0)), REAL(fmax(-0.0, 0.0)), REAL(fmin(NAN, 1)), REAL(fmax(2, NAN));
    REAL(lround(1e30)), REAL(lrint(NAN)), REAL(strtol("1", NULL, 1));
    REAL(strtod("1e-400", NULL)), REAL(strtod("0x1p-1074", NULL)), REAL(strtof("1e39", NULL));

    char *word;
    printf("%d ", sscanf("some words", "%ms", &word));
    errno = ENOENT;
    printf("%s [%m] [%10.2m] [%5%] [%S] [%C]\n", word, L"wide", L'w');
    printf("%d %d %d\n", strcmp("a", "d"), strncmp("ab", "a", 5), strcasecmp("A", "c"));
}

int main(void) {
    portable();
    if (sizeof(long) == 8) glibc();
}
