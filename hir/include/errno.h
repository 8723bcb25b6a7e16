// Error numbers.

#ifndef __GLASSC_ERRNO_H
#define __GLASSC_ERRNO_H

// The address of `errno`.
int *__errno_location(void);

// The number of the last error. Library functions set it, and never clear it.
#define errno (*__errno_location())

// The operation needs a privilege.
#define EPERM 1
// There is no such file or folder.
#define ENOENT 2
// There is no such process.
#define ESRCH 3
// A signal interrupted the call.
#define EINTR 4
// Input or output failed.
#define EIO 5
// The device is not there.
#define ENXIO 6
// There are too many arguments.
#define E2BIG 7
// The file is not a program.
#define ENOEXEC 8
// The file descriptor is not open for this.
#define EBADF 9
// There is no child to wait for.
#define ECHILD 10
// It cannot be done now; try again.
#define EAGAIN 11
// There is not enough memory.
#define ENOMEM 12
// The permissions forbid it.
#define EACCES 13
// An address is not valid.
#define EFAULT 14
// The resource is in use.
#define EBUSY 16
// The file exists already.
#define EEXIST 17
// The link would cross file systems.
#define EXDEV 18
// The device cannot do this.
#define ENODEV 19
// A part of the path is not a folder.
#define ENOTDIR 20
// The path names a folder.
#define EISDIR 21
// An argument is not valid.
#define EINVAL 22
// The system has too many open files.
#define ENFILE 23
// The process has too many open files.
#define EMFILE 24
// The file is not a terminal.
#define ENOTTY 25
// The file would grow too large.
#define EFBIG 27
// The device is full.
#define ENOSPC 28
// The stream has no position.
#define ESPIPE 29
// The file system cannot be written.
#define EROFS 30
// The file has too many links.
#define EMLINK 31
// Nothing reads the pipe.
#define EPIPE 32
// An argument is outside the function's domain.
#define EDOM 33
// The result is too large or too small for its type.
#define ERANGE 34
#ifndef __GLASSC_PICOLIBC
// The name is too long.
#define ENAMETOOLONG 36
// The system lacks this function.
#define ENOSYS 38
// The folder is not empty.
#define ENOTEMPTY 39
// A value does not fit its type.
#define EOVERFLOW 75
// The bytes are not a character.
#define EILSEQ 84
// The operation is not supported.
#define ENOTSUP 95
// The time ran out.
#define ETIMEDOUT 110
#else
// The name is too long.
#define ENAMETOOLONG 91
// The system lacks this function.
#define ENOSYS 88
// The folder is not empty.
#define ENOTEMPTY 90
// A value does not fit its type.
#define EOVERFLOW 139
// The bytes are not a character.
#define EILSEQ 138
// The operation is not supported.
#define ENOTSUP 134
// The time ran out.
#define ETIMEDOUT 116
#endif

#endif
