//! A file's diagnostics: the front end's, and the warnings from each function's flow graph.
//!
//! Each item's report is a query of its own. So typing in a function checks only that function.

mod dialect;
mod parallel;

use std::path::Path;
use std::sync::Arc;

use glassc_hir::{Db, Diagnostic, Digest, Item, Report, Severity, Unit};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxToken};

pub(crate) use self::dialect::HOW_TO_CHOOSE_SYSY;
use super::File;

/// When a parse has read more than this, enough functions are new to be worth several threads.
const PARALLEL_BYTES: usize = 16 * 1024;

/// With the severities that the settings choose, and without those that they turn off.
pub(crate) fn diagnostics(file: File) -> Vec<Diagnostic> {
    let mut found = in_own_dialect(file);
    dialect::advise(file, &mut found);
    found
}

fn in_own_dialect(file: File) -> Vec<Diagnostic> {
    let File { db, unit, .. } = file;

    // Past a limit this is the only diagnostic, so no item needs to be checked.
    if let Some(error) = glassc_hir::limit_error(db, unit) {
        return vec![error];
    }

    if file.parse().bytes_read() > PARALLEL_BYTES {
        parallel::check_items(db, unit, |db, item| drop(report(db, item)));
    }

    let found = glassc_hir::file_diagnostics(db, unit, digest(db, unit), |item| report(db, item));
    let as_configured = |mut diagnostic: Diagnostic| {
        diagnostic.severity = file
            .settings
            .severity(diagnostic.code, diagnostic.severity)?;
        Some(diagnostic)
    };
    found.into_iter().filter_map(as_configured).collect()
}

/// All that is wrong with one item.
#[salsa::tracked(returns(clone))]
fn report<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<Report> {
    let has_flow_graph = item.is_function(db) && !item.in_header(db);
    let warnings = if has_flow_graph {
        glassc_backend::queries::flow::warnings(db, item)
    } else {
        &[]
    };
    Arc::new(glassc_hir::item_report(db, item, warnings))
}

/// A summary of the reports of all items.
#[salsa::tracked(no_eq)]
fn digest(db: &dyn Db, unit: Unit) -> Digest {
    Digest::new(db, unit, |item| report(db, item))
}

pub(crate) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics
        .iter()
        .any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Whether the directive at `range` is inside a declaration or a function, as the `#include` of a
/// table's rows is.
pub(crate) fn is_inside_item(file: File, range: FileRange) -> bool {
    let Some(item) = glassc_hir::item_at(file.db, file.unit, range.start) else {
        return false;
    };

    let whole = item.span(file.db).range;
    whole.start < range.start && range.end < whole.end
}

/// Whether the file is a `.h` that uses C++ outside its skipped lines. C and C++ share that ending.
pub(crate) fn is_cplusplus(file: File) -> bool {
    let ending = file.path().and_then(Path::extension);
    if ending.is_none_or(|ending| !ending.eq_ignore_ascii_case("h")) {
        return false;
    }

    let elements = file.parse().syntax().descendants_with_tokens();
    let tokens: Vec<_> = elements
        .filter_map(|element| element.into_token())
        .filter(|token| !token.kind().is_trivia())
        .collect();
    tokens.array_windows().any(is_only_cplusplus)
}

fn is_only_cplusplus([first, second, third]: &[SyntaxToken; 3]) -> bool {
    let is_name = |token: &SyntaxToken| token.kind() == SyntaxKind::Ident;

    match [first.text(), second.text(), third.text()] {
        ["class" | "namespace", _, "{"] | ["class", _, ":"] | ["using", _, "="] => is_name(second),
        ["using", "namespace", _] | ["template", "<", "typename" | "class"] => true,
        ["extern", "\"C\"", _] => true,
        // `asm goto("" :::: label)` is C.
        [":", ":", _] => {
            is_name(third)
                && second
                    .parent()
                    .is_none_or(|node| node.kind() != SyntaxKind::Asm)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::{diagnostics, is_cplusplus};
    use crate::ide::fixture::Fixture;

    #[test]
    fn the_settings_choose_the_severity_of_a_warning() {
        let fixture = Fixture::new(
            r#"
            //- main.c
            int f(void) { int spare, unset; return unset; }
            int g(void) { return missing; }
            //- glassc.toml
            warnings = { unused-variable = "off", uninitialized = "error", undeclared = "off" }
            "#,
        );

        let lines: String = diagnostics(fixture.file())
            .iter()
            .map(|found| format!("{:?}: {}\n", found.severity, found.code.name()))
            .collect();
        expect![[r#"
            Error: uninitialized
            Error: undeclared
        "#]]
        .assert_eq(&lines);
    }

    #[test]
    fn a_guarded_extern_c_does_not_make_a_header_cplusplus() {
        let is_taken_for_cplusplus =
            |text| is_cplusplus(Fixture::new(&format!("//- api.h\n{text}")).file());

        assert!(is_taken_for_cplusplus("class Shape { };"));
        assert!(!is_taken_for_cplusplus(
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint class;"
        ));
    }
}
