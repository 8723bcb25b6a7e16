// Accesses to `volatile` scalars that an optimiser would like to merge, split, move or drop.

#include <stdint.h>
#include <stdio.h>

struct Registers {
    uint8_t byte, next_byte;
    uint16_t half;
    uint32_t word, words[4];
    uint32_t low : 3, middle : 8, high : 21;
    float single;
    double wide;
};
typedef volatile struct Registers *Device;

static uint32_t get(Device d) { return d->word; }
static void set(Device d, uint32_t value) { d->word = value; }
static int ignore(int unused) { return 0; }
static int count_down(Device d, int n) { return n ? count_down(d, n - 1) + d->half : 0; }

#define CASES(CASE)                                                                             \
    CASE(discarded, d->word; (void)d->half; (d->byte, 0); ignore(d->word); get(d); -d->word)    \
    CASE(not_evaluated, x = sizeof d->word + sizeof(typeof(d->half)); x = 0 && d->word)         \
    CASE(needless, x = d->word * 0; x = d->word & 0; x = d->half > 70000; x = d->byte ? 1 : 1)  \
    CASE(twice, x = d->word - d->word; x = d->word ^ d->word; x = get(d) + get(d))              \
    CASE(overwritten, d->word = 1; d->word = 2; set(d, 2); x = d->word; d->word = d->word)      \
    CASE(neighbours, d->byte = 0; d->next_byte = 0; d->half = 0; d->word = 0)                   \
    CASE(narrowed, x = (uint8_t)d->word; x += d->word >> 16; x += (int16_t)d->half)             \
    CASE(chained, x = d->word = d->half = 3; x += d->word += 1; x += d->byte++; x += --d->half) \
    CASE(neutral, d->word |= 0; d->word *= 1; d->word &= 0; d->half += 0)                       \
    CASE(bit_fields, x = d->middle; d->middle = 1; d->low = 2; d->high++; x += d->low = 1; d->low) \
    CASE(floats, d->wide = 0; d->single = 0; d->wide = 1.5; d->single; d->wide)                 \
    CASE(one_arm, int early = d->word; if (x) x = early; x ? d->half : d->byte)                 \
    CASE(empty_arms, if (d->word) {} switch (d->half) { default:; } if (d->byte || 1) x = 1)    \
    CASE(invariant, for (int i = 0; i < 3; i++) x += d->word; for (int i = x; i < 9; i++) d->half = 1) \
    CASE(no_trip, for (int i = 0; i < x; i++) d->word += d->half)                               \
    CASE(unused_loop, for (int i = 0; i < 5; i++) d->words[i & 3])                              \
    CASE(polling, while (d->word != 2) {} do {} while (d->half))                                \
    CASE(bound, for (unsigned i = 0; i <= d->word; i++) d->byte = i)                            \
    CASE(cleared, for (int i = 0; i < 4; i++) d->words[i] = 0)                                  \
    CASE(recursion, x = count_down(d, x + 3); count_down(d, 2))                                 \
    CASE(hints, x = __builtin_expect(d->word, 0) + __builtin_constant_p(d->half);               \
                x += __builtin_ffs(d->word); x += __builtin_add_overflow(d->half, 1, &d->word))

#define DEFINE(name, ...) \
    __attribute__((noinline)) int name(Device d, int x) { __VA_ARGS__; return x; }
#define RUN(name, ...) printf("\n%s:", #name), name(device, 0);

CASES(DEFINE)

void drive(Device device) { CASES(RUN) }
