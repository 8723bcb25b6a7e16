#include "check.h"

enum { value = 1 };
struct tag { char only; };

#define HIDE(number) sizeof(enum { value = number })

int main(void) {
    if (HIDE(2)) CHECK(value == 2);
    CHECK(value == 1);

    if (!HIDE(2)) HIDE(3);
    else if (!HIDE(4)) HIDE(5);
    else CHECK(value == 4);
    CHECK(value == 1);

    switch (HIDE(4)) {
    case value: break;
    default: CHECK(0);
    }
    switch (0) HIDE(2);
    CHECK(value == 1);

    while (!HIDE(2)) HIDE(3);
    for (HIDE(2); value != 2;) HIDE(3);
    do CHECK(value == 1); while (!HIDE(2));
    do HIDE(2); while (CHECK(value == 1), 0);
    CHECK(value == 1);

    if (sizeof(struct tag { int wide[2]; })) CHECK(sizeof(struct tag) == 8);
    CHECK(sizeof(struct tag) == 1);

    // The name of a typedef is no anonymous member.
    typedef struct { int inner; } Inner;
    CHECK(sizeof(struct { Inner; char own; }) == 1);
}
