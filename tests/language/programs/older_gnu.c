#include "check.h"

enum state { idle, busy, dead };
static const char *names[] = {[idle] "idle", [dead] "dead"};
static int grid[2][3] = {[1] {[0 ... 1] 4, 5}};
static struct point { int x, y; } corner = {y: 2, x: 1};

static void designators_need_no_equals_sign(void) {
    CHECK(names[dead][0] == 'd' && !names[busy]);
    CHECK(grid[1][1] == 4 && grid[1][2] == 5 && grid[0][0] == 0);
    CHECK(corner.x == 1 && corner.y == 2);

    int y = 7;
    struct point points[] = {[1] {y: y}, {y ? y : 0}};
    CHECK(points[1].y == 7 && points[1].x == 0 && points[2].x == 7);
}

int main(void) {
    designators_need_no_equals_sign();
}
