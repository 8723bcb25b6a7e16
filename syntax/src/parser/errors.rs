//! Reports syntax errors, and recovers from them by skipping tokens (panic mode).
//!
//! ```text
//! if (a b c) z = 1;        expected `)`, found `b`
//!       ^^^ skipped
//! ```
//!
//! Only the first error of a statement is reported, because the others mostly follow from it.

use super::Parser;
use crate::SyntaxKind::{self, *};
use crate::{ErrorKind, SyntaxError};

/// Where a statement first went wrong.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) position: usize,
    /// The token that the grammar wanted there, if only one would do.
    pub(super) wanted: Option<SyntaxKind>,
}

impl Parser<'_> {
    /// Moves past a `kind`, or reports that it is missing. Returns whether it was there.
    pub(crate) fn expect(&mut self, kind: SyntaxKind) -> bool {
        let found = self.eat(kind);
        if !found {
            let what = format!("`{}`", kind.spelling().unwrap_or_default());
            self.report_missing(&what, Some(kind));
        }
        found
    }

    /// Expects the token that ends a construct. If it is not here, skips to it.
    pub(crate) fn expect_end(&mut self, end: SyntaxKind) {
        if !self.expect(end) {
            self.node(Error, |p| p.skip_to(end));
            self.eat(end);
        }
    }

    /// Skips to `end`, but never past a brace, the end of the statement or the start of another.
    fn skip_to(&mut self, end: SyntaxKind) {
        let mut depth = 0u32;
        loop {
            match self.current() {
                Eof | Semi | LBrace | RBrace => return,
                kind if kind.is_statement_keyword() => return,
                kind if depth == 0 && (kind == end || self.starts_line(0)) => return,
                LParen | LBracket => depth += 1,
                RParen | RBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.bump();
        }
    }

    /// Skips a bracketed group whose contents mean nothing to the compiler.
    pub(crate) fn skip_group(&mut self, open: SyntaxKind, close: SyntaxKind) {
        if !self.expect(open) {
            return;
        }

        let mut depth = 1u32;
        while depth > 0 {
            let kind = self.current();
            let leaves_parentheses = open == LParen && matches!(kind, Semi | LBrace | RBrace);
            if kind == Eof || leaves_parentheses {
                self.expect(close);
                return;
            }

            if kind == open {
                depth += 1;
            } else if kind == close {
                depth -= 1;
            }
            self.bump();
        }
    }

    /// Reports an error at the current token.
    pub(crate) fn error(&mut self, message: &str) {
        if self.fail(None) {
            let token = self.token(self.position);
            let span = self.span(token);
            self.report(SyntaxError::new(ErrorKind::Syntax, span, message));
        }
    }

    /// Reports that `what` should stand at the current token.
    pub(crate) fn expected(&mut self, what: &str) {
        self.report_missing(what, None);
    }

    fn report_missing(&mut self, what: &str, wanted: Option<SyntaxKind>) {
        if !self.fail(wanted) {
            return;
        }

        // If the statement stops short at the end of a line, the next line is not to blame.
        let found = self.token(self.position);
        let stops_short = found.first_on_line && self.position > self.search.statement_start;
        let span = if found.kind == Eof || found.assumed || stops_short {
            self.span_before(self.position)
        } else {
            self.span(found)
        };

        let message = match found.kind {
            Eof => format!("expected {what} before the end of the file"),
            _ if found.assumed || stops_short => format!("expected {what}"),
            String => format!("expected {what}, found a string"),
            _ => format!("expected {what}, found `{}`", self.spelling(found)),
        };
        self.report(SyntaxError::new(ErrorKind::Syntax, span, message));
    }

    /// Notes a failure at the current token, and says whether to report it.
    fn fail(&mut self, wanted: Option<SyntaxKind>) -> bool {
        if self.failure.is_some() || self.halted {
            return false;
        }

        self.failure = Some(Failure {
            position: self.position,
            wanted,
        });

        // The trial of a repair only asks how far the parse gets, so it ends here.
        self.halted = self.search.in_trial;
        !self.halted
    }

    /// Adds `error`, unless the last one is at the same place.
    fn report(&mut self, error: SyntaxError) {
        let last = self.errors.last();
        if last.is_none_or(|last| last.span != error.span) {
            self.errors.push(error);
        }
    }
}
