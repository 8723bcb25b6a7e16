//! Syntax errors, and the places that errors and answers point at.

use std::sync::Arc;

use crate::lexer::{Flaw, UNDECODABLE};
use crate::{FileRange, Header, MacroId};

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

    pub(crate) fn cover(mut self, last: &Self) -> Self {
        self.range = self.range.cover(last.range);
        if let (Some((header, range)), Some((other, end))) = (&mut self.header, &last.header)
            && header.path == other.path
        {
            *range = range.cover(*end);
        }
        self.expansion = self.expansion.or(last.expansion);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    BadCharacter,
    TooDeep,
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

    pub(crate) fn with_fix(mut self, range: FileRange, text: &str) -> Self {
        self.fix = self.span.is_plain().then(|| Edit {
            range,
            text: text.into(),
        });
        self
    }

    pub(crate) fn shifted(&self, by: u32) -> Self {
        let fix = self.fix.as_ref().map(|fix| Edit {
            range: fix.range.shifted(by),
            text: fix.text.clone(),
        });
        Self {
            kind: self.kind,
            message: self.message.clone(),
            span: self.span.shifted(by),
            fix,
        }
    }

    pub(crate) fn from_flaw(flaw: Flaw, mut span: Span) -> Self {
        let range = span.range;
        let bad = |span, message: String| Self::new(ErrorKind::BadCharacter, span, message);
        match flaw {
            Flaw::LookAlike { found, meant: " " } => {
                let message = format!(
                    "this is U+{:04X}, a special space; use a plain space",
                    u32::from(found)
                );
                bad(span, message).with_fix(range, " ")
            }
            Flaw::LookAlike { found, meant } => {
                let message = format!(
                    "`{found}` (U+{:04X}) only looks like `{meant}`; type `{meant}`",
                    u32::from(found)
                );
                bad(span, message).with_fix(range, meant)
            }
            Flaw::Stray(found) if UNDECODABLE.contains(&found) => bad(
                span,
                "these bytes are not UTF-8; only a comment may hold them".into(),
            ),
            Flaw::Stray(found) => {
                let message = format!(
                    "`{}` (U+{:04X}) has no meaning here",
                    found.escape_debug(),
                    u32::from(found)
                );
                bad(span, message).with_fix(range, "")
            }
            Flaw::UnclosedComment => {
                if span.is_plain() {
                    span.range.end = range.start + 2;
                }
                Self::new(ErrorKind::Syntax, span, "this comment has no closing `*/`")
            }
            Flaw::UnclosedQuote => {
                Self::new(ErrorKind::Syntax, span, "this literal has no closing quote")
            }
        }
    }
}
