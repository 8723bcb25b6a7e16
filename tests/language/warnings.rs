//! Warnings from the flow graph where the preprocessor has a part. The back end's own tests cover
//! the rest.

use crate::support::lsp::Client;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let mut client = Client::start(&[]);
    let document = client.open("a.c", &format!("int get(void); void put(int);\n{text}"));
    assert_eq!(client.marks(&document), expected);
}

#[test]
fn a_macro_may_have_parts_that_one_use_does_not_need() {
    let macros = "#define MAX(a, b) ((a) > (b) ? (a) : (b))
        #define WHEN(test) if (test) put(1)
        #define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
        #define LEAVE return; put(2)
        #define LIMIT 5\n";
    let uses = "void f(int y) { int x = 1; put(MAX(x, 2)); WHEN(x); SWAP(x, y); put(x); LEAVE; }";
    check(&format!("{macros}{uses}"), &[]);
    check(
        &format!("{macros}void f(void) {{ int x = 1; if (LIMIT > x) put(1); }}"),
        &["constant-condition: LIMIT > x"],
    );
}

#[test]
fn a_fault_in_a_macro_is_still_one() {
    check(
        "#define DIV(a, b) ((a) / (b))\nint f(int n) { int d = 0; return DIV(n, d); }",
        &["division-by-zero: DIV(n, d)"],
    );
}

#[test]
fn a_value_that_another_configuration_reads_is_not_dead() {
    let function = |rest| format!("void f(int x) {{ put(x); x = get();\n{rest}\n}}");
    check(
        &format!(
            "#define NDEBUG\n#include <assert.h>\n{}",
            function("assert(x > 0);")
        ),
        &[],
    );
    check(&function("#ifdef DEBUG\nput(x);\n#endif"), &[]);
    check(
        &function("#ifdef DEBUG\nput(1);\n#endif"),
        &["dead-store: x"],
    );
}

#[test]
fn an_assertion_may_be_unreachable() {
    check(
        "#include <assert.h>\nvoid f(void) { for (;;) put(1); assert(0); }",
        &[],
    );
}
