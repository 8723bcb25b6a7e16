// The C that the tree IR expresses: pointers, members, narrow integers, and effects inside values.

int printf(const char *, ...);

struct Point { char tag; short x; long y; double weight; };

#define FOUR(x) x - 1 + x + 2 * x + x
#define SIXTEEN(x) FOUR(x) + FOUR(x) - FOUR(x) + FOUR(x)

int counter;
static int next(void) { return ++counter; }
static int twice(int n) { return 2 * n; }
static void show(long n) { printf("%ld ", n); }

static void swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }
static int escapes(int n) { int other = 4; swap(&n, &other); return n * 10 + other; }

static int classify(int n) {
    switch (n) {
    case -1: return 7;
    case 0: n += 2;
    case 1: n *= 3; break;
    case 5 ... 8: return n * 100;
    default: n = ~n;
    }
    return n;
}

static void integers(int n, unsigned u) {
    signed char small = n;
    unsigned short half = -n;
    _Bool flag = n;
    small += 100;
    show(small), show(half), show((short)(n * 200)), show((unsigned char)n), show(flag);
    show(u / 7), show(u % 7), show(u >> 28), show(-n >> 2), show(n << 3), show(n >> (u & 3));
    show(u > 5), show(u <= 5), show((int)(u + u)), show(u * 100 < u), show((n | 5000) ^ (n & 77));
    show((unsigned long)u >> 4), show((int)((long)n * 4096)), show(n - 2048), show(n + 2048);
    show((unsigned)((double)u / 2) / 2), show((int)(float)n), show(n * 7), show(3 * n);
}

// Each result wraps at 32 bits, which a register of 64 bits must not hide.
static void wrapping(unsigned most, unsigned one) {
    show((int)(most + one)), show((int)(most + 5)), show((int)(most - -one));
    show((int)(most * most)), show((int)(most * 6)), show((int)(most << one));
    show((int)(-most >> one)), show((int)(-most / (one + 1)));
}

static void memory(void) {
    struct Point points[3] = {{'a', -2, 3, 0.5}, [2] = {.x = 9}};
    char word[12] = "tile";
    int big[700] = {1, [650] = 2};

    for (struct Point *p = points; p < points + 3; p++)
        show(p->tag + p->x + p->y + (long)(p->weight * 4));
    for (char *p = word; *p; )
        *p++ -= 32;
    printf("%s %d %d ", word, word[11], (int)(&points[2] - points));

    counter = 0;
    big[next()] += 5;
    big[next()]++;
    show(big[0] + big[1] * 10 + big[2] * 100 + big[650] * 1000 + big[699]);
    show(big[3] = next());
    show(big[3]--);
    counter += next();
    show(counter);
}

int main(void) {
    int (*function)(int) = twice;
    int i = -1;
    do {
        if (i == 3) continue;
        show(classify(i));
    } while (++i < 7);

    integers(300, 4000000001u);
    show(SIXTEEN(FOUR(i)) + SIXTEEN(FOUR(twice(i))));
    wrapping(0x7fffffff, 1);
    memory();
    show(escapes(3) + function(twice(i)));
    show(i > 3 && next() ? (i++, i) : 0);
    show(({ int sum = 0; again: sum += i; if (--i) goto again; sum; }));
    printf("\n");
    return i;
}
