#include <string.h>

#include "check.h"

static char trace[64];

static void note(char *letter) { strncat(trace, letter, 1); }

#define GUARD(name) __attribute__((cleanup(note))) char name = #name[0]
#define TRACES(call, wanted) (trace[0] = 0, (void)(call), CHECK(!strcmp(trace, wanted)))

static void nested(void) {
    GUARD(a), __attribute__((cleanup(note))) b = 'b';
    { GUARD(c); }
    note("-");
}

static void loops(void) {
    for (GUARD(i); i < 'm'; i++) {
        GUARD(x);
        if (i == 'i') continue;
        switch (i) {
        case 'j': { GUARD(y); continue; }
        case 'k': { GUARD(z); break; }
        }
        if (i == 'k') break;
    }
}

static void jumps(int rounds) {
    GUARD(a);
again:;
    GUARD(b);
    {
        GUARD(c);
        if (rounds--) goto again;
        goto out;
    }
out:
    note("-");
}

static void into_a_scope(void) {
    {
        GUARD(a);
        goto inside;
    }
    {
        GUARD(b);
    inside:
        b = 'B';
    }
}

static void spoil(int *number) { *number = -1; }

static int returned_first(int early) {
    int n __attribute__((cleanup(spoil))) = 7;
    if (early) return n;
    return n + 1;
}

struct large { long cells[5]; };

static void wipe(struct large *large) { memset(large, 0, sizeof *large); }

static struct large returned_large(void) {
    struct large large __attribute__((cleanup(wipe))) = {{1, 2, 3, 4, 5}};
    return large;
}

static int in_expressions(int way) {
    for (;;) {
        GUARD(a);
        int sum = 1 + ({
            GUARD(b);
            if (way == 0) break;
            if (way == 1) return 1;
            2;
        });
        return sum;
    }
    return 0;
}

static void note_first(void *array) { note(array); }

static void of_variable_length(int length) {
    char letters[length] __attribute__((cleanup(note_first)));
    letters[0] = 'v';
}

int main(void) {
    TRACES(nested(), "c-ba");
    TRACES(loops(), "xyxzxk");
    TRACES(jumps(1), "cbc-ba");
    TRACES(into_a_scope(), "aB");
    TRACES(of_variable_length(3), "v");
    for (int way = 0; way < 3; way++) TRACES(in_expressions(way), "ba");

    CHECK(returned_first(1) == 7 && returned_first(0) == 8);
    CHECK(returned_large().cells[4] == 5);
    CHECK(({ int n __attribute__((cleanup(spoil))) = 3; n; }) == 3);

    struct large copy = ({ struct large own __attribute__((cleanup(wipe))) = {{9}}; own; });
    CHECK(copy.cells[0] == 9);
}
