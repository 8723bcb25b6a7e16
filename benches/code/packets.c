// A serial protocol, as in firmware: a ring buffer, frames with escapes, and a table of handlers.

#include <stdbool.h>
#include <string.h>

#include "common.h"

enum { FLAG = 0x7e, ESCAPE = 0x7d, RING = 128, PAYLOAD = 24 };
enum State { IDLE, HEADER, BODY, SUM };

typedef struct {
    unsigned kind : 2, channel : 3, is_urgent : 1, length : 5;
    uint8_t payload[PAYLOAD];
} Packet;

static struct {
    uint8_t bytes[RING];
    volatile uint8_t head, tail;
} ring;

static struct {
    enum State state;
    bool is_escaped;
    uint8_t received, sum;
    Packet packet;
} receiver;

static uint32_t totals[8], errors;

static void put(uint8_t byte) {
    ring.bytes[ring.head++ % RING] = byte;
}

static void put_escaped(uint8_t byte, uint8_t *sum) {
    *sum += byte;
    if (byte == FLAG || byte == ESCAPE) put(ESCAPE), byte ^= 0x20;
    put(byte);
}

static void send_random_packet(void) {
    uint8_t sum = 0, length = (uint8_t)(4 + random_below(PAYLOAD - 4));
    put(FLAG);
    put_escaped((uint8_t)random_below(64), &sum);
    put_escaped(length, &sum);
    while (length--)
        put_escaped((uint8_t)random_below(256), &sum);
    put_escaped(random_below(20) ? sum : 0, &sum);
}

static void add_bytes(const Packet *packet) {
    for (unsigned i = 0; i < packet->length; i++)
        totals[packet->channel] += packet->payload[i];
}

static void set_word(const Packet *packet) {
    memcpy(&totals[packet->channel], packet->payload, sizeof totals[0]);
}

static void count_bits(const Packet *packet) {
    for (uint32_t bits = totals[packet->channel]; bits; bits &= bits - 1)
        errors += packet->is_urgent;
}

static void (*const handlers[4])(const Packet *) = {add_bytes, set_word, count_bits, add_bytes};

static void receive(uint8_t byte) {
    Packet *packet = &receiver.packet;
    switch (receiver.state) {
    case IDLE: return;
    case HEADER:
        if (receiver.received++ == 0) {
            packet->kind = byte & 3, packet->channel = byte >> 2 & 7, packet->is_urgent = byte >> 5 & 1;
        } else {
            packet->length = byte & 31, receiver.received = 0, receiver.state = BODY;
        }
        break;
    case BODY:
        packet->payload[receiver.received++] = byte;
        if (receiver.received == packet->length) receiver.state = SUM;
        break;
    case SUM:
        if (byte == receiver.sum) handlers[packet->kind](packet);
        else errors++;
        receiver.state = IDLE;
        break;
    }
    receiver.sum += byte;
}

static void poll(void) {
    while (ring.tail != ring.head) {
        uint8_t byte = ring.bytes[ring.tail++ % RING];
        if (byte == FLAG) {
            receiver.state = HEADER, receiver.received = receiver.sum = 0;
        } else if (byte != ESCAPE) {
            receive(receiver.is_escaped ? byte ^ 0x20 : byte);
        }
        receiver.is_escaped = byte == ESCAPE;
    }
}

static uint32_t one_round(void) {
    uint32_t checksum = 0;
    for (int i = 0; i < 1500; i++) {
        send_random_packet();
        poll();
        checksum += totals[i % 8];
    }
    return checksum ^ errors;
}
