// Formats and functions for the types of `<stdint.h>`.

#ifndef __GLASSC_INTTYPES_H
#define __GLASSC_INTTYPES_H

#include <stdint.h>

// The length modifiers that differ between the targets.
#ifndef __GLASSC_PICOLIBC
#define __PRI8 ""
#define __PRI16 ""
#define __PRIFAST "l"
#define __SCNFAST8 "hh"
#else
#define __PRI8 "hh"
#define __PRI16 "h"
#define __PRIFAST ""
#define __SCNFAST8 ""
#endif

#if __riscv_xlen == 64
#define __PRI32 ""
#define __PRI64 "l"
#define __PRIPTR "l"
#else
#define __PRI32 "l"
#define __PRI64 "ll"
#define __PRIPTR ""
#endif

// The conversions of `printf` and `scanf` for `int8_t` and `uint8_t`.
#define PRId8 __PRI8 "d"
#define PRIi8 __PRI8 "i"
#define PRIo8 __PRI8 "o"
#define PRIu8 __PRI8 "u"
#define PRIx8 __PRI8 "x"
#define PRIX8 __PRI8 "X"
#define SCNd8 "hhd"
#define SCNi8 "hhi"
#define SCNo8 "hho"
#define SCNu8 "hhu"
#define SCNx8 "hhx"

// The conversions of `printf` and `scanf` for `int16_t` and `uint16_t`.
#define PRId16 __PRI16 "d"
#define PRIi16 __PRI16 "i"
#define PRIo16 __PRI16 "o"
#define PRIu16 __PRI16 "u"
#define PRIx16 __PRI16 "x"
#define PRIX16 __PRI16 "X"
#define SCNd16 "hd"
#define SCNi16 "hi"
#define SCNo16 "ho"
#define SCNu16 "hu"
#define SCNx16 "hx"

// The conversions of `printf` and `scanf` for `int32_t` and `uint32_t`.
#define PRId32 __PRI32 "d"
#define PRIi32 __PRI32 "i"
#define PRIo32 __PRI32 "o"
#define PRIu32 __PRI32 "u"
#define PRIx32 __PRI32 "x"
#define PRIX32 __PRI32 "X"
#define SCNd32 __PRI32 "d"
#define SCNi32 __PRI32 "i"
#define SCNo32 __PRI32 "o"
#define SCNu32 __PRI32 "u"
#define SCNx32 __PRI32 "x"

// The conversions of `printf` and `scanf` for `int64_t` and `uint64_t`.
#define PRId64 __PRI64 "d"
#define PRIi64 __PRI64 "i"
#define PRIo64 __PRI64 "o"
#define PRIu64 __PRI64 "u"
#define PRIx64 __PRI64 "x"
#define PRIX64 __PRI64 "X"
#define SCNd64 __PRI64 "d"
#define SCNi64 __PRI64 "i"
#define SCNo64 __PRI64 "o"
#define SCNu64 __PRI64 "u"
#define SCNx64 __PRI64 "x"

// The conversions of `printf` and `scanf` for `int_least8_t` and `uint_least8_t`.
#define PRIdLEAST8 __PRI8 "d"
#define PRIiLEAST8 __PRI8 "i"
#define PRIoLEAST8 __PRI8 "o"
#define PRIuLEAST8 __PRI8 "u"
#define PRIxLEAST8 __PRI8 "x"
#define PRIXLEAST8 __PRI8 "X"
#define SCNdLEAST8 "hhd"
#define SCNiLEAST8 "hhi"
#define SCNoLEAST8 "hho"
#define SCNuLEAST8 "hhu"
#define SCNxLEAST8 "hhx"

// The conversions of `printf` and `scanf` for `int_least16_t` and `uint_least16_t`.
#define PRIdLEAST16 __PRI16 "d"
#define PRIiLEAST16 __PRI16 "i"
#define PRIoLEAST16 __PRI16 "o"
#define PRIuLEAST16 __PRI16 "u"
#define PRIxLEAST16 __PRI16 "x"
#define PRIXLEAST16 __PRI16 "X"
#define SCNdLEAST16 "hd"
#define SCNiLEAST16 "hi"
#define SCNoLEAST16 "ho"
#define SCNuLEAST16 "hu"
#define SCNxLEAST16 "hx"

// The conversions of `printf` and `scanf` for `int_least32_t` and `uint_least32_t`.
#define PRIdLEAST32 __PRI32 "d"
#define PRIiLEAST32 __PRI32 "i"
#define PRIoLEAST32 __PRI32 "o"
#define PRIuLEAST32 __PRI32 "u"
#define PRIxLEAST32 __PRI32 "x"
#define PRIXLEAST32 __PRI32 "X"
#define SCNdLEAST32 __PRI32 "d"
#define SCNiLEAST32 __PRI32 "i"
#define SCNoLEAST32 __PRI32 "o"
#define SCNuLEAST32 __PRI32 "u"
#define SCNxLEAST32 __PRI32 "x"

// The conversions of `printf` and `scanf` for `int_least64_t` and `uint_least64_t`.
#define PRIdLEAST64 __PRI64 "d"
#define PRIiLEAST64 __PRI64 "i"
#define PRIoLEAST64 __PRI64 "o"
#define PRIuLEAST64 __PRI64 "u"
#define PRIxLEAST64 __PRI64 "x"
#define PRIXLEAST64 __PRI64 "X"
#define SCNdLEAST64 __PRI64 "d"
#define SCNiLEAST64 __PRI64 "i"
#define SCNoLEAST64 __PRI64 "o"
#define SCNuLEAST64 __PRI64 "u"
#define SCNxLEAST64 __PRI64 "x"

// The conversions of `printf` and `scanf` for `int_fast8_t` and `uint_fast8_t`.
#define PRIdFAST8 "d"
#define PRIiFAST8 "i"
#define PRIoFAST8 "o"
#define PRIuFAST8 "u"
#define PRIxFAST8 "x"
#define PRIXFAST8 "X"
#define SCNdFAST8 __SCNFAST8 "d"
#define SCNiFAST8 __SCNFAST8 "i"
#define SCNoFAST8 __SCNFAST8 "o"
#define SCNuFAST8 __SCNFAST8 "u"
#define SCNxFAST8 __SCNFAST8 "x"

// The conversions of `printf` and `scanf` for `int_fast16_t` and `uint_fast16_t`.
#define PRIdFAST16 __PRIFAST "d"
#define PRIiFAST16 __PRIFAST "i"
#define PRIoFAST16 __PRIFAST "o"
#define PRIuFAST16 __PRIFAST "u"
#define PRIxFAST16 __PRIFAST "x"
#define PRIXFAST16 __PRIFAST "X"
#define SCNdFAST16 __PRIFAST "d"
#define SCNiFAST16 __PRIFAST "i"
#define SCNoFAST16 __PRIFAST "o"
#define SCNuFAST16 __PRIFAST "u"
#define SCNxFAST16 __PRIFAST "x"

// The conversions of `printf` and `scanf` for `int_fast32_t` and `uint_fast32_t`.
#define PRIdFAST32 __PRIFAST "d"
#define PRIiFAST32 __PRIFAST "i"
#define PRIoFAST32 __PRIFAST "o"
#define PRIuFAST32 __PRIFAST "u"
#define PRIxFAST32 __PRIFAST "x"
#define PRIXFAST32 __PRIFAST "X"
#define SCNdFAST32 __PRIFAST "d"
#define SCNiFAST32 __PRIFAST "i"
#define SCNoFAST32 __PRIFAST "o"
#define SCNuFAST32 __PRIFAST "u"
#define SCNxFAST32 __PRIFAST "x"

// The conversions of `printf` and `scanf` for `int_fast64_t` and `uint_fast64_t`.
#define PRIdFAST64 __PRI64 "d"
#define PRIiFAST64 __PRI64 "i"
#define PRIoFAST64 __PRI64 "o"
#define PRIuFAST64 __PRI64 "u"
#define PRIxFAST64 __PRI64 "x"
#define PRIXFAST64 __PRI64 "X"
#define SCNdFAST64 __PRI64 "d"
#define SCNiFAST64 __PRI64 "i"
#define SCNoFAST64 __PRI64 "o"
#define SCNuFAST64 __PRI64 "u"
#define SCNxFAST64 __PRI64 "x"

// The conversions of `printf` and `scanf` for `intmax_t` and `uintmax_t`.
#define PRIdMAX __PRI64 "d"
#define PRIiMAX __PRI64 "i"
#define PRIoMAX __PRI64 "o"
#define PRIuMAX __PRI64 "u"
#define PRIxMAX __PRI64 "x"
#define PRIXMAX __PRI64 "X"
#define SCNdMAX __PRI64 "d"
#define SCNiMAX __PRI64 "i"
#define SCNoMAX __PRI64 "o"
#define SCNuMAX __PRI64 "u"
#define SCNxMAX __PRI64 "x"

// The conversions of `printf` and `scanf` for `intptr_t` and `uintptr_t`.
#define PRIdPTR __PRIPTR "d"
#define PRIiPTR __PRIPTR "i"
#define PRIoPTR __PRIPTR "o"
#define PRIuPTR __PRIPTR "u"
#define PRIxPTR __PRIPTR "x"
#define PRIXPTR __PRIPTR "X"
#define SCNdPTR __PRIPTR "d"
#define SCNiPTR __PRIPTR "i"
#define SCNoPTR __PRIPTR "o"
#define SCNuPTR __PRIPTR "u"
#define SCNxPTR __PRIPTR "x"

// The result of `imaxdiv`.
typedef struct { intmax_t quot, rem; } imaxdiv_t;

// The absolute value.
intmax_t imaxabs(intmax_t __value);

// The quotient and the remainder.
imaxdiv_t imaxdiv(intmax_t __dividend, intmax_t __divisor);

// As `strtol`, for `intmax_t`.
intmax_t strtoimax(const char *__string, char **__end, int __base);

// As `strtoul`, for `uintmax_t`.
uintmax_t strtoumax(const char *__string, char **__end, int __base);

// As `strtoimax`, for a wide string.
intmax_t wcstoimax(const __WCHAR_TYPE__ *__string, __WCHAR_TYPE__ **__end, int __base);

// As `strtoumax`, for a wide string.
uintmax_t wcstoumax(const __WCHAR_TYPE__ *__string, __WCHAR_TYPE__ **__end, int __base);

#endif
