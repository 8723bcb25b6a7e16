//! Gathers what is wrong with a file, and gives each finding its place in the text.
//!
//! ```text
//! item_report(item), for each item → Digest ─┐
//! item_report(the edited function) ──────────┼→ file_diagnostics
//! the parser's errors ───────────────────────┘
//! ```
//!
//! The reports and the digest also hold the back end's warnings, which this crate cannot compute.
//! So the caller makes them, and caches them in queries of its own.
//!
//! - `item`: the report of one item.
//! - `digest`: the reports of all the items that the user is not typing in.
//! - `kept`: the reports that a change cannot have affected.
//! - `whole_file`: the checks that compare items with each other.
//! - `damage`: drops the findings that a syntax error may have caused.
//! - `macros`: drops the warnings that only the preprocessor caused.
//! - `includer`: drops the findings in the file that includes a header.
//! - `locator`: turns a finding into a diagnostic.
//! - `preprocessed`: the same for a file that is only preprocessed.

mod damage;
mod digest;
mod includer;
mod item;
mod kept;
mod locator;
mod macros;
mod preprocessed;
#[cfg(test)]
mod tests;
mod whole_file;

use std::cmp::Reverse;
use std::sync::Arc;

use damage::Damage;
pub use digest::Digest;
use digest::Reports;
use glassc_syntax::{ErrorKind, FileRange, Span, SyntaxError};
pub use item::{Report, item_report};
pub use kept::outdated_items;
pub(crate) use kept::{LastReports, kept_reports};
use locator::Locator;

use crate::db::{Db, Unit};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::incremental::{Item, items};
use crate::options::Dialect;
use crate::portability;

/// All diagnostics of the file, in the order of the text. `report` is the function that `digest`
/// was made with.
///
/// Making the digest checks every item, so ask for [`limit_error`] before you make it.
pub fn file_diagnostics<'db>(
    db: &'db dyn Db,
    unit: Unit,
    digest: &Digest,
    report: impl Fn(Item<'db>) -> Arc<Report>,
) -> Vec<Diagnostic> {
    if let Some(error) = limit_error(db, unit) {
        return vec![error];
    }

    let locator = Locator::new(db, unit);
    let errors: Vec<_> = locator.parse.errors().collect();
    let reports = digest.with_edited_function(db, unit, report);

    let mut all: Vec<_> = errors
        .iter()
        .map(|error| locator.syntax_error(error))
        .collect();
    all.extend(findings_of_items(&locator, &reports, &errors));
    if digest.is_complete {
        all.extend(whole_file::conflicting_externals(&locator, &reports));
    }
    if unit.options(db).dialect == Dialect::SysY {
        all.extend(directives_in_sysy(&locator));
    }

    if let Some(inclusion) = locator.parse.inclusion() {
        includer::keep_own(&mut all, inclusion);
    } else if digest.is_complete && !all.iter().any(is_error) {
        // The only call of a function may be in the includer, or be hidden by an error.
        all.extend(whole_file::unused_functions(&locator, &reports));
    }

    drop_all_after_missing_header(&mut all);
    all.sort_by_key(|diagnostic| (diagnostic.range.start, Reverse(diagnostic.severity)));
    drop_warnings_inside_errors(&mut all);
    all.dedup();
    all
}

/// The error of a file that is too large or too deeply nested to be read whole.
///
/// Anything else that could be said of such a file is a guess, so this is its only diagnostic.
/// Finding it checks no item.
pub fn limit_error(db: &dyn Db, unit: Unit) -> Option<Diagnostic> {
    let locator = Locator::new(db, unit);
    let mut errors = locator.parse.errors();
    let error =
        errors.find(|error| matches!(error.kind, ErrorKind::TooLarge | ErrorKind::TooDeep))?;
    Some(locator.syntax_error(&error))
}

/// The findings in the reports, without those that a syntax error or a macro may have caused.
fn findings_of_items(
    locator: &Locator,
    reports: &Reports,
    errors: &[SyntaxError],
) -> Vec<Diagnostic> {
    let &Locator { db, unit, parse } = locator;
    let error_ranges: Vec<FileRange> = errors
        .iter()
        .filter(|error| error.kind != ErrorKind::PreprocessorWarning)
        .map(|error| error.span.range)
        .collect();

    let mut diagnostics = Vec::new();
    for entry in reports.iter() {
        if !entry.report.has_findings() {
            continue;
        }

        let item = items(db, unit)[entry.position];
        let item_range = parse.item_range(entry.position);
        let damage = item
            .has_syntax_errors(db)
            .then(|| Damage::new(parse, item.syntax(db).syntax(), item_range, &error_ranges));

        for found in &entry.report.findings {
            let range = found.range + item_range.start();
            let is_damaged = damage
                .as_ref()
                .is_some_and(|damage| damage.covers(found.range));
            if !is_damaged && !macros::is_caused_by_macro(parse, range, found.finding.code) {
                diagnostics.push(locator.finding(parse.span(range), &found.finding));
            }
        }

        let lints = entry.report.lints.iter();
        diagnostics.extend(lints.filter_map(|lint| locator.lint(lint, item_range.start())));
    }
    diagnostics
}

/// SysY has no preprocessor, so each directive gets a warning.
fn directives_in_sysy(locator: &Locator) -> Vec<Diagnostic> {
    let message = portability::message("the preprocessor");
    let directives = locator.parse.directives();
    directives
        .map(|range| locator.diagnostic(Span::plain(range), Code::NotSysy, &message))
        .collect()
}

/// Without a header, each use of its names would be an error. So after the first missing header,
/// only the errors of the preprocessor are kept.
fn drop_all_after_missing_header(diagnostics: &mut Vec<Diagnostic>) {
    let is_missing_header = |diagnostic: &&Diagnostic| diagnostic.code == Code::MissingHeader;
    let Some(missing) = diagnostics.iter().find(is_missing_header) else {
        return;
    };

    let start = missing.range.start;
    diagnostics.retain(|diagnostic| {
        diagnostic.range.start <= start
            || matches!(diagnostic.code, Code::MissingHeader | Code::Preprocessor)
    });
}

/// A warning that starts inside an error would only distract from it. The list must be sorted.
fn drop_warnings_inside_errors(diagnostics: &mut Vec<Diagnostic>) {
    let mut end_of_errors = 0;
    diagnostics.retain(|diagnostic| {
        if is_error(diagnostic) {
            end_of_errors = end_of_errors.max(diagnostic.range.end);
            return true;
        }
        diagnostic.range.start >= end_of_errors
    });
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}
