// Compresses a text by finding repeats with hash chains, and expands it again.

#include <string.h>

#include "common.h"

enum { SIZE = 16000, WINDOW = 4096, SHORTEST = 3, LONGEST = 18, BUCKETS = 1024, PATIENCE = 8 };

static uint8_t text[SIZE + LONGEST], packed[2 * SIZE], unpacked[SIZE];
static int16_t latest[BUCKETS], earlier[SIZE];

static void write_text(void) {
    static const char *const words[] = {"the ", "stack ", "frame ", "of ", "a ", "call ", "holds ",
                                        "registers, ", "and ", "return ", "address.\n"};
    for (size_t length = 0; length < SIZE;) {
        const char *word = words[random_below(sizeof words / sizeof *words)];
        while (*word)
            text[length++] = *word++;
    }
}

static void remember(int at) {
    unsigned bucket = (text[at] * 251u + text[at + 1] * 17u + text[at + 2]) % BUCKETS;
    earlier[at] = latest[bucket];
    latest[bucket] = (int16_t)at;
}

static int longest_match(int at, int *distance) {
    int best = 0, tries = PATIENCE;
    for (int from = earlier[at]; from >= 0 && at - from < WINDOW && tries--; from = earlier[from]) {
        int length = 0;
        while (length < LONGEST && at + length < SIZE && text[from + length] == text[at + length])
            length++;
        if (length > best) {
            best = length;
            *distance = at - from;
        }
    }
    return best;
}

// A byte of flags tells which of the next eight items are repeats.
static size_t compress(void) {
    uint8_t *out = packed, *flags = NULL;
    memset(latest, -1, sizeof latest);

    for (int at = 0, item = 0; at < SIZE; item++) {
        if (item % 8 == 0) *(flags = out++) = 0;
        remember(at);

        int distance = 0, length = longest_match(at, &distance);
        if (length < SHORTEST) {
            *out++ = text[at++];
            continue;
        }
        *flags |= 1 << item % 8;
        *out++ = (uint8_t)distance;
        *out++ = (uint8_t)(distance >> 8 << 4 | (length - SHORTEST));
        for (at++; --length; at++)
            remember(at);
    }
    return out - packed;
}

static void expand(const uint8_t *in, const uint8_t *end, uint8_t *out) {
    while (in < end) {
        for (unsigned flags = *in++ | 0x100; flags > 1 && in < end; flags >>= 1) {
            if (!(flags & 1)) {
                *out++ = *in++;
                continue;
            }
            const uint8_t *from = out - (in[0] | in[1] >> 4 << 8);
            for (int length = (in[1] & 15) + SHORTEST; length > 0; length--)
                *out++ = *from++;
            in += 2;
        }
    }
}

static uint32_t one_round(void) {
    write_text();
    uint32_t checksum = compress();
    expand(packed, packed + checksum, unpacked);
    for (int i = 0; i < SIZE; i++)
        checksum = checksum * 33 + unpacked[i];
    return checksum;
}
