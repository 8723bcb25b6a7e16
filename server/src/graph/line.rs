//! A line of text that knows its source. The rows of a node are such lines, and so is a view.

use glassc_hir::Location;
use glassc_syntax::FileRange;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) source: Option<FileRange>,
    /// For inlined code, whose source is in the callee, the call that it stands for.
    pub(crate) call: Option<FileRange>,
    /// Where the code is written, if that is in a header. `source` then leads to that place: it is
    /// the inlined call, or else the `#include`.
    pub(crate) header: Option<Location>,
}

impl Line {
    pub(crate) fn new(text: impl Into<String>, source: Option<FileRange>) -> Self {
        Self {
            text: text.into(),
            source,
            call: None,
            header: None,
        }
    }

    /// Another text that comes from the same place.
    pub(crate) fn with_text(&self, text: String) -> Self {
        Self {
            text,
            header: self.header.clone(),
            ..*self
        }
    }
}
