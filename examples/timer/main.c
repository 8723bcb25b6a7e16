// Sleeps, and lets the timer wake it three times.
#include "board.h"

enum { PERIOD = TIMER_COUNTS_PER_SECOND / 10, LAST_TICK = 3 };

// Bits and values of the control and status registers.
#define MSTATUS_INTERRUPTS (1u << 3)
#define MIE_TIMER (1u << 7)
#define MCAUSE_TIMER 0x80000007u

static volatile uint32_t ticks;

// It saves every register that it may change, and returns with `mret`.
// `mtvec` needs an address that is a multiple of 4.
__attribute__((interrupt, aligned(4))) static void on_trap(void) {
    uint32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause != MCAUSE_TIMER) {
        print("unexpected trap\n");
        power_off(1);
    }

    ticks++;
    print("tick ");
    print_number(ticks);
    print("\n");
    set_alarm(PERIOD);
}

// `wfi` wakes up even while interrupts are off. So none can slip in between a test and the sleep.
static void take_one_interrupt(void) {
    __asm__ volatile("wfi");
    __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_INTERRUPTS) : "memory");
    __asm__ volatile("csrc mstatus, %0" : : "r"(MSTATUS_INTERRUPTS) : "memory");
}

int main(void) {
    set_alarm(PERIOD);
    __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
    __asm__ volatile("csrs mie, %0" : : "r"(MIE_TIMER));

    while (ticks < LAST_TICK) take_one_interrupt();

    print("done\n");
    return 0;
}
