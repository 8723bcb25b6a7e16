//! Labels and jumps.

use super::check;

#[test]
fn a_label_has_an_address_in_its_function() {
    check(&[
        "void f(int i) { static void *to[] = {&&a, &&b}; a: goto *to[i]; b: goto *(&&a + i); }",
        "void *f(void) { return &&«undeclared: a»; } void *p = «not-constant: &&a»;",
        "void f(float x) { a: goto *«type-mismatch: x»; }",
    ]);
}

#[test]
fn a_jump_may_leave_a_variable_length_array_but_not_skip_it() {
    check(&[
        "void f(int n) { again: { int a[n]; back: if (n) goto back; if (a[0]) goto out; goto again; } out:; }",
        "void f(int n) { «stray-jump: goto in;» int a[n]; in: a[0] = 1; }",
        "void f(int n) { { int a[n]; in: a[0] = 1; } «stray-jump: goto in;» }",
        "void f(int n) { «stray-jump: switch (n) { int a[n]; case 1: case 2: a[0] = 1; }» }",
    ]);
}

#[test]
fn a_jump_may_not_skip_the_length_behind_a_pointer() {
    check(&[
        "void f(int n) { «stray-jump: goto in;» int (*p)[n]; in: p = 0; }",
        "int f(int n) { «stray-jump: goto in;» typedef int Row[n]; in: return sizeof(Row); }",
        "void f(int n) { ({ «stray-jump: goto in;» int a[n]; in: a[0] = 1; }); }",
    ]);
}

#[test]
fn a_jump_may_leave_a_statement_expression_but_not_enter_it() {
    check(&[
        "void f(int n) { ({ again: ({ if (n) goto again; goto out; }); }); out:; }",
        "void f(void) { «stray-jump: goto in;» ({ in: 1; }); }",
        "void f(void) { ({ in: 1; }); ({ «stray-jump: goto in;» }); }",
        "void f(int n) { switch (n) { ({ «stray-jump: case 1:» 1; }); } }",
    ]);
}

#[test]
fn a_local_label_is_visible_only_in_its_block() {
    check(&[
        "void f(void) { { __label__ a; a:; } goto «undeclared: a»; }",
        "void f(void) { a: { __label__ a; goto «undeclared: a»; } }",
    ]);
}
