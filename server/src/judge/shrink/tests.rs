//! Shrinks with an oracle for which a program "fails" if it is valid and has some words.

use expect_test::{Expect, expect};
use glassc_hir::Severity;

use super::{Oracle, Tree, shrink, tokens};
use crate::ide::diagnostics::diagnostics;
use crate::ide::fixture::Fixture;

struct Wanted<'a>(&'a [&'a str]);

fn fixture(text: &str) -> Fixture {
    Fixture::new(&format!("//- main.sy\n{text}"))
}

impl Oracle for Wanted<'_> {
    fn parse(&self, text: &str) -> Tree {
        Tree::new(fixture(text).file().parse())
    }

    fn still_fails(&mut self, text: &str) -> bool {
        let is_valid = || {
            let found = diagnostics(fixture(text).file());
            found.iter().all(|found| found.severity < Severity::Error)
        };
        text.contains("main") && self.0.iter().all(|word| text.contains(word)) && is_valid()
    }

    fn output(&self, _: &str) -> Option<Vec<u8>> {
        None
    }
}

#[track_caller]
fn check(text: &str, wanted: &[&str], expected: Expect) {
    let smallest = shrink(text, &mut Wanted(wanted));
    let words: Vec<_> = tokens(&smallest).map(|(_, token)| token).collect();
    expected.assert_eq(&words.join(" "));
}

#[test]
fn a_statement_leaves_its_loop_and_its_function() {
    check(
        "void show(int n) { while (n > 0) { if (n > 3) putch(n); else putint(n); n = n - 1; } }
         int main() { show(5); return 0; }",
        &["putch"],
        expect!["int main ( ) { putch ( 0 ) ; return 0 ; }"],
    );
}

#[test]
fn an_array_loses_the_dimensions_that_do_not_matter() {
    check(
        "int main() { int m[2][30][4] = {{1, 2}, {3}}; m[1][2][3] = 7; return m[0][0][1]; }",
        &["[30]"],
        expect!["int main ( ) { int m [ 30 ] ; return 0 ; }"],
    );
}

#[test]
fn a_parameter_goes_together_with_its_arguments() {
    check(
        "int pick(int a, float b, int c) { return a + b * c; }
         int main() { return pick(1, 2, 3) + pick(4, 5, 6); }",
        &["pick", "float"],
        expect!["int pick ( float b ) { return 0 ; } int main ( ) { return 0 ; }"],
    );
}
