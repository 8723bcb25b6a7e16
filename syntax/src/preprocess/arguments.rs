//! Reads the arguments of a macro call. Only parentheses keep a comma inside an argument:
//!
//! ```text
//! F(a, (b, c), {d, e})        has four arguments: `a`, `(b, c)`, `{d` and `e}`
//! ```

use super::definition::Parameters;
use super::{Preprocessor, Token};
use crate::Span;
use crate::SyntaxKind::{Comma, LParen, RParen};

/// The arguments of a call, as they are written.
pub(super) struct Arguments {
    /// One for each parameter.
    pub(super) values: Vec<Vec<Token>>,
    /// Whether the call has nothing for `...`, not even an empty argument.
    pub(super) omits_variadic: bool,
    /// The whole call, from the macro's name on.
    pub(super) call: Span,
}

impl Arguments {
    /// For a call that is only a `name`.
    pub(super) fn none(name: &Token) -> Self {
        Self {
            values: Vec::new(),
            omits_variadic: false,
            call: name.span.clone(),
        }
    }

    /// An argument without the white space before it.
    pub(super) fn trimmed(&self, index: usize) -> impl Iterator<Item = Token> {
        let tokens = self.values[index].iter().enumerate();
        tokens.map(|(position, token)| Token {
            space_before: token.space_before && position > 0,
            ..token.clone()
        })
    }
}

impl Preprocessor<'_> {
    /// Reads the arguments after `name`. Returns `None` after it has reported an error.
    pub(super) fn arguments(&mut self, name: &Token, parameters: &Parameters) -> Option<Arguments> {
        let Some((mut values, close)) = self.split_arguments(parameters) else {
            let message = format!("this call of the macro `{}` has no closing `)`", name.text);
            self.error(&name.span, message);
            return None;
        };
        let call = name.span.clone().cover(&close.span);

        // `F()` has one empty argument if `F` needs one, and otherwise none.
        let wanted = parameters.names.len();
        let required = wanted - usize::from(parameters.variadic);
        if required == 0 && matches!(&values[..], [only] if only.is_empty()) {
            values.clear();
        }
        let omits_variadic = parameters.variadic && values.len() == required;
        if omits_variadic {
            values.push(Vec::new());
        }

        if values.len() != wanted {
            let least = if parameters.variadic { "at least " } else { "" };
            let plural = if required == 1 { "" } else { "s" };
            let message = format!(
                "the macro `{}` takes {least}{required} argument{plural}, not {}",
                name.text,
                values.len()
            );
            self.error(&call, message);
            return None;
        }

        Some(Arguments {
            values,
            omits_variadic,
            call,
        })
    }

    /// Reads from `(` to `)`, and returns the parts between the commas, and the `)`.
    fn split_arguments(&mut self, parameters: &Parameters) -> Option<(Vec<Vec<Token>>, Token)> {
        let mut values = Vec::new();
        let mut current = Vec::new();
        let mut depth = 0u32;

        self.next_unexpanded();
        loop {
            let token = self.next_unexpanded()?;
            let is_variadic = parameters.variadic && values.len() + 1 == parameters.names.len();
            match token.kind {
                RParen if depth == 0 => {
                    values.push(current);
                    return Some((values, token));
                }
                Comma if depth == 0 && !is_variadic => {
                    values.push(std::mem::take(&mut current));
                    continue;
                }
                LParen => depth += 1,
                RParen => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
    }
}
