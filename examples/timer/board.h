// The devices of QEMU's `virt` board.
#pragma once

#include <stdint.h>

enum { TIMER_COUNTS_PER_SECOND = 10000000 };

// Writes to the serial port.
void print(const char *text);
void print_number(uint32_t number);

// Asks for a timer interrupt after this many counts.
void set_alarm(uint32_t counts);

// Ends QEMU with this exit status.
_Noreturn void power_off(int status);
