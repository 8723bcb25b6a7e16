// The builtins that look at a function's frame and at its return address.

#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) void *caller_after_call(int n) {
    if (n) puts("a call changes ra");
    return __builtin_extract_return_addr(__builtin_return_address(0));
}

// The frame pointer is the stack pointer of the caller, so the local lies just below it.
__attribute__((noinline)) int local_is_in_frame(void) {
    volatile char local = 0;
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)&local - 1 < 128;
}

int main(void) {
    for (volatile int n = 0; n < 2; n++)
        printf("%d\n", (uintptr_t)caller_after_call(n) - (uintptr_t)main < 1024);
    printf("%d\n", local_is_in_frame());

    static char code[16];
    __builtin___clear_cache(code, code + sizeof code);
}
