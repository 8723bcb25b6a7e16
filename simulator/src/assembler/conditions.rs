//! Conditional assembly: `.if` and its relatives.

use super::cursor::Cursor;
use super::diagnostic::{Code, Parsed, Span, fault};
use super::{Assembler, macros};

/// An `.if` whose `.endif` is still to come.
pub(super) struct Condition {
    state: State,
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The present arm is assembled.
    Taken,
    /// No arm has been taken yet.
    Waiting,
    /// No more arms will be taken.
    Done,
}

pub(super) fn is_conditional(directive: &str) -> bool {
    directive.starts_with(".if") || matches!(directive, ".else" | ".elseif" | ".endif")
}

impl Assembler<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditions
            .last()
            .is_some_and(|condition| condition.state != State::Taken)
    }

    pub(super) fn conditional(&mut self, directive: &str, cursor: &mut Cursor) -> Parsed {
        let is_waiting = if directive.starts_with(".if") {
            let is_waiting = !self.is_skipping();
            self.conditions.push(Condition {
                state: State::Done,
                span: self.statement,
            });
            is_waiting
        } else {
            let Some(condition) = self.conditions.last_mut() else {
                return fault(
                    Code::Syntax,
                    cursor.whole(),
                    format!("this `{directive}` has no `.if`"),
                );
            };
            std::mem::replace(&mut condition.state, State::Done) == State::Waiting
        };

        // If the test has an error, the state stays `Done`, so no arm adds errors of its own.
        if directive == ".endif" {
            self.conditions.pop();
        } else if is_waiting {
            let state = if self.holds(directive, cursor)? {
                State::Taken
            } else {
                State::Waiting
            };
            let innermost = self.conditions.len() - 1;
            self.conditions[innermost].state = state;
        }
        Ok(())
    }

    fn holds(&mut self, directive: &str, cursor: &mut Cursor) -> Parsed<bool> {
        Ok(match directive {
            ".else" => true,
            ".if" | ".elseif" | ".ifne" => self.constant(cursor)? != 0,
            ".ifeq" => self.constant(cursor)? == 0,
            ".ifgt" => self.constant(cursor)? > 0,
            ".ifge" => self.constant(cursor)? >= 0,
            ".iflt" => self.constant(cursor)? < 0,
            ".ifle" => self.constant(cursor)? <= 0,
            ".ifdef" => self.symbols.is_defined(cursor.symbol()?),
            ".ifndef" | ".ifnotdef" => !self.symbols.is_defined(cursor.symbol()?),
            ".ifb" => cursor.is_at_end(),
            ".ifnb" => !cursor.is_at_end(),
            ".ifc" | ".ifeqs" => are_same_texts(cursor)?,
            ".ifnc" | ".ifnes" => !are_same_texts(cursor)?,
            _ => {
                return fault(
                    Code::UnknownDirective,
                    cursor.head().range(),
                    format!("there is no directive `{directive}`"),
                );
            }
        })
    }
}

fn are_same_texts(cursor: &mut Cursor) -> Parsed<bool> {
    let tokens = cursor.take_rest();
    match tokens.iter().position(|token| token.text == ",") {
        Some(comma) => {
            Ok(macros::spelling(&tokens[..comma]) == macros::spelling(&tokens[comma + 1..]))
        }
        None => cursor.expected(Code::Syntax, "`,`"),
    }
}
