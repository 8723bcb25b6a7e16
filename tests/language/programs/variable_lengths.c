#include <stdlib.h>

#include "check.h"

int evaluated;
int length(int length) { return evaluated++, length; }

// Checks how often a statement calls `length`. The declaration would take a length that is left waiting.
#define EVALUATES(times, ...)          \
    {                                  \
        evaluated = 0;                 \
        __VA_ARGS__;                   \
        int seen = evaluated;          \
        CHECK(seen == times);          \
    }

int row_size(int n, int rows[length(n)][length(n)]) { return sizeof *rows; }

int main(void) {
    int n = 3;
    int rows[2][n];
    int (*row)[n] = rows;

    EVALUATES(1, CHECK(sizeof rows[length(0)] == 12));
    EVALUATES(1, CHECK(sizeof *(length(0), row) == 12));
    EVALUATES(1, CHECK(sizeof *(int (*)[length(5)])row == 20));
    EVALUATES(2, CHECK(sizeof(int[length(2)][length(4)]) == 32));
    EVALUATES(0, CHECK(sizeof rows[length(0)][0] == 4));
    EVALUATES(0, CHECK(sizeof(row + length(0)) == sizeof row));
    EVALUATES(0, enum { size = sizeof(int (*)[length(1)]), align = _Alignof(int[length(1)]) });
    EVALUATES(0, _Alignas(int[length(1)]) char aligned);
    EVALUATES(0, CHECK(__builtin_types_compatible_p(int[length(1)], int[2])));
    EVALUATES(0, _Generic((int (*)[length(1)])row, default: 0));

    EVALUATES(1, typeof(rows[length(0)]) array);
    EVALUATES(1, typeof(row + length(0)) pointer);
    EVALUATES(1, (typeof(row + length(0)))row);
    EVALUATES(1, CHECK(sizeof(typeof(rows[length(0)])) == 12));
    EVALUATES(0, typeof(length(0)) plain);
    EVALUATES(1, typedef int Row[length(2)]; Row first, second; CHECK(sizeof second == 8));

    EVALUATES(1, CHECK((char *)((int (*)[length(1)])row + 1) == (char *)row + 4));
    EVALUATES(1, CHECK((char *)((int (*)[length(2)]){0} = (void *)row) == (char *)row));
    EVALUATES(1, CHECK((char *)((int (*)[length(2)]){(void *)row} + 1) == (char *)row + 8));
    EVALUATES(2, CHECK(row_size(3, rows) == 12));

    int (*fresh)[n] = malloc(sizeof *fresh);
    (*fresh)[2] = 1;
    free(fresh);
}
