/* Each kind of call between nested functions: to a child, a sibling, itself and an uncle. */
#include <stdio.h>

int nest(int n, char tag) {
    int seen[4] = {0};
    int twice(int k) { return 2 * k; }
    void note(int k) { seen[k & 3] += tag; }

    int walk(int depth) {
        short here = twice(depth);
        int down(void) {
            note(here + n++);
            int below = walk(depth - 1);
            return below + here;
        }
        int step(void) { return depth > 0 ? down() : n; }
        return step();
    }

    int total = walk(5);
    printf("%d %d %d %d\n", seen[0], seen[1], seen[2], seen[3]);
    return total + n;
}

int main(void) {
    printf("%d\n", nest(3, 2));
}
