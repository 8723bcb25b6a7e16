// The common calls of Linux for files and processes. For the others, give a `--sysroot`.

#ifndef __GLASSC_UNISTD_H
#define __GLASSC_UNISTD_H

#ifdef __GLASSC_PICOLIBC
#error this header is built in only for Linux; name the C library with --sysroot
#endif

#define __need_size_t
#define __need_NULL
#include <stddef.h>

// A number of bytes, or -1.
typedef long ssize_t;
// A position in a file.
typedef long off_t;
// The number of a process.
typedef int pid_t;

// The file descriptor of the standard input.
#define STDIN_FILENO 0
// The file descriptor of the standard output.
#define STDOUT_FILENO 1
// The file descriptor of the standard error stream.
#define STDERR_FILENO 2

// An offset counts from the start of the file.
#define SEEK_SET 0
// An offset counts from the present position.
#define SEEK_CUR 1
// An offset counts from the end of the file.
#define SEEK_END 2

// `access` asks whether the file exists.
#define F_OK 0
// `access` asks whether the file may be run.
#define X_OK 1
// `access` asks whether the file may be written.
#define W_OK 2
// `access` asks whether the file may be read.
#define R_OK 4

// Reads at most `count` bytes. Returns how many it has read, 0 at the end of the file, or -1.
ssize_t read(int __descriptor, void *__to, size_t __count);

// Writes at most `count` bytes. Returns how many it has written, or -1.
ssize_t write(int __descriptor, const void *__from, size_t __count);

// As `read`, at an offset. The file's position stays.
ssize_t pread(int __descriptor, void *__to, size_t __count, off_t __offset);

// As `write`, at an offset. The file's position stays.
ssize_t pwrite(int __descriptor, const void *__from, size_t __count, off_t __offset);

// Moves to an offset from `SEEK_SET`, `SEEK_CUR` or `SEEK_END`. Returns the new position, or -1.
off_t lseek(int __descriptor, off_t __offset, int __from);

// Closes a file descriptor. Returns 0 on success.
int close(int __descriptor);

// A second descriptor for the same open file, or -1.
int dup(int __descriptor);

// Makes `copy` a second descriptor for the same open file. Returns it, or -1.
int dup2(int __descriptor, int __copy);

// Opens a pipe. What is written to `ends[1]` can be read from `ends[0]`. Returns 0 on success.
int pipe(int __ends[2]);

// Whether a file descriptor leads to a terminal.
int isatty(int __descriptor);

// Waits until a file's changes are on the disk. Returns 0 on success.
int fsync(int __descriptor);

// Cuts or extends a file to a length. Returns 0 on success.
int ftruncate(int __descriptor, off_t __length);

// Returns 0 if the file allows all of `R_OK`, `W_OK` and `X_OK` that are asked for.
int access(const char *__path, int __wanted);

// Gives a file a second name. Returns 0 on success.
int link(const char *__path, const char *__new_path);

// Removes a file's name. Returns 0 on success.
int unlink(const char *__path);

// Removes an empty folder. Returns 0 on success.
int rmdir(const char *__path);

// Changes the current folder. Returns 0 on success.
int chdir(const char *__path);

// Writes the path of the current folder. Returns `to`, or null if it does not fit.
char *getcwd(char *__to, size_t __size);

// Copies this process. Returns 0 in the copy and the copy's number in the original, or -1.
pid_t fork(void);

// Replaces this process by a program. The arguments end with null. It returns only if it fails.
int execv(const char *__path, char *const __arguments[]);

// As `execv`, and looks for the program along `PATH`.
int execvp(const char *__name, char *const __arguments[]);

// The number of this process.
pid_t getpid(void);

// The number of the process that started this one.
pid_t getppid(void);

// Ends the process at once, with no `atexit` handlers and no flushing.
_Noreturn void _exit(int __status);

// Waits for some seconds. Returns how many are left if a signal ends the wait.
unsigned sleep(unsigned __seconds);

// Waits for some microseconds. Returns 0 on success.
int usleep(unsigned __microseconds);

#endif
