#include "check.h"

#define NAME packed

#if !defined __has_attribute || !defined(__has_builtin) || !defined __has_c_attribute
#error
#elifdef NAME
enum { has_elifdef = 1 };
#endif

_Static_assert(__has_attribute(NAME) == 1 && __has_attribute(__const__) && !__has_attribute(nonsense));
_Static_assert(__has_c_attribute(nodiscard) == 202003 && __has_attribute(fallthrough) == 201904);
_Static_assert(!__has_c_attribute(packed) && !__has_c_attribute(other::packed));
_Static_assert(__has_c_attribute(__gnu__::packed) && __has_builtin(__builtin_expect));
_Static_assert(__has_builtin(__sync_synchronize) && !__has_builtin(__builtin_nonsense));

struct [[gnu::packed]] tight { char tag; [[maybe_unused]] int value; };
struct [[packed]] loose { char tag; int value; };
struct spaced { char tag; char value [[gnu::aligned(8)]]; };
enum [[maybe_unused]] level { low [[maybe_unused]] = 0b101, high };

[[gnu::format(printf, 1, 2)]] int say(const char *, ...);
[[gnu::aligned(64), gnu::used]] static char first, second[3] [[]];

static void clear(int *number) { *number = 0; }

[[nodiscard("it is the answer")]] static int count [[gnu::noinline]] (int n, char *, [[maybe_unused]] int k) {
    switch (n) {
    case 1:
        int step = 2;
        n += step;
        [[fallthrough]];
    case 2:
        n++;
    default:
    }

    [[maybe_unused]] unused:
    [[gnu::cleanup(clear)]] int result = n;
    return result;
}

int main(void) {
    struct spaced empty = {};
    CHECK(sizeof(struct tight) == 5 && sizeof(struct loose) == 8 && sizeof empty == 16);
    CHECK((long)&first % 64 == 0 && (long)second % 64 == 0 && !empty.value);
    CHECK(count(1, 0, 0) == 4 && high == 6 && has_elifdef);
}
