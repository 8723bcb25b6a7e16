#include <stdlib.h>
#include <string.h>

#include "check.h"

#define IN(name) __attribute__((used, section(name)))

IN("tallies") static long first = 1;
IN("tal" "lies") static long second = 20;
extern long __start_tallies[], __stop_tallies[];

static long add_to_tallies(long step) {
    IN("tallies") static long third = 300;

    long sum = 0;
    for (long *tally = __start_tallies; tally < __stop_tallies; tally++) sum += *tally += step;
    return sum - third;
}

__attribute__((section(".text.far"))) static int far_away(int n) {
    switch (n) {
    case 0: return 4; case 1: return 9; case 2: return 2; case 3: return 7; case 4: return 5;
    }
    return "abcdefgh"[n];
}

__attribute__((section(".bss.pool"))) char pool[100];

static int idle(void) { return 8; }
int on_tick(void) __attribute__((weak, alias("idle")));
static int on_reset(void) __attribute__((alias("on_tick")));
int on_fault(void);
#pragma weak on_fault = idle

static int cells[2];
extern int same_cells[2] __attribute__((alias("cells")));
static int absent(void) __attribute__((weakref("nothing_defines_this")));
static int compare(const char *, const char *) __attribute__((weakref, alias("strcmp")));

static int through_both_names(void) {
    cells[1] = 1;
    same_cells[1] = 2;
    return cells[1];
}

static char order[8];

__attribute__((constructor)) static void plain(void) { strcat(order, "c"); }
__attribute__((constructor(2000))) static void late(void) { strcat(order, "b"); }
static void early(void) __attribute__((constructor(100 + 1)));
static void early(void) { strcat(order, "a"); }

static void handler(void) { strcat(order, "x"); }
__attribute__((destructor)) static void sooner(void) { strcat(order, "y"); }

// Only this makes the status 0.
__attribute__((destructor(101))) static void last(void) {
    CHECK(!strcmp(order, "abcxy"));
    fflush(stdout);
    _Exit(0);
}

int main(void) {
    CHECK(add_to_tallies(1) == 23 && first == 2 && second == 21);
    CHECK(far_away(first) == 2 && far_away(6) == 'g' && pool[99] == 0);

    CHECK(on_tick() == 8 && on_reset() == 8 && on_fault() == 8 && on_reset == idle);
    CHECK(through_both_names() == 2);
    CHECK(!absent && compare(order, "abd") < 0);

    CHECK(!strcmp(order, "abc"));
    atexit(handler);
    return 1;
}
