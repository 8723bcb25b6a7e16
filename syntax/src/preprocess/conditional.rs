//! Conditional inclusion (C17 6.10.1). Of the groups of lines in a conditional, the first whose
//! condition holds is read:
//!
//! ```text
//! #if 0           skipped
//! #elif 1         active
//! #elif 1 / 0     skipped, and its condition is not evaluated
//! #endif
//! ```

use super::source::Conditional;
use super::{Preprocessor, Token};
use crate::Span;

/// Each [`super::State`] holds all the open conditionals, so memory grows with the square of this.
const MAX_CONDITIONAL_DEPTH: usize = 8192;

/// What becomes of the lines after a directive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Active,
    Skipped,
}

impl Group {
    fn active_if(is_chosen: bool) -> Self {
        if is_chosen {
            Self::Active
        } else {
            Self::Skipped
        }
    }
}

impl Preprocessor<'_> {
    /// `#if`, `#ifdef` or `#ifndef`.
    pub(super) fn first_group(&mut self, directive: &str, rest: &[Token], span: &Span) -> Group {
        let is_too_deep = self.source().conditionals.len() >= MAX_CONDITIONAL_DEPTH;
        if is_too_deep {
            self.give_up(format!(
                "conditionals nest more than {MAX_CONDITIONAL_DEPTH} deep"
            ));
        }

        // Past the limit, every group of the conditional is skipped.
        let is_chosen = !is_too_deep && self.holds(directive, rest, span);
        self.source().conditionals.push(Conditional {
            taken: is_chosen || is_too_deep,
            after_else: false,
        });
        Group::active_if(is_chosen)
    }

    /// `#elif` and its kin, `#else` or `#endif`.
    pub(super) fn next_group(&mut self, directive: &str, rest: &[Token], span: &Span) -> Group {
        let Some(open) = self.source().conditionals.pop() else {
            self.error(span, format!("this `#{directive}` has no `#if`"));
            return Group::Active;
        };

        if matches!(directive, "else" | "endif") {
            self.ignore_extra(directive, rest);
        }
        if directive == "endif" {
            return Group::Active;
        }
        if open.after_else {
            self.error(span, format!("`#{directive}` cannot follow `#else`"));
        }

        let is_else = directive == "else";
        let is_chosen = !open.taken && (is_else || self.holds(directive, rest, span));
        self.source().conditionals.push(Conditional {
            taken: open.taken || is_chosen,
            after_else: is_else,
        });
        Group::active_if(is_chosen)
    }

    /// Whether the condition of an `#if`, an `#elifdef` or the like holds.
    fn holds(&mut self, directive: &str, rest: &[Token], span: &Span) -> bool {
        if matches!(directive, "if" | "elif") {
            return self.condition(rest, span);
        }

        let Some(name) = self.macro_name(rest, span) else {
            return false;
        };
        self.ignore_extra(directive, &rest[1..]);

        let wants_defined = matches!(directive, "ifdef" | "elifdef");
        self.is_defined(name) == wants_defined
    }

    /// Reports an `#if` that is still open at the end of a source.
    pub(super) fn close_conditionals(&mut self) {
        let unclosed = std::mem::take(&mut self.source().conditionals);
        if unclosed.is_empty() || self.is_exhausted() {
            return;
        }

        // Finding the `#if` reads the file from its start, which no state records.
        let range = self.source().unclosed_conditional();
        self.unrepeatable |= !self.is_in_header();
        self.error(&self.span(range), "this conditional has no `#endif`");
    }
}
