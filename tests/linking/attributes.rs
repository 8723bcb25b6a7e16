//! An attribute or a pragma is honoured, is harmless, or gets a diagnostic.

use crate::support::Folder;

/// The severity and message of each diagnostic.
fn diagnostics(program: &str) -> Vec<String> {
    let folder = Folder::with(&[("a.c", program)]);
    let json = folder.glassc("check --format json a.c").stdout;
    let all: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();

    let describe = |diagnostic: &serde_json::Value| {
        let field = |name: &str| diagnostic[name].as_str().unwrap().to_owned();
        format!("{}: {}", field("severity"), field("message"))
    };
    all.iter().map(describe).collect()
}

#[test]
fn what_would_change_the_program_is_an_error_wherever_it_stands() {
    let cases = [
        (
            r#"struct __attribute__((scalar_storage_order("big-endian"))) s { int n; };"#,
            "the attribute `scalar_storage_order`",
        ),
        (
            r#"void * __attribute__((ifunc("pick"))) start(void);"#,
            "the attribute `ifunc`",
        ),
        (
            "void (__attribute__((patchable_function_entry(2))) start)(void) {}",
            "the attribute `patchable_function_entry`",
        ),
        (
            "int size = sizeof(int __attribute__((vector_size(16))));",
            "the attribute `vector_size`",
        ),
        (
            r##"int n __attribute__((section(".a,\"aw\"#")));"##,
            "a comma in the name of a section",
        ),
        (
            "char * __attribute__((aligned(16))) * names;",
            "`aligned` in the middle of a declarator",
        ),
        (
            "char *narrow __attribute__((mode(SI)));",
            "a `mode` for the type `char *`",
        ),
        (
            "int checkpoint(void) __attribute__((returns_twice));",
            "`returns_twice` on a function other than `setjmp` and its kin",
        ),
        (
            "#pragma scalar_storage_order big-endian\n",
            "`#pragma scalar_storage_order`",
        ),
        (
            "#pragma redefine_extname a b\n",
            "`#pragma redefine_extname`",
        ),
        (
            "#pragma GCC optimize(\"short-enums\")\n",
            "`#pragma GCC optimize`",
        ),
    ];

    for (program, what) in cases {
        assert_eq!(
            diagnostics(program),
            [format!("error: {what} is not supported")]
        );
    }
}

#[test]
fn what_is_unknown_is_a_warning() {
    let program = "#pragma pakc(1)\nstruct __attribute__((pakced)) s { int n; };\n";

    assert_eq!(
        diagnostics(program),
        [
            "warning: `#pragma pakc` is not supported, and is ignored",
            "warning: the attribute `pakced` is not supported, and is ignored",
        ]
    );
}

#[test]
fn what_is_harmless_passes_in_silence() {
    let program = r#"
        #pragma GCC diagnostic ignored "-Wall"
        #pragma GCC visibility push(hidden)
        #pragma STDC FP_CONTRACT OFF
        int say(const char *, ...) __attribute__((format(printf, 1, 2), nonnull(1), __cold__));
        int _setjmp(void *) __attribute__((returns_twice));
        int count(int n) {
            switch (n) {
            case 0: n++; __attribute__((fallthrough));
            case 1: n++;
            }
            _Pragma("GCC unroll 4")
            while (n > 9) n /= 2;
            return n;
        }"#;

    assert_eq!(diagnostics(program), [""; 0]);
}

#[test]
fn messages_of_pragmas_are_passed_on() {
    let program = "#pragma GCC warning \"old\"\n#pragma GCC error \"too old\"\n";

    assert_eq!(diagnostics(program), ["warning: old", "error: too old"]);
}

#[test]
fn sizes_and_alignments_are_gccs() {
    let program = r#"
        enum __attribute__((mode(HI))) colour { red };
        _Static_assert(sizeof(enum colour) == 2, "");
        _Static_assert(sizeof(int __attribute__((mode(QI)))) == 1, "");
        _Static_assert(_Alignof(int __attribute__((aligned(32)))) == 32, "");
        struct holder { char tag; char * __attribute__((aligned(32))) name; };
        _Static_assert(sizeof(struct holder) == 64, "");"#;

    assert_eq!(diagnostics(program), [""; 0]);
}

#[test]
fn a_static_name_cannot_be_weak() {
    assert_eq!(
        diagnostics("static int n __attribute__((weak));"),
        ["error: `n` is `static`, so it cannot be weak"]
    );
}

#[test]
fn a_misused_attribute_is_reported() {
    let cases = [
        (
            r#"void a(void) __attribute__((alias("b")));"#,
            "error: `a` is an alias of `b`, which this file does not define",
        ),
        (
            "#pragma weak a = b\n",
            "error: `a` is an alias of `b`, which this file does not define",
        ),
        (
            r#"void a(void) __attribute__((alias("a")));"#,
            "error: the aliases from `a` form a cycle, or a chain of more than 64",
        ),
        (
            r#"int b; void a(void) __attribute__((alias("b")));"#,
            "error: `a` is a function, so it cannot be an alias of the variable `b`",
        ),
        (
            r#"void b(void) {} void a(void) __attribute__((alias("b"))); void a(void) {}"#,
            "error: `a` is already defined",
        ),
        (
            r#"void a(void) __attribute__((weakref("b")));"#,
            "error: `a` is a `weakref`, so it must be `static`",
        ),
        (
            r#"int n __attribute__((section(".bss.n"))) = 1;"#,
            "error: a variable in the section `.bss.n` must start as zero",
        ),
        (
            r#"int f(void) { int n __attribute__((section("a"))) = 1; return n; }"#,
            "error: only a function, or a global or `static` variable, can have a section",
        ),
        (
            r#"extern int n __attribute__((section("a"))); int n __attribute__((section("b")));"#,
            "warning: this is ignored, since the section `a` was chosen first",
        ),
        (
            "int n __attribute__((constructor));",
            "warning: the attribute `constructor` does not apply here, and is ignored",
        ),
        (
            "void f(void) __attribute__((interrupt)); void f(void); __attribute__((naked)) void f(void);",
            "error: `f` is an interrupt handler, so it cannot be `naked`",
        ),
        (
            "__attribute__((interrupt)) int f(void) { return 0; }",
            "error: `f` is an interrupt handler, so it cannot return a value",
        ),
        (
            "__attribute__((naked)) void f(void) { volatile int n = 0; }",
            "error: `f` is naked, so it has no frame to keep its variables in",
        ),
        (
            "void (*g)(int *); void f(void) { int n __attribute__((cleanup(g))); }",
            "error: `cleanup` needs the name of a function",
        ),
    ];

    for (program, wanted) in cases {
        assert_eq!(diagnostics(program), [wanted], "{program}");
    }
}

#[test]
fn what_an_attribute_uses_is_not_unused() {
    let program = r#"
        static void idle(void) {}
        void on_tick(void) __attribute__((alias("idle")));
        __attribute__((constructor)) static void start(void) {}
        __attribute__((used)) static void for_the_debugger(void) {}
        static void release(int *lock) { *lock = 0; }
        void f(void) { int lock __attribute__((cleanup(release))) = 1; }
        __attribute__((naked)) int next(int n) { asm("addi a0, a0, 1; ret"); }"#;

    assert_eq!(diagnostics(program), [""; 0]);
}

#[test]
fn the_visibility_pragma_holds_until_its_pop_and_yields_to_an_attribute() {
    let header = "
        #pragma GCC visibility push(hidden)
        int in_header;
        #pragma GCC visibility pop";
    let program = r#"
        #include "a.h"
        int before;
        __attribute__((visibility("default"))) extern int chosen;
        #pragma GCC visibility push(protected)
        int outer, chosen;
        _Pragma("GCC visibility push(hidden)") int inner; static int own; _Pragma("GCC visibility pop")
        int outer_again;
        #pragma GCC visibility pop
        int after;"#;
    let folder = Folder::with(&[("a.c", program), ("a.h", header)]);

    let assembly = folder.glassc("compile -fPIC a.c").success();
    let is_visibility = |line: &&str| line.starts_with(".hidden") || line.starts_with(".protected");
    let lines: Vec<_> = assembly
        .lines()
        .map(str::trim)
        .filter(is_visibility)
        .collect();
    assert_eq!(
        lines,
        [
            ".hidden in_header",
            ".hidden inner",
            ".protected outer",
            ".protected outer_again"
        ]
    );
}
