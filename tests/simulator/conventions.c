// Calls of the library with each kind of argument and result, and calls back from it.

#include <ctype.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

volatile long long wide = -81985529216486895;
volatile double real = 2.75;
volatile float single = -1.5f;
jmp_buf escape;

int by_value(const void *a, const void *b) {
    if (*(const int *)a == 13 || *(const int *)b == 13) longjmp(escape, 13);
    return *(const int *)a - *(const int *)b;
}

void farewell(void) { puts("farewell"); }
__attribute__((constructor)) void first(void) { puts("first"); }
__attribute__((destructor)) void last(void) { puts("last"); }

int main(void) {
    lldiv_t long_parts = lldiv(wide, 1000);
    div_t parts = div((int)wide, 7);
    printf("%lld %lld %d %d\n", long_parts.quot, long_parts.rem, parts.quot, parts.rem);
    printf("%lld %llu %lld\n", wide / 12345, (unsigned long long)wide % 1000003, wide * wide);

    int exponent;
    double fraction = frexp(real, &exponent);
    printf("%d %g %d %g %g\n", exponent, fraction, real < single, ldexp(real, 3), fmodf(single, 1));
    printf("%g %g %lld %u\n", real / single, (double)wide, (long long)(real * 1e12), (unsigned)real);
    printf("%.4f %.4f %.4Lf\n", sin(real), cos(real), (long double)real * wide);
    printf("%d %d %d %d %d %d %d %g %lld %s\n", 1, 2, 3, 4, 5, 6, 7, real, wide, "on the stack");

    char word[8];
    if (scanf("%d %lf %7s", &exponent, &fraction, word) == 3)
        fprintf(stdout, "%d %g %c %d\n", exponent, fraction, toupper(word[0]), !!isalpha(word[1]));

    int numbers[] = {5, 3, 9, 1, 13};
    qsort(numbers, 4, sizeof *numbers, by_value);
    printf("%d %d\n", numbers[0], numbers[3]);

    if (setjmp(escape) == 0) qsort(numbers, 5, sizeof *numbers, by_value);
    else puts("escaped");

    atexit(farewell);
    return 3;
}
