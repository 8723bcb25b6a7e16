//! A cursor in the file or in one header.

use std::sync::Arc;

use super::{Header, State};
use crate::lexer::{ends_line, token_at};
use crate::{FileRange, Name, SyntaxKind, Text};

/// An open `#if`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Conditional {
    /// Whether one of its groups has been chosen.
    pub(super) taken: bool,
    pub(super) after_else: bool,
}

pub(super) struct Source {
    pub(super) text: Arc<Text>,
    pub(super) header: Option<Arc<Header>>,
    pub(super) at: u32,
    peeked_to: u32,
    /// Whether only trivia stands between the start of the line and the cursor.
    pub(super) line_start: bool,
    pub(super) conditionals: Vec<Conditional>,
    /// What `#line` has changed.
    pub(super) line_shift: i64,
    pub(super) file_name: Option<Name>,
}

impl Source {
    pub(super) fn resume(text: Arc<Text>, at: u32, state: &State) -> Self {
        Self {
            text,
            header: None,
            at,
            peeked_to: at,
            line_start: at == 0,
            conditionals: state.conditionals.clone(),
            line_shift: state.line_shift,
            file_name: state.file_name.clone(),
        }
    }

    pub(super) fn header(header: Arc<Header>) -> Self {
        Self {
            header: Some(header.clone()),
            ..Self::resume(header.text.clone(), 0, &State::default())
        }
    }

    pub(super) fn examined(&self) -> u32 {
        /// The most bytes past a token's end that the lexer reads to find that end.
        const LEXER_LOOKAHEAD: u32 = 4;
        self.at.max(self.peeked_to) + LEXER_LOOKAHEAD
    }

    fn look(&mut self, start: u32) -> (SyntaxKind, FileRange) {
        let (kind, end) = token_at(&self.text, start);
        self.peeked_to = self.peeked_to.max(end);
        (kind, FileRange::new(start, end))
    }

    pub(super) fn peek(&mut self) -> (SyntaxKind, FileRange) {
        self.look(self.at)
    }

    pub(super) fn bump(&mut self) -> (SyntaxKind, FileRange) {
        let (kind, range) = self.peek();
        self.at = range.end;
        self.line_start = match kind {
            SyntaxKind::Whitespace => self.line_start || ends_line(&self.text[range]),
            SyntaxKind::Comment => self.line_start,
            _ => false,
        };
        (kind, range)
    }

    fn next_significant(&mut self) -> (SyntaxKind, FileRange) {
        let mut next = self.peek();
        while next.0.is_trivia() {
            next = self.look(next.1.end);
        }
        next
    }

    pub(super) fn next_is_parenthesis(&mut self) -> bool {
        self.next_significant().0 == SyntaxKind::LParen
    }

    /// Moves past the next `#` that starts a line. Returns its offset and the range of the word after it.
    fn next_directive(&mut self) -> Option<(u32, FileRange)> {
        loop {
            let first_on_line = self.line_start;
            match self.bump() {
                (SyntaxKind::Eof, _) => return None,
                (SyntaxKind::Hash, hash) if first_on_line => {
                    return Some((hash.start, self.next_significant().1));
                }
                _ => {}
            }
        }
    }

    /// Moves to the `#` of the directive that ends this group of an `#if`, and returns its offset.
    pub(super) fn skip_group(&mut self) -> u32 {
        let mut depth = 0u32;
        while let Some((hash, name)) = self.next_directive() {
            match &self.text[name] {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "endif" | "else" | "elif" if depth == 0 => {
                    (self.at, self.line_start) = (hash, true);
                    break;
                }
                _ => {}
            }
        }
        self.at
    }

    /// The last `#if` that has no `#endif`. Open conditionals keep no offsets, which an edit would outdate.
    pub(super) fn unclosed_conditional(&self) -> FileRange {
        let (mut source, mut open) = (
            Self::resume(self.text.clone(), 0, &State::default()),
            Vec::new(),
        );
        while let Some((hash, name)) = source.next_directive() {
            match &self.text[name] {
                "if" | "ifdef" | "ifndef" => open.push(FileRange::new(hash, name.end)),
                "endif" => drop(open.pop()),
                _ => {}
            }
        }
        open.pop().unwrap_or_default()
    }
}
