// What picolibc needs to run under QEMU's emulation of Linux, on a machine that has no glibc: an
// entry, three streams, a heap, and the system calls behind its clocks, signals and files.
//
// What has an ordinary name is weak, so a program may use that name.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

// ---- System calls

enum {
    UNLINKAT = 35,
    OPENAT = 56,
    CLOSE = 57,
    LSEEK = 62,
    READ = 63,
    WRITE = 64,
    EXIT = 93,
    KILL = 129,
    GETPID = 172,
    RENAMEAT2 = 276,
    CLOCK_GETTIME = __riscv_xlen == 32 ? 403 : 113,
};
enum { CURRENT_FOLDER = -100, TIME_OF_DAY = 0, PROCESSOR_TIME = 2 };

// A failure is the negated error number.
static long system_call(long number, const long arguments[5]) {
    register long a0 __asm__("a0") = arguments[0];
    register long a1 __asm__("a1") = arguments[1];
    register long a2 __asm__("a2") = arguments[2];
    register long a3 __asm__("a3") = arguments[3];
    register long a4 __asm__("a4") = arguments[4];
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7) : "memory");
    return a0;
}
#define ask_linux(number, ...) system_call(number, (const long[5]){__VA_ARGS__})

// Reports a failure as C does. Above ERANGE, picolibc's numbers are not Linux's.
static long checked(long result) {
    if (result >= 0) return result;

    switch (-result) {
    case 36: errno = ENAMETOOLONG; break;
    case 38: errno = ENOSYS; break;
    case 39: errno = ENOTEMPTY; break;
    case 40: errno = ELOOP; break;
    case 75: errno = EOVERFLOW; break;
    default: errno = -result <= ERANGE ? -result : EIO;
    }
    return -1;
}

// ---- The standard streams

static int read_byte(FILE *stream) {
    unsigned char byte;
    return ask_linux(READ, 0, (long)&byte, 1) == 1 ? byte : _FDEV_EOF;
}

static int write_byte(char byte, FILE *stream) {
    return ask_linux(WRITE, stream == stderr ? 2 : 1, (long)&byte, 1) == 1 ? 0 : _FDEV_ERR;
}

static FILE streams[] = {
    FDEV_SETUP_STREAM(NULL, read_byte, NULL, _FDEV_SETUP_READ),
    FDEV_SETUP_STREAM(write_byte, NULL, NULL, _FDEV_SETUP_WRITE),
    FDEV_SETUP_STREAM(write_byte, NULL, NULL, _FDEV_SETUP_WRITE),
};
FILE *const stdin = &streams[0], *const stdout = &streams[1], *const stderr = &streams[2];

// picolibc's own loses a last line that has no newline.
WEAK char *fgets(char *line, int size, FILE *stream) {
    int length = 0, byte = 0;
    while (length + 1 < size && byte != '\n' && (byte = fgetc(stream)) != EOF) {
        line[length++] = byte;
    }
    if (size <= 0 || (length == 0 && byte == EOF)) return NULL;

    line[length] = 0;
    return line;
}

// ---- Files

WEAK int open(const char *path, int flags, ...) {
    int linux_flags = flags & O_ACCMODE;
    if (flags & O_CREAT) linux_flags |= 0100;
    if (flags & O_EXCL) linux_flags |= 0200;
    if (flags & O_TRUNC) linux_flags |= 01000;
    if (flags & O_APPEND) linux_flags |= 02000;

    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return checked(ask_linux(OPENAT, CURRENT_FOLDER, (long)path, linux_flags, mode));
}

WEAK off_t lseek(int file, off_t offset, int origin) {
#if __riscv_xlen == 32
    long long wide = offset, position;
    long result = ask_linux(LSEEK, file, (long)(wide >> 32), (long)wide, (long)&position, origin);
    return checked(result) < 0 ? -1 : position;
#else
    return checked(ask_linux(LSEEK, file, offset, origin));
#endif
}

WEAK ssize_t read(int file, void *bytes, size_t count) {
    return checked(ask_linux(READ, file, (long)bytes, count));
}

WEAK ssize_t write(int file, const void *bytes, size_t count) {
    return checked(ask_linux(WRITE, file, (long)bytes, count));
}

WEAK int close(int file) {
    return checked(ask_linux(CLOSE, file));
}

WEAK int unlink(const char *path) {
    return checked(ask_linux(UNLINKAT, CURRENT_FOLDER, (long)path, 0));
}

WEAK int rename(const char *from, const char *to) {
    return checked(ask_linux(RENAMEAT2, CURRENT_FOLDER, (long)from, CURRENT_FOLDER, (long)to, 0));
}

// ---- The heap

WEAK void *sbrk(ptrdiff_t growth) {
    static _Alignas(16) char heap[1 << 28];
    static unsigned long used;
    if (used + growth > sizeof heap) {
        errno = ENOMEM;
        return (void *)-1;
    }

    used += growth;
    return heap + used - growth;
}

// ---- Clocks

struct linux_time {
    long long seconds, nanoseconds;
};

WEAK int gettimeofday(struct timeval *result, void *zone) {
    struct linux_time now;
    if (checked(ask_linux(CLOCK_GETTIME, TIME_OF_DAY, (long)&now)) < 0) return -1;

    result->tv_sec = now.seconds;
    result->tv_usec = now.nanoseconds / 1000;
    return 0;
}

WEAK clock_t clock(void) {
    struct linux_time used;
    if (checked(ask_linux(CLOCK_GETTIME, PROCESSOR_TIME, (long)&used)) < 0) return -1;

    return used.seconds * CLOCKS_PER_SEC + used.nanoseconds / (1000000000 / CLOCKS_PER_SEC);
}

// ---- Signals, which `abort` and `raise` send

WEAK pid_t getpid(void) { return ask_linux(GETPID, 0); }

WEAK int kill(pid_t process, int number) {
    int linux_number = number;
    if (number == SIGBUS) linux_number = 7;
    if (number == SIGUSR1) linux_number = 10;
    if (number == SIGUSR2) linux_number = 12;
    return checked(ask_linux(KILL, process, linux_number));
}

// ---- The names by which the built-in headers know these, as glibc has them

int *__errno_location(void) { return &errno; }
size_t __ctype_get_mb_cur_max(void) { return MB_CUR_MAX; }

int __fpclassifyd(double x), __signbitd(double x);
int __fpclassify(double x) { return __fpclassifyd(x); }
int __signbit(double x) { return __signbitd(x); }
int __signbitl(long double x) { return __signbitd(x); }

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s:%u: %s: the assertion `%s` failed\n", file, line, function, condition);
    _exit(134);
}

// ---- libatomic, which this toolchain lacks. A program has one thread here, so plain accesses do.

// The compiler knows these names as builtins, so each function gets its name from an `asm` label.
#define LIBATOMIC(result, name, parameters)                            \
    __attribute__((weak)) result plain_##name parameters __asm__("__atomic_" #name); \
    result plain_##name parameters

#define UPDATE(name, T, new)                    \
    LIBATOMIC(T, name, (T *object, T operand)) { \
        T old = *object;                        \
        *object = new;                          \
        return old;                             \
    }

#define SIZED(n, T)                                                             \
    LIBATOMIC(T, load_##n, (T *object)) { return *object; }                     \
    LIBATOMIC(void, store_##n, (T *object, T value)) { *object = value; }       \
    LIBATOMIC(_Bool, compare_exchange_##n, (T *object, T *expected, T desired)) { \
        return plain_compare_exchange(n, object, expected, &desired);           \
    }                                                                           \
    UPDATE(exchange_##n, T, operand)                                            \
    UPDATE(fetch_add_##n, T, old + operand)                                     \
    UPDATE(fetch_sub_##n, T, old - operand)                                     \
    UPDATE(fetch_and_##n, T, old & operand)                                     \
    UPDATE(fetch_or_##n, T, old | operand)                                      \
    UPDATE(fetch_xor_##n, T, old ^ operand)                                     \
    UPDATE(fetch_nand_##n, T, ~(old & operand))

LIBATOMIC(void, load, (size_t size, void *object, void *to)) { memcpy(to, object, size); }
LIBATOMIC(void, store, (size_t size, void *object, void *from)) { memcpy(object, from, size); }

LIBATOMIC(void, exchange, (size_t size, void *object, void *from, void *to)) {
    memcpy(to, object, size);
    memcpy(object, from, size);
}

LIBATOMIC(_Bool, compare_exchange, (size_t size, void *object, void *expected, void *desired)) {
    _Bool is_expected = memcmp(object, expected, size) == 0;
    if (is_expected) memcpy(object, desired, size);
    else memcpy(expected, object, size);
    return is_expected;
}

SIZED(1, unsigned char)
SIZED(2, unsigned short)
SIZED(4, unsigned)
SIZED(8, unsigned long long)

// ---- The start and the end

// The parts of the ELF file's own headers that lead to the first values of thread-local variables.
struct segment {
    unsigned type;
    unsigned long offset, address, physical_address, file_size, memory_size;
    // The flags come here on RV32. On RV64 they fill the padding after `type`.
    char rest[8];
};
struct elf_header {
    char start[24];
    unsigned long entry, segments_offset, sections_offset;
    char middle[8];
    unsigned short segment_count;
};
extern const struct elf_header __ehdr_start;
enum { THREAD_LOCAL_SEGMENT = 7 };

// The program may have thread-local variables, and picolibc keeps `errno` and more in some.
static void set_up_thread(void) {
    const char *file = (const char *)&__ehdr_start;
    const struct segment *segments = (const void *)(file + __ehdr_start.segments_offset);
    for (int i = 0; i < __ehdr_start.segment_count; i++) {
        if (segments[i].type != THREAD_LOCAL_SEGMENT) continue;

        static _Alignas(4096) char variables[1 << 26];
        if (segments[i].memory_size > sizeof variables) __builtin_trap();
        memcpy(variables, (const void *)segments[i].address, segments[i].file_size);
        __asm__ volatile("mv tp, %0" : : "r"(variables));
    }
}

int main(int count, char **arguments);
void __libc_init_array(void);

__attribute__((used)) static void enter(long *stack) {
    set_up_thread();
    __libc_init_array();
    exit(main(stack[0], (char **)&stack[1]));
}

__attribute__((naked)) void _start(void) {
    __asm__(".option push; .option norelax; la gp, __global_pointer$; .option pop\n"
            "mv a0, sp; tail enter");
}

void _exit(int status) {
    while (1) ask_linux(EXIT, status);
}
