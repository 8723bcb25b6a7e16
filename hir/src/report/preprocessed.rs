//! Runs the preprocessor alone on a unit, and reports what it finds.

use glassc_syntax::Preprocessed;

use super::locator::Locator;
use crate::db::{Db, Unit};
use crate::diagnostic::Diagnostic;
use crate::headers::Search;

impl Unit {
    /// The result is not kept.
    pub fn preprocess(self, db: &dyn Db) -> Preprocessed {
        Preprocessed::new(self.text(db).clone(), &Search::new(db, self))
    }

    /// The errors and warnings in what [`Self::preprocess`] gave.
    pub fn preprocessor_diagnostics(self, db: &dyn Db, result: &Preprocessed) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for error in &result.errors {
            // The locator knows the macros of the parse, which are numbered differently.
            let mut error = error.clone();
            error.span.expansion = None;
            diagnostics.push(Locator::new(db, self).syntax_error(&error));
        }
        diagnostics
    }
}
