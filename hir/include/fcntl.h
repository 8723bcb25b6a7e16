// Opening files on Linux. For the rarer flags, give a `--sysroot`.

#ifndef __GLASSC_FCNTL_H
#define __GLASSC_FCNTL_H

#ifdef __GLASSC_PICOLIBC
#error this header is built in only for Linux; name the C library with --sysroot
#endif

// The permissions of a file.
typedef unsigned mode_t;

// Opens the file for reading.
#define O_RDONLY 0
// Opens the file for writing.
#define O_WRONLY 1
// Opens the file for both.
#define O_RDWR 2
// Creates the file if it is not there.
#define O_CREAT 0100
// With `O_CREAT`, fails if the file is there.
#define O_EXCL 0200
// Empties the file.
#define O_TRUNC 01000
// Every write goes to the end of the file.
#define O_APPEND 02000
// A read or a write fails where it would have to wait.
#define O_NONBLOCK 04000
// The descriptor is closed when the process runs another program.
#define O_CLOEXEC 02000000

// Opens a file. With `O_CREAT`, a third argument gives its permissions. Returns a descriptor, or -1.
int open(const char *__path, int __flags, ...);

// Opens a new or emptied file for writing. Returns a descriptor, or -1.
int creat(const char *__path, mode_t __permissions);

#endif
