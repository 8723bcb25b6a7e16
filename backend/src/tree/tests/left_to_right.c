// C leaves the order of operands open, but in a tree it is from left to right. Canonical form must
// keep that order.

int printf(const char *, ...);

int counter;
int cells[4];

int next(void) { return ++counter; }

int main(void) {
    int n = 10;

    printf("%d\n", counter + next());
    printf("%d %d %d %d\n", counter, next(), counter, next());
    printf("%d\n", n + ({ n = 20; 1; }));
    printf("%d\n", cells[0] + ({ cells[0] = 7; 1; }));
    printf("%d\n", counter < next());

    counter = 1;
    cells[counter] = next();
    printf("%d %d\n", cells[1], cells[2]);
    return 0;
}
