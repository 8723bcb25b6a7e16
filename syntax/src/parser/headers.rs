//! Tells a nested function from the next function of a file that lacks a `}`.
//!
//! ```text
//! int f(int n) {                          int f(int n) {
//!     int g(void) { return n; }               return n;
//!     return g();                         int g(void) { return 1; }
//! }
//! ```
//!
//! A header that is indented further than its item is a nested function's. One that is not ends the
//! item, unless the item's braces turn out to close after all. So a correct program is accepted in
//! any layout, but for the limits on how far that search goes.

use super::Parser;
use crate::SyntaxKind::{self, *};

/// A longer type or list of parameters, in tokens, is not recognised as a function's header.
const MAX_HEADER: usize = 512;
/// In indented code, the search for the closing brace passes this many unindented functions in a
/// row. An unclosed brace must not have the whole file read at each keystroke.
const MAX_PASSED: u32 = 8;
/// In any code, it gives up when this many of the functions that it has passed are unclosed too.
const MAX_UNCLOSED: i64 = 32;

/// What decides whether a header is inside the current item.
#[derive(Default)]
pub(super) struct Margin {
    /// The indentation of the item's first line.
    pub(super) indent: u16,
    /// Up to this piece, the item is known to go on.
    pub(super) open_until: u32,
}

impl Parser<'_> {
    /// Whether the next function of the file starts at the cursor.
    pub(crate) fn at_next_function(&mut self) -> bool {
        self.is_header_in_margin(self.position)
    }

    /// Whether the next function of the file starts at `at`, where `unclosed` braces are open.
    pub(super) fn starts_next_function(&mut self, at: usize, unclosed: i64) -> bool {
        if !self.is_header_in_margin(at) {
            return false;
        }

        match self.closing_brace(at, unclosed) {
            Some(brace) => {
                self.margin.open_until = self.tokens[brace].piece;
                false
            }
            None => true,
        }
    }

    fn is_header_in_margin(&mut self, at: usize) -> bool {
        let token = self.token(at);
        token.indent <= self.margin.indent
            && token.piece >= self.margin.open_until
            && self.is_function_header(at)
    }

    /// The `}` that closes the outermost of the `unclosed` braces that are open at `start`.
    fn closing_brace(&mut self, start: usize, unclosed: i64) -> Option<usize> {
        let mut depth = unclosed;
        let mut passed = 0;
        let mut is_indented = false;

        let mut at = start;
        while depth > 0 {
            let token = self.token(at);
            if token.indent > self.margin.indent {
                is_indented = true;
                if depth <= unclosed {
                    passed = 0;
                }
            } else if self.is_function_header(at) {
                passed += 1;
                if (is_indented && passed > MAX_PASSED) || depth > unclosed + MAX_UNCLOSED {
                    return None;
                }
            }

            match token.kind {
                Eof => return None,
                LBrace => depth += 1,
                RBrace if depth == 1 => return Some(at),
                RBrace => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// Whether a line starts at `start` with `type name(...) {`.
    pub(super) fn is_function_header(&mut self, start: usize) -> bool {
        if !self.token(start).first_on_line {
            return false;
        }

        let precedes_parameters =
            |kind: SyntaxKind| matches!(kind, Ident | Star) || kind.is_specifier();
        let mut open = start;
        while open - start < MAX_HEADER && precedes_parameters(self.token(open).kind) {
            open += 1;
        }

        let has_type_and_name = open >= start + 2
            && self.token(open).kind == LParen
            && self.token(open - 1).kind == Ident;
        has_type_and_name && !self.is_half_typed(start) && self.brace_follows_parentheses(open)
    }

    /// Whether the token at `at` is a name that ends its line before a type. C has no such header,
    /// so the name is an unfinished statement of the function above.
    fn is_half_typed(&mut self, at: usize) -> bool {
        let next = self.token(at + 1);
        self.token(at).kind == Ident && next.first_on_line && next.kind.is_type_keyword()
    }

    /// Whether a `{` follows the `)` that matches the `(` at `open`.
    fn brace_follows_parentheses(&mut self, open: usize) -> bool {
        let mut depth = 0;
        for at in open..open + MAX_HEADER {
            match self.token(at).kind {
                LParen => depth += 1,
                RParen if depth == 1 => return self.token(at + 1).kind == LBrace,
                RParen => depth -= 1,
                Semi | LBrace | RBrace | Eof => break,
                _ => {}
            }
        }
        false
    }
}
