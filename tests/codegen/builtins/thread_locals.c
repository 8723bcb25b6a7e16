// Thread-local variables of each kind, in one thread.

#include <stdint.h>
#include <stdio.h>

extern _Thread_local int later;
_Thread_local long tentative;
_Thread_local long tentative = 5;
static __thread const char *text = "text";
static _Thread_local _Alignas(16) struct { char tag; double values[3]; } record = {'r', {1.5, 2.5}};
static __thread const int constant = 9;

static int count(void) {
    static _Thread_local int calls = 10, zero;
    return calls++ + zero++;
}

int main(void) {
    extern __thread int later;
    int *pointer = &later;
    *pointer += 1;

    for (int i = 0; i < 3; i++) record.values[i] += count(), tentative *= later;
    printf("%d %ld %s %c %d\n", later, tentative, text + 1, record.tag, *&constant);
    printf("%d %d\n", (int)(2 * record.values[2]), (int)((uintptr_t)&record % 16));
}

_Thread_local int later = 2;
