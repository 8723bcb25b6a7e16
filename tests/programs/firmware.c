// What firmware is full of: narrow integers, small copies, tables and variables at file scope.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

// One register reaches several of these, so each must lie where the code expects it.
uint8_t mode = 3;
static uint32_t ticks = 7;
int16_t trim[3] = {-1, 2, -3};
_Alignas(32) uint8_t aligned[9] = {9};
__attribute__((section(".data"))) int placed = 11;
uint8_t odd[11] = {1, 2, 3};
__attribute__((weak)) int tunable[3] = {4, 5, 6};
uint64_t wide[2] = {5, 6};
const char label[] = "pump";
const char *const names[] = {"off", "on"};
const short limits[] = {10, 20, 30};
static uint8_t flags[4], spare;
static uint32_t history[3];

APART void step(int i) {
    ticks += mode + trim[1] + aligned[0] + placed + odd[2] + tunable[1] + wide[1];
    ticks += label[i] + limits[i] + names[i][1];
    trim[2] = odd[10] = aligned[8] = wide[0] = history[2] = spare = ticks;
    flags[0] = 1, flags[1] = 0xff, flags[2] = 0, flags[3] = 0x80;
}

APART uint64_t unpack(const uint8_t *bytes) {
    uint16_t half;
    uint32_t word;
    float real;
    uint8_t copy[7];

    memcpy(&half, bytes + 1, sizeof half);
    memcpy(&word, bytes + 3, sizeof word);
    memset(copy, 0xa5, sizeof copy);
    memcpy(copy + 1, &word, 3);
    memmove(copy + 2, copy + 1, 2);
    memcpy(&real, &(uint32_t){0x40490fdb}, sizeof real);
    return (uint64_t)word << 24 ^ half ^ copy[3] << 8 ^ copy[6] ^ (int)real ^ strlen("ab\0c");
}

APART int weight(unsigned kind) {
    switch (kind) {
    case 0: return -300;
    case 1: case 2: return 7;
    case 3: return 200;
    case 4: return -1;
    case 6: return 30000;
    default: return 5;
    }
}

APART uint32_t narrow(uint32_t x, uint32_t y) {
    int8_t byte = x;
    uint16_t half = x >> 3;

    for (int i = 0; i < 5; i++) {
        byte += half >> 9;
        half = half * 3 + byte;
    }

    uint32_t chosen = (x & y) | (~x & half);
    int is_digit = byte >= '0' && byte <= '9';
    return chosen + (x >> 7 & 0xfff) + (y & 0x100000 ? 8 : 0) + is_digit + labs(byte);
}

APART uint32_t remainders(int a, int b, int m) {
    uint32_t all = (a + b) % 65521 + (a + b) % 1000000007 * 3u;
    return all + (a + b) % m * 5u + ((unsigned)a + b) % m * 7u + ((int64_t)a + b) % m;
}

// `scale` is the same in every call, and `table` is only read. `counts` is not.
static int table[3] = {2, 3, 5}, counts[3];
APART static int tally(const int *from, int *to, int scale, int i) {
    return to[i] += from[i] * scale;
}

APART int halves(int split, int end) {
    int sum = 0;
    for (int i = 0; i < end; i++) sum = i <= split ? sum * 3 + i : sum - 1;
    return sum;
}

APART int between(const short *p, const short *q) {
    return (p - q) * 100 + ((intptr_t)p - (intptr_t)q + 1) / 2 + p[-(p - q)];
}

int main(void) {
    step(0), step(1);
    printf("%u %d %d %d ", (unsigned)ticks, trim[2], odd[10], aligned[8]);
    printf("%d %d %d %d\n", (int)wide[0], (int)history[2], spare, flags[1] + flags[3]);
    printf("%llx\n", (unsigned long long)unpack((const uint8_t *)"\x01\x82\x83\x84\x05\x06\xf7"));

    for (int kind = -1; kind < 8; kind++) printf("%d ", weight(kind));

    static const int edges[] = {INT32_MIN + 9, -65521, -2, 3, 65520, 65524, 1 << 30, INT32_MAX - 9};
    uint32_t hash = 0;
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++) {
            hash = hash * 31 + narrow(edges[i] * 77u, edges[j]);
            hash = hash * 31 + remainders(edges[i], j - 3, edges[j]);
        }
        hash = hash * 31 + halves(edges[i], 9) + halves(i, 5);
    }

    tally(table, counts, 4, 1);
    printf("%d ", between(limits, limits + 2));
    printf("%x %d\n", (unsigned)hash, tally(table, counts, 4, 1) + counts[1]);
}
