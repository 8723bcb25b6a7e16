// A spelling checker: a hash table of words, patterns with wildcards, and edit distances.

#include <stdbool.h>

#include "common.h"

enum { WORDS = 600, SLOTS = 1021, LONGEST = 12 };

static char words[WORDS][LONGEST + 1];
static const char *table[SLOTS];

static void invent(char *word) {
    int length = 3 + random_below(LONGEST - 3);
    for (int i = 0; i < length; i++)
        word[i] = i % 2 ? "aeiou"[random_below(5)] : "bdklmnrst"[random_below(9)];
    word[length] = '\0';
}

static bool are_equal(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static const char **slot_of(const char *word) {
    unsigned hash = 0;
    for (const char *letter = word; *letter; letter++)
        hash = hash * 37 + *letter;

    unsigned slot = hash % SLOTS;
    while (table[slot] && !are_equal(table[slot], word))
        slot = (slot + 1) % SLOTS;
    return &table[slot];
}

static bool matches(const char *pattern, const char *word) {
    switch (*pattern) {
    case '\0': return *word == '\0';
    case '*': return matches(pattern + 1, word) || (*word && matches(pattern, word + 1));
    case '?': return *word && matches(pattern + 1, word + 1);
    default: return *pattern == *word && matches(pattern + 1, word + 1);
    }
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int edit_distance(const char *a, const char *b) {
    int row[LONGEST + 1], length = 0;
    for (row[0] = 0; b[length]; length++)
        row[length + 1] = length + 1;

    for (; *a; a++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static uint32_t one_round(void) {
    for (int slot = 0; slot < SLOTS; slot++)
        table[slot] = NULL;
    for (int i = 0; i < WORDS; i++) {
        invent(words[i]);
        *slot_of(words[i]) = words[i];
    }

    uint32_t checksum = 0;
    char typed[LONGEST + 1];
    for (int i = 0; i < 2000; i++) {
        invent(typed);
        checksum += *slot_of(typed) != NULL;
    }
    for (int i = 0; i < WORDS; i++) {
        checksum = checksum * 3 + matches("*a?e*", words[i]) + matches("s*t*", words[i]);
        checksum += edit_distance(typed, words[i]) + edit_distance(words[0], words[i]);
    }
    return checksum;
}
