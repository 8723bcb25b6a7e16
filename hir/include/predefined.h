// The macros that every C file starts with. Those of its machine and its flags, such as
// `__riscv_xlen`, have been defined already.

#define __STDC__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_NO_COMPLEX__ 1

// Fixed, so that the same text always compiles to the same code.
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __TIMESTAMP__ "Thu Jan  1 00:00:00 1970"

// The dialect of GNU C that system headers may assume.
#define __glassc__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#ifdef __STDC_VERSION__
#define __GNUC_STDC_INLINE__ 1
#else
#define __GNUC_GNU_INLINE__ 1
#endif
#define __NO_INLINE__ 1
#define __VERSION__ "glassc"
#define __USER_LABEL_PREFIX__
#define __builtin_va_list __typeof__(void *)

#define __ELF__ 1
#define __riscv 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __BIGGEST_ALIGNMENT__ 16

#define __CHAR_BIT__ 8
#define __SCHAR_MAX__ 0x7f
#define __SHRT_MAX__ 0x7fff
#define __INT_MAX__ 0x7fffffff
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __WCHAR_MAX__ 0x7fffffff
#define __WCHAR_MIN__ (-__WCHAR_MAX__ - 1)
#define __FLT_EVAL_METHOD__ 0
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_LONG_DOUBLE__ 16
#define __SIZEOF_WCHAR_T__ 4
#define __SIZEOF_POINTER__ __SIZEOF_LONG__
#define __SIZEOF_SIZE_T__ __SIZEOF_LONG__
#define __SIZEOF_PTRDIFF_T__ __SIZEOF_LONG__
#define __WCHAR_TYPE__ int
#define __WINT_TYPE__ unsigned int
#define __CHAR16_TYPE__ unsigned short
#define __CHAR32_TYPE__ unsigned int
#define __INT8_TYPE__ signed char
#define __INT16_TYPE__ short
#define __UINT8_TYPE__ unsigned char
#define __UINT16_TYPE__ unsigned short
#define __UINT32_TYPE__ unsigned __INT32_TYPE__
#define __UINT64_TYPE__ unsigned __INT64_TYPE__
#define __INTMAX_TYPE__ __INT64_TYPE__
#define __UINTMAX_TYPE__ __UINT64_TYPE__
#define __SIZE_TYPE__ unsigned __PTRDIFF_TYPE__
#define __INTPTR_TYPE__ __PTRDIFF_TYPE__
#define __UINTPTR_TYPE__ __SIZE_TYPE__
#define __INTPTR_MAX__ __PTRDIFF_MAX__

#if __riscv_xlen == 64
#define _LP64 1
#define __LP64__ 1
#define __SIZEOF_INT128__ 16
#define __int128_t __int128
#define __uint128_t unsigned __int128
#define __SIZEOF_LONG__ 8
#define __LONG_MAX__ 0x7fffffffffffffffL
#define __PTRDIFF_MAX__ 0x7fffffffffffffffL
#define __SIZE_MAX__ 0xffffffffffffffffUL
#define __PTRDIFF_TYPE__ long
#define __INT32_TYPE__ int
#define __INT64_TYPE__ long
#else
#define __SIZEOF_LONG__ 4
#define __LONG_MAX__ 0x7fffffffL
#define __PTRDIFF_MAX__ 0x7fffffff
#define __SIZE_MAX__ 0xffffffffU
#define __PTRDIFF_TYPE__ int
#define __INT32_TYPE__ long
#define __INT64_TYPE__ long long
#endif

#ifdef __GLASSC_PICOLIBC
#define __STDC_NO_THREADS__ 1
#endif

// The memory orders of the `__atomic_` builtins.
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1

// 2 if an atomic object of the type never needs a lock, and 1 if it may.
#ifdef __riscv_atomic
#define __GCC_ATOMIC_INT_LOCK_FREE 2
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 1
#else
#define __GCC_ATOMIC_INT_LOCK_FREE 1
#endif
#if defined __riscv_atomic && __riscv_xlen == 64
#define __GCC_ATOMIC_LLONG_LOCK_FREE 2
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1
#else
#define __GCC_ATOMIC_LLONG_LOCK_FREE 1
#endif
#define __GCC_ATOMIC_BOOL_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_CHAR_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_CHAR16_T_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_CHAR32_T_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_WCHAR_T_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_SHORT_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_LONG_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __GCC_ATOMIC_POINTER_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
