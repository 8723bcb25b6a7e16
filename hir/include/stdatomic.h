// Atomic objects, which threads and signal handlers may share without a lock.

#ifndef __GLASSC_STDATOMIC_H
#define __GLASSC_STDATOMIC_H

// What an operation promises about the order of the accesses around it.
typedef enum {
    // Nothing: only the operation itself is atomic.
    memory_order_relaxed = __ATOMIC_RELAXED,
    // It counts as `memory_order_acquire`.
    memory_order_consume = __ATOMIC_CONSUME,
    // No later access is seen before it.
    memory_order_acquire = __ATOMIC_ACQUIRE,
    // No earlier access is seen after it.
    memory_order_release = __ATOMIC_RELEASE,
    // It both acquires and releases.
    memory_order_acq_rel = __ATOMIC_ACQ_REL,
    // It does both, and all threads see all such operations in one order.
    memory_order_seq_cst = __ATOMIC_SEQ_CST
} memory_order;

typedef _Atomic _Bool atomic_bool;
typedef _Atomic char atomic_char;
typedef _Atomic signed char atomic_schar;
typedef _Atomic unsigned char atomic_uchar;
typedef _Atomic short atomic_short;
typedef _Atomic unsigned short atomic_ushort;
typedef _Atomic int atomic_int;
typedef _Atomic unsigned atomic_uint;
typedef _Atomic long atomic_long;
typedef _Atomic unsigned long atomic_ulong;
typedef _Atomic long long atomic_llong;
typedef _Atomic unsigned long long atomic_ullong;
typedef _Atomic __CHAR16_TYPE__ atomic_char16_t;
typedef _Atomic __CHAR32_TYPE__ atomic_char32_t;
typedef _Atomic __WCHAR_TYPE__ atomic_wchar_t;
typedef _Atomic __INT_LEAST8_TYPE__ atomic_int_least8_t;
typedef _Atomic __UINT_LEAST8_TYPE__ atomic_uint_least8_t;
typedef _Atomic __INT_LEAST16_TYPE__ atomic_int_least16_t;
typedef _Atomic __UINT_LEAST16_TYPE__ atomic_uint_least16_t;
typedef _Atomic __INT_LEAST32_TYPE__ atomic_int_least32_t;
typedef _Atomic __UINT_LEAST32_TYPE__ atomic_uint_least32_t;
typedef _Atomic __INT_LEAST64_TYPE__ atomic_int_least64_t;
typedef _Atomic __UINT_LEAST64_TYPE__ atomic_uint_least64_t;
typedef _Atomic __INT_FAST8_TYPE__ atomic_int_fast8_t;
typedef _Atomic __UINT_FAST8_TYPE__ atomic_uint_fast8_t;
typedef _Atomic __INT_FAST16_TYPE__ atomic_int_fast16_t;
typedef _Atomic __UINT_FAST16_TYPE__ atomic_uint_fast16_t;
typedef _Atomic __INT_FAST32_TYPE__ atomic_int_fast32_t;
typedef _Atomic __UINT_FAST32_TYPE__ atomic_uint_fast32_t;
typedef _Atomic __INT_FAST64_TYPE__ atomic_int_fast64_t;
typedef _Atomic __UINT_FAST64_TYPE__ atomic_uint_fast64_t;
typedef _Atomic __INTPTR_TYPE__ atomic_intptr_t;
typedef _Atomic __UINTPTR_TYPE__ atomic_uintptr_t;
typedef _Atomic __SIZE_TYPE__ atomic_size_t;
typedef _Atomic __PTRDIFF_TYPE__ atomic_ptrdiff_t;
typedef _Atomic __INTMAX_TYPE__ atomic_intmax_t;
typedef _Atomic __UINTMAX_TYPE__ atomic_uintmax_t;

// 2 if the type never needs a lock, and 1 if it may.
#define ATOMIC_BOOL_LOCK_FREE __GCC_ATOMIC_BOOL_LOCK_FREE
#define ATOMIC_CHAR_LOCK_FREE __GCC_ATOMIC_CHAR_LOCK_FREE
#define ATOMIC_CHAR16_T_LOCK_FREE __GCC_ATOMIC_CHAR16_T_LOCK_FREE
#define ATOMIC_CHAR32_T_LOCK_FREE __GCC_ATOMIC_CHAR32_T_LOCK_FREE
#define ATOMIC_WCHAR_T_LOCK_FREE __GCC_ATOMIC_WCHAR_T_LOCK_FREE
#define ATOMIC_SHORT_LOCK_FREE __GCC_ATOMIC_SHORT_LOCK_FREE
#define ATOMIC_INT_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define ATOMIC_LONG_LOCK_FREE __GCC_ATOMIC_LONG_LOCK_FREE
#define ATOMIC_LLONG_LOCK_FREE __GCC_ATOMIC_LLONG_LOCK_FREE
#define ATOMIC_POINTER_LOCK_FREE __GCC_ATOMIC_POINTER_LOCK_FREE

// Whether the operations on the object need no lock.
#define atomic_is_lock_free(object) __atomic_is_lock_free(sizeof *(object), object)

// The first value of an atomic variable. A plain initialiser does the same.
#define ATOMIC_VAR_INIT(value) (value)
// Gives an object its first value, before any other thread can see it.
#define atomic_init(object, value) __atomic_store_n(object, value, __ATOMIC_RELAXED)
// The same value. It matters only to `memory_order_consume`.
#define kill_dependency(value) ((void)0, (value))

// Orders the accesses before and after it, as other threads see them.
#define atomic_thread_fence(order) __atomic_thread_fence(order)
// The same for a signal handler of this thread. It needs no instruction.
#define atomic_signal_fence(order) __atomic_signal_fence(order)

// The value of the object.
#define atomic_load(object) __atomic_load_n(object, __ATOMIC_SEQ_CST)
// `atomic_load` with a memory order.
#define atomic_load_explicit(object, order) __atomic_load_n(object, order)

// Stores a value in the object.
#define atomic_store(object, value) __atomic_store_n(object, value, __ATOMIC_SEQ_CST)
// `atomic_store` with a memory order.
#define atomic_store_explicit(object, value, order) __atomic_store_n(object, value, order)

// Stores a value in the object, and gives the old one.
#define atomic_exchange(object, value) __atomic_exchange_n(object, value, __ATOMIC_SEQ_CST)
// `atomic_exchange` with a memory order.
#define atomic_exchange_explicit(object, value, order) __atomic_exchange_n(object, value, order)

// If the object equals `*expected`, stores `desired` and gives true.
// If not, copies the object to `*expected` and gives false.
#define atomic_compare_exchange_strong(object, expected, desired) \
    __atomic_compare_exchange_n(object, expected, desired, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
// `atomic_compare_exchange_strong` with a memory order for each outcome.
#define atomic_compare_exchange_strong_explicit(object, expected, desired, success, failure) \
    __atomic_compare_exchange_n(object, expected, desired, 0, success, failure)

// Like `atomic_compare_exchange_strong`, but C lets it fail without a reason. Use it in a loop.
#define atomic_compare_exchange_weak(object, expected, desired) \
    __atomic_compare_exchange_n(object, expected, desired, 1, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
// `atomic_compare_exchange_weak` with a memory order for each outcome.
#define atomic_compare_exchange_weak_explicit(object, expected, desired, success, failure) \
    __atomic_compare_exchange_n(object, expected, desired, 1, success, failure)

// Adds to the object, and gives its old value.
#define atomic_fetch_add(object, operand) __atomic_fetch_add(object, operand, __ATOMIC_SEQ_CST)
// `atomic_fetch_add` with a memory order.
#define atomic_fetch_add_explicit(object, operand, order) __atomic_fetch_add(object, operand, order)

// Subtracts from the object, and gives its old value.
#define atomic_fetch_sub(object, operand) __atomic_fetch_sub(object, operand, __ATOMIC_SEQ_CST)
// `atomic_fetch_sub` with a memory order.
#define atomic_fetch_sub_explicit(object, operand, order) __atomic_fetch_sub(object, operand, order)

// Sets bits of the object, and gives its old value.
#define atomic_fetch_or(object, operand) __atomic_fetch_or(object, operand, __ATOMIC_SEQ_CST)
// `atomic_fetch_or` with a memory order.
#define atomic_fetch_or_explicit(object, operand, order) __atomic_fetch_or(object, operand, order)

// Flips bits of the object, and gives its old value.
#define atomic_fetch_xor(object, operand) __atomic_fetch_xor(object, operand, __ATOMIC_SEQ_CST)
// `atomic_fetch_xor` with a memory order.
#define atomic_fetch_xor_explicit(object, operand, order) __atomic_fetch_xor(object, operand, order)

// Keeps only some bits of the object, and gives its old value.
#define atomic_fetch_and(object, operand) __atomic_fetch_and(object, operand, __ATOMIC_SEQ_CST)
// `atomic_fetch_and` with a memory order.
#define atomic_fetch_and_explicit(object, operand, order) __atomic_fetch_and(object, operand, order)

// A flag that is either set or clear. It makes a simple lock.
typedef _Atomic struct { _Bool __is_set; } atomic_flag;
// The first value of a flag: clear.
#define ATOMIC_FLAG_INIT {0}

// Sets the flag, and tells whether it was set before.
#define atomic_flag_test_and_set(flag) __atomic_test_and_set(flag, __ATOMIC_SEQ_CST)
// `atomic_flag_test_and_set` with a memory order.
#define atomic_flag_test_and_set_explicit(flag, order) __atomic_test_and_set(flag, order)

// Clears the flag.
#define atomic_flag_clear(flag) __atomic_clear(flag, __ATOMIC_SEQ_CST)
// `atomic_flag_clear` with a memory order.
#define atomic_flag_clear_explicit(flag, order) __atomic_clear(flag, order)

#endif
