// The stream cipher ChaCha20, and the checksums CRC-32 and Adler-32 of what it gives.

#include "common.h"

enum { SIZE = 32 * 1024, BLOCK = 64 };

static uint8_t message[SIZE];
static uint32_t crc_table[256];

static uint32_t rotate(uint32_t word, int count) {
    return word << count | word >> (32 - count);
}

static void quarter_round(uint32_t *x, int a, int b, int c, int d) {
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7);
}

static void encrypt_block(const uint32_t state[16], uint8_t *block) {
    uint32_t x[16];
    for (int i = 0; i < 16; i++)
        x[i] = state[i];

    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }

    for (int i = 0; i < BLOCK; i++)
        block[i] ^= (uint8_t)((x[i / 4] + state[i / 4]) >> 8 * (i % 4));
}

static uint32_t crc32(const uint8_t *bytes, size_t count) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t rest = byte;
        for (int bit = 0; bit < 8; bit++)
            rest = rest & 1 ? rest >> 1 ^ 0xedb88320 : rest >> 1;
        crc_table[byte] = rest;
    }

    uint32_t crc = ~0u;
    while (count--)
        crc = crc_table[(crc ^ *bytes++) & 0xff] ^ crc >> 8;
    return ~crc;
}

static uint32_t adler32(const uint8_t *bytes, size_t count) {
    uint32_t low = 1, high = 0;
    for (size_t i = 0; i < count; i++) {
        low += bytes[i];
        high += low;
        if (i % 4096 == 4095) {
            low %= 65521;
            high %= 65521;
        }
    }
    return high % 65521 << 16 | low % 65521;
}

static uint32_t one_round(void) {
    uint32_t state[16];
    for (int i = 0; i < 16; i++)
        state[i] = random_below(~0u);

    for (size_t at = 0; at < SIZE; at += BLOCK) {
        encrypt_block(state, message + at);
        state[12]++;
    }
    return crc32(message, SIZE) ^ adler32(message, SIZE);
}
