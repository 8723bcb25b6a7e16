//! Notices a C file that is really SysY. Several courses keep SysY in `.c` files.
//!
//! ```c
//! int main() { const int n = 2; int a[n] = {1, 2}; return a[1]; }
//! ```
//!
//! In C, `a` has a variable length and cannot be initialised. If a file has errors as C and none as
//! SysY, its first error says how to set the dialect. In a file without errors, the first call of
//! the SysY library that lacks a declaration says it.

use glassc_hir::{Code, Database, Diagnostic, Dialect, Options, Severity, Unit, library};

use super::{File, in_own_dialect};

pub(crate) const HOW_TO_CHOOSE_SYSY: &str =
    "put `dialect = \"sysy\"` in a `glassc.toml`, or pass `--dialect sysy`";

/// The errors that SysY's rules can remove. Any other spares a keystroke the second check.
const CURABLE: [Code; 7] = [
    Code::NotConstant,
    Code::BadArraySize,
    Code::BadInitializer,
    Code::BadDeclaration,
    Code::ConflictingDeclaration,
    Code::IncompleteType,
    Code::StrayJump,
];

pub(super) fn advise(file: File, diagnostics: &mut [Diagnostic]) {
    if diagnostics.is_empty() || file.is_sysy() {
        return;
    }

    let errors = diagnostics.iter_mut();
    let mut errors: Vec<_> = errors
        .filter(|found| found.severity == Severity::Error)
        .collect();
    let is_curable =
        |error: &&mut Diagnostic| CURABLE.contains(&error.code) || lacks_library(file, error);

    if errors.is_empty() {
        let call = diagnostics
            .iter_mut()
            .find(|found| lacks_library(file, found));
        if let Some(call) = call.filter(|_| has_shape_of_sysy(file)) {
            call.message += &format!("; if this file is SysY, {HOW_TO_CHOOSE_SYSY}");
        }
    } else if errors.iter().all(is_curable) && has_shape_of_sysy(file) && is_valid_sysy(file) {
        errors[0].message += &format!("; this file is valid SysY, so {HOW_TO_CHOOSE_SYSY}");
    }
}

/// Whether it is about a function of the SysY library that has no declaration.
fn lacks_library(file: File, diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::Undeclared
        && library::find(&file.text()[diagnostic.range.bytes()]).is_some()
}

fn has_shape_of_sysy(file: File) -> bool {
    file.parse().directives().next().is_none() && file.has_main()
}

/// A unit is never freed, so the trial has a database of its own.
fn is_valid_sysy(file: File) -> bool {
    let options = Options {
        dialect: Dialect::SysY,
        ..file.options().clone()
    };
    let db = &Database::default();
    let unit = Unit::create(db, file.unit.text(file.db).clone(), options);

    let found = in_own_dialect(File { db, unit, ..file });
    !(found.iter()).any(|found| found.severity == Severity::Error || found.code == Code::NotSysy)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::ide::diagnostics::diagnostics;
    use crate::ide::fixture::Fixture;

    fn messages(text: &str) -> String {
        let found = diagnostics(Fixture::new(text).file());
        found
            .iter()
            .map(|found| format!("{}\n", found.message))
            .collect()
    }

    #[test]
    fn the_first_error_of_valid_sysy_names_the_dialect() {
        let text =
            "int main() { const int n = 2; int a[n] = {1}, b[n] = {2}; return a[0] + b[0]; }";
        expect![[r#"
            an array of variable length takes no initialiser; this file is valid SysY, so put `dialect = "sysy"` in a `glassc.toml`, or pass `--dialect sysy`
            an array of variable length takes no initialiser
        "#]].assert_eq(&messages(text));
    }

    #[test]
    fn a_call_of_the_library_names_it_once() {
        expect![[r#"
            `putfloat` is not declared; declare it, or include its header; if this file is SysY, put `dialect = "sysy"` in a `glassc.toml`, or pass `--dialect sysy`
            `getfloat` is not declared; declare it, or include its header
        "#]].assert_eq(&messages("int main() { putfloat(getfloat()); return 0; }"));
    }

    #[test]
    fn a_file_that_is_not_sysy_either_gets_no_advice() {
        for text in [
            "int main() { int n = 2; int a[n] = {1}; return a[0]; }",
            "int main() { const int n = 2; int a[n] = {1}; return *a; }",
            "#define N n\nint main() { const int n = 2; int a[N] = {1}; return a[0]; }",
        ] {
            let messages = messages(text);
            assert!(
                !messages.is_empty() && !messages.contains("dialect"),
                "{messages}"
            );
        }
    }
}
