// Kinds of wide characters.

#ifndef __GLASSC_WCTYPE_H
#define __GLASSC_WCTYPE_H

#define __need_wint_t
#include <stddef.h>

// The `wint_t` that marks the end of input.
#define WEOF 0xffffffffU

#ifndef __GLASSC_PICOLIBC
// A kind of character.
typedef unsigned long wctype_t;
#else
// A kind of character.
typedef int wctype_t;
#endif

#ifndef __GLASSC_PICOLIBC
// A mapping of characters.
typedef const int *wctrans_t;
#else
// A mapping of characters.
typedef int wctrans_t;
#endif

// Nonzero if the wide character is a letter or a digit.
int iswalnum(wint_t __c);

// Nonzero if the wide character is a letter.
int iswalpha(wint_t __c);

// Nonzero if the wide character is a space or a tab.
int iswblank(wint_t __c);

// Nonzero if the wide character is a control character.
int iswcntrl(wint_t __c);

// Nonzero if the wide character is a decimal digit.
int iswdigit(wint_t __c);

// Nonzero if the wide character is printable and not a space.
int iswgraph(wint_t __c);

// Nonzero if the wide character is a lower-case letter.
int iswlower(wint_t __c);

// Nonzero if the wide character is printable, as a space is too.
int iswprint(wint_t __c);

// Nonzero if the wide character is printable, but not a letter, a digit or a space.
int iswpunct(wint_t __c);

// Nonzero if the wide character is white space, such as a space, a tab or a newline.
int iswspace(wint_t __c);

// Nonzero if the wide character is an upper-case letter.
int iswupper(wint_t __c);

// Nonzero if the wide character is a hexadecimal digit.
int iswxdigit(wint_t __c);

// The letter in lower case.
wint_t towlower(wint_t __c);

// The letter in upper case.
wint_t towupper(wint_t __c);

// The kind with a name such as "alpha", or 0.
wctype_t wctype(const char *__name);

// Nonzero if the character is of this kind.
int iswctype(wint_t __c, wctype_t __kind);

// The mapping with a name such as "tolower", or 0.
wctrans_t wctrans(const char *__name);

// Applies a mapping to a character.
wint_t towctrans(wint_t __c, wctrans_t __mapping);

#endif
