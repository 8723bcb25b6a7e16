// Folds many results into one line of output. The line is the same on every target.

#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (int)(sizeof array / sizeof array[0])

static uint32_t digest;

__attribute__((noinline)) static void note(uint64_t value) {
    digest = (digest ^ (uint32_t)value) * 16777619u;
    digest = (digest ^ (uint32_t)(value >> 32)) * 16777619u + (digest >> 15);
}

static void report(const char *what) {
    printf("%s %08lx\n", what, (unsigned long)digest);
    digest = 0;
}
