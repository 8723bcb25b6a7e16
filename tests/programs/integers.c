// Each integer operation at each width, on the values at which immediates, extensions and carries change.
#include <stdio.h>

typedef unsigned long long u64;

static volatile long long edges[] = {
    0, 1, -1, 2, 7, -7, 31, 32, 33, 63, 127, -128, 255, 2047, 2048, -2048, -2049, 65535, 0x7fffffff, -0x7fffffff - 1,
    0xffffffff, 0x100000000, 0x123456789abcdef, 0x7fffffffffffffff, -0x7fffffffffffffff,
};
enum { COUNT = sizeof edges / sizeof *edges };

static u64 hash;
static void mix(u64 value) { hash = (hash ^ value) * 0x100000001b3 + (hash >> 29); }

#define COMPARE(a, b)                                                                                                  \
  mix((a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a <= b) + 16 * (a > b) + 32 * (a >= b));                            \
  if (a < b) mix(1);                                                                                                   \
  if (a <= b) mix(2);                                                                                                  \
  if (a == b) mix(3);

// `U` is the unsigned type in which the arithmetic wraps.
#define WITH(T, U, a, b)                                                                                               \
  mix((T)((U)a + (U)b)), mix((T)((U)a - (U)b)), mix((T)((U)a * (U)b)), mix(a & b), mix(a | b), mix(a ^ b);             \
  if (b != 0 && b != (T)-1) mix(a / b), mix(a % b);                                                                    \
  mix((T)((U)a << (b & (8 * sizeof(U) - 1)))), mix(a >> (b & (8 * sizeof(U) - 1)));                                    \
  COMPARE(a, b)

#define ANY(name, T, U)                                                                                                \
  static void name(T a, T b) {                                                                                         \
    WITH(T, U, a, b)                                                                                                   \
    mix((T)-(U)a), mix(~a), mix(!a), mix((signed char)a), mix((unsigned short)a), mix((int)a), mix((unsigned)a);       \
  }

#define CONSTANT(name, T, U)                                                                                           \
  static void name(T a, T b) {                                                                                         \
    WITH(T, U, a, (T)7) WITH(T, U, a, (T)-2048) WITH(T, U, a, (T)65535) WITH(T, U, (T)2047, b)                         \
    COMPARE(a, (T)-1) COMPARE(a, (T)1) COMPARE((T)0, a)                                                                \
    mix((T)((U)a * 3)), mix((T)((U)a * 10)), mix((T)((U)a * 31)), mix((T)((U)a * -4)), mix((T)((U)a + 3000));          \
    mix(a / 2), mix(a % 2), mix(a / 16), mix(a % 4096), mix(a & (T)0xffffffff), mix(a & (T)-4096);                     \
  }

ANY(chars, signed char, unsigned)
ANY(shorts, unsigned short, unsigned)
ANY(ints, int, unsigned)
ANY(unsigneds, unsigned, unsigned)
ANY(longs, long long, u64)
ANY(unsigned_longs, u64, u64)
CONSTANT(int_constants, int, unsigned)
CONSTANT(unsigned_constants, unsigned, unsigned)
CONSTANT(long_constants, long long, u64)

#define RUN(name)                                                                                                      \
  hash = 0;                                                                                                            \
  for (int i = 0; i < COUNT * COUNT; i++) name(edges[i / COUNT], edges[i % COUNT]);                                    \
  printf(#name " %08x%08x\n", (unsigned)(hash >> 32), (unsigned)hash);

int main(void) {
  RUN(chars) RUN(shorts) RUN(ints) RUN(unsigneds) RUN(longs) RUN(unsigned_longs)
  RUN(int_constants) RUN(unsigned_constants) RUN(long_constants)
}
