//! Lowers small C programs, verifies the IR, and compares its text.

use std::sync::Arc;

use expect_test::expect;
use glassc_hir::{CodeOptions, Database, Dialect, Options, Target, Unit, all_functions, procedure};

use super::{Mode, lower};
use crate::ir::{Form, verify};

fn lowered(source: &str, target: Target, mode: Mode) -> String {
    let db = &Database::default();
    let options = Options {
        dialect: Dialect::C,
        target,
        ..Options::default()
    };
    let mut code_options = CodeOptions::of(target).clone();
    code_options.is_strictly_aligned = source.starts_with("// -mstrict-align");
    let text = Arc::new(glassc_hir::decode(source.as_bytes()));
    let unit = Unit::create_for(db, text, options, code_options, None);

    let mut text = String::new();
    for item in all_functions(db, unit) {
        assert!(!item.has_syntax_errors(db));
        let mut function = lower(
            procedure(db, item).unwrap(),
            unit.code_options(db),
            mode,
            &|| {},
        )
        .expect("it has no errors");

        if mode == Mode::Plain {
            function.remove_unreachable_blocks();
        }
        verify(&function, Form::ThreeAddress).unwrap();
        text += &function.to_string();
    }
    text
}

fn rv64(source: &str) -> String {
    lowered(source, Target::Rv64, Mode::Plain)
}

fn rv32(source: &str) -> String {
    lowered(source, Target::Rv32, Mode::Plain)
}

/// Runs the example at the top of a file.
pub(super) fn check_example(file: &str) {
    crate::doc_examples::check(file, rv64);
}

#[test]
fn example() {
    check_example("backend/src/lower/mod.rs");
}

#[test]
fn a_short_circuit_as_a_value() {
    let source = "int f(int a, int *p) { return a || *p; }";
    expect![[r#"
        function f(a, p: i64) -> i32 {
        B0:
          if a != 0 goto B2 else B1
        B1:
          %3 = load [p]
          if %3 != 0 goto B2 else B3
        B2:
          %2 = 1
          goto B4
        B3:
          %2 = 0
          goto B4
        B4:
          return %2
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn continue_in_a_do_loop_goes_to_the_test() {
    let source = "void f(int n) { do { if (n == 5) continue; n--; } while (n); }";
    expect![[r#"
        function f(n) {
        B0:
          goto B1
        B1:
          if n == 5 goto B2 else B3
        B2:
          goto B4
        B3:
          n = sub n, 1
          goto B4
        B4:
          if n != 0 goto B1 else B5
        B5:
          return
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn sparse_cases_are_searched() {
    let source = "void f(int n) {
        switch (n) { case 1: case 20: case 300: case 400 ... 409: case 5000:; }
    }";
    expect![[r#"
        function f(n) {
        B0:
          if n < 300 goto B1 else B3
        B1:
          if n == 1 goto B6 else B2
        B2:
          if n == 20 goto B7 else B11
        B3:
          if n == 300 goto B8 else B4
        B4:
          %1 = sub n, 400
          if %1 <=u 9 goto B9 else B5
        B5:
          if n == 5000 goto B10 else B11
        B6:
          goto B7
        B7:
          goto B8
        B8:
          goto B9
        B9:
          goto B10
        B10:
          goto B11
        B11:
          return
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn an_assignment_to_a_bit_field_gives_the_cut_value() {
    let source = "struct S { unsigned a : 3; }; int f(struct S *s, int n) { return s->a = n; }";
    expect![[r#"
        function f(s: i64, n) -> i32 {
        B0:
          %2 = and n, 7
          %3 = load [s]
          %4 = and %3, -8
          %5 = or %4, %2
          store [s], %5
          %6 = shl n, 29
          %7 = shru %6, 29
          return %7
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn a_large_aggregate_is_cleared_and_copied_whole() {
    let source = "struct S { int a[20]; }; void f(struct S *p) { struct S s = { 1 }; *p = s; }";
    expect![[r#"
        function f(p: i64) {
          slot s, 80 align 4
        B0:
          clear [s + 4], 76 align 4
          store [s], 1
          move [p], [s], 80 align 4
          return
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn a_large_result_goes_through_a_hidden_pointer() {
    let source = "struct S { long a, b, c; }; struct S f(struct S s) { return s; }";
    expect![[r#"
        function f(%0: i64, s: i64) {
        B0:
          %2: i64 = load [s]
          store [%0], %2
          %3: i64 = load [s + 8]
          store [%0 + 8], %3
          %4: i64 = load [s + 16]
          store [%0 + 16], %4
          return
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn a_struct_of_floats_goes_in_words_if_it_is_variadic() {
    let source = "struct S { float x, y; }; void g(struct S, ...);
        void f(struct S *s) { g(*s, *s); }";
    expect![[r#"
        function f(s: i64) {
        B0:
          %1: f32 = load [s]
          %2: f32 = load [s + 4]
          %3 = load [s]
          %4: i64 = zext %3
          %5 = load [s + 4]
          %6: i64 = sext %5
          %7: i64 = shl %6, 32L
          %8: i64 = or %4, %7
          call @g(%1, %2, ..., %8)
          return
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn a_variadic_long_double_starts_at_an_even_register() {
    let source = "void g(int, ...); void f(long double *x) { g(1, *x); }";
    expect![[r#"
        function f(x: i64) {
        B0:
          %1: i64 = load [x]
          %2: i64 = load [x + 8]
          call @g(1, ..., 0L, %1, %2)
          return
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn three_ints_go_in_two_words_on_rv64() {
    let source = "struct S { int a, b, c; }; int f(struct S s) { return s.c; }";
    expect![[r#"
        function f(%0: i64, %4: i64) -> i32 {
          slot s, 12 align 4
        B0:
          %1 = trunc %0
          store [s], %1
          %2: i64 = shru %0, 32L
          %3 = trunc %2
          store [s + 4], %3
          %5 = trunc %4
          store [s + 8], %5
          %6 = load [s + 8]
          return %6
        }
    "#]]
    .assert_eq(&rv64(source));
}

#[test]
fn three_ints_go_by_reference_on_rv32() {
    let source = "struct S { int a, b, c; }; int f(struct S s) { return s.c; }";
    expect![[r#"
        function f(s) -> i32 {
        B0:
          %1 = load [s + 8]
          return %1
        }
    "#]]
    .assert_eq(&rv32(source));
}

#[test]
fn an_array_of_variable_length_reuses_the_room_of_one_that_ended() {
    let source = "void f(unsigned n) { { char a[n]; } { char b[n]; } }";
    expect![[r#"
        function f(n) {
        B0:
          %5 = alloca 0
          %1 = n
          %6 = mul %1, 1
          a = alloca %6 below %5
          %3 = n
          %7 = mul %3, 1
          b = alloca %7 below %5
          return
        }
    "#]]
    .assert_eq(&rv32(source));
}

#[test]
fn checked_code_checks_indices_and_keeps_unreachable_code() {
    let source = "int f(long i) { int a[4]; return a[i]; i = 1; }";
    expect![[r#"
        function f(i: i64) -> i32 {
          slot a, 16 align 4
        B0:
          forget a
          check i < 4
          %1: i64 = mul i, 4L
          %2: i64 = address [a]
          %3: i64 = offset %2, %1
          %4 = load [%3]
          return %4
        B1:
          goto B2
        B2:
          i: i64 = 1L
          return
        }
    "#]]
    .assert_eq(&lowered(source, Target::Rv64, Mode::Checked));
}
