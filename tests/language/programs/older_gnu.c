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

#define SQUARE(x) ({ __auto_type side = (x); side * side; })

__auto_type ratio = 1.5f;

static void a_variable_may_take_the_type_of_its_value(void) {
    int side = 3, calls = 0;
    CHECK(SQUARE(side + ++calls) == 16 && calls == 1);

    const char letters[] = "abc";
    __auto_type first = letters;
    __auto_type copy = letters[1];
    const __auto_type point = corner;
    static __auto_type where = &corner.y;
    copy++;

    CHECK(HAS_TYPE(first, const char *) && HAS_TYPE(&copy, char *) && HAS_TYPE(ratio, float));
    CHECK(HAS_TYPE(&point, const struct point *) && point.y == 2 && *where == 2 && copy == 'c');
}

#define LENGTH(text) ({ __label__ end; int n = 0; for (;; n++) if (!text[n]) goto end; end: n; })

static void a_local_label_hides_others(void) {
    int steps = LENGTH("ab") + LENGTH("cde");
    {
        __label__ end, unused;
        goto end;
        steps += 100;
    end:
        steps++;
    }
    goto end;
    steps += 1000;
end:
    CHECK(steps == 6);
}

int caf\u00e9 = 1, e\u0301 = 2;
int variable;
int zero = 0 * variable, none = variable - variable, all = (variable | -1) + (variable && 0);
enum { one = (variable == variable) + variable % 1 };

static void typeof_is_evaluated_for_each_name(int n) {
    int rows[4][n], row = 0;
    typeof(rows[row++]) a, b;
    typeof(int[++n]) c, d;
    CHECK(row == 2 && n == 3 && sizeof a == sizeof b && sizeof c == sizeof d);
}

int main(void) {
    designators_need_no_equals_sign();
    a_variable_may_take_the_type_of_its_value();
    a_local_label_hides_others();
    typeof_is_evaluated_for_each_name(2);

    CHECK(café + e\U00000301 == 3 && sizeof "\u00e9" == 3);
    CHECK(zero == 0 && none == 0 && all == -1 && one == 1);
}
