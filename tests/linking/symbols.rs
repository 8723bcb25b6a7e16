//! Weak, aligned and inline functions, linked with gcc's code and run under QEMU.

use crate::support::Folder;
use crate::support::qemu::{RV32, RV64};

/// Compiles `ours` at each level for each target, links it with `theirs`, and checks the status.
#[track_caller]
fn exits_with(status: i32, ours: &str, theirs: &str) {
    let folder = Folder::with(&[("ours.c", ours), ("theirs.c", theirs)]);

    for machine in [RV64, RV32] {
        if !machine.is_installed() {
            continue;
        }
        for level in 0..=2 {
            let flags = format!("-O{level} --target {}", machine.target);
            folder
                .glassc(&format!("compile ours.c -o ours.s {flags}"))
                .success();

            let outcome = machine.link_and_run(&folder, "ours.s theirs.c", "");
            assert_eq!(outcome.status, Some(status), "{flags}");
        }
    }
}

#[test]
fn another_file_replaces_a_weak_definition() {
    let ours = "
        int calls;
        int hook(void);
        static int twice(void) { hook(); return hook(); }
        __attribute__((weak)) int hook(void) { return 1; }
        __attribute__((weak)) const int limit = 1;
        int step = 1;
        #pragma weak step
        __attribute__((weak)) int kept(void) { return 100; }
        int main(void) { calls = 0; int last = twice(); return last + calls + limit + step + kept(); }";
    let theirs = "
        extern int calls;
        int hook(void) { return 10 * ++calls; }
        const int limit = 40;
        int step = 7;";

    exits_with(20 + 2 + 40 + 7 + 100, ours, theirs);
}

#[test]
fn a_weak_name_that_nothing_defines_is_null() {
    let ours = "
        #pragma weak early
        void early(void);
        void * __attribute__((weak)) late(void);
        extern int table[] __attribute__((weak));
        extern int present __attribute__((weak));
        void (*handlers[])(void) = {early};
        int main(void) {
            extern int inner(void) __attribute__((weak));
            if (early) early();
            int found = (handlers[0] != 0) + !!late + (table ? table[3] : 0) + (inner ? inner() : 0);
            return found + (&present ? present : 0);
        }";

    exits_with(9, ours, "int present = 9;");
}

#[test]
fn any_declaration_may_ask_for_an_alignment() {
    let ours = "
        char pad = 1;
        extern char page[3] __attribute__((aligned(512)));
        char page[3] = {1};
        void trap(void) __attribute__((aligned(128)));
        int before(void) { return 1; }
        void trap(void) {}
        __attribute__((aligned(64))) static void vector(void) {}
        int check(void *page, void *trap, void *vector);
        int main(void) { return check(page, trap, vector); }";
    let theirs = "
        int check(unsigned long page, unsigned long trap, unsigned long vector) {
            return (page % 512 == 0) + (trap % 128 == 0) + (vector % 64 == 0);
        }";

    exits_with(3, ours, theirs);
}

#[test]
fn an_inline_function_is_written_only_if_it_is_used() {
    let ours = "
        int nowhere(void);
        static inline int unused(void) { return nowhere(); }
        static inline int used_by_unused(void) { return unused(); }
        inline int unused_too(void) { return nowhere(); }
        static inline int in_table(void) { return 5; }
        int (*table[])(void) = {in_table};
        int main(void) { return table[0](); }";

    exits_with(5, ours, "");
}

#[test]
fn gnu_inline_has_its_older_meaning() {
    let ours = "
        extern inline __attribute__((gnu_inline)) int copy(void) { return 1; }
        extern inline __attribute__((gnu_inline, always_inline)) int only_here(void) { return 2; }
        inline __attribute__((gnu_inline)) int exported(void) { return 4; }
        int is_copy(int (*)(void));
        int main(void) { return copy() + only_here() + is_copy(copy); }";
    let theirs = "
        int exported(void);
        int copy(void) { return 1; }
        int is_copy(int (*function)(void)) { return function == copy ? exported() : 0; }";

    exits_with(7, ours, theirs);
}

#[test]
fn noinline_keeps_the_call_and_used_keeps_the_function() {
    let program = "
        __attribute__((noinline)) static int next(int n) { return n + 1; }
        static int previous(int n) { return n - 1; }
        __attribute__((used)) static inline void for_the_debugger(void) {}
        int both(int n) { return next(n) * previous(n); }";
    let folder = Folder::with(&[("a.c", program)]);

    let assembly = folder.glassc("compile -O2 a.c").success();
    assert!(assembly.contains("call    next"), "{assembly}");
    assert!(!assembly.contains("call    previous"), "{assembly}");
    assert!(assembly.contains("for_the_debugger:"), "{assembly}");
}

#[test]
fn before_c99_a_plain_inline_function_is_exported() {
    let folder = Folder::with(&[("a.c", "inline int one(void) { return 1; }")]);
    let is_exported = |standard: &str| {
        let assembly = folder.glassc(&format!("cc -std={standard} -S -o - a.c"));
        assembly.success().contains(".globl  one")
    };

    assert!(is_exported("gnu89"));
    assert!(!is_exported("gnu99"));
}
