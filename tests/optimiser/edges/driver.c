/* Calls each loop as gcc compiled it and as glassc did at each level, and prints the calls that differ. */
#include <stdio.h>
#include <string.h>

typedef unsigned long long Wide;
typedef Wide Loop(Wide start, Wide bound, Wide mark, int *cells, int size);

extern Wide gcc_total, O0_total, O1_total, O2_total, O3_total, Os_total;
extern double gcc_real, O0_real, O1_real, O2_real, O3_real, Os_real;

/* The C library for rv32 has no system calls. */
static long linux_call(long number, long a, long b, long c, long d, long e) {
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c, a3 __asm__("a3") = d;
    register long a4 __asm__("a4") = e, a5 __asm__("a5") = 0, a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
    return a0;
}

static void map(unsigned long address, unsigned long bytes) {
    enum { MMAP = 222, READ_WRITE = 3, PRIVATE_FIXED_ANONYMOUS = 0x32 };
    if (linux_call(MMAP, address, bytes, READ_WRITE, PRIVATE_FIXED_ANONYMOUS, -1) != address)
        printf("cannot map %#lx\n", address);
}

/* A loop that was compiled wrongly may never end. */
static void limit_seconds(Wide seconds) {
    enum { PRLIMIT = 261, CPU = 0 };
    Wide limit[2] = {seconds, seconds};
    linux_call(PRLIMIT, 0, CPU, (long)limit, 0, 0);
}

static Wide run(Loop *loop, Wide *total, double *real, Wide start, Wide bound, Wide mark, int *cells, int size) {
    *total = 1;
    *real = 0;
    for (int i = 0; i < size; i++)
        cells[i] = i * i + 1;

    Wide hash = loop(start, bound, mark, cells, size);

    Wide bits;
    memcpy(&bits, real, sizeof bits);
    for (int i = 0; i < size; i++)
        hash = hash * 31 + cells[i];
    return (hash * 31 + *total) * 31 + (bits >> 63);
}

#define RUN(by, n, start, bound, mark, cells, size) \
    ({ Loop by##_##n; run(by##_##n, &by##_total, &by##_real, start, bound, mark, (int *)cells, size); })

#define CHECK(n, ...) \
    compare(#n ": " #__VA_ARGS__, RUN(gcc, n, __VA_ARGS__), RUN(O0, n, __VA_ARGS__), RUN(O1, n, __VA_ARGS__), \
            RUN(O2, n, __VA_ARGS__), RUN(O3, n, __VA_ARGS__), RUN(Os, n, __VA_ARGS__))

static void compare(const char *call, Wide gcc, Wide O0, Wide O1, Wide O2, Wide O3, Wide Os) {
    if (O0 != gcc || O1 != gcc || O2 != gcc || O3 != gcc || Os != gcc)
        printf("loop %s: gcc %llx, -O0 %llx, -O1 %llx, -O2 %llx, -O3 %llx, -Os %llx\n",
               call, gcc, O0, O1, O2, O3, Os);
    fflush(stdout);
}

int main(void) {
    limit_seconds(10);

    /* QEMU puts a 32-bit program's address 0 where it can be mapped. */
    map(sizeof(long) == 4 ? 0 : 0xfffff000, 8192);
    map(0x7ffff000, 8192);
    if (sizeof(long) == 8)
        map(1ULL << 33, 4096), map((3ULL << 32) - 4096, 4096);

#include "calls.h"

    printf("done\n");
    return 0;
}
