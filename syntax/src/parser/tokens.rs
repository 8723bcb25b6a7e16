//! The parser's buffer of tokens.
//!
//! The preprocessor gives pieces, which cover the whole file. Those that are not trivia become
//! tokens, at the time when the parser first looks at them:
//!
//! ```text
//! pieces:   0 `x`   1 ` `   2 `/* count */`   3 `++`   4 `;`
//! tokens:   `x` (piece 0)   `++` (piece 3)   `;` (piece 4)
//! ```

use super::Parser;
use crate::SyntaxKind::{self, Eof, Whitespace};
use crate::lexer::ends_line;
use crate::{FileRange, Span};

/// How many columns of indentation a tab counts as.
const TAB_WIDTH: u16 = 4;

/// A token that the grammar sees.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    /// The index of its piece. An assumed token has the piece that follows it.
    pub(crate) piece: u32,
    /// Whether a repair put it in. Such a token has no text and does not reach the tree.
    pub(crate) assumed: bool,
    pub(crate) first_on_line: bool,
    /// The indentation of its line.
    pub(super) indent: u16,
}

/// The line that tokens are being pulled from.
pub(super) struct Line {
    indent: u16,
    has_tokens: bool,
}

impl Line {
    pub(super) fn new(indent: u16) -> Self {
        Self {
            indent,
            has_tokens: false,
        }
    }
}

impl Parser<'_> {
    /// The token at `index`. Past the end of the file, that is `Eof`.
    #[inline]
    pub(crate) fn token(&mut self, index: usize) -> Token {
        match self.tokens.get(index) {
            Some(&token) => token,
            None => self.pull_until(index),
        }
    }

    fn pull_until(&mut self, index: usize) -> Token {
        loop {
            if let Some(&last) = self.tokens.last()
                && (last.kind == Eof || self.tokens.len() > index)
            {
                return last;
            }
            self.pull_piece();
        }
    }

    #[inline]
    fn pull_piece(&mut self) {
        if self.pulled == self.stream.pieces.len() {
            self.stream.advance();
        }
        let piece = &self.stream.pieces[self.pulled];

        if piece.kind == Whitespace {
            let whitespace = &self.text[piece.range.bytes()];
            if piece.range.start == 0 || ends_line(whitespace) {
                self.line = Line::new(indentation(whitespace));
            }
        } else if !piece.kind.is_trivia() {
            self.tokens.push(Token {
                kind: piece.kind,
                piece: self.pulled as u32,
                assumed: false,
                first_on_line: !self.line.has_tokens && !piece.is_from_header(),
                indent: self.line.indent,
            });
            self.line.has_tokens = true;
        }

        self.pulled += 1;
    }

    /// Frees the tokens that have been parsed and the first `pieces` pieces, if that is worth
    /// moving the rest. Returns how many pieces it has freed.
    pub(crate) fn release(&mut self, pieces: usize) -> usize {
        if pieces * 2 < self.stream.pieces.len() {
            return 0;
        }

        self.stream.pieces.drain(..pieces);
        self.tokens.drain(..self.position);
        self.position = 0;

        for token in &mut self.tokens {
            token.piece -= pieces as u32;
        }
        self.pulled -= pieces;
        self.braces_counted_to = self.braces_counted_to.saturating_sub(pieces as u32);
        self.margin.open_until = self.margin.open_until.saturating_sub(pieces as u32);
        pieces
    }

    pub(super) fn spelling(&self, token: Token) -> &str {
        let piece = &self.stream.pieces[token.piece as usize];
        match &piece.spliced {
            Some(spliced) => &spliced.text,
            None if piece.is_number_run => first_number(&self.text[piece.range.bytes()]),
            None => &self.text[piece.range.bytes()],
        }
    }

    pub(super) fn span(&self, token: Token) -> Span {
        let piece = &self.stream.pieces[token.piece as usize];
        match &piece.spliced {
            Some(spliced) => spliced.span.clone(),
            None => Span::plain(piece.range),
        }
    }

    /// The empty span after the last real token before `position`. If the item has no such token,
    /// it is the span at the start of the next one.
    pub(super) fn span_before(&mut self, position: usize) -> Span {
        let next = self.token(position);
        let earlier = &self.tokens[self.item_start.min(position)..position];
        let previous = earlier.iter().rfind(|token| !token.assumed);

        let mut span = self.span(previous.copied().unwrap_or(next));
        if span.is_plain() {
            span.range = match previous {
                Some(_) => FileRange::empty(span.range.end),
                None => FileRange::empty(span.range.start),
            };
        }
        span
    }
}

/// What a message quotes of a run of numbers.
fn first_number(run: &str) -> &str {
    run.split_once(',').map_or(run, |(first, _)| first)
}

/// The width of the blanks at the end of `whitespace`.
fn indentation(whitespace: &str) -> u16 {
    let mut width = 0u16;
    for byte in whitespace.bytes().rev() {
        match byte {
            b' ' => width = width.saturating_add(1),
            b'\t' => width = width.saturating_add(TAB_WIDTH),
            _ => break,
        }
    }
    width
}
