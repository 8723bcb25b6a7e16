// Every atomic operation on every size, at every place in a word.

#include <stdatomic.h>
#include <string.h>

#include "digest.h"

static const uint64_t operands[] = {0, 1, 0x7f, 0x80, 0xff80, 0x8000000080007fff, -1};

// The bytes around the object must stay as they are.
static _Alignas(8) unsigned char memory[8];

static void fill_memory(void) { memcpy(memory, "\x81\xff\x7f\x80\x00\xfe\x13\xf7", 8); }

static void note_memory(void) {
    uint64_t all;
    memcpy(&all, memory, 8);
    note(all);
}

#define TRY(result) note(result), note_memory();

#define UPDATES(op)                                                                    \
    TRY(__atomic_fetch_##op(p, n, __ATOMIC_RELAXED))                                   \
    TRY(__atomic_##op##_fetch(p, n, __ATOMIC_ACQ_REL))                                 \
    TRY(__sync_fetch_and_##op(p, n))                                                   \
    TRY(__sync_##op##_and_fetch(p, n)) fill_memory();

#define INTEGER(T)                                                                     \
    static void builtins_##T(T *p, T n) {                                              \
        UPDATES(add) UPDATES(sub) UPDATES(and) UPDATES(or) UPDATES(xor) UPDATES(nand)  \
        T expected = n;                                                                \
        TRY(__atomic_compare_exchange_n(p, &expected, 5, 0, 3, 0)) note(expected);     \
        TRY(__atomic_compare_exchange(p, &expected, &n, 0, 2, 2)) note(expected);      \
        TRY(__sync_val_compare_and_swap(p, n, ~n)) TRY(__sync_val_compare_and_swap(p, n, 1)) \
        TRY(__sync_bool_compare_and_swap(p, n, 2)) TRY(__sync_bool_compare_and_swap(p, ~n, 3)) \
        TRY(__atomic_exchange_n(p, n, __ATOMIC_ACQUIRE))                               \
        TRY(__atomic_load_n(p, __ATOMIC_CONSUME))                                      \
        TRY((__atomic_exchange(p, &n, &expected, __ATOMIC_SEQ_CST), expected))         \
        TRY((__atomic_store(p, &expected, 3), __atomic_load(p, &expected, 0), expected)) \
        TRY((__sync_lock_release(p), 0))                                               \
    }                                                                                  \
    static void operators_##T(_Atomic T *p, T n) {                                     \
        TRY(*p += n) TRY(*p ^= n) TRY(*p -= 3LL) TRY(*p |= n) TRY(*p &= ~n) TRY(*p = n) \
        TRY((*p)++) TRY((*p)--) TRY(++*p) TRY(--*p) TRY(*p >>= 1) TRY(*p /= 3)         \
        TRY(*p %= 50) TRY(*p *= 2) TRY(*p = 9) TRY(*p += 2.75) TRY(*p <<= 2) TRY(*p)   \
    }                                                                                  \
    static void test_##T(void) {                                                       \
        for (int at = 0; at < 8; at += sizeof(T))                                      \
            for (int i = 0; i < COUNT(operands); i++) {                                \
                fill_memory(), builtins_##T((T *)&memory[at], operands[i]);            \
                fill_memory(), operators_##T((_Atomic T *)&memory[at], operands[i]);   \
            }                                                                          \
        report(#T);                                                                    \
    }

INTEGER(int8_t) INTEGER(uint8_t) INTEGER(int16_t) INTEGER(uint16_t)
INTEGER(int32_t) INTEGER(uint32_t) INTEGER(int64_t) INTEGER(uint64_t)

#define FLOATING(name, T)                                                              \
    static void test_##name(void) {                                                    \
        _Atomic T x = 1.5;                                                             \
        note(4 * (x += 2)), note(4 * x++), note(4 * (x *= 3)), note(4 * --x);          \
        T expected = 1;                                                                \
        note(atomic_compare_exchange_strong(&x, &expected, 2)), note(4 * expected);    \
        note(atomic_compare_exchange_strong(&x, &expected, 7.25));                     \
        note(4 * atomic_exchange(&x, 0.5)), note(4 * atomic_load(&x));                 \
        report(#T);                                                                    \
    }

FLOATING(float, float) FLOATING(double, double) FLOATING(long_double, long double)

#define RECORD(size)                                                                   \
    static void test_record_##size(void) {                                             \
        typedef struct { char bytes[size]; } Record;                                   \
        static _Atomic Record shared;                                                  \
        Record first = {{1}}, second = {{2}}, seen;                                    \
        second.bytes[size - 1] = 9;                                                    \
        shared = first, seen = shared, note(seen.bytes[0]);                            \
        seen = atomic_exchange(&shared, second), note(seen.bytes[0]);                  \
        note(atomic_compare_exchange_strong(&shared, &seen, first));                   \
        note(seen.bytes[size - 1]);                                                    \
        note(atomic_compare_exchange_strong(&shared, &seen, first));                   \
        seen = atomic_load(&shared), note(seen.bytes[size - 1]);                       \
        note(sizeof shared), note(_Alignof(_Atomic(Record)));                          \
        report("record of " #size);                                                    \
    }

RECORD(1) RECORD(2) RECORD(3) RECORD(4) RECORD(8) RECORD(16) RECORD(20)

static void test_pointers(void) {
    int32_t table[8] = {10, 11, 12, 13, 14, 15, 16, 17};
    int32_t *_Atomic cursor = table;
    note(*cursor++), note(*++cursor), note(*(cursor += 3)), note(*(cursor -= 1)), note(*cursor--);

    // The builtins count bytes.
    int32_t *plain = table;
    note(*__atomic_add_fetch(&plain, 8, __ATOMIC_SEQ_CST)), note(*__sync_fetch_and_sub(&plain, 4));
    note(__sync_bool_compare_and_swap(&plain, &table[1], &table[7])), note(*plain);
    note(*atomic_exchange(&cursor, plain)), note(*cursor);
    report("pointers");
}

static void test_flags(void) {
    atomic_flag flag = ATOMIC_FLAG_INIT;
    note(atomic_flag_test_and_set(&flag)), note(atomic_flag_test_and_set(&flag));
    atomic_flag_clear_explicit(&flag, memory_order_release);
    note(atomic_flag_test_and_set_explicit(&flag, memory_order_acquire));

    atomic_bool truth;
    atomic_init(&truth, 0);
    note(truth += 2), note(truth ^= 1), note(truth = 256), note(atomic_exchange(&truth, 0));

    int lock = 0;
    note(__sync_lock_test_and_set(&lock, -2)), note(lock), __sync_synchronize();

    for (memory_order order = 0; order <= memory_order_seq_cst; order++) atomic_thread_fence(order);
    atomic_signal_fence(memory_order_seq_cst);
    report("flags");
}

int main(void) {
    test_int8_t(), test_uint8_t(), test_int16_t(), test_uint16_t();
    test_int32_t(), test_uint32_t(), test_int64_t(), test_uint64_t();
    test_float(), test_double(), test_long_double();
    test_record_1(), test_record_2(), test_record_3(), test_record_4();
    test_record_8(), test_record_16(), test_record_20();
    test_pointers(), test_flags();
}
