//! Writes small C programs in the two formats. `tests/views/typed_irs.rs` runs whole programs.

use std::sync::Arc;

use expect_test::expect;
use glassc_hir::{Database, Dialect, Options, Target, Unit, functions, objects, procedure};

use super::{Format, Input};
use crate::doc_examples;

/// Checks the example at the top of a file.
#[track_caller]
pub(super) fn check_example(format: Format, file: &str) {
    doc_examples::check(file, |source| written(format, source).unwrap());
}

/// The program's text for rv32, or what the format cannot express.
fn written(format: Format, source: &str) -> Result<String, String> {
    let db = &Database::default();
    let options = Options {
        dialect: Dialect::C,
        target: Target::Rv32,
        ..Options::default()
    };
    let unit = Unit::create(db, Arc::new(glassc_hir::decode(source.as_bytes())), options);

    let with_body = |item| procedure(db, item).expect("it has no errors");
    let functions: Vec<_> = functions(db, unit).map(with_body).collect();
    let objects: Vec<_> = objects(db, unit).iter().collect();
    let input = Input {
        functions: &functions,
        objects: &objects,
        only: None,
        target: Target::Rv32,
        exports_only_main: false,
        line_of: &|_, _| 1,
        checkpoint: &|| {},
    };

    let lines = super::write(format, &input).map_err(|refusal| refusal.what)?;
    Ok(lines.into_iter().map(|line| line.text + "\n").collect())
}

#[test]
fn no_two_things_share_a_name() {
    let source = "int x; int f(int entry) { int x = entry; { int x = 2, x_2 = x; } return x; }";
    expect![[r#"
        global @x = alloc i32, 0

        fun @f(%entry_2: i32): i32 {
        %entry:
          @entry = alloc i32
          @x_2 = alloc i32
          @x_3 = alloc i32
          @x_2_2 = alloc i32
          store %entry_2, @entry
          %0 = load @entry
          store %0, @x_2
          store 2, @x_3
          %1 = load @x_3
          store %1, @x_2_2
          %2 = load @x_2
          ret %2
        }
    "#]]
    .assert_eq(&written(Format::Koopa, source).unwrap());
    expect![[r#"
        @x = global i32 0

        define i32 @f(i32 %entry.2) {
        entry:
          %entry.addr = alloca i32
          %x = alloca i32
          %x.2 = alloca i32
          %x_2 = alloca i32
          store i32 %entry.2, ptr %entry.addr
          %0 = load i32, ptr %entry.addr
          store i32 %0, ptr %x
          store i32 2, ptr %x.2
          %1 = load i32, ptr %x.2
          store i32 %1, ptr %x_2
          %2 = load i32, ptr %x
          ret i32 %2
        }
    "#]]
    .assert_eq(&written(Format::Llvm, source).unwrap());
}

#[test]
fn long_names_stay_apart_within_the_limit_of_llvm() {
    let stem = "x".repeat(2000);
    let source = format!("void f(void) {{ int {stem}a, {stem}b; }}");
    let text = written(Format::Llvm, &source).unwrap();

    let cells: Vec<_> = text
        .lines()
        .filter(|line| line.ends_with("alloca i32"))
        .collect();
    assert!(matches!(cells[..], [first, second] if first != second && second.len() < 1024));
}

#[test]
fn code_that_nothing_reaches_is_left_out() {
    let source = "int f(void) { while (1) { break; f(); } return 1; return 2; }";
    expect![[r#"
        fun @f(): i32 {
        %entry:
          jump %while_1
        %while_1:
          jump %body_1
        %body_1:
          jump %end_1
        %end_1:
          ret 1
        }
    "#]]
    .assert_eq(&written(Format::Koopa, source).unwrap());
}

#[test]
fn a_long_run_of_zeros_is_not_listed() {
    expect![[r#"
        @big = global { i32, [1 x i32], i32, [99997 x i32] } { i32 7, [1 x i32] zeroinitializer, i32 8, [99997 x i32] zeroinitializer }
    "#]].assert_eq(&written(Format::Llvm, "int big[100000] = {7, 0, 8};").unwrap());
}

#[test]
fn a_refusal_names_its_cause() {
    let refusals = [
        (Format::Koopa, "float half(int n) { return n / 2.0f; }"),
        (
            Format::Koopa,
            "int g(void); int f(void) { return g(); } int g(void) { return 1; }",
        ),
        (Format::Koopa, "int big[5000000] = {1};"),
        (Format::Llvm, "unsigned n;"),
        (Format::Llvm, "struct s { int a; } v;"),
        (Format::Llvm, "int f(int (*g)(void)) { return g(); }"),
        (Format::Llvm, "int f(int *p) { return p == 0; }"),
        (Format::Llvm, "int f(int n) { int a[n]; return 0; }"),
    ];
    let causes = refusals.map(|(format, source)| written(format, source).unwrap_err() + "\n");
    expect![[r#"
        floats
        a call of `g` above its definition
        this initialiser in 4194304 values, since it must list the zeros too
        the type `unsigned int`
        the type `struct s`
        the type `int ()`
        a test of a pointer
        an array of variable length
    "#]]
    .assert_eq(&causes.concat());
}
