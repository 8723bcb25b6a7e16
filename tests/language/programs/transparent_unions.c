#include "check.h"

struct inet { int port; };
struct local { int node; };

typedef union { struct inet *inet; const struct local *local; } address
    __attribute__((transparent_union));
union __attribute__((transparent_union)) number { int whole; unsigned bits; };

static int first(address to) { return to.inet ? to.inet->port : -1; }
static long widened(union number n) { return n.whole; }

// The two declarations agree.
static int port(address);
static int port(struct inet *inet) { return inet->port; }

int main(void) {
    struct inet inet = {3};
    struct local local = {4};
    address whole = {&inet};
    int (*through_pointer)(address) = first;

    CHECK(first(&inet) == 3 && first(&local) == 4 && first(whole) == 3);
    CHECK(first(0) == -1 && first((void *)&local) == 4);
    CHECK(through_pointer(&local) == 4 && port(&inet) == 3);
    CHECK(widened(-5) == -5 && widened(0xfffffffeu) == -2);
}
