//! Which findings become diagnostics, and in what order.

use std::sync::Arc;

use expect_test::{Expect, expect};
use glassc_syntax::Text;

use super::{Digest, file_diagnostics, item_report};
use crate::db::{Database, Unit};
use crate::options::{Dialect, Options};

/// Gives a C file each of the texts in turn, and compares the diagnostics of the last one.
fn check(versions: &[&str], expected: Expect) {
    let mut db = Database::default();
    let options = Options {
        dialect: Dialect::C,
        ..Options::default()
    };
    let unit = Unit::create(&db, Arc::new(Text::new(String::new())), options);

    let mut actual = String::new();
    for &text in versions {
        unit.edit(&mut db, Arc::new(Text::new(text.into())));
        actual = diagnostics(&db, unit);
    }
    expected.assert_eq(&actual);
}

fn diagnostics(db: &Database, unit: Unit) -> String {
    let report = |item| Arc::new(item_report(db, item, &[]));
    let digest = Digest::new(db, unit, report);

    let mut lines = String::new();
    for diagnostic in file_diagnostics(db, unit, &digest, report) {
        let line = unit.text(db).line_of(diagnostic.range.start) + 1;
        lines += &format!(
            "{line}: {}: {}\n",
            diagnostic.code.name(),
            diagnostic.message
        );
    }
    lines
}

#[test]
fn a_syntax_error_hides_only_the_findings_of_its_own_statement() {
    check(
        &["int f(void) {\n    int a = b +;\n    return c;\n}\n"],
        expect![[r#"
            2: syntax: expected an expression, found `;`
            3: undeclared: `c` is not declared
        "#]],
    );
}

#[test]
fn a_missing_header_hides_the_findings_after_it() {
    check(
        &["int a = b;\n#include <nowhere.h>\nint c = d;\n#error stop\n"],
        expect![[r#"
            1: undeclared: `b` is not declared
            2: missing-header: cannot find the header <nowhere.h>; add its folder to the include paths
            4: preprocessor: #error stop
        "#]],
    );
}

#[test]
fn a_call_in_the_edited_function_counts_as_a_use() {
    let program = |result: &str| {
        format!(
            "static int one(void) {{ return 1; }}\n\
             static int two(void) {{ return 2; }}\n\
             int main(void) {{ return {result}; }}\n"
        )
    };
    check(
        &[&program("one()"), &program("two()")],
        expect![[r#"
        1: unused-function: the function `one` is never called
    "#]],
    );
}

#[test]
fn the_edited_function_keeps_its_place_among_conflicting_declarations() {
    let program = |ty: &str| {
        format!(
            "int f(void) {{ extern {ty} n; return n; }}\n\
             int g(void) {{ extern int n; return n; }}\n"
        )
    };
    check(
        &[&program("int"), &program("float")],
        expect![[r#"
        2: conflicting-declaration: `int n` does not agree with `float n`
    "#]],
    );
}
