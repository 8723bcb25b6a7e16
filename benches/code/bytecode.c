// An interpreter for a stack machine, which counts the steps of Collatz sequences.

#include "common.h"

enum Op { PUSH, LOAD, STORE, ADD, SUB, MUL, SHIFT, AND, LESS, JUMP, JUMP_IF_ZERO, HALT };
enum Variable { START, VALUE, STEPS };

typedef struct {
    const uint8_t *code;
    int32_t stack[16];
    int32_t variables[4];
    int depth;
} Machine;

static const uint8_t collatz[] = {
    /*  0 */ LOAD, START, JUMP_IF_ZERO, 59, LOAD, START, STORE, VALUE,
    /*  8 */ PUSH, 1, LOAD, VALUE, LESS, JUMP_IF_ZERO, 50,
    /* 15 */ LOAD, STEPS, PUSH, 1, ADD, STORE, STEPS,
    /* 22 */ LOAD, VALUE, PUSH, 1, AND, JUMP_IF_ZERO, 41,
    /* 29 */ LOAD, VALUE, PUSH, 3, MUL, PUSH, 1, ADD, STORE, VALUE, JUMP, 8,
    /* 41 */ LOAD, VALUE, PUSH, 1, SHIFT, STORE, VALUE, JUMP, 8,
    /* 50 */ LOAD, START, PUSH, 1, SUB, STORE, START, JUMP, 0,
    /* 59 */ HALT,
};

static void push(Machine *machine, int32_t value) {
    machine->stack[machine->depth++] = value;
}

static int32_t pop(Machine *machine) {
    return machine->stack[--machine->depth];
}

static int32_t apply(enum Op op, int32_t left, int32_t right) {
    switch (op) {
    case ADD: return left + right;
    case SUB: return left - right;
    case MUL: return left * right;
    case SHIFT: return left >> right;
    case AND: return left & right;
    default: return left < right;
    }
}

static void run(Machine *machine) {
    const uint8_t *next = machine->code;
    for (;;) {
        enum Op op = *next++;
        switch (op) {
        case PUSH: push(machine, *next++); break;
        case LOAD: push(machine, machine->variables[*next++]); break;
        case STORE: machine->variables[*next++] = pop(machine); break;
        case JUMP: next = machine->code + *next; break;
        case JUMP_IF_ZERO: next = pop(machine) ? next + 1 : machine->code + *next; break;
        case HALT: return;
        default: {
            int32_t right = pop(machine);
            int32_t left = pop(machine);
            push(machine, apply(op, left, right));
        }
        }
    }
}

static uint32_t one_round(void) {
    Machine machine = {.code = collatz};
    machine.variables[START] = 200 + random_below(10);
    run(&machine);
    return machine.variables[STEPS];
}
