#include "board.h"

// The serial port is a 16550 UART.
#define UART_DATA (*(volatile uint8_t *)0x10000000)
#define UART_STATUS (*(volatile uint8_t *)0x10000005)
enum { UART_IS_READY = 1 << 5 };

// The timer interrupts while `MTIME` is at least `MTIMECMP`. Each has two halves, the low one first.
#define MTIME ((volatile uint32_t *)0x0200bff8)
#define MTIMECMP ((volatile uint32_t *)0x02004000)

// A write to the "test finisher" ends QEMU.
#define FINISHER (*(volatile uint32_t *)0x00100000)
enum { FINISHER_PASS = 0x5555, FINISHER_FAIL = 0x3333 };

static void print_character(char character) {
    while (!(UART_STATUS & UART_IS_READY)) {
    }
    UART_DATA = character;
}

void print(const char *text) {
    while (*text) print_character(*text++);
}

void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    print_character('0' + number % 10);
}

static uint64_t now(void) {
    // The low half may carry into the high one between the two reads.
    uint32_t high, low;
    do {
        high = MTIME[1];
        low = MTIME[0];
    } while (high != MTIME[1]);
    return (uint64_t)high << 32 | low;
}

void set_alarm(uint32_t counts) {
    uint64_t when = now() + counts;

    // In this order, the two halves never make an earlier time.
    MTIMECMP[0] = UINT32_MAX;
    MTIMECMP[1] = when >> 32;
    MTIMECMP[0] = when;
}

void power_off(int status) {
    FINISHER = status == 0 ? FINISHER_PASS : status << 16 | FINISHER_FAIL;
    while (1) {
    }
}
