// What picolibc needs to run under qemu-riscv32, where there is no glibc: an entry, three streams, a heap and an exit.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { READ = 63, WRITE = 64, EXIT = 93 };

__attribute__((naked, noinline)) static long ask_linux(long first, void *second, long third, long number) {
    __asm__("mv a7, a3; ecall; ret");
}

static int read_byte(FILE *stream) {
    unsigned char byte;
    return ask_linux(0, &byte, 1, READ) == 1 ? byte : _FDEV_EOF;
}

static int write_byte(char byte, FILE *stream) {
    return ask_linux(stream == stderr ? 2 : 1, &byte, 1, WRITE) == 1 ? 0 : _FDEV_ERR;
}

static FILE streams[] = {
    FDEV_SETUP_STREAM(NULL, read_byte, NULL, _FDEV_SETUP_READ),
    FDEV_SETUP_STREAM(write_byte, NULL, NULL, _FDEV_SETUP_WRITE),
    FDEV_SETUP_STREAM(write_byte, NULL, NULL, _FDEV_SETUP_WRITE),
};
FILE *const stdin = &streams[0], *const stdout = &streams[1], *const stderr = &streams[2];

void *sbrk(long growth) {
    static _Alignas(16) char heap[1 << 28];
    static unsigned long used;
    if (used + growth > sizeof heap) return (void *)-1;
    used += growth;
    return heap + used - growth;
}

void _exit(int status) {
    while (1) ask_linux(status, NULL, 0, EXIT);
}

// The names by which the built-in headers know these, as glibc has them.
int *__errno_location(void) { return &errno; }

int __fpclassifyd(double x), __signbitd(double x);
int __fpclassify(double x) { return __fpclassifyd(x); }
int __signbit(double x) { return __signbitd(x); }
int __signbitl(long double x) { return __signbitd(x); }

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s:%u: %s: the assertion `%s` failed\n", file, line, function, condition);
    _exit(134);
}

__attribute__((naked)) void _start(void) {
    __asm__(".option norelax; la gp, __global_pointer$\n"
            "lw a0, 0(sp); addi a1, sp, 4\n"
            "addi sp, sp, -1024; mv tp, sp\n" // Room for the library's thread-local variables.
            "call main; tail exit");
}
