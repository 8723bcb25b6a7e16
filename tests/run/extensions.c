// Extensions that large programs use wherever `__GNUC__` is defined. The output must be the same with gcc.
#include <stdarg.h>
#include <stdio.h>

typedef __int128 wide;
typedef __uint128_t uwide;

static void show(uwide x) { printf("%016lx%016lx ", (unsigned long)(x >> 64), (unsigned long)x); }

#define OPERATORS(a, b)                                                                                 \
    show(a + b), show(a - b), show(a * b), show(a / b), show(a % b), show(a & b), show(a | b), show(a ^ b), \
        show(-a), show(~a), show(a << 70), show(a >> 3), show(a >> (b & 127)),                          \
        printf("%d%d%d%d%d%d%d %d %u %ld %a %a %La\n", a < b, a <= b, a > b, a >= b, a == b, a != b, !a, \
               (signed char)a, (unsigned)a, (long)a, (float)a, (double)a, (long double)a)

#define BIG ((uwide)0xfedcba9876543210 << 64 | 0x8000000000000001)
static const uwide samples[] = {1, -1, -5, 0xffffffffffffffff, BIG, BIG + 1, BIG >> 1};
struct padded { char c; wide value; };

#pragma pack(push, 2)
struct two { char c; long l; int bits : 20, more : 20; _Alignas(8) char last; };
#pragma pack(push)
#pragma pack(1)
struct one { char c; unsigned bits : 30; int : 0; char d; union { short s; long l; } u; } one = {1, 2, 3, {4}};
#pragma pack(pop)
struct two_again { char c; int i; };
#pragma pack(pop)
struct natural { char c; struct two two; int i; };
#define LAYOUT(tag) printf("%zu %zu ", sizeof(struct tag), _Alignof(struct tag))

static wide last(int count, ...) {
    va_list list;
    va_start(list, count);
    wide value = 0;
    while (count--) value = va_arg(list, wide);
    va_end(list);
    return value;
}

static int interpret(const unsigned char *code) {
    static const void *const operations[] = {&&stop, &&add, &&twice, &&negate, &&square, &&again};
    int value = 0;
    void *resume = &&stop;
    goto *operations[*code++];
add:
    value += *code++;
    goto *operations[*code++];
twice:
    value *= 2;
    goto *operations[*code++];
negate:
    value = -value;
    goto *operations[*code++];
square:
    value *= value;
    resume = value > 1000 ? &&stop : &&twice;
again:
    goto *resume;
stop:
    return value;
}

int main(void) {
    for (int i = 0; i < 7; i++)
        for (int j = 0; j < 7; j++) {
            OPERATORS(samples[i], samples[j]);
            OPERATORS((wide)samples[i], (wide)samples[j]);
        }
    OPERATORS(BIG, (BIG >> 9));
    OPERATORS((wide)BIG, (wide)77);

    volatile int small = -3;
    volatile double real = -1e25;
    struct padded it = {'c', small};
    it.value *= (unsigned)small;
    show(it.value++), show(--it.value), show(-real), show((float)-real), show((wide)(real * 3.0L)), show((wide)real);
    show(last(2, it.value, (wide)BIG)), show(small ? 1 << (wide)2 : it.value);
    printf("%zu %d %d\n", sizeof it, !!__builtin_signbit(real), !!__builtin_signbitf(-real));
    LAYOUT(two), LAYOUT(one), LAYOUT(two_again), LAYOUT(natural);
    one.bits += 1 << 29;
    for (unsigned i = 0; i < sizeof one; i++) printf("%x ", ((unsigned char *)&one)[i]);
    return interpret((const unsigned char[]){1, 3, 2, 3, 4, 1, 1, 4});
}
