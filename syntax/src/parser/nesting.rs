//! Limits how deep the tree may grow, so that no pass overflows its stack.
//!
//! In `int f() { ((((...)))); }` with too many parentheses, the parser halts at the limit. It then
//! goes back to the `{`, and skips the body with one error.

use super::Parser;
use crate::SyntaxKind::{Eof, Error, LBrace, RBrace, Semi};
use crate::stack::{nesting_limit, reason_for_limit};
use crate::{ErrorKind, SyntaxError};

impl Parser<'_> {
    /// Runs `rule` one level deeper, unless that is too deep.
    #[inline]
    pub(crate) fn nested(&mut self, rule: impl FnOnce(&mut Self)) {
        let outer_depth = self.depth;
        self.deepen();
        if !self.halted {
            rule(self);
        }
        self.depth = outer_depth;
    }

    /// Counts a level that a loop adds, as in `a[0][0][0]`. The enclosing [`Self::nested`] takes
    /// it away again.
    pub(crate) fn deepen(&mut self) {
        self.depth += 1;
        self.halted |= self.depth > nesting_limit();
    }

    /// Runs `rule`. If it nests too deep, all up to the closing brace or the `;` is one error.
    pub(crate) fn within_limits(&mut self, rule: impl FnOnce(&mut Self)) {
        if self.halted {
            return;
        }

        let start = self.checkpoint();
        rule(self);
        if !self.halted || self.search.in_trial {
            return;
        }

        let deepest = self.token(self.position);
        self.roll_back(start);
        self.halted = false;
        self.failure = None;

        let message = format!(
            "this nests more than {} levels deep, {}",
            nesting_limit(),
            reason_for_limit()
        );
        let error = SyntaxError::new(ErrorKind::TooDeep, self.span(deepest), message);
        self.errors.push(error);
        self.node(Error, Self::skip_past_block_or_semicolon);
    }

    fn skip_past_block_or_semicolon(&mut self) {
        while !self.at(Eof) && !self.eat(Semi) {
            if self.at(LBrace) {
                self.skip_group(LBrace, RBrace);
                return;
            }
            self.bump();
        }
    }
}
