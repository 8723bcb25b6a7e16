// The conventions of a language and a country.

#ifndef __GLASSC_LOCALE_H
#define __GLASSC_LOCALE_H

#define __need_NULL
#include <stddef.h>

#ifndef __GLASSC_PICOLIBC
// The category for kinds of characters and their encoding.
#define LC_CTYPE 0
// The category for the decimal point.
#define LC_NUMERIC 1
// The category for `strftime`.
#define LC_TIME 2
// The category for the order of strings.
#define LC_COLLATE 3
// The category for sums of money.
#define LC_MONETARY 4
// The category for the language of messages.
#define LC_MESSAGES 5
// Every category.
#define LC_ALL 6
#else
// The category for kinds of characters and their encoding.
#define LC_CTYPE 2
// The category for the decimal point.
#define LC_NUMERIC 4
// The category for `strftime`.
#define LC_TIME 5
// The category for the order of strings.
#define LC_COLLATE 1
// The category for sums of money.
#define LC_MONETARY 3
// The category for the language of messages.
#define LC_MESSAGES 6
// Every category.
#define LC_ALL 0
#endif

// How numbers and sums of money are written.
struct lconv {
    char *decimal_point, *thousands_sep, *grouping;
    char *int_curr_symbol, *currency_symbol, *mon_decimal_point, *mon_thousands_sep, *mon_grouping;
    char *positive_sign, *negative_sign;
    char int_frac_digits, frac_digits;
    char p_cs_precedes, p_sep_by_space, n_cs_precedes, n_sep_by_space, p_sign_posn, n_sign_posn;
#ifndef __GLASSC_PICOLIBC
    char int_p_cs_precedes, int_p_sep_by_space, int_n_cs_precedes, int_n_sep_by_space;
    char int_p_sign_posn, int_n_sign_posn;
#else
    char int_n_cs_precedes, int_n_sep_by_space, int_n_sign_posn;
    char int_p_cs_precedes, int_p_sep_by_space, int_p_sign_posn;
#endif
};

// Selects a locale, or with a null name only asks. Returns its name, or null if there is none.
char *setlocale(int __category, const char *__name);

// The conventions of the current locale.
struct lconv *localeconv(void);

#endif
