// Types that several of these headers share, under reserved names.

#ifndef __GLASSC_GLASSC_TYPES_H
#define __GLASSC_GLASSC_TYPES_H

// A stream. Its members belong to the library.
struct _IO_FILE;

// How far the conversion of a multibyte character has got.
typedef struct { int __count; unsigned __value; } __mbstate_t;

#endif
