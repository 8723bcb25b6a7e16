#include <string.h>

#include "check.h"

int cell, row[4];
int function(void) { return 3; }

_Bool truths[] = {&cell, function, (int *)0};
int tests[] = {!&cell, &cell == 0, &cell != row, &row[1] > row, &cell && 1, 0 || row, &cell ? 5 : 6};
long sums[] = {4 + (long)&cell, (long)(char *)&cell - 4, (long)&row[2] - (long)row};
int *either = &cell ?: row;

struct box {
    int height;
    int depth : 5;
    char *label;
    double sides[2];
};
static const int width = 6;
static const struct box box = {7, -3, "abc", {1.5}};
static const struct box boxes[2] = {[1] = box};
static int *const start = row;
static const long number = (long)&cell;
static const char word[] = "word";

int numbers[] = {width * box.height, boxes[1].depth, (&box)->height, word[3], word[4], "abc"[1], (int){9}};
double sides[] = {box.sides[0], boxes[1].sides[0] * 2};
char *label = boxes[1].label + 1;
int *third = &start[2];
long same_number = number;
struct box copy = boxes[1];
int from_literal[] = (int[]){1, 2, 3};

int counted[] = {__builtin_popcount(7), __builtin_clz(1), __builtin_ctzll(8), __builtin_strlen("ab\0c"), __builtin_abs(-2)};
int by_library = strlen("four") + __builtin_isnan(1.0);
double magnitude = __builtin_fabs(-2.5);
enum { swapped = __builtin_bswap16(0x1234), swapped_word = __builtin_bswap32(0x12345678) };

void in_a_function(void) {
    const struct box local = {4};
    static int height = local.height + 1;
    static struct box inner = box;

    CHECK(height == 5 && local.height == 4 && inner.depth == -3);
}

int main(void) {
    CHECK(!memcmp(truths, (_Bool[]){1, 1, 0}, sizeof truths));
    CHECK(!memcmp(tests, (int[]){0, 0, 1, 1, 1, 1, 5}, sizeof tests));
    CHECK(sums[0] - sums[1] == 8 && sums[2] == 8 && either == &cell);

    CHECK(!memcmp(numbers, (int[]){42, -3, 7, 'd', 0, 'b', 9}, sizeof numbers));
    CHECK(sides[0] == 1.5 && sides[1] == 3);
    CHECK(*label == 'b' && third == row + 2 && same_number == (long)&cell);
    CHECK(copy.height == 7 && copy.depth == -3 && *copy.label == 'a' && copy.sides[0] == 1.5);
    CHECK(sizeof from_literal == 12 && from_literal[2] == 3);

    CHECK(!memcmp(counted, (int[]){3, 31, 3, 2, 2}, sizeof counted));
    CHECK(by_library == 4 && magnitude == 2.5 && swapped == 0x3412 && swapped_word == 0x78563412);
    in_a_function();
}
