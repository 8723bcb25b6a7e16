// Writes a random JSON document, and reads it back by recursive descent.

#include "common.h"

typedef struct {
    const char *next;
    uint32_t sum, strings;
    int depth, deepest;
} Reader;

static char document[1 << 16];

static char *write_string(char *out) {
    *out++ = '"';
    for (int length = 2 + random_below(9); length > 0; length--) {
        if (random_below(16) == 0) *out++ = '\\';
        *out++ = (char)('a' + random_below(26));
    }
    *out++ = '"';
    return out;
}

static char *write_number(char *out, unsigned number) {
    if (number >= 10) out = write_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

static char *write_value(char *out, int depth) {
    if (depth == 0)
        return random_below(2) ? write_string(out) : write_number(out, random_below(1000000));

    int is_object = random_below(2);
    *out++ = is_object ? '{' : '[';
    for (int i = 0; i < 4; i++) {
        if (i > 0) *out++ = ',', *out++ = ' ';
        if (is_object) out = write_string(out), *out++ = ':';
        out = write_value(out, depth - 1);
    }
    *out++ = is_object ? '}' : ']';
    return out;
}

static int accept(Reader *reader, char wanted) {
    while (*reader->next == ' ' || *reader->next == '\n' || *reader->next == '\t')
        reader->next++;
    if (*reader->next != wanted) return 0;
    reader->next++;
    return 1;
}

static int read_string(Reader *reader) {
    if (!accept(reader, '"')) return 0;
    for (char c; (c = *reader->next++) != '"';) {
        if (c == '\0') return 0;
        if (c == '\\') c = *reader->next++ == 'n' ? '\n' : '?';
        reader->strings = (reader->strings ^ (uint8_t)c) * 16777619u;
    }
    return 1;
}

static int read_number(Reader *reader) {
    const char *start = reader->next;
    uint32_t number = 0;
    while (*reader->next >= '0' && *reader->next <= '9')
        number = number * 10 + (*reader->next++ - '0');
    reader->sum += number;
    return reader->next > start;
}

static int read_value(Reader *reader) {
    char closer = accept(reader, '{') ? '}' : accept(reader, '[') ? ']' : 0;
    if (!closer) return read_string(reader) || read_number(reader);

    if (++reader->depth > reader->deepest) reader->deepest = reader->depth;
    do {
        if (closer == '}' && !(read_string(reader) && accept(reader, ':'))) return 0;
        if (!read_value(reader)) return 0;
    } while (accept(reader, ','));
    reader->depth--;
    return accept(reader, closer);
}

static uint32_t one_round(void) {
    *write_value(document, 5) = '\0';

    uint32_t checksum = 0;
    for (int i = 0; i < 6; i++) {
        Reader reader = {.next = document, .strings = checksum};
        checksum = read_value(&reader) + reader.sum + reader.strings + reader.deepest;
    }
    return checksum;
}
