//! A file's diagnostics: the front end's, and the warnings from each function's flow graph.
//!
//! Each item's report is a query of its own. So typing in a function checks only that function.

mod dialect;
mod parallel;

use std::path::Path;
use std::sync::Arc;

use glassc_backend::queries::flow;
use glassc_hir::{Db, Diagnostic, Digest, Item, Report, Severity, Unit};
use glassc_syntax::{FileRange, SyntaxKind, SyntaxToken};
use rustc_hash::FxHashSet;

pub(crate) use self::dialect::HOW_TO_CHOOSE_SYSY;
use super::File;

/// When items with more text than this may have changed, they are worth several threads.
const PARALLEL_BYTES: usize = 16 * 1024;
/// With more than this, the user would notice the wait for them all.
const SLOW_BYTES: usize = 96 * 1024;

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

    let outdated = glassc_hir::outdated_items(db, unit);
    if outdated.len() > 1 && bytes_of(file, &outdated) > PARALLEL_BYTES {
        parallel::check_items(db, unit, &outdated, |db, item| drop(report(db, item)));
    }
    as_configured(file, digest(db, unit))
}

/// If a change has affected so much that [`diagnostics`] will be slow, the part of them that is
/// quick to find: those of the unaffected items, and those of the items in `visible`.
pub(crate) fn first_diagnostics(file: File, visible: &[FileRange]) -> Option<Vec<Diagnostic>> {
    let File { db, unit, .. } = file;
    if glassc_hir::limit_error(db, unit).is_some() {
        return None;
    }

    let outdated = glassc_hir::outdated_items(db, unit);
    if bytes_of(file, &outdated) <= SLOW_BYTES {
        return None;
    }

    let is_visible = |item: &Item| {
        let whole = item.span(db).range;
        visible
            .iter()
            .any(|range| range.start <= whole.end && whole.start <= range.end)
    };
    let (first, later): (Vec<_>, Vec<_>) = outdated.into_iter().partition(is_visible);
    if bytes_of(file, &later) <= SLOW_BYTES {
        return None;
    }

    let first: FxHashSet<_> = first.into_iter().collect();
    let is_wanted = |item| first.contains(&item);
    let digest = Digest::partial(db, unit, is_wanted, |item| report(db, item));
    Some(as_configured(file, &digest))
}

/// The size of the items, with their macros expanded.
fn bytes_of(file: File, items: &[Item]) -> usize {
    let widths = items.iter().map(|item| item.syntax(file.db).width());
    widths.map(usize::from).sum()
}

fn as_configured(file: File, digest: &Digest) -> Vec<Diagnostic> {
    let File { db, unit, .. } = file;
    let with_severity = |mut diagnostic: Diagnostic| {
        diagnostic.severity = file
            .settings
            .severity(diagnostic.code, diagnostic.severity)?;
        Some(diagnostic)
    };

    let found = glassc_hir::file_diagnostics(db, unit, digest, |item| report(db, item));
    found.into_iter().filter_map(with_severity).collect()
}

/// All that is wrong with one item.
#[salsa::tracked(returns(clone))]
fn report<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<Report> {
    let has_flow_graph = item.is_function(db) && !item.in_header(db);
    if !has_flow_graph {
        return Arc::new(glassc_hir::item_report(db, item, &[]));
    }

    let report = glassc_hir::item_report(db, item, flow::warnings(db, item));
    Arc::new(if flow::warnings_rest_on_callees(db, item) {
        report.looking_further()
    } else {
        report
    })
}

/// A summary of the reports of all items.
#[salsa::tracked(no_eq)]
fn digest(db: &dyn Db, unit: Unit) -> Digest {
    Digest::updated(db, unit, |item| report(db, item))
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
