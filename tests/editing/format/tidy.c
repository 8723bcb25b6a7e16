/* Every construct, laid out badly. The formatter's tests turn this file into tidy.c. */
#include <stdarg.h>
#define MAX(a,b) ((a)>(b)?(a):(b))
#define EACH(i,n) for(int i=0;i<(n);i++)
#define SWAP(a,b) {int t=a;a=b;b=t;}
#define CHECK(test) ((test)||report(#test))
#define TRACE(x)
#define API
#define LIMIT 10

API int report(const char *text, ...);
typedef struct node {
    int key;                   // what it is sorted by
    struct node *left, *right; // 子节点
                               // are null in a leaf
    unsigned colour : 1;
    union {
        int i;
        float f;
    } value;
} node;
enum colour { RED, BLACK = 1 << 2 };
enum token {
    NUMBER,
    NAME,
    END
};
int (*handlers[2])(const char *, ...) = {report, report};
int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
int rows[] = {
    1, 0,
    0, 1
};
int primes[] = {
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
    101, 103, 107, 109
};
node roots[] = {
    {.key = 1, .left = &roots[1], .right = &roots[2], .colour = 1},
    {.key = 2, .value.i = -1},
    [2] = {.key = 3}
};
_Static_assert(sizeof(node) >= sizeof roots[0].key, "room");
void nothing(void) {}
static int old(a, b)
int a;
char *b;
{
    return a + *b;
}
static long weighted_total(const node *first_tree, const node *second_tree, long first_weight,
                           long second_weight) {
    long total = first_tree->key * first_weight + second_tree->key * second_weight +
                 first_tree->left->key * first_weight;
    if (first_tree->left != 0 && first_tree->right != 0 && second_tree->left != 0 &&
        second_tree->right != 0 && total > LIMIT)
        total += weighted_total(first_tree->left, second_tree->left, first_weight * 2,
                                second_weight * 2) +
                 weighted_total(first_tree->right, second_tree->right, 1, 1);
    report("a line of text\n"
           "and another\n",
           total);
    return total > first_weight * second_weight
               ? weighted_total(first_tree, second_tree, 1, 1)
               : -total * second_weight;
}
int main(int argc, char **argv) {
    int a = 1, *p = &a, sum = 0;
    ;
    /*
     * A comment moves as a whole.
     */
    if (a)
        a++;
    else if (!a) {
        --a;
    } else {
        a = ~a;
    }
    while (*p++)
        ;
    do {
        sum += (int)1.5 * -a;
    } while (sum < LIMIT);
    do
        sum--;
    while (sum);
    for (;;) {
        break;
    }
    for (int i = 0, j = 9; i < j; i++, j--)
        sum += argv[i][j] ? i : j; // trailing
    switch (argc) {
    // the usual case
    case 1:
    case 2:
        sum = 1;
        break;
    case 3: {
        sum = 2;
    }
        // falls through
    default:
        goto end;
    }
#if 0
   untouched  (  text
#else
    sum = MAX(a + 1, -sum * LIMIT);
#endif
    EACH(i, LIMIT) {
        sum += i;
    }
    EACH(i, 3)
        sum -= i;
    if (sum)
        SWAP(a, sum);
    CHECK(a==1 &&sum>0);
    TRACE(a);
    sum = ({
        int t = a;
        t * t;
    });
    sum = ((node){.key = 1}).key + _Generic(a, int: 1, default: 0);
    if (a) // why
    {
        report(/* text= */ "", old(1, argv[0]));
        // nothing more
    }
end:
    return sum;
}
