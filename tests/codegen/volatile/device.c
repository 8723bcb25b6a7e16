// A device at an address that has no memory. Each access to it traps. The handler prints it, such
// as `r4@10` for a read of 4 bytes at offset 0x10, and lets a read give the next of a few numbers.
//
// gcc compiles this file. The code under test must have no compressed instructions.

#include <stdint.h>
#include <stdio.h>

enum { DEVICE = 0x4000, SIGNAL_SEGV = 11, WITH_INFO = 4, SET_ACTION = 134 };
enum { LOAD = 0x03, LOAD_FLOAT = 0x07, STORE_BIT = 0x20 };

// Where the registers start in a `ucontext_t`. The first is `pc`, and then comes `x1`.
enum { REGISTERS_OFFSET = sizeof(long) == 8 ? 176 : 160 };

static unsigned reads;

static void on_access(int signal, void *info, char *context) {
    unsigned long *registers = (unsigned long *)(context + REGISTERS_OFFSET);
    uint32_t instruction = *(uint32_t *)registers[0];
    unsigned opcode = instruction & 0x7f, rd = instruction >> 7 & 31, rs1 = instruction >> 15 & 31;

    int offset = (int32_t)instruction >> 20;
    if (opcode & STORE_BIT) offset = (offset & ~31) | rd;
    unsigned place = (rs1 ? registers[rs1] : 0) + offset - DEVICE;
    printf(" %c%d@%x", opcode & STORE_BIT ? 'w' : 'r', 1 << (instruction >> 12 & 3), place);

    if (opcode == LOAD && rd != 0) registers[rd] = reads % 3;
    if (opcode == LOAD || opcode == LOAD_FLOAT) reads++;
    registers[0] += 4;
}

void drive(void *device);

int main(void) {
    struct { void *handler; unsigned long flags; uint64_t mask; } action = {on_access, WITH_INFO};
    register long a0 __asm__("a0") = SIGNAL_SEGV, a1 __asm__("a1") = (long)&action;
    register long a2 __asm__("a2") = 0, a3 __asm__("a3") = 8, a7 __asm__("a7") = SET_ACTION;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");

    drive((void *)DEVICE);
}
