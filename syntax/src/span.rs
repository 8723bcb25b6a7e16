//! Where a token of the tree came from.
//!
//! ```text
//! #include <stdio.h>      its tokens have this line as their range, and a place in the header
//! #define INC(x) x + 1
//! int b = INC(a);         `a` has its own range; `+` and `1` have the call's, and name the macro
//! ```

use std::path::Path;
use std::sync::Arc;

use crate::history::EventId;
use crate::{FileRange, Text};

/// Where a piece of the tree came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// In the file being edited: the text itself, or the macro call or `#include` that brought it.
    pub range: FileRange,
    /// The place in a header, if the text is there.
    pub header: Option<(Arc<Header>, FileRange)>,
    /// The macro whose body spelled the text.
    pub expansion: Option<MacroId>,
}

impl Span {
    pub fn plain(range: FileRange) -> Self {
        Self {
            range,
            ..Self::default()
        }
    }

    /// Whether the text stands at `range`, letter for letter.
    pub fn is_plain(&self) -> bool {
        self.header.is_none() && self.expansion.is_none()
    }

    pub(crate) fn shifted(&self, by: u32) -> Self {
        Self {
            range: self.range.shifted(by),
            ..self.clone()
        }
    }

    /// The span from the start of this one to the end of `last`.
    pub(crate) fn cover(mut self, last: &Self) -> Self {
        self.range = self.range.cover(last.range);
        if let Some((header, range)) = &mut self.header
            && let Some((other, end)) = &last.header
            && header.path == other.path
        {
            *range = range.cover(*end);
        }
        self.expansion = self.expansion.or(last.expansion);
        self
    }
}

/// A file that an `#include` has found.
#[derive(Debug, PartialEq, Eq)]
pub struct Header {
    pub path: Arc<Path>,
    pub text: Arc<Text>,
}

/// One `#define` among all that a parse met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MacroId(pub(crate) EventId);
