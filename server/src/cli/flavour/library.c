// The library of `glassc compile --flavour`. Its symbols are weak, so a program may use their names.
// `putint`, `putch` and `exit` are plain environment calls, and so are not here.
#include <stdarg.h>
#include <stddef.h>

#define LIBRARY __attribute__((weak))

void __put_byte(int byte);
void __put_int(int value);
int __read(int file, char *buffer, int size);
void __exit(int status);

// Input

static char input[256];
static int input_next, input_end;

static int peek_byte(void) {
    if (input_next >= input_end) {
        input_next = 0;
        input_end = __read(0, input, sizeof input);
    }
    return input_end > 0 ? (unsigned char)input[input_next] : -1;
}

static int next_byte(void) {
    int byte = peek_byte();
    input_next++;
    return byte;
}

// Takes the next byte if it is this one, in either case.
static int take(int wanted) {
    int byte = peek_byte();
    int is_found = byte == wanted || (wanted >= 'a' && byte == wanted - 'a' + 'A');
    input_next += is_found;
    return is_found;
}

// Gives -1 if the next byte is no digit.
static int take_digit(int base) {
    int byte = peek_byte(), letter = byte | ' ', digit = base;
    if (byte >= '0' && byte <= '9') digit = byte - '0';
    if (letter >= 'a' && letter <= 'f') digit = letter - 'a' + 10;

    if (digit >= base) return -1;
    input_next++;
    return digit;
}

// Passes white space and a sign. Returns whether that was a minus.
static int take_sign(void) {
    while (peek_byte() == ' ' || (peek_byte() >= '\t' && peek_byte() <= '\r')) input_next++;
    return !take('+') && take('-');
}

static int read_int(void) {
    int is_negative = take_sign();
    unsigned value = 0;
    for (int digit; (digit = take_digit(10)) >= 0;) value = value * 10 + digit;
    return is_negative ? -value : value;
}

// A `double` has the bits to spare for the rounding errors of this.
static float read_float(void) {
    int is_negative = take_sign();
    int base = take('0') && take('x') ? 16 : 10;

    double value = 0, divisor = 1;
    for (int digit; (digit = take_digit(base)) >= 0;) value = value * base + digit;
    if (take('.')) {
        for (int digit; (digit = take_digit(base)) >= 0; divisor *= base) value = value * base + digit;
    }

    int exponent = take(base == 16 ? 'p' : 'e') ? read_int() : 0;
    for (; exponent > 0; exponent--) value *= base == 16 ? 2 : 10;
    for (; exponent < 0; exponent++) divisor *= base == 16 ? 2 : 10;
    return (is_negative ? -value : value) / divisor;
}

LIBRARY int getch(void) { return next_byte(); }
LIBRARY int getchar(void) { return next_byte(); }
LIBRARY int getint(void) { return read_int(); }
LIBRARY float getfloat(void) { return read_float(); }

// Output

static void write_text(const char *text) {
    while (*text) __put_byte(*text++);
}

// As `%a` does.
static void write_float(float value) {
    union { float value; unsigned bits; } number = {value};
    unsigned fraction = number.bits << 9;
    int exponent = (number.bits >> 23 & 0xff) - 127;

    if (number.bits >> 31) __put_byte('-');
    if (exponent == 128 || number.bits << 1 == 0) {
        write_text(exponent != 128 ? "0x0p+0" : fraction ? "nan" : "inf");
        return;
    }

    // A subnormal number is shifted until it has a 1 before the point.
    if (exponent == -127) {
        for (; !(fraction >> 31); fraction <<= 1) exponent--;
        fraction <<= 1;
    }

    write_text(fraction ? "0x1." : "0x1");
    for (; fraction; fraction <<= 4) __put_byte("0123456789abcdef"[fraction >> 28]);
    write_text(exponent < 0 ? "p" : "p+");
    __put_int(exponent);
}

LIBRARY void putfloat(float value) { write_float(value); }

LIBRARY int putchar(int byte) {
    __put_byte(byte);
    return (unsigned char)byte;
}

LIBRARY int puts(const char *text) {
    write_text(text);
    __put_byte('\n');
    return 0;
}

#define ARRAYS(type, get_all, get, put_all, put)             \
    LIBRARY int get_all(type *elements) {                    \
        int count = read_int();                              \
        for (int i = 0; i < count; i++) elements[i] = get(); \
        return count;                                        \
    }                                                        \
    LIBRARY void put_all(int count, type *elements) {        \
        __put_int(count);                                    \
        __put_byte(':');                                     \
        for (int i = 0; i < count; i++) {                    \
            __put_byte(' ');                                 \
            put(elements[i]);                                \
        }                                                    \
        __put_byte('\n');                                    \
    }
ARRAYS(int, getarray, read_int, putarray, __put_int)
ARRAYS(float, getfarray, read_float, putfarray, write_float)

// Writes the digits backwards from `end`, and returns their start.
static char *spell(unsigned long value, unsigned base, char *end) {
    *--end = 0;
    do *--end = "0123456789abcdef"[value % base];
    while (value /= base);
    return end;
}

// Returns the number of bytes that it wrote.
static int write_padded(int is_negative, const char *text, int width, int padding) {
    int length = is_negative;
    for (const char *rest = text; *rest; rest++) length++;

    if (is_negative && padding == '0') __put_byte('-');
    for (; length < width; length++) __put_byte(padding);
    if (is_negative && padding != '0') __put_byte('-');
    write_text(text);
    return length;
}

static int write_conversion(const char **format, va_list *list) {
    int padding = **format == '0' ? '0' : ' ', width = 0;
    while (**format >= '0' && **format <= '9') width = width * 10 + *(*format)++ - '0';
    int is_long = **format == 'l';
    *format += is_long;

    char digits[24], *end = digits + sizeof digits;
    int letter = *(*format)++;
    if (letter == 'd' || letter == 'i') {
        long value = is_long ? va_arg(*list, long) : va_arg(*list, int);
        unsigned long size = value < 0 ? -(unsigned long)value : value;
        return write_padded(value < 0, spell(size, 10, end), width, padding);
    }
    if (letter == 'u' || letter == 'x') {
        unsigned long value = is_long ? va_arg(*list, unsigned long) : va_arg(*list, unsigned);
        return write_padded(0, spell(value, letter == 'x' ? 16 : 10, end), width, padding);
    }
    if (letter == 's') return write_padded(0, va_arg(*list, const char *), width, ' ');

    if (letter != 'c' && letter != '%') {
        write_text("\nerror: this library formats only %d, %i, %u, %x, %c and %s\n");
        __exit(1);
    }
    int length = write_padded(0, "", width - 1, ' ');
    __put_byte(letter == 'c' ? va_arg(*list, int) : '%');
    return length + 1;
}

static int write_formatted(const char *format, va_list *list) {
    int length = 0;
    while (*format) {
        if (*format++ == '%') {
            length += write_conversion(&format, list);
        } else {
            __put_byte(format[-1]);
            length++;
        }
    }
    return length;
}

LIBRARY int printf(const char *format, ...) {
    va_list list;
    va_start(list, format);
    int length = write_formatted(format, &list);
    va_end(list);
    return length;
}

LIBRARY void putf(const char *format, ...) {
    va_list list;
    va_start(list, format);
    write_formatted(format, &list);
    va_end(list);
}

// The rest

LIBRARY void starttime(void) {}
LIBRARY void stoptime(void) {}
LIBRARY void _sysy_starttime(int line) {}
LIBRARY void _sysy_stoptime(int line) {}

// 134 is what a shell reports for a program that has aborted.
LIBRARY void abort(void) { __exit(134); }

LIBRARY size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

// The stores are volatile, so that no compiler turns these loops into calls of themselves.
LIBRARY void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = byte;
    return to;
}

LIBRARY void *memcpy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}
