//! Drops the diagnostics of a header that are its includer's business.
//!
//! The includer's text is read before the header, and all of it has the empty range at offset 0.
//! Its mistakes are reported when that file itself is checked.

use glassc_syntax::{FileRange, Inclusion};

use super::is_error;
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn keep_own(diagnostics: &mut Vec<Diagnostic>, inclusion: Inclusion) {
    let is_own = |diagnostic: &Diagnostic| diagnostic.range != FileRange::default();

    // The rows of a table make no sense without the text around them. Their directives do.
    if inclusion.is_inside_item {
        diagnostics.retain(|diagnostic| {
            matches!(diagnostic.code, Code::MissingHeader | Code::Preprocessor)
        });
    }

    // A header that the includer lacks may be the cause of this one's errors.
    let has_errors = diagnostics
        .iter()
        .any(|diagnostic| is_own(diagnostic) && is_error(diagnostic));
    diagnostics.retain(|diagnostic| {
        is_own(diagnostic) || (has_errors && diagnostic.code == Code::MissingHeader)
    });
}
