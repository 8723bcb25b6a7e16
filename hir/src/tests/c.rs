use expect_test::expect;

use super::*;

#[track_caller]
fn check(programs: &[&str]) {
    super::check(Dialect::C, programs);
}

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
fn a_write_through_a_pointer_reads_the_pointer() {
    check(&["struct s { int x, *p; }; void f(struct s *g) {
        struct s *a = g, b = *g, «unused-variable?: unused»; int *d[1] = {&g->x}; a->x = b.p[0] = unused.x = d[0][0] = 1; }"]);
}

#[test]
fn a_label_has_an_address_in_its_function() {
    check(&[
        "void f(int i) { static void *to[] = {&&a, &&b}; a: goto *to[i]; b: goto *(&&a + i); }",
        "void *f(void) { return &&«undeclared: a»; } void *p = «not-constant: &&a»;",
        "void f(float x) { a: goto *«type-mismatch: x»; }",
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
        "void f(void) { «unsupported: asm(\"nop\");» }",
        "void f(void) { «unsupported?: __sync_synchronize»(); }",
        "struct s { __int128 a : «unsupported: 3»; }; void f(__int128 x) { switch («unsupported: x») {} }",
        "«unsupported: _Thread_local int» a; «unsupported: _Atomic(int)» b;",
    ]);
}

#[test]
fn formats_are_checked() {
    let head = "int printf(const char *, ...), scanf(const char *, ...); void f(int i, long l, char *s, float x)";
    for body in [
        r#"printf("%5.*f %ld %% %s %c %p\n", i, x, l, s, i, s); scanf("%d %*d %f %[^]]", &i, &x, s);"#,
        r#"printf("%d", «format?: l»);"#,
        r#"printf(«format?: "%d %s"», i);"#,
        r#"scanf("%d %lf", «format?: i», «format?: &x»);"#,
    ] {
        check(&[&format!("{head} {{ {body} }}")]);
    }
}

#[test]
fn layout_and_arithmetic_agree_with_gcc() {
    let text = "struct a { char c; int b : 3; int : 0; long l : 40; short s; }; struct __attribute__((packed)) p { char c; long l; };
        union u { char c[9]; long double d; }; struct f { int n; _Alignas(8) char c; double rest[]; };
        enum { A = sizeof(struct a), B = __builtin_offsetof(struct a, s), P = sizeof(struct p), U = _Alignof(union u),
            F = sizeof(struct f), S = -1 < 1u, L = -1L < 1u, H = sizeof 0x80000000, C = '\\377', W = sizeof L\"ab\",
            G = _Generic(1.0f + 1, float: 1, default: 2), T = (signed char)200 >> 1 };";
    expect![["A=16 B=14 P=9 U=16 F=16 S=0 L=1 H=4 C=255 W=12 G=1 T=-28"]]
        .assert_eq(&values(Dialect::C, text));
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
fn a_local_declaration_fixes_the_linkage_of_a_later_one() {
    check(&[
        "int f(void) { extern int «conflicting-declaration: x»; return x; } static int x;",
        "static int x; int f(void) { extern int x; return x; }",
    ]);
}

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
fn a_type_must_be_defined_in_the_end() {
    check(&[
        "struct never «incomplete-type: a»; enum nor «incomplete-type: b»;",
        "struct later «incomplete-type: a» = {1}; struct later { int x; };",
        "struct later «too-large: a»; struct later { char x[1L << 32]; };",
        "void f(void) { enum never «incomplete-type: a»; }",
        "enum { a = 2147483647, «too-large: b» };",
    ]);
}

#[test]
fn a_member_of_an_anonymous_member_is_a_member() {
    check(&[
        "struct s { struct { union { int a; }; }; int «redefined: a»; };",
        "struct s { struct { const int a[1]; }; } x, y; void f(void) { «assign-to-const: x» = y; }",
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
fn a_variable_length_belongs_to_a_block_or_a_prototype() {
    check(&[
        "void f(int, int a[*][*]); void f(int n, int a[n][n]) { a[0][0] = n; }",
        "int a«bad-array-size: [*]»; void f(int b«bad-array-size: [*]») {}",
        "void f(int n) { extern int (*«not-constant: a»)[n]; }",
        "void f(int n) { typedef int T[n]; typedef int «redefined: T»[n]; }",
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
fn a_weak_address_is_neither_true_nor_false_before_the_link() {
    check(&[
        "extern int w __attribute__((weak)); int *p = &w; _Bool b = «not-constant: &w»;",
        "extern int w;\n#pragma weak w\nint b = «not-constant: &w» != 0;",
        "extern int w __attribute__((weak)); int f(void) { static int b = !«not-constant: &w»; return b; }",
    ]);
}

#[test]
fn packing_and_alignment_of_bit_fields_agree_with_gcc() {
    let text = "struct a { char c; int b : 3 __attribute__((packed, aligned(2))); };
        #pragma pack(2)
        struct b { char c; int b : 3 __attribute__((packed)); };
        struct c { char c; int b : 3 __attribute__((aligned(8))); };
        enum { A = sizeof(struct a), B = _Alignof(struct b), C = sizeof(struct c) };";
    expect![["A=4 B=2 C=4"]].assert_eq(&values(Dialect::C, text));
}
