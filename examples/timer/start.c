// What runs before `main`, in place of a C library.
#include "board.h"

// The linker script defines these.
extern char bss_start[], bss_end[];

int main(void);

_Noreturn void start_c(void) {
    for (char *byte = bss_start; byte < bss_end; byte++) *byte = 0;
    power_off(main());
}

// There is no stack yet, so this function must have no prologue.
__attribute__((naked, section(".start"))) void _start(void) {
    __asm__("la sp, stack_top\n"
            "j start_c");
}
