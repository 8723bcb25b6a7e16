//! The preprocessor's tokens, and the pieces that it gives to the parser.

use crate::{FileRange, Name, Span, SyntaxKind};

/// A token on its way through macro expansion.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) text: Name,
    pub(crate) span: Span,
    /// Whether white space precedes it, which `#` shows. It may inherit that from the macro's
    /// name or the parameter that it replaces.
    pub(super) space_before: bool,
    /// Whether white space preceded it where it was written.
    pub(super) written_space: bool,
    /// Whether it is a macro's name that was met inside that macro's own expansion. Such a name is
    /// "painted blue", and is never expanded.
    pub(super) painted: bool,
    /// If a macro has put it out, the [`Self::position`] of that macro's name.
    pub(super) expanded_at: Option<u32>,
}

impl Token {
    /// The offset in its file or header that decides the value of `__LINE__`.
    pub(super) fn position(&self) -> u32 {
        let written = self.span.header.as_ref().map(|(_, range)| range);
        self.expanded_at
            .unwrap_or(written.unwrap_or(&self.span.range).start)
    }

    /// A value to put in the place of a call that failed. It spares the parser a second error.
    pub(super) fn replaced_by_zero(self) -> Self {
        Self {
            kind: SyntaxKind::Number,
            text: "0".into(),
            ..self
        }
    }
}

/// The tokens as text, with a space wherever the source had any.
pub(super) fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.space_before && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// One token of the tree: a part of the file, or a token that was spliced in.
pub(crate) struct Piece {
    pub(crate) kind: SyntaxKind,
    /// For a spliced token, this is the empty range where the file goes on.
    pub(crate) range: FileRange,
    pub(crate) spliced: Option<Box<Token>>,
    /// Whether it is many numbers, with commas between them. See `number_runs`.
    pub(crate) is_number_run: bool,
    /// The last of the preprocessor's milestones before it. Unused for a spliced token, because no
    /// parse resumes there.
    pub(super) milestone: u32,
}

impl Piece {
    pub(crate) fn tree_width(&self) -> u32 {
        match &self.spliced {
            Some(token) => token.text.len() as u32,
            None => self.range.end - self.range.start,
        }
    }

    pub(crate) fn is_from_header(&self) -> bool {
        self.spliced
            .as_ref()
            .is_some_and(|token| token.span.header.is_some())
    }
}
