// Jump tables, variadic functions, stack that is allocated at run time, `setjmp`, and data with addresses in it.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

static int dense(int n) {
  switch (n) {
  case -2: n += 100;
  case -1: return n * 2;
  case 0: case 3: return 7;
  case 1: break;
  case 4: for (;;) if (++n > 9) return n;
  case 5: return -5;
  case 1000: return 1;
  default: n = -n;
  }
  return n + 1;
}

static double sum(const char *kinds, ...) {
  va_list rest;
  va_start(rest, kinds);
  double total = 0;
  for (; *kinds; kinds++)
    total = 2 * total + (*kinds == 'i' ? va_arg(rest, int) : *kinds == 'l' ? va_arg(rest, long long) : va_arg(rest, double));
  va_end(rest);
  return total;
}

static int triangle(int n) {
  int total = 0, fixed[700] = {[699] = 3};
  for (int row = 1; row <= n; row++) {
    int cells[row];
    for (int i = 0; i < row; i++) cells[i] = row * i + fixed[699];
    total += sum("iiiiiiiiii", 1, 2, 3, 4, 5, 6, 7, 8, cells[0], cells[row - 1]) + cells[row / 2];
  }
  return total;
}

static jmp_buf escape;
static void fail(int code) { longjmp(escape, code); }
static int guarded(int kept) {
  volatile int tries = 0;
  if (setjmp(escape) == 3) return kept * 100 + tries;
  int changed = kept;
  while (changed % 7) changed += dense(changed) & 3 | 1;
  fail(++tries + (changed < 0));
  return -1;
}

struct entry {
  const char *name;
  int (*action)(int);
  unsigned flag : 3;
  short *cell;
  double weight;
};
static short cells[] = {1, -2, 0, 0, 3};
static const struct entry entries[] = {{"dense \"\\\t", dense, 5, &cells[4], 0.1}, {"三角", triangle, 2, cells + 1, -8}};
char greeting[16] = "hello";
float scale = 1.5f;

static int dispatch(const struct entry *entry, int n) { return entry->action(n + *entry->cell); }

static int counter(void) {
  static int count = 10;
  return count++;
}

static void compare(double a, float b) {
  printf("%d%d%d%d%d%d ", a == b, a != b, a < b, a <= b, a > b, !(a >= b));
  if (!(a < b)) putchar('n');
}

int main(void) {
  for (int n = -4; n < 8; n++) printf("%d ", dense(n));
  printf("%d\n", dense(1000));
  printf("%d\n", (int)sum("idlddliiddld", 1, 2.5, 3LL, 4.0, -5.0, -6LL, 7, 8, 9.0, 10.5, 11LL, 12.0));
  printf("%d\n", guarded(4));
  for (const struct entry *entry = entries; entry < entries + 2; entry++)
    printf("%s %d %d %d\n", entry->name, dispatch(entry, 30), entry->flag, (int)(entry->weight * 100));
  counter();
  scale *= counter();
  printf("%s %d\n", greeting, (int)(scale * 2));
  volatile double zero = 0;
  compare(zero / zero, 1), compare(-zero, 0), compare(0.1, 0.1f);
  printf("\n%d %d\n", (int)((unsigned long long)(1e19 + zero) >> 40), (int)((float)(-1ULL + (int)zero) / 1e15f));
}
