// Operands that are constants only after inlining, and variables in `sp`, `gp` and `tp`.
// gcc needs its optimiser for the first.
#pragma GCC optimize("O2")

#include <stdio.h>

#define ALWAYS static inline __attribute__((always_inline))

long table[4] = {10, 20, 30, 40};

ALWAYS long shifted(long value, int count) {
    static int calls;
    asm("slli %0, %0, %1" : "+r"(value) : "K"(count));
    return value + calls++;
}

ALWAYS long twice_shifted(long value, int count) { return shifted(shifted(value, count), count + 1); }

ALWAYS long *address_of(long *array, int index) {
    long *address;
    asm("lla %[out], %[symbol]" : [out] "=r"(address) : [symbol] "i"(&array[index]));
    return address;
}

ALWAYS int is_negative(int number) {
    asm goto("li t0, %0; bltz t0, %l[yes]" : : "i"(number) : "t0" : yes);
    return 0;
yes:
    return 1;
}

#define PLUS(a, b) ({                                                            \
    long sum;                                                                    \
    if (__builtin_constant_p(b)) asm("addi %0, %1, %2" : "=r"(sum) : "r"(a), "I"(b)); \
    else asm("add %0, %1, %2" : "=r"(sum) : "r"(a), "r"(b));                     \
    sum;                                                                         \
})

static const char *greeting(void) {
    const char *text;
    asm("lla %0, %1" : "=r"(text) : "i"("hello" + 1));
    return text;
}

register void *thread asm("tp");
register void *thread asm("tp");

__attribute__((noinline)) static void *read_thread(void) { return thread; }

static int swaps_the_thread_pointer(void) {
    void *own = thread;
    thread = table;
    thread += 8;
    int has_changed = read_thread() == (char *)table + 8;
    thread = own;
    return has_changed;
}

static int is_on_the_stack(volatile char *place) {
    register unsigned long top asm("sp");
    return (unsigned long)place - top < 4096;
}

int main(int count, char **) {
    for (int i = 0; i < 2; i++) printf("%ld\n", twice_shifted(count, 2));
    printf("%ld %d %d\n", *address_of(table + 1, 2), is_negative(-3), is_negative(3));
    printf("%ld %ld %s\n", PLUS(table[0], 5), PLUS(table[0], table[count]), greeting());

    volatile char local = 0;
    printf("%d %d\n", swaps_the_thread_pointer(), is_on_the_stack(&local));
}
