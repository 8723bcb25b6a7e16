//! A file's diagnostics as the user gets them, in any language.

use std::cmp::Reverse;

use glassc_hir::Severity;
use glassc_syntax::FileRange;

use super::{Diagnostic, Language};
use crate::ide::File;

/// In the order of the text, with the severities that the settings choose, and without those that
/// they turn off.
pub(crate) fn diagnostics(language: &dyn Language, file: File) -> Vec<Diagnostic> {
    as_shown(file, language.diagnostics(file))
}

/// The same for [`Language::first_diagnostics`].
pub(crate) fn first_diagnostics(
    language: &dyn Language,
    file: File,
    visible: &[FileRange],
) -> Option<Vec<Diagnostic>> {
    Some(as_shown(file, language.first_diagnostics(file, visible)?))
}

fn as_shown(file: File, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    found.sort_by_key(|diagnostic| diagnostic.range.start);

    let as_configured = |mut diagnostic: Diagnostic| {
        diagnostic.severity = file
            .settings
            .severity(diagnostic.code, diagnostic.severity)?;
        Some(diagnostic)
    };
    found.into_iter().filter_map(as_configured).collect()
}

pub(crate) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics
        .iter()
        .any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Keeps the `limit` most severe diagnostics, in their order. Returns how many were dropped.
pub(crate) fn keep_gravest(diagnostics: &mut Vec<Diagnostic>, limit: usize) -> usize {
    let dropped = diagnostics.len().saturating_sub(limit);
    if dropped > 0 {
        diagnostics.sort_by_key(|diagnostic| Reverse(diagnostic.severity));
        diagnostics.truncate(limit);
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    }
    dropped
}
