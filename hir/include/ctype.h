// Kinds of characters. Each function takes an `unsigned char` or `EOF`.

#ifndef __GLASSC_CTYPE_H
#define __GLASSC_CTYPE_H

// Nonzero if the character is a letter or a digit.
int isalnum(int __c);

// Nonzero if the character is a letter.
int isalpha(int __c);

// Nonzero if the character is a space or a tab.
int isblank(int __c);

// Nonzero if the character is a control character.
int iscntrl(int __c);

// Nonzero if the character is a decimal digit.
int isdigit(int __c);

// Nonzero if the character is printable and not a space.
int isgraph(int __c);

// Nonzero if the character is a lower-case letter.
int islower(int __c);

// Nonzero if the character is printable, as a space is too.
int isprint(int __c);

// Nonzero if the character is printable, but not a letter, a digit or a space.
int ispunct(int __c);

// Nonzero if the character is white space, such as a space, a tab or a newline.
int isspace(int __c);

// Nonzero if the character is an upper-case letter.
int isupper(int __c);

// Nonzero if the character is a hexadecimal digit.
int isxdigit(int __c);

// The letter in lower case. Any other character is returned as it is.
int tolower(int __c);

// The letter in upper case. Any other character is returned as it is.
int toupper(int __c);

#endif
