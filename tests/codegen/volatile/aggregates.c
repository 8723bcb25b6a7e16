// Whole structs that are `volatile`, or that have a `volatile` member.

#include <stdint.h>
#include <stdio.h>

struct Mixed { uint8_t bytes[9]; uint16_t half; uint32_t low : 4, high : 28; };
struct Partly { volatile uint16_t first, second; };
union Either { uint16_t half; uint8_t bytes[4]; };
struct Large { uint32_t words[65]; };

void drive(void *device) {
    volatile struct Mixed *mixed = device;
    printf("unused:");
    *mixed;

    printf("\noverwritten:");
    struct Partly *partly = device, zeros = {0};
    *partly = zeros;
    *partly = zeros;
    zeros = *partly;

    printf("\nunion:");
    volatile union Either *either = device;
    *either = (union Either){0};
    union Either unused = *either;

    printf("\nlarge:");
    volatile struct Large *large = device;
    struct Large copy = *large;
}
