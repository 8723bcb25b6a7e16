#include "check.h"

typedef unsigned long long wide;

struct {
    unsigned u3 : 3, u8 : 8, u32 : 32;
    int s16 : 16;
    wide w5 : 5, w32 : 32, w33 : 33, w40 : 40, w64 : 64;
    long long s32 : 32, s33 : 33, s40 : 40;
    _Bool flag : 1;
} s = {1, 1, 1, -1, 1, 1, 0x1ffffffff, 5, 1, 1, -1, -1, 1};
int yes = 1;

void narrow_fields_become_int(void) {
    CHECK((0, s.u3) - 2 < 0);
    CHECK((0, (0, s.w5)) - 2 < 0);
    CHECK(({ yes = 1; s.u3; }) - 2 < 0);
    CHECK((0, s.u3 = 9) - 2 == -1);
    CHECK((0, s.u3 += 8) - 2 < 0);
    CHECK((0, s.u3++) - 2 < 0 && (0, --s.u3) - 2 < 0);
    CHECK((yes ? s.u3 : s.w5) - 2 < 0);
    CHECK((s.u3 ?: 0) - 2 < 0);
    CHECK(_Generic(0, int: s.u3) - 2 < 0);
    CHECK((unsigned)s.u3 - 2 > 0);
}

void fields_of_32_bits_are_int_or_unsigned(void) {
    CHECK(s.u32 - 2 == 0xffffffff);
    CHECK(s.w32 - 2 == 0xffffffff);
    CHECK(HAS_TYPE(s.s32 + 1u, unsigned));
    CHECK(sizeof(s.w32 + 0) == 4);
}

void wide_fields_wrap(void) {
    CHECK((wide)(s.w33 + 1) == 0);
    CHECK((wide)(s.w40 - 6) == 0xffffffffff);
    CHECK((wide)(s.w33 * s.w33) == 1);
    CHECK((wide)(s.w33 << 1) == 0x1fffffffe);
    CHECK((wide)-s.w33 == 1);
    CHECK((wide)~s.w40 == 0xfffffffffa);
    CHECK((wide)(+s.w33 + 1) == 0);
    CHECK((wide)(s.w33 / -1) == 1);
    CHECK((wide)(s.w40 % -2) == 5);
    CHECK((wide)(s.w40 | -8) == 0xfffffffffd);
    CHECK((wide)(s.w40 ^ -1) == 0xfffffffffa);
    CHECK((wide)((0, s.w33) + 1) == 0);
    CHECK((wide)(({ s.w33; }) + 1) == 0);
    CHECK((wide)(yes ? -1 : s.w33) == 0x1ffffffff);
    CHECK((wide)((s.w33 = -1) + 1) == 0);
    CHECK((s.w33 /= -1) == 1 && (s.w33 -= 2) == 0x1ffffffffULL);
    CHECK(!(s.w33 + 1));
    CHECK((double)(s.w33 + 2) == 1);

    switch (s.w33) {
    case -1: break;
    default: CHECK(0);
    }
}

void the_wider_operand_decides(void) {
    CHECK(s.w33 == -1 && s.w33 == s.s33 && s.w33 != s.s40);
    CHECK(s.w33 + 1LL == 0x200000000);
    CHECK((wide)s.w33 + 1 == 0x200000000);
    CHECK(s.s40 < 1u && s.s40 > s.w40);
    CHECK(s.w64 - 2 == -1ULL);
}

void types_are_seen_as_they_are(void) {
    CHECK(!HAS_TYPE(s.u3, unsigned) && !HAS_TYPE(s.u3, int));
    CHECK(!HAS_TYPE(s.w33 + 1, wide));
    CHECK(HAS_TYPE(s.u8, unsigned char) && HAS_TYPE(s.s16, short));
    CHECK(HAS_TYPE(s.w32, unsigned) && HAS_TYPE(s.w64, wide) && HAS_TYPE(s.flag, _Bool));
    CHECK(sizeof(0, s.u3) == 1 && sizeof(s.w33 + 0) == 8);
    CHECK((typeof(0, s.u3))-1 == 7);

    typeof(s.w33 + 0) copy = -1;
    CHECK((wide)copy == 0x1ffffffff);
    copy++;
    CHECK((wide)copy == 0);
}

int main(void) {
    narrow_fields_become_int();
    fields_of_32_bits_are_int_or_unsigned();
    wide_fields_wrap();
    the_wider_operand_decides();
    types_are_seen_as_they_are();
}
