//! The conditions of `#if` and `#elif`. Macros and the operators that ask about the preprocessor
//! are replaced here, and `evaluate` computes the rest:
//!
//! ```text
//! #define N 4
//! #if defined N && N > 2          becomes         1 && 4 > 2
//! ```

use super::dynamic::is_dynamic;
use super::evaluate::{ConditionError, evaluate};
use super::include::Search;
use super::{Lookup, Preprocessor, Token};
use crate::Span;
use crate::SyntaxKind::{LParen, Number, RParen, Unknown};
use crate::stack::nesting_limit;

impl Preprocessor<'_> {
    /// Whether the condition holds. One with an error does not.
    pub(super) fn condition(&mut self, tokens: &[Token], span: &Span) -> bool {
        let tokens = self.in_isolation(tokens.to_vec(), |this| this.expand_condition(span));

        // `-fsigned-char` shows only in the machine's macros.
        let is_char_signed =
            self.find_macro("__CHAR_UNSIGNED__").is_none() && self.find_macro("__riscv").is_some();

        match evaluate(&tokens, is_char_signed) {
            Ok(holds) => return holds,
            Err(ConditionError::Invalid(message)) => self.error(span, message),
            Err(ConditionError::TooDeep) => {
                self.give_up(format!(
                    "this condition nests more than {} deep",
                    nesting_limit()
                ));
            }
        }
        false
    }

    fn expand_condition(&mut self, span: &Span) -> Vec<Token> {
        let mut tokens = Vec::new();
        while let Some(mut token) = self.next_unexpanded() {
            let answer = match token.text.as_str() {
                "defined" => self.defined_operator(),
                "__has_include" => self.has_include(Search::FromStart, span),
                "__has_include_next" => self.has_include(Search::Next, span),
                _ => {
                    tokens.extend(self.expand(token));
                    continue;
                }
            };

            // An operator without its operand becomes a token that `evaluate` will report.
            match answer {
                Some(truth) => {
                    token.kind = Number;
                    token.text = if truth { "1" } else { "0" }.into();
                }
                None => token.kind = Unknown,
            }
            tokens.push(token);
        }
        tokens
    }

    /// Reads the operand of `defined`: `NAME` or `(NAME)`.
    fn defined_operator(&mut self) -> Option<bool> {
        let mut name = self.next_unexpanded()?;
        if name.kind == LParen {
            name = self.next_unexpanded()?;
            if self.next_unexpanded()?.kind != RParen {
                return None;
            }
        }

        if !name.kind.is_word() {
            return None;
        }
        Some(self.is_defined(&name))
    }

    /// Whether `name` is a macro. If so, this counts as a use of it.
    pub(super) fn is_defined(&mut self, name: &Token) -> bool {
        if let Some((id, _)) = self.find_macro(&name.text) {
            self.note_use(name, id);
            return true;
        }

        is_dynamic(&name.text)
            || matches!(name.text.as_str(), "__has_include" | "__has_include_next")
    }

    /// Reads the operand of `__has_include`: `(<name>)` or `("name")`.
    fn has_include(&mut self, search: Search, span: &Span) -> Option<bool> {
        if self.next_unexpanded()?.kind != LParen {
            return None;
        }

        let mut name = Vec::new();
        while let Some(token) = self.next_unexpanded()
            && token.kind != RParen
        {
            name.push(token);
        }

        let include = self.request(&name, search, span);
        Some(include.is_some_and(|include| self.look_up(&include) != Lookup::Missing))
    }
}
