#include "check.h"

struct pair tentative;
static union both hidden;
enum large big;
char after_big = 1;
struct pair *early(void) { return &tentative; }

typedef enum sign Sign;
int is_negative(enum sign *);

struct pair { double first, second; };
union both { long long whole; char bytes[24]; };
enum large { huge = 1LL << 40 };
enum sign { minus = -1 };
int is_negative(enum sign *sign) { return *sign < 0; }

// An array whose length is never given has one element.
int rows[][4];
int after_rows;

extern int (*to_three)[3];
int (*to_three)[];
int (*three(void))[3];
int (*three())[] { return to_three; }

int main(void) {
    early()->second = 2;
    hidden.bytes[23] = 1;
    big = huge;
    CHECK(tentative.second == 2 && (long)&tentative % 8 == 0 && hidden.whole == 0);
    CHECK(big == huge && after_big == 1);

    Sign sign = minus;
    CHECK(sign < 0 && is_negative(&sign));

    rows[0][1] = rows[0][2] = rows[0][3] = 5;
    CHECK(*(volatile int *)&after_rows == 0);

    int (**unknown)[] = &to_three;
    CHECK(sizeof *to_three == 12 && sizeof *three() == 12);
    CHECK(sizeof **(sign ? unknown : &to_three) == 12);
}
