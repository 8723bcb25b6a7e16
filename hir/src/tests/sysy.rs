//! Tests of SysY, in which much that C only warns about is an error.

use expect_test::expect;

use super::{diagnostics, typed_tree, unit, values};
use crate::typed::{Datum, DatumKind};
use crate::{Database, Dialect, objects};

#[track_caller]
fn check(programs: &[&str]) {
    super::check(Dialect::SysY, programs);
}

#[test]
fn names_are_declared_once_and_before_use() {
    check(&[
        "int f() { return «undeclared: x» + x; }",
        "int f() { return «undeclared: g»(1); } int g(int a) { return a; }",
        "int f() { { int x; } return «undeclared: x»; }",
        "int a; float «redefined: a»[2]; int f() { return a[0] + a; }",
        "int f(int a) { int «redefined: a»; { int a; } return 0; }",
        "int f(int a, int «redefined: a») { return a; }",
        "int f() { return 1; } int «redefined: f»() { return 2; }",
        "int f; int «redefined: f»() { return 2; }",
        "int «redefined: getint»() { return 2; }",
        "int f() { int f = 1, putint = 2; return f + putint; }",
        "«undeclared: itn» x; int f() { return x; }",
        "«bad-declaration: main»() { return 0; }",
        "void «bad-declaration: v»;",
    ]);
}

#[test]
fn calls_match_their_functions() {
    let callees = "int one(int a) { return a; }
        int rows(int a[][3]) { return a[0][0]; }
        void none() {}
        int m[2][3], n[2][4];
        float x[3];";

    let calls = [
        "«argument-count: one()»",
        "«argument-count: one(1, 2)»",
        "«argument-count: getint(1)»",
        "one(1.5) + rows(m) + getarray(m[1])",
        "one(«argument-type: m[0]»)",
        "getarray(«argument-type: 0»)",
        "getarray(«argument-type: x»)",
        "getarray(«array-rank: m»)",
        "rows(«array-rank: m[0]»)",
        "rows(«row-length: n»)",
        "one(«void-value: none()»)",
        "1 + «void-value: none()» * 2",
        "«not-callable: x»(1)",
        "«array-rank: m[0]»",
        "«array-rank: m[0][1][2]»",
        "m[«bad-operand: 1.0»][0]",
    ];

    for call in calls {
        check(&[&format!("{callees} int f() {{ return {call}; }}")]);
    }
    check(&["const int c[2] = {1, 2}; int f() { putarray(2, c); return 0; }"]);
}

#[test]
fn assignments_need_a_variable() {
    check(&[
        "const int c = 1; void f() { «assign-to-const: c» = 2; }",
        "void f() { const int c[2] = {1, 2}; «assign-to-const: c[0]» += 2; }",
        "int a[2], b[2]; void f() { «assign-to-array: a» = b; }",
        "void f(int a[], int b[][2]) { «assign-to-array: a» = b[0]; «assign-to-array: b[1]» = 1; }",
        "void f(int a) { «not-assignable: a + 1» = 2; «not-assignable: f» = 1; }",
        "int a[2]; void f(int x) { x = «array-rank: a»; x = «type-mismatch: f»; }",
    ]);
}

#[test]
fn statements_stand_where_they_may() {
    check(&[
        "int f() { «bad-return: return;» }",
        "void f() { return «bad-return: 1»; }",
        "void f() { «stray-jump: break;» if (1) «stray-jump: continue;» while (1) { if (1) break; continue; } }",
        "void g() {} void f() { if («void-value: g()») ; }",
    ]);
}

#[test]
fn sizes_and_initialisers_are_constant_and_fit() {
    check(&[
        "int n = 3; int a[«not-constant: n» + 1]; int f() { return a[0]; }",
        "void f(int n) { int a[«not-constant: n»]; a[0] = 1; }",
        "int a[«bad-array-size: 2 - 3»], b[«bad-array-size: 1.5»], «bad-array-size: c»[];",
        "int a[«not-constant: 1 / 0»];",
        "void f(int «bad-array-size: a[][]») {}",
        "int a = 1; int b = «not-constant: a»;",
        "void f() { const int c = «not-constant: getint()»; int a[c]; }",
        "const int «bad-initializer: c»; int a[c];",
        "int a[2] = {1, 2, «bad-initializer: 3», 4};",
        "int a[2][2] = {{1, 2, «bad-initializer: 3»}, {4}};",
        "int a[2] = «bad-initializer: 1»;",
        "int a = {1, «bad-initializer: 2»};",
        "int a[2][2] = {}, b[2][2] = {1, 2, {3}}, c[3][2] = {{}, {1}, 2, 3};",
        "int «too-large: a»[100000][100000];",
    ]);
}

#[test]
fn literals_and_operands_are_checked() {
    check(&[
        "int a = «bad-literal: 09», b = «bad-literal: 0x», c = «bad-literal: 12ab», d = «bad-literal: 4294967296»;",
        "float a = «bad-literal: 1e», b = «bad-literal: 0x1.8», c = «bad-literal: 1.2.3», d = 09.5, e = 0x.8p1;",
        "int a = -2147483648, b = 0xffffffff;",
        "void f() { putf(«bad-literal: \"\u{fffd}\"»); }",
        "int f(float x) { return «bad-operand: x % 2» + 1; }",
        "int a[2]; int f() { return «bad-operand: a * 2» + «bad-operand: -a»; }",
    ]);
}

#[test]
fn other_c_compiles_with_a_warning() {
    check(&[
        "int f(int n) { int s = 0; «not-sysy?: for» (; n; n«not-sysy?: --») s += n «not-sysy?: ?» 1 : 2; return s; }",
        "int g«not-sysy?: (int a)»; int «conflicting-declaration: g»(float a) { return a; }",
        "«not-sysy?: #define N 3»\n«not-sysy?: char» c[N];",
    ]);
}

#[test]
fn a_statement_with_a_syntax_error_gets_no_other() {
    check(&["int f(int a) { a = nothing + «syntax: ;» return «undeclared: b»; }"]);
}

#[test]
fn what_is_never_read_is_reported() {
    check(&[
        "int f(int «unused-parameter?: unused») { int «unused-variable?: a», «unused-variable?: b»[2], c = 1; b[0] = c; return 0; }",
        "void «unused-function?: unused»() { unused(); } void g(int a[]) { a[0] = 1; } int main() { int a[1]; g(a); return 0; }",
    ]);
}

#[test]
fn constants_fold_as_the_target_computes() {
    let text =
        "const int t[2][3] = {{1}, {4, 5}}, a = t[1][1] * 2 + t[0][2], b = 2147483647 + 1, c = -7 / 2, d = -7 % 2;
        const float big = 16777216.0, e = 0.1 + 0.2; const int lost = (big + 1.0) - big, cut = -2.9, l = 0 && 1 / 0;";
    expect![["a=10 b=-2147483648 c=-3 d=-1 big=16777216.0 e=0.3 lost=0 cut=-2 l=0"]]
        .assert_eq(&values(Dialect::SysY, text));
}

#[test]
fn initialisers_are_sparse() {
    let db = Database::default();
    let text = "int a[5000000][10] = {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, {0, 2}};";
    let object = &objects(&db, unit(&db, Dialect::SysY, text))[0];

    let int_at = |offset, bits| Datum {
        offset,
        kind: DatumKind::Number { bytes: 4, bits },
    };
    assert_eq!(object.size, 200_000_000);
    assert_eq!(object.data[..], [int_at(0, 1), int_at(44, 2)]);
}

#[test]
fn an_error_points_at_the_earlier_definition() {
    let text = "int twice;\nint twice;";
    let found = diagnostics(Dialect::SysY, text);
    assert_eq!(found.len(), 1);

    let (earlier, _) = &found[0].related[0];
    assert_eq!(earlier.range.bytes(), 4..9);
}

#[test]
fn conversions_are_explicit() {
    let text = "int f(float x, int n) { return x * n + 1; }";
    expect![[r#"
        int f(float x, int n)
          return
            convert : int
              + : float
                * : float
                  x : float
                  convert : float
                    n : int
                convert : float = 1.0
                  1 : int
    "#]]
    .assert_eq(&typed_tree(Dialect::SysY, text));
}

#[test]
fn no_function_is_defined_inside_another() {
    check(&["int main() { int n = 1; int «syntax: get»() { return n; } return get(); }"]);
}
