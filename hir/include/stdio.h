// Input and output.

#ifndef __GLASSC_STDIO_H
#define __GLASSC_STDIO_H

#define __need_size_t
#define __need_NULL
#include <stddef.h>
#define __need___va_list
#include <stdarg.h>
#include <glassc-types.h>

// An open stream.
typedef struct _IO_FILE FILE;

#ifndef __GLASSC_PICOLIBC
// A position in a file.
typedef struct { __INT64_TYPE__ __offset; __mbstate_t __state; } fpos_t;
#else
// A position in a file.
typedef long long fpos_t;
#endif

// What a function returns at the end of input, or after an error.
#define EOF (-1)
#ifndef __GLASSC_PICOLIBC
// The size of the buffer that `setbuf` takes.
#define BUFSIZ 8192
// Room for a name from `tmpnam`.
#define L_tmpnam 20
// How many different names `tmpnam` can make.
#define TMP_MAX 238328
#else
// The size of the buffer that `setbuf` takes.
#define BUFSIZ 512
// Room for a name from `tmpnam`.
#define L_tmpnam 8
// How many different names `tmpnam` can make.
#define TMP_MAX 32
#endif
// Room for the longest path.
#define FILENAME_MAX 4096
// How many files can surely be open at once.
#define FOPEN_MAX 16
// An offset counts from the start of the file.
#define SEEK_SET 0
// An offset counts from the current position.
#define SEEK_CUR 1
// An offset counts from the end of the file.
#define SEEK_END 2
// Output is written when the buffer is full.
#define _IOFBF 0
// Output is written at the end of each line.
#define _IOLBF 1
// Output is written at once.
#define _IONBF 2

// Standard input.
extern FILE *stdin;

// Standard output.
extern FILE *stdout;

// The stream for error messages. It is not buffered.
extern FILE *stderr;

// Prints its arguments by a format, such as "%d %s\n". Returns the number of bytes written.
int printf(const char *__format, ...);

// As `printf`, to a stream.
int fprintf(FILE *__stream, const char *__format, ...);

// As `printf`, into a buffer that must be large enough.
int sprintf(char *__buffer, const char *__format, ...);

// As `printf`, into at most `size` bytes with the terminator. Returns the length of the whole text.
int snprintf(char *__buffer, size_t __size, const char *__format, ...);

// As `printf`, with a `va_list`.
int vprintf(const char *__format, __gnuc_va_list __arguments);

// As `fprintf`, with a `va_list`.
int vfprintf(FILE *__stream, const char *__format, __gnuc_va_list __arguments);

// As `sprintf`, with a `va_list`.
int vsprintf(char *__buffer, const char *__format, __gnuc_va_list __arguments);

// As `snprintf`, with a `va_list`.
int vsnprintf(char *__buffer, size_t __size, const char *__format, __gnuc_va_list __arguments);

// Reads values by a format and stores them through pointers. Returns how many it stored, or `EOF`.
int scanf(const char *__format, ...);

// As `scanf`, from a stream.
int fscanf(FILE *__stream, const char *__format, ...);

// As `scanf`, from a string.
int sscanf(const char *__string, const char *__format, ...);

// As `scanf`, with a `va_list`.
int vscanf(const char *__format, __gnuc_va_list __arguments);

// As `fscanf`, with a `va_list`.
int vfscanf(FILE *__stream, const char *__format, __gnuc_va_list __arguments);

// As `sscanf`, with a `va_list`.
int vsscanf(const char *__string, const char *__format, __gnuc_va_list __arguments);

// Reads one byte from standard input, or returns `EOF`.
int getchar(void);

// Reads one byte from a stream, or returns `EOF`.
int getc(FILE *__stream);

// Reads one byte from a stream, or returns `EOF`.
int fgetc(FILE *__stream);

// Puts a byte back, so that it is the next to be read.
int ungetc(int __c, FILE *__stream);

// Reads a line with its newline, but at most `size - 1` bytes. Returns null at the end of input.
char *fgets(char *__buffer, int __size, FILE *__stream);

// Writes one byte to standard output.
int putchar(int __c);

// Writes one byte to a stream.
int putc(int __c, FILE *__stream);

// Writes one byte to a stream.
int fputc(int __c, FILE *__stream);

// Writes a string and a newline to standard output.
int puts(const char *__string);

// Writes a string to a stream, and adds no newline.
int fputs(const char *__string, FILE *__stream);

// Reads up to `count` elements of `size` bytes. Returns how many it read.
size_t fread(void *__buffer, size_t __size, size_t __count, FILE *__stream);

// Writes `count` elements of `size` bytes. Returns how many it wrote.
size_t fwrite(const void *__buffer, size_t __size, size_t __count, FILE *__stream);

// Opens a file to read ("r"), write ("w") or append ("a"). Returns null if it cannot.
FILE *fopen(const char *__path, const char *__mode);

// Closes a stream and opens a file in its place.
FILE *freopen(const char *__path, const char *__mode, FILE *__stream);

// Writes what is buffered and closes the stream. Returns 0 on success.
int fclose(FILE *__stream);

// Writes what is buffered for a stream, or with null for all.
int fflush(FILE *__stream);

// Gives a stream a buffer of `BUFSIZ` bytes, or with null none.
void setbuf(FILE *__stream, char *__buffer);

// Chooses how a stream is buffered: `_IOFBF`, `_IOLBF` or `_IONBF`.
int setvbuf(FILE *__stream, char *__buffer, int __mode, size_t __size);

// Moves to an offset from `SEEK_SET`, `SEEK_CUR` or `SEEK_END`. Returns 0 on success.
int fseek(FILE *__stream, long __offset, int __origin);

// The offset from the start of the file, or -1.
long ftell(FILE *__stream);

// Moves to the start of the file, and clears its error.
void rewind(FILE *__stream);

// Stores the current position.
int fgetpos(FILE *__stream, fpos_t *__position);

// Moves to a position that `fgetpos` stored.
int fsetpos(FILE *__stream, const fpos_t *__position);

// Nonzero if a read has met the end of the stream.
int feof(FILE *__stream);

// Nonzero if a read or a write has failed.
int ferror(FILE *__stream);

// Makes `feof` and `ferror` false again.
void clearerr(FILE *__stream);

// Writes the prefix and the meaning of `errno` to `stderr`.
void perror(const char *__prefix);

// Deletes a file. Returns 0 on success.
int remove(const char *__path);

// Gives a file another name. Returns 0 on success.
int rename(const char *__from, const char *__to);

// Opens a new file that is deleted when it is closed.
FILE *tmpfile(void);

// Makes a name that no file has at the moment.
char *tmpnam(char *__buffer);

#endif
