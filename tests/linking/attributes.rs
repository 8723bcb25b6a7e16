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
            r#"void * __attribute__((section(".boot"))) start(void);"#,
            "the attribute `section`",
        ),
        (
            "void (__attribute__((constructor)) start)(void) {}",
            "the attribute `constructor`",
        ),
        (
            "int size = sizeof(int __attribute__((vector_size(16))));",
            "the attribute `vector_size`",
        ),
        (
            r#"static int old(void) __attribute__((__weakref__("new")));"#,
            "the attribute `weakref`",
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
        ("#pragma weak a = b\n", "`#pragma weak NAME = OTHER`"),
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
