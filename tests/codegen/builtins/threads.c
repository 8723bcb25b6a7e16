// Four threads share atomic objects of every size, and each has its own thread-local variables.

#include <stdatomic.h>
#include <stdio.h>
#include <threads.h>

enum { THREADS = 4, ROUNDS = 20000 };

// Neighbours in one word, so that a masked loop that spoils another byte is seen.
static struct { _Alignas(4) atomic_uchar up, down; atomic_ushort half; } small;
static atomic_long sum;
static _Atomic double total;
static short by_swapping;

static atomic_flag lock = ATOMIC_FLAG_INIT;
static int spin_lock;
static long behind_flag, behind_spin_lock;

static thread_local int own = 7;
static atomic_int wrong_copies;

static int work(void *argument) {
    static __thread char zeros[100];
    int id = *(int *)argument;

    for (int round = 0; round < ROUNDS; round++) {
        small.up++, small.down -= 3, small.half += 5, sum += round, total += 0.5;

        short seen = __atomic_load_n(&by_swapping, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&by_swapping, &seen, seen + 1, 1, 0, 0)) {}

        while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) thrd_yield();
        behind_flag++;
        atomic_flag_clear_explicit(&lock, memory_order_release);

        while (__sync_lock_test_and_set(&spin_lock, 1)) thrd_yield();
        behind_spin_lock++;
        __sync_lock_release(&spin_lock);

        own += id, zeros[round % 100] ^= id;
    }
    wrong_copies += own != 7 + id * ROUNDS || zeros[99] != 0;
    return id;
}

// The waiter must read the flag again each time, and the message only after it.
static int message;
static atomic_bool is_sent;

static int wait_for_message(void *unused) {
    while (!atomic_load_explicit(&is_sent, memory_order_acquire)) {}
    return message;
}

int main(void) {
    thrd_t threads[THREADS];
    int ids[THREADS] = {1, 2, 3, 4}, result;
    for (int i = 0; i < THREADS; i++) thrd_create(&threads[i], work, &ids[i]);
    for (int i = 0; i < THREADS; i++) thrd_join(threads[i], &result), printf("%d ", result);

    printf("%d %d %d %ld %.1f %d\n", small.up, small.down, small.half, sum, total, by_swapping);
    printf("%ld %ld %d %d\n", behind_flag, behind_spin_lock, own, wrong_copies);

    thrd_create(&threads[0], wait_for_message, NULL);
    thrd_sleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    message = 42;
    atomic_store_explicit(&is_sent, 1, memory_order_release);
    thrd_join(threads[0], &result);
    printf("%d\n", result);
}
