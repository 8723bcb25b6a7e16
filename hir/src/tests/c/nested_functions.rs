//! What a nested function may do, and what it may not.

use super::check;

#[test]
fn a_nested_function_sees_what_is_declared_above_it() {
    check(&[
        "int f(int n) { typedef int T; enum { K }; T g(void) { return n + K; } return g(); }",
        "int f(void) { int g(void) { return «undeclared: late»; } int late = 0; return g(); }",
        "int f(void) { { int g(void) { return 1; } } return &«undeclared: g» != 0; }",
        "void f(int n) { while (n) { void g(void) { «stray-jump: break;» } g(); } }",
    ]);
}

#[test]
fn auto_declares_a_function_that_its_block_defines() {
    check(&[
        "int f(void) { auto int g(void); int h(void) { return g(); } int g(void) { return h(); } return g(); }",
        "void f(void) { auto int «bad-declaration: g»(void); }",
        "void f(void) { auto int g(void); long «conflicting-declaration: g»(void) { return 1; } }",
        "void f(void) { int g(void); int «conflicting-declaration: g»(void) { return 1; } }",
        "void f(void) { void g(void) {} void «redefined: g»(void) {} }",
        "void f(void) { «bad-declaration: static void» g(void) {} }",
    ]);
}

#[test]
fn only_a_function_without_a_static_link_has_an_address() {
    check(&[
        "void *f(int n) { static int k; int g(void) { return k + sizeof n; } return g; }",
        "int f(int n) { int g(void) { return n; } return (*g)() + (&g)(); }",
        "void *f(int n) { int g(void) { return n; } return «unsupported: g»; }",
        "void *f(int n) { int g(void) { return n; } int h(void) { return g(); } return &«unsupported: h»; }",
        "void *f(int n) { int g(void) { int h(void) { return n; } return h(); } return «unsupported: g»; }",
    ]);
}

#[test]
fn no_jump_leaves_or_enters_a_nested_function() {
    check(&[
        "void f(void) { void g(void) { out: goto out; } out: g(); }",
        "void f(void) { __label__ out; void g(void) { goto «unsupported: out»; } g(); out:; }",
        "void f(void) { void g(void) { void h(void) { goto «unsupported: out»; } h(); } g(); out:; }",
        "void f(void) { void g(void) { in:; } g(); goto «undeclared: in»; }",
        "void f(void) { void g(void) { goto «undeclared: nowhere»; } g(); }",
    ]);
}

#[test]
fn a_call_from_inside_itself_is_no_use() {
    check(&[
        "void f(void) { void «unused-function?: unused»(void) { unused(); } }",
        "int not_unused(int n) { int k = 1; int g(void) { return n + k; } return g(); }",
    ]);
}
