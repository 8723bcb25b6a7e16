// Threads, locks and variables of which each thread has its own.

#ifndef __GLASSC_THREADS_H
#define __GLASSC_THREADS_H

#include <time.h>

// Gives each thread its own copy of a variable.
#define thread_local _Thread_local

// picolibc runs on bare metal, which has no threads.
#ifndef __GLASSC_PICOLIBC
// Names a thread.
typedef unsigned long thrd_t;
// The function that a thread runs.
typedef int (*thrd_start_t)(void *);
// A mutex: a lock that one thread holds at a time.
typedef union { char __bytes[40]; long __alignment; } mtx_t;
// A condition variable, on which threads wait for each other.
typedef union { char __bytes[48]; long long __alignment; } cnd_t;
// The key of a pointer of which each thread has its own.
typedef unsigned tss_t;
// The function that frees such a pointer when its thread ends.
typedef void (*tss_dtor_t)(void *);
// Tells `call_once` whether it has made its call.
typedef struct { int __state; } once_flag;

// The first value of a `once_flag`.
#define ONCE_FLAG_INIT {0}
// How often the functions that free a thread's pointers are tried.
#define TSS_DTOR_ITERATIONS 4

// What most of these functions return.
enum { thrd_success, thrd_busy, thrd_error, thrd_nomem, thrd_timedout };
// The kinds of mutex.
enum { mtx_plain, mtx_recursive, mtx_timed };

// Starts a thread that calls `start(argument)`.
int thrd_create(thrd_t *__created, thrd_start_t __start, void *__argument);
// Waits for a thread to end. Its result is stored unless `result` is null.
int thrd_join(thrd_t __other, int *__result);
// Says that nobody will wait for a thread.
int thrd_detach(thrd_t __other);
// Ends this thread.
_Noreturn void thrd_exit(int __result);
// This thread.
thrd_t thrd_current(void);
// Whether both name the same thread.
int thrd_equal(thrd_t __first, thrd_t __second);
// Sleeps. If a signal ends that early, it stores the time that is left and returns -1.
int thrd_sleep(const struct timespec *__duration, struct timespec *__left);
// Lets other threads run.
void thrd_yield(void);

// Makes a mutex of this kind.
int mtx_init(mtx_t *__mutex, int __kind);
// Waits until it can take the mutex.
int mtx_lock(mtx_t *__mutex);
// Takes the mutex if it is free, and otherwise returns `thrd_busy`.
int mtx_trylock(mtx_t *__mutex);
// Like `mtx_lock`, but it gives up at the deadline.
int mtx_timedlock(mtx_t *__restrict __mutex, const struct timespec *__restrict __deadline);
// Gives the mutex back.
int mtx_unlock(mtx_t *__mutex);
// Ends the life of a mutex.
void mtx_destroy(mtx_t *__mutex);

// Makes a condition variable.
int cnd_init(cnd_t *__condition);
// Gives the mutex back, waits to be woken, and takes the mutex again.
int cnd_wait(cnd_t *__condition, mtx_t *__mutex);
// Like `cnd_wait`, but it gives up at the deadline.
int cnd_timedwait(cnd_t *__restrict __condition, mtx_t *__restrict __mutex, const struct timespec *__restrict __deadline);
// Wakes one of the threads that wait.
int cnd_signal(cnd_t *__condition);
// Wakes all the threads that wait.
int cnd_broadcast(cnd_t *__condition);
// Ends the life of a condition variable.
void cnd_destroy(cnd_t *__condition);

// Makes a key. `destructor` may be null.
int tss_create(tss_t *__key, tss_dtor_t __destructor);
// This thread's pointer for the key.
void *tss_get(tss_t __key);
// Sets this thread's pointer for the key.
int tss_set(tss_t __key, void *__pointer);
// Ends the life of a key.
void tss_delete(tss_t __key);

// Calls the function, unless a call with the same flag has done so.
void call_once(once_flag *__flag, void (*__function)(void));
#endif

#endif
