// Signals.

#ifndef __GLASSC_SIGNAL_H
#define __GLASSC_SIGNAL_H

// An integer that a handler can write in one step.
typedef int sig_atomic_t;

// The default handling.
#define SIG_DFL ((void (*)(int))0)
// Ignores the signal.
#define SIG_IGN ((void (*)(int))1)
// What `signal` returns when it fails.
#define SIG_ERR ((void (*)(int))-1)

// The terminal has gone.
#define SIGHUP 1
// The user pressed Ctrl-C.
#define SIGINT 2
// The user asked to quit with a core dump.
#define SIGQUIT 3
// An instruction is not valid.
#define SIGILL 4
// A breakpoint was reached.
#define SIGTRAP 5
// `abort` was called.
#define SIGABRT 6
#ifndef __GLASSC_PICOLIBC
// Memory could not be accessed.
#define SIGBUS 7
// Free for the program to use.
#define SIGUSR1 10
// Free for the program to use.
#define SIGUSR2 12
#else
// Memory could not be accessed.
#define SIGBUS 10
// Free for the program to use.
#define SIGUSR1 30
// Free for the program to use.
#define SIGUSR2 31
#endif
// An arithmetic operation failed.
#define SIGFPE 8
// Ends the process, and cannot be handled.
#define SIGKILL 9
// An address is not valid.
#define SIGSEGV 11
// Nothing reads the pipe.
#define SIGPIPE 13
// A timer ran out.
#define SIGALRM 14
// The process is asked to end.
#define SIGTERM 15

// Sets the handler of a signal, and returns the one before.
void (*signal(int __number, void (*__handler)(int)))(int);

// Sends a signal to the program itself. Returns 0 on success.
int raise(int __number);

#endif
