// `asm goto`, labels, long texts, and symbols that only assembly uses.
#include <stdio.h>

__attribute__((used)) static int hidden = 1;
static inline int only_named_by_operand(void) { return 8; }

asm(".globl set_hidden\n"
    "set_hidden: lla t0, hidden\n"
    "sw a0, 0(t0)\n"
    "ret");
void set_hidden(int);

static int sign(long n) {
    asm goto("bltz %0, %l[negative]; bgtz %0, %l2" :: "r"(n) :: negative, positive);
    return 0;
negative:
    return -1;
positive:
    return 1;
}

static long count_down(long n) {
    long turns = 0;
again:
    turns++;
    asm goto("addi %0, %0, -1; bgtz %0, %l2" : "+r"(n) ::: again);
    return turns * 100 + n;
}

static long triangle(long n) {
    long sum = 0;
    asm(".Lagain%=: add %0, %0, %1; addi %1, %1, -1; bgtz %1, .Lagain%=" : "+r"(sum), "+r"(n));
    return sum;
}

static long with_fixed_label(long n) {
    for (int i = 0; i < 3; i++) asm volatile("only_once: addi %0, %0, 2" : "+r"(n));
    return n;
}

static long long_text(long n) {
    for (long i = n; i > 0; i--) {
        if (i & 1) asm volatile(".rept 3000\n addi %0, %0, 1\n .endr" : "+r"(n));
    }
    return n;
}

int main(void) {
    for (long n = -1; n < 2; n++) printf("%d %ld %ld\n", sign(n), count_down(n + 3), triangle(n + 5));
    printf("%ld %ld %ld\n", with_fixed_label(1), with_fixed_label(2), long_text(5));

    set_hidden(6);
    int (*function)(void);
    asm("lla %0, %1" : "=r"(function) : "i"(only_named_by_operand));
    asm("lui zero, %hi(4096)");
    printf("%d %d\n", hidden, function());
}
