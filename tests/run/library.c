// Calls the interpreter's library. Its output must be the same with glibc.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf escape;

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void leave(int depth) { depth ? leave(depth - 1) : longjmp(escape, 3); }
static void farewell(void) { puts("farewell"); }

static void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vfprintf(stdout, format, list);
    va_end(list);
}

static void output(void) {
    printf("[%5d|%-5d|%05d|%+d|% d|%.3d|%.0d]\n", 42, 42, -42, 42, 42, 7, 0);
    printf("[%#x|%#o|%X|%hhd|%hu|%lld|%zu|%*d]\n", 255, 8, 48879, 200, -1, -1LL << 40, sizeof(int), -4, 1);
    printf("[%f|%.0f|%.0f|%8.2f|%e|%E|%#.0f]\n", 1.5, 0.5, 1.5, -3.14159, 12345.678, 1e-300, 2.0);
    printf("[%g|%g|%g|%g|%#g|%a|%.1a]\n", 100000.0, 1e6, 0.0001, 0.00001234, 1.0, 0.1, 1.96875);
    printf("[%f|%F|%.20f|%Lf|%Lg]\n", INFINITY, -INFINITY, 0.1, 1.0L / 3, 1e400L);
    say("[%c|%5s|%-5s|%.2s|%%|%p]\n", 'x', "ab", "ab", "abc", NULL);
    char small[6];
    int wanted = snprintf(small, sizeof small, "%s-%d", "abcd", 123);
    printf("%d %s\n", wanted, small);
    fprintf(stderr, "to the other stream\n");
}

static void input(void) {
    int decimal, any;
    double real;
    char word[8], line[32];
    int count = scanf("%d %i %lf %7s", &decimal, &any, &real, word);
    printf("%d: %d %d %g %s\n", count, decimal, any, real, word);
    ungetc(getchar() + 1, stdin);
    while (fgets(line, sizeof line, stdin)) fputs(line, stdout);
    printf("%d %d\n", !!feof(stdin), scanf("%d", &any));
    count = sscanf("ab12;7", "%[a-z]%*d;%d", word, &any);
    printf("%d %s %d\n", count, word, any);
}

static void numbers(void) {
    char *end;
    long value = strtol("  -0x1Fz", &end, 0);
    printf("%ld %s %lu %d %g\n", value, end, strtoul("777", NULL, 8), atoi("12x"), atof("0x1p-2"));
    errno = 0;
    value = strtol("99999999999999999999", NULL, 10);
    printf("%ld %d\n", value, errno == ERANGE);
    srand(7);
    for (int i = 0; i < 3; i++) printf("%d ", rand());
    div_t small = div(-7, 2);
    ldiv_t large = ldiv(1L << 40, 7);
    printf("%d %d %ld %ld\n", small.quot, small.rem, large.quot, large.rem);
    int exponent;
    double fraction = frexp(40, &exponent);
    printf("%.9f %.9f %.9f %g %d\n", sqrt(2), pow(2, 0.3), atan2(1, 2), fraction, exponent);
    printf("%g %g %g %g %d %d\n", floor(-1.5), round(2.5), fmod(7, -3), remainder(7, 2), !!isnan(sqrt(-1)), !!isinf(log(0)));
}

static void strings(void) {
    char text[32] = "one, two;three";
    for (char *token = strtok(text, ", ;"); token; token = strtok(NULL, ", ;")) printf("<%s>", token);
    strcat(strcpy(text, "glass"), " box");
    memmove(text + 1, text, strlen(text) + 1);
    printf("%s %s %s %zu %d\n", text, strstr(text, "ss"), strrchr(text, 's'), strspn(text, "gla"), strcmp(text, "h") < 0);
    for (int c = 0; c < 128; c += 9) printf("%d%d%d%d ", !!isalpha(c), !!ispunct(c), !!isspace(c), toupper(c));
    errno = EDOM;
    perror("note");
    puts(strerror(ERANGE));
}

int main(void) {
    atexit(farewell);
    output();
    input();
    numbers();
    strings();
    int *values = realloc(calloc(2, sizeof(int)), 5 * sizeof(int)), key = 4;
    for (int i = 2; i < 5; i++) values[i] = 7 - i;
    qsort(values, 5, sizeof(int), by_value);
    printf("%td\n", (int *)bsearch(&key, values, 5, sizeof(int), by_value) - values);
    free(values);
    switch (setjmp(escape)) {
    case 0: leave(4);
    case 3: exit(5);
    }
}
