//! Initialisers, and the constants in them.

use expect_test::expect;

use super::check;
use crate::Dialect;
use crate::tests::values;

#[test]
fn a_flexible_array_takes_values_only_where_it_has_room() {
    let head = "struct f { int n, rest[]; };";
    for rest in [
        "struct f a = {1, {2}}; void g(void) { static struct f b = {1, 2}; struct f c = {1, {}}; }",
        "void g(void) { struct f a = «bad-initializer: {1, {2}}»; }",
        "struct f *g(void) { return &«bad-initializer: (struct f){1, {2}}»; }",
        "struct f a[2] = «bad-initializer: {{1, {2}}}»;",
        "struct { struct f first; int second; } a = «bad-initializer: {{1, {2}}}»;",
        "struct f a = «too-large: {1, {[2000000000] = 0}}»;",
    ] {
        check(&[&format!("{head} {rest}")]);
    }
}

#[test]
fn the_ranges_of_a_designator_share_one_limit() {
    check(&[
        "char a[2000][2000] = {[0 ... 1999][0 ... 1999] = «too-large: 1»};",
        "char a[2000][2000][1] = {[0 ... 1999] = «too-large: {[0 ... 1999] = {}}»};",
    ]);
}

#[test]
fn a_string_fills_only_an_array_of_its_own_characters() {
    check(&[
        r#"unsigned a[] = «bad-initializer: L"ab"»;"#,
        r#"struct { long a[2]; } s = {«bad-initializer: "ab"»};"#,
    ]);
}

#[test]
fn only_what_cannot_change_is_read_in_a_static_initializer() {
    check(&[
        "struct { const int a; } s = {1}; int b = «not-constant: s.a»;",
        "const volatile int a[] = {1}; int b = «not-constant: a[0]»;",
        "const int a[] = {1}; int b = «not-constant: a[1]», c = «not-constant: \"x\"[2]»;",
        "const int a[] = {1}; enum { b = «not-constant: a[0]» };",
        "const struct p { int x, y; } a = {1, 2}; struct p b[] = {a, [0].y = «unsupported: 3»};",
    ]);
}

#[test]
fn a_weak_address_is_neither_true_nor_false_before_the_link() {
    check(&[
        "extern int w __attribute__((weak)); int *p = &w; _Bool b = «not-constant: &w»;",
        "extern int w;\n#pragma weak w\nint b = «not-constant: &w» != 0;",
        "extern int w __attribute__((weak)); int f(void) { static int b = !«not-constant: &w»; return b; }",
    ]);
}

#[test]
fn a_part_of_a_const_variable_may_initialise_a_global() {
    let text = "const struct { int depth, sides[2]; } box = {1, {2, 3}};
        const int area = box.sides[0] * box.sides[1];";
    expect![["area=6"]].assert_eq(&values(Dialect::C, text));
}
