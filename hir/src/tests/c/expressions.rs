//! Expressions, and what they become in the typed HIR.

use expect_test::expect;

use super::check;
use crate::Dialect;
use crate::tests::{typed_tree, values};

#[test]
fn a_write_through_a_pointer_reads_the_pointer() {
    check(&["struct s { int x, *p; }; void f(struct s *g) {
        struct s *a = g, b = *g, «unused-variable?: unused»; int *d[1] = {&g->x}; a->x = b.p[0] = unused.x = d[0][0] = 1; }"]);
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
fn a_compound_assignment_is_a_formula_over_the_old_value() {
    expect![[r#"
        void f(int *p)
          update : int
            element of 4 bytes : int
              p : int *
              convert : long = 1
                1 : int
            1.5 : double
            convert : int
              + : double
                convert : double
                  the old value : int
                the operand : double = 1.5
    "#]]
    .assert_eq(&typed_tree(Dialect::C, "void f(int *p) { p[1] += 1.5; }"));
}

#[test]
fn pointers_are_subtracted_in_bytes() {
    expect![[r#"
        long f(int *p, int *q)
          return
            / : long
              - : long
                convert : long
                  p : int *
                convert : long
                  q : int *
              convert : long = 4
                4 : unsigned long
    "#]]
    .assert_eq(&typed_tree(
        Dialect::C,
        "long f(int *p, int *q) { return p - q; }",
    ));
}

#[test]
fn the_arms_of_a_conditional_get_one_type() {
    let text = "int *p; const void *v;
        enum {
            NUMBERS = _Generic(1 ? 1 : 1.0, double: 1),
            NULL_POINTER = _Generic(1 ? p : 0, int *: 1),
            QUALIFIERS = _Generic(1 ? p : v, const void *: 1),
        };";
    expect![["NUMBERS=1 NULL_POINTER=1 QUALIFIERS=1"]].assert_eq(&values(Dialect::C, text));

    check(&["void *f(int *p, long *q) { return «type-mismatch?: p ? p : q»; }"]);
}

#[test]
fn builtins_with_constant_arguments_are_constants() {
    let text = r#"enum {
        LENGTH = __builtin_strlen("abc"),
        ONES = __builtin_popcount(7),
        ZEROS = __builtin_clz(1),
        SWAPPED = __builtin_bswap16(0x100),
        IS_NAN = __builtin_isnan(__builtin_nan("")),
    };"#;
    expect![["LENGTH=3 ONES=3 ZEROS=31 SWAPPED=1 IS_NAN=1"]].assert_eq(&values(Dialect::C, text));
}

#[test]
fn the_payload_of_a_nan_is_not_dropped() {
    check(&[r#"double quiet = «unsupported: __builtin_nan("0x7")»;"#]);
}

#[test]
fn formats_may_use_the_conversions_of_posix_and_glibc() {
    let head = "int printf(const char *, ...), scanf(const char *, ...); char *s; int *wide;";
    for rest in [
        r#"void f(void) { scanf("%ms %9m[a-z] %*ms %mls %S", &s, &s, &wide, wide); }"#,
        r#"void f(void) { printf("%S %C %m %Zu %qd %Id %b", wide, 1, sizeof s, 1LL, 1, 1); }"#,
        r#"void f(void) { scanf("%ms", «format?: s»); printf("%S", «format?: s»); }"#,
    ] {
        check(&[&format!("{head} {rest}")]);
    }
}

#[test]
fn an_identity_makes_a_constant_only_without_effects() {
    check(&[
        "volatile int v; int a = 0 * «not-constant: v»;",
        "int f(void); int a = 0 * «not-constant: f()»;",
        "int v, w; int a = «not-constant: v» - w;",
        "long v; _Static_assert(sizeof *(1 ? (void *)(v * 0) : (int *)8) == 1);",
    ]);
}
