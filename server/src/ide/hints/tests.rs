use expect_test::{Expect, expect};

use super::subject::Subject;
use super::{AddHints, constants, conversions, parameters};
use crate::ide::fixture::Fixture;

/// Shows the program with one kind of hint, each between `‹` and `›`.
#[track_caller]
fn check(add_hints: AddHints, program: &str, expected: Expect) {
    let fixture = Fixture::new(program);
    let file = fixture.file();

    let mut hints = Vec::new();
    for &item in file.items() {
        add_hints(&Subject::new(file, item), &mut hints);
    }
    hints.sort_by_key(|hint| hint.offset);

    let mut text = program.to_owned();
    for hint in hints.iter().rev() {
        text.insert_str(hint.offset as usize, &format!("‹{}›", hint.label));
    }
    expected.assert_eq(&text);
}

#[test]
fn an_argument_that_tells_the_name_gets_no_hint() {
    check(
        parameters::add,
        "void f(int size, int n) { f(size - 1, 2); f(size + n, -n); }",
        expect!["void f(int size, int n) { f(size - 1, ‹n:›2); f(‹size:›size + n, -n); }"],
    );
}

#[test]
fn only_the_outermost_constant_gets_its_value() {
    check(
        constants::add,
        "enum { A, B = 5, C }; int a[(C + 1) * 2], b[-(-4)];",
        expect!["enum { A‹= 0›, B = 5, C‹= 6› }; int a[(C + 1) * 2‹= 14›], b[-(-4)];"],
    );
}

#[test]
fn a_cast_of_an_operation_gets_parentheses() {
    check(
        conversions::add,
        "float f(int n) { long m = 1; return n / 2; }",
        expect!["float f(int n) { long m = 1; return ‹(float)(›n / 2‹)›; }"],
    );
}
