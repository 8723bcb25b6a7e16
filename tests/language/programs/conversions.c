#include "check.h"

enum colour { red };
enum shape { square };
enum mixed { below = -1, above = 0x80000000 };
union number { int whole; float real; };

char *volatile high = (char *)-64;

int main(void) {
    CHECK((long long)high == -64);
    CHECK((unsigned long long)(char *)-64 == -64ULL);

    CHECK(-9223372036854775808 < 0);

    CHECK(_Generic((enum shape)0, enum colour: 1, enum shape: 2) == 2);
    CHECK(HAS_TYPE((enum shape)0, unsigned));
    CHECK(sizeof above == 8 && above > -1 && sizeof below == 4);

    // Only a plain `void *` can be a null pointer constant.
    CHECK(HAS_TYPE(1 ? (int *)0 : (void *)0, int *));
    CHECK(HAS_TYPE(1 ? (int *)0 : (const void *)0, const void *));

    CHECK(((union number)1.5f).real == 1.5f && ((union number)3).whole == 3);
}
