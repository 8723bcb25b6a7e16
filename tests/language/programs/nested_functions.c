#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

struct pair { char tag; double weight; };
struct wide { long words[5]; };

int helper(void) { return -1; }

static int depth_and_recursion(int n) {
    int total = 0;
    int level1(int a) {
        int level2(int b) {
            int level3(int c) {
                total += n + a + b + c;
                return c > 0 ? level1(a - 1) + a : b;
            }
            return level3(a) + b;
        }
        return level2(a * 2);
    }
    int result = level1(3);
    return result * 1000 + total;
}

/* Each activation has a frame of its own, and its nested function finds that one. */
static int activations(int n) {
    int get(void) { return n; }
    if (n == 0) return 0;
    int below = activations(n - 1);
    return below * 10 + get();
}

static int is_even(int n) {
    int steps = 0;
    auto int odd(int);
    int even(int n) { steps++; return n == 0 || odd(n - 1); }
    int odd(int n) { steps++; return n != 0 && even(n - 1); }
    int answer = even(n);
    return steps * 10 + answer;
}

static void variable_lengths(int rows, int columns, int given[rows][columns]) {
    typedef int Row[columns];
    for (int turn = 1; turn <= 2; turn++) {
        int own[rows * turn][columns];
        void fill(void) {
            Row row;
            for (int i = 0; i < rows * turn; i++) {
                for (int j = 0; j < columns; j++) row[j] = given[i % rows][j] + i;
                memcpy(own[i], row, sizeof row);
            }
        }
        int size(void) { return sizeof own; }
        int last(int (*table)[columns]) { return table[rows - 1][columns - 1]; }

        fill();
        CHECK(size() == turn * 6 * sizeof(int));
        CHECK(own[rows * turn - 1][2] == 5 + rows * turn);
        CHECK(last(given) == 6);
    }
}

static void aggregates(struct pair small, struct wide large, long double precise) {
    struct { unsigned low: 3, high: 9; } bits = {1, 2};
    _Alignas(64) char aligned[3] = "ab";
    struct wide shifted(struct wide by) {
        for (int i = 0; i < 5; i++) by.words[i] += large.words[i]++;
        return by;
    }
    struct pair doubled(void) { return (struct pair){small.tag + bits.high++, small.weight * 2}; }
    int is_aligned(void) { return (unsigned long)aligned % 64 == 0 && aligned[1] == 'b'; }
    long double half(void) { return precise /= 2; }

    CHECK(shifted(large).words[4] == 10 && large.words[4] == 6);
    CHECK(doubled().tag == 'c' && doubled().weight == 3 && bits.high == 4 && bits.low == 1);
    CHECK(is_aligned());
    CHECK(half() == 4 && precise == 4);
}

static int variadic(int count, ...) {
    va_list outer;
    va_start(outer, count);
    int next(void) { return va_arg(outer, int); }
    long long own(int scale, ...) {
        va_list list;
        va_start(list, scale);
        long long sum = 0;
        for (int i = 0; i < count; i++) sum += va_arg(list, long long) * scale;
        sum += va_arg(list, double);
        va_end(list);
        return sum;
    }

    int sum = 0;
    for (int i = 0; i < count; i++) sum += next();
    va_end(outer);
    return sum + own(100, 1LL, 2LL, 3LL, 4LL, 5000.0);
}

static int many_arguments(int a, int b, int c, int d, int e, int f, int g, int h, int i, char j) {
    int weigh(int p, float q, int r, int s, int t, int u, int v, long long w, struct pair x, int y) {
        return a + h + i + j++ + p + q + r + s + t + u + v + w + x.tag + x.weight + y;
    }
    int sum = weigh(b, 2.0f, c, d, e, f, g, 100, (struct pair){1, 1000}, 10000);
    return sum + j;
}

static void shadowing(int x) {
    int before(void) { return helper() + x; }
    int helper(void) { return x; }
    int hides(int x) { return x + helper(); }
    CHECK(before() == 6 && hides(1) == 8);
    {
        int x = 20;
        int helper(void) { return x; }
        CHECK(helper() == 20 && hides(1) == 8);
    }
    int main(void) { return x; }
    const char *name(void) { return __func__; }
    CHECK(main() == 7 && strcmp(name(), "name") == 0 && strcmp(__func__, "shadowing") == 0);
}

static int statics(void) {
    static int shared = 10;
    int count(void) {
        static int own;
        return ++own + shared++;
    }
    count();
    return count();
}

static int in_expressions(int n) {
    int sum = ({ int k = 2; int scaled(int by) { return k++ * by + n; } int first = scaled(1); first + scaled(10); });
    switch (n) {
        int late(void) { return sum; }
    case 1:
        return late();
    }
    return -1;
}

static int own_labels(int n) {
    int down(void) {
    again:
        if (n % 4) { n--; goto again; }
        return n;
    }
again:
    if (down() > 8) { n--; goto again; }
    return n;
}

/* A function that uses no frame but its own has an address like any other. */
static int addresses(void) {
    static int calls;
    int descending(const void *a, const void *b) { calls++; return *(int *)b - *(int *)a; }
    int numbers[] = {2, 3, 1};
    qsort(numbers, 3, sizeof(int), descending);
    return calls > 0 ? numbers[0] * 100 + numbers[1] * 10 + numbers[2] : 0;
}

static int cleanups(void) {
    int log = 0;
    void release(int *value) { log = log * 10 + *value; }
    void inner(void) { __attribute__((cleanup(release))) int c = 3; }
    {
        __attribute__((cleanup(release))) int a = 1, b = 2;
        inner();
    }
    return log;
}

static int leaving(void) {
    jmp_buf out;
    volatile int reached = 0;
    void dive(int n) { reached++; if (n == 0) longjmp(out, 1); dive(n - 1); }
    if (setjmp(out) == 0) dive(4);
    return reached;
}

static int old_style(a) char a; {
    int add(b, c) float b; short c; { return a + b + c; }
    return add(2.0, 3);
}

static int attributes(int n) {
    __attribute__((noinline)) int apart(void) { return n++; }
    inline __attribute__((always_inline)) int within(void) { return apart() * 10; }
    int tens = within();
    return tens + n;
}

/* A tail call must not free the frame to which it passes a link. */
static int tail_calls(int n) {
    int sum = 0;
    __attribute__((noinline)) int loop(int k) {
        volatile int scratch[8] = {k};
        sum += scratch[0];
        return k == n ? sum : loop(k + 1);
    }
    return loop(0);
}

int main(void) {
    int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
    struct wide large = {{1, 2, 3, 4, 5}};

    CHECK(depth_and_recursion(5) == 18044);
    CHECK(activations(3) == 123);
    CHECK(is_even(7) == 80 && is_even(4) == 51);
    variable_lengths(2, 3, table);
    aggregates((struct pair){'a', 1.5}, large, 8);
    CHECK(large.words[4] == 5);
    CHECK(variadic(4, 1, 2, 3, 4) == 6010);
    CHECK(many_arguments(1, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 11169);
    shadowing(7);
    CHECK(statics() == 13 && statics() == 17);
    CHECK(in_expressions(1) == 34);
    CHECK(own_labels(19) == 8);
#ifndef REFERENCE
    /* At -O0 gcc makes a trampoline even for this, which QEMU does not let run. */
    CHECK(addresses() == 321);
#endif
    CHECK(cleanups() == 321);
    CHECK(leaving() == 5);
    CHECK(old_style(1) == 6);
    CHECK(attributes(4) == 45);
    CHECK(tail_calls(10) == 55);
}
