//! A place among the tokens of one statement.

use std::ops::Range;

use super::diagnostic::{Code, Parsed, fault};
use super::lexer::{Token, TokenKind};
use crate::isa::Register;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// Never empty.
    tokens: &'a [Token<'a>],
    index: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { tokens, index: 0 }
    }

    /// The mnemonic or the directive.
    pub(super) fn head(&self) -> Token<'a> {
        self.tokens[0]
    }

    pub(super) fn rest(&self) -> &'a [Token<'a>] {
        &self.tokens[self.index..]
    }

    pub(super) fn peek(&self) -> Option<Token<'a>> {
        self.rest().first().copied()
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.peek().is_some_and(|token| token.text == text)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Whether no blank parts the next token from the one before it.
    pub(super) fn touches_next(&self) -> bool {
        self.peek()
            .is_some_and(|next| next.start == self.last().end)
    }

    pub(super) fn advance(&mut self) -> Option<Token<'a>> {
        let token = self.peek()?;
        self.index += 1;
        Some(token)
    }

    pub(super) fn take_rest(&mut self) -> &'a [Token<'a>] {
        let rest = self.rest();
        self.index = self.tokens.len();
        rest
    }

    /// Passes the next token if `read` makes something of it.
    pub(super) fn take<T>(&mut self, read: impl FnOnce(Token<'a>) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.index += 1;
        Some(value)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.take(|token| (token.text == text).then_some(()))
            .is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed {
        if self.eat(text) {
            return Ok(());
        }
        self.expected(Code::Syntax, &format!("`{text}`"))
    }

    pub(super) fn expect_end(&self) -> Parsed {
        if self.is_at_end() {
            return Ok(());
        }
        self.expected(Code::Syntax, "the end of the line")
    }

    pub(super) fn symbol(&mut self) -> Parsed<&'a str> {
        self.take(|token| token.symbol())
            .map_or_else(|| self.expected(Code::Syntax, "a name"), Ok)
    }

    pub(super) fn string(&mut self) -> Parsed<Token<'a>> {
        let string = self.take(|token| (token.kind == TokenKind::String).then_some(token));
        string.map_or_else(
            || self.expected(Code::Syntax, "a string in double quotes"),
            Ok,
        )
    }

    pub(super) fn peek_register(&self) -> Option<Register> {
        Register::named(self.peek()?.text)
    }

    /// The tokens up to the next blank or comma, as one text. `.note.GNU-stack` is three tokens.
    pub(super) fn word(&mut self) -> String {
        let mut word = String::new();
        while (word.is_empty() || self.touches_next()) && !self.is_at(",") {
            let Some(token) = self.advance() else { break };
            word += token.text;
        }
        word
    }

    pub(super) fn expected<T>(&self, code: Code, wanted: &str) -> Parsed<T> {
        match self.peek() {
            Some(found) => fault(
                code,
                found.range(),
                format!("expected {wanted}, but found `{}`", found.text),
            ),
            None => {
                let last = self.tokens[self.tokens.len() - 1];
                fault(
                    code,
                    last.range(),
                    format!("expected {wanted} after `{}`", last.text),
                )
            }
        }
    }

    /// The range of the token that was passed last.
    pub(super) fn last(&self) -> Range<usize> {
        self.tokens[self.index.saturating_sub(1)].range()
    }

    /// The range of the tokens that were passed since the cursor was `earlier`.
    pub(super) fn since(&self, earlier: Cursor) -> Range<usize> {
        let last = self.last();
        earlier
            .peek()
            .map_or(last.start, |first| first.start.min(last.start))..last.end
    }

    pub(super) fn whole(&self) -> Range<usize> {
        self.head().start..self.tokens[self.tokens.len() - 1].end()
    }
}
