//! The errors of the lexer, the preprocessor and the parser.

use crate::{FileRange, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    /// A character that C does not have, outside a comment or a literal.
    BadCharacter,
    /// Code that nests past the limit.
    TooDeep,
    /// A file, or the preprocessor's work for it, is past a limit. Some text was not read.
    TooLarge,
    Preprocessor,
    MissingHeader,
    /// `#warning`, a macro defined anew, and the like: the program still compiles.
    PreprocessorWarning,
}

/// A replacement of text in the file being edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: FileRange,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Span,
    /// The edit that the parser assumed in order to go on.
    pub fix: Option<Edit>,
}

impl SyntaxError {
    pub(crate) fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            span,
            fix: None,
        }
    }

    /// Offers to replace the error's range with `text`, unless a macro or a header spelled it.
    pub(crate) fn with_fix(mut self, text: &str) -> Self {
        if self.span.is_plain() {
            self.fix = Some(Edit {
                range: self.span.range,
                text: text.into(),
            });
        }
        self
    }

    pub(crate) fn shifted(&self, by: u32) -> Self {
        let mut error = self.clone();
        error.span.range = error.span.range.shifted(by);
        if let Some(fix) = &mut error.fix {
            fix.range = fix.range.shifted(by);
        }
        error
    }
}
