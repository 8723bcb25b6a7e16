#include <stdio.h>

typedef char *text;
typedef typeof(U'a') char32;
typedef typeof(L'a') wide_char;
enum level { low = -2, high = 9 };

char arena[] = "ABCDEFGHIJ";
int one = 1;
static const struct { char row[2]; int bits : 7; double real; char *place; } known = {{3, 4}, -5, 0.3, arena + 4};

void bytes(const void *start, unsigned long size) {
    for (const unsigned char *byte = start; size--; byte++) printf("%02x", *byte);
    putchar(' ');
}
void number(long long value) { bytes(&value, sizeof value); }
void pointee(const char *pointer) { printf("%c ", pointer ? *pointer : '-'); }

#define BYTES(place) bytes(&place, sizeof place)
#define EACH(index, array) for (int index = 0; index < sizeof array / sizeof array[0]; index++)

// gcc's code finds zeros in the padding that it leaves alone. Ours must not count on any.
void fill_stack(void) {
    volatile long long room[512];
#ifdef REFERENCE
    EACH(index, room) room[index] = 0;
#else
    EACH(index, room) room[index] = 0x5a5a5a5a5a5a5a5a;
#endif
}

// The gap keeps the frame of `show` below the part of `fill_stack`'s that is not filled.
void call_deeper(void (*show)(void)) {
    volatile char gap[128];
    gap[0] = 0;
    show();
    gap[0] = 1;
}
