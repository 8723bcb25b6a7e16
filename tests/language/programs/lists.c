#include <string.h>

#include "check.h"

struct point { int x, y; };
struct line { struct point from, to; };
union word { unsigned all; unsigned char bytes[4]; struct { unsigned low : 4, high : 28; }; };

// Gives the same list to a static variable and to a local one.
#define BOTH(type, test, ...)                    \
    {                                            \
        static typeof(type) fixed = __VA_ARGS__; \
        typeof(type) local = __VA_ARGS__;        \
        typeof(fixed) *v = &fixed;               \
        CHECK(test);                             \
        v = &local;                              \
        CHECK(test);                             \
    }

struct text { char kind, letters[]; };
struct text word = {1, "abc"};
char after_word[4] = "xyz";
struct numbers { int count, values[]; } zeros = {2, {[3] = 0}};
int after_zeros[4] = {1, 1, 1, 1};

struct point somewhere(void) { return (struct point){7, 8}; }

int main(void) {
    BOTH(union word, v->all == 0x100, {.all = -1, .bytes[1] = 1});
    BOTH(union word, v->all == 0x102, {.bytes[1] = 1, .bytes[0] = 2});
    BOTH(union word, v->all == 0x10, {.bytes = {9, 9, 9}, .high = 1});
    BOTH(union word, v->all == 0x13, {.low = 3, .high = 1});
    BOTH(union word[2], (*v)[1].all == 0x201, {[0 ... 1] = {.bytes[0] = 1}, [1].bytes[1] = 2});

    BOTH(struct line, v->from.x == 0 && v->from.y == 2, {.from.x = 1, .from = {.y = 2}});
    BOTH(struct point[3], (*v)[0].x == 5 && (*v)[0].y == 1 && (*v)[2].x == 9, {[0].x = 5, [0 ... 1].y = 1, 9});
    BOTH(struct point[2], (*v)[0].x == 1 && (*v)[0].y == 5 && (*v)[1].y == 9, {[0].y = 5, [0 ... 1] = 1, 9});
    BOTH(int[2][3], (*v)[0][2] == 4 && (*v)[1][1] == 4 && (*v)[1][0] == 0, {[0 ... 1][1 ... 2] = 4});

    // A value too many is dropped, and the list goes on.
    BOTH(int[2], (*v)[0] == 5, {1, 2, 3, [0] = 5});
    BOTH(struct { struct {} empty; int x; }, v->x == 2, {1, 2});

    static struct line fixed = {.from = (struct point){3, 4}, .from.y = 1};
    struct line local = {.from = somewhere(), .from.y = 1};
    CHECK(fixed.from.x == 3 && fixed.from.y == 1 && local.from.x == 0 && local.from.y == 1);

    int calls = 0;
    struct point points[3] = {[0 ... 2].y = ++calls};
    CHECK(calls == 1 && points[0].y == 1 && points[2].y == 1);

    CHECK(!strcmp(word.letters, "abc") && after_word[0] == 'x');
    CHECK(zeros.values[0] == 0 && zeros.values[3] == 0 && after_zeros[0] == 1);
}
