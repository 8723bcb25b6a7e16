// What the programs in C share. Each makes its own input, and prints a checksum of its results.

#include <stdint.h>
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 1
#endif

// It is volatile, so no compiler knows the input.
static volatile uint32_t first_seed = 2463534242u;
static uint32_t seed;

static uint32_t random_below(uint32_t limit) {
    seed = seed * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)seed * limit >> 32);
}

static uint32_t one_round(void);

int main(void) {
    uint32_t checksum = 0;
    seed = first_seed;
    for (int round = 0; round < ROUNDS; round++)
        checksum = checksum * 31 + one_round();
    printf("%08x\n", (unsigned)checksum);
    return 0;
}
