//! Records, enums and arrays of variable length.

use expect_test::expect;

use super::check;
use crate::Dialect;
use crate::tests::{typed_tree, values};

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
fn a_variable_length_belongs_to_a_block_or_a_prototype() {
    check(&[
        "void f(int, int a[*][*]); void f(int n, int a[n][n]) { a[0][0] = n; }",
        "int a«bad-array-size: [*]»; void f(int b«bad-array-size: [*]») {}",
        "void f(int n) { extern int (*«not-constant: a»)[n]; }",
        "void f(int n) { typedef int T[n]; typedef int «redefined: T»[n]; }",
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

#[test]
fn an_enum_is_as_wide_as_its_values_need() {
    let text = "enum plain { A }; enum negative { B = -1 }; enum wide { C = 1LL << 40 };
        enum __attribute__((packed)) small { D };
        enum {
            PLAIN = _Generic((enum plain)0, unsigned: 1),
            NEGATIVE = _Generic((enum negative)0, int: 1),
            WIDE = sizeof(enum wide),
            SMALL = sizeof(enum small),
        };";
    expect![["A=0 B=-1 C=1099511627776 D=0 PLAIN=1 NEGATIVE=1 WIDE=8 SMALL=1"]]
        .assert_eq(&values(Dialect::C, text));
}

#[test]
fn a_variable_length_is_stored_before_its_array() {
    expect![[r#"
        void f(int n)
          assign : unsigned long
            temporary 1 : unsigned long
            convert : unsigned long
              + : int
                n : int
                1 : int
          let int a[*]
            bytes
              * : unsigned long
                temporary 1 : unsigned long
                4 : unsigned long
    "#]]
    .assert_eq(&typed_tree(Dialect::C, "void f(int n) { int a[n + 1]; }"));
}
