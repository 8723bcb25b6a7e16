//! Declarations, linkage and name spaces.

use super::check;

#[test]
fn minic_declares_its_own_library() {
    check(&[
        "int getint(); int main() { int putint(int x); int a[2]; a[0] = getint(); return putint(a[0]); }",
        "int f(int a); int «conflicting-declaration: f»(int a, int b) { return a + b; } int g() { return f(1) + f(1, 2); }",
        "int f(int a); int «conflicting-declaration: f»() { return 0; }",
        "void f() { int g(int); } void h() { long «conflicting-declaration: g»(int); }",
    ]);
}

#[test]
fn what_gcc_only_warns_about_is_a_warning() {
    check(&[
        "int f() { return «undeclared?: g»(1); }",
        "«bad-declaration?: main»() { «bad-return?: return;» }",
        "int *p = «type-mismatch?: 5»; long *q = «type-mismatch?: &p»;",
        "int a[1] = {1, «bad-initializer?: 2»};",
        "int old(a, b) char b; { return a + b; }",
    ]);
}

#[test]
fn linkage_and_tentative_definitions_follow_the_standard() {
    check(&[
        "int a; int a; extern int a; int a = 1; int a; static int f(void); int f(void) { extern int a; return a; }",
        "int a = 1; int «redefined: a» = 2;",
        "int a; static int «conflicting-declaration: a»;",
        "extern int a[]; int a[3]; int n = sizeof a;",
        "void f(void) { extern int a; int «redefined: a»; }",
        "int a; int f(void) { static long a; { extern int a; a = 1; } return a; }",
    ]);
}

#[test]
fn the_four_name_spaces_are_apart() {
    check(&[
        "typedef int x; struct x { x x; }; int f(struct x s) { x: if (s.x) goto x; { int x = 1; return x; } }",
        "struct s { int a; }; union «conflicting-declaration: s» u;",
        "struct s { int a; }; int f(struct s *p) { return p->«no-such-member: b» + «bad-operand: p.a»; }",
        "struct s; int f(struct s *p) { return p->«incomplete-type: a»; } struct s { int a; };",
        "void f(int n) { goto «undeclared: out»; switch (n) { case 1: «duplicate-case: case 0 + 1:» ; } }",
    ]);
}

#[test]
fn what_is_left_out_is_named() {
    check(&[
        "«unsupported: double _Complex» z; int f(void) { z = 1; return 0; }",
        "struct s { __int128 a : «unsupported: 3»; }; void f(__int128 x) { switch («unsupported: x») {} }",
    ]);
}

#[test]
fn a_local_declaration_fixes_the_linkage_of_a_later_one() {
    check(&[
        "int f(void) { extern int «conflicting-declaration: x»; return x; } static int x;",
        "static int x; int f(void) { extern int x; return x; }",
    ]);
}

#[test]
fn declarations_keep_their_constraints() {
    check(&[
        "typedef int T[]; typedef int «redefined: T»[3];",
        "«bad-declaration: int restrict» a; typedef int *P; P restrict b;",
        "void f(void) { for («bad-declaration: enum { a } b = a;» b;); }",
        "struct s { int a; }; int f(void *v) { const struct s; struct s *p = v; return p->a; }",
        "void *f(void) { register struct { int a; } s; return «bad-operand: &s.a»; }",
        "int a = «bad-operand: _Generic(1, long: 1, long: 2, default: 3)»;",
        "int a = «incomplete-type: _Generic(1, void: 1, default: 3)»;",
        r#"char a[] = {"x", «bad-initializer: "y"»};"#,
        "unsigned long a = «bad-literal?: 9223372036854775808»;",
    ]);
}

#[test]
fn auto_type_needs_one_plain_name_with_a_value() {
    check(&[
        "«bad-declaration: __auto_type» a;",
        "«bad-declaration: __auto_type» a = 1, b = 2;",
        "int n; «bad-declaration: __auto_type» *p = &n;",
        "void f(«bad-declaration: __auto_type» n);",
        "int f(void) { __auto_type n = «undeclared: n»; return n; }",
    ]);
}
