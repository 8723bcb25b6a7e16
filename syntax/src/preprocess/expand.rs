//! Macro expansion (C17 6.10.3).
//!
//! An expansion is pushed on a stack and read again from there. A macro is disabled while its expansion is on the
//! stack, and its name is painted if it is met then, which is what ends `#define x x`.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::dynamic::is_dynamic;
use super::substitute::Expansion;
use super::{Header, Note, Preprocessor, Token};
use crate::SyntaxKind::{self, Comma, LParen, Number, RParen};
use crate::stack::nesting_limit;
use crate::{FileRange, Name, Span};

/// One `#define` among all that a parse met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MacroId(pub(crate) u32);

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Macro {
    pub name: Name,
    pub(super) parameters: Option<Parameters>,
    pub(super) body: Vec<BodyToken>,
    /// Where the name stands, unless that is in the file itself, where edits move it.
    pub(crate) header: Option<(Arc<Header>, FileRange)>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Parameters {
    pub(super) names: Vec<Name>,
    pub(super) variadic: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct BodyToken {
    pub(super) kind: SyntaxKind,
    pub(super) text: Name,
    pub(super) space_before: bool,
    pub(super) parameter: Option<usize>,
}

impl Macro {
    pub fn takes_arguments(&self) -> bool {
        self.parameters.is_some()
    }

    /// Each parameter as the definition spells it.
    pub fn parameter_texts(&self) -> Option<Vec<String>> {
        let Parameters { names, variadic } = self.parameters.as_ref()?;
        let mut texts: Vec<_> = names
            .iter()
            .map(|name| name.replace("__VA_ARGS__", ""))
            .collect();
        texts
            .last_mut()
            .filter(|_| *variadic)
            .into_iter()
            .for_each(|last| last.push_str("..."));
        Some(texts)
    }
}

impl fmt::Display for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#define {}", self.name)?;
        if let Some(parameters) = self.parameter_texts() {
            write!(f, "({})", parameters.join(", "))?;
        }
        for (index, token) in self.body.iter().enumerate() {
            write!(
                f,
                "{}{}",
                if token.space_before || index == 0 {
                    " "
                } else {
                    ""
                },
                token.text
            )?;
        }
        Ok(())
    }
}

/// The arguments of a call, as they are written.
#[derive(Default)]
pub(super) struct Arguments {
    pub(super) values: Vec<Vec<Token>>,
    /// Whether the call has nothing for `...`, not even an empty argument.
    pub(super) omits_variadic: bool,
}

impl Arguments {
    /// An argument without the white space before it.
    pub(super) fn trimmed(&self, index: usize) -> impl Iterator<Item = Token> {
        let tokens = self.values[index].iter().enumerate();
        tokens.map(|(position, token)| Token {
            space_before: token.space_before && position > 0,
            ..token.clone()
        })
    }
}

/// Tokens that wait to be read.
struct Frame {
    /// The macro that they are the expansion of.
    owner: Option<MacroId>,
    tokens: std::vec::IntoIter<Token>,
    space_after: bool,
}

#[derive(Default)]
pub(super) struct Stack {
    frames: Vec<Frame>,
    disabled: FxHashSet<MacroId>,
    /// While an argument is expanded by itself, reading stops at this many frames.
    floor: Option<usize>,
    depth: usize,
    /// White space that the next token inherits, from a macro's name or from the end of an expansion.
    pending_space: bool,
}

impl Stack {
    pub(super) fn put_back(&mut self, tokens: Vec<Token>) {
        self.frames.push(Frame {
            owner: None,
            tokens: tokens.into_iter(),
            space_after: false,
        });
    }

    /// Drops the expansions that have been read, and says whether another remains.
    pub(super) fn has_tokens(&mut self) -> bool {
        while self.frames.len() > self.floor.unwrap_or(0) {
            let Some(finished) = self.frames.pop_if(|frame| frame.tokens.len() == 0) else {
                return true;
            };
            self.pending_space |= finished.space_after;
            if let Some(owner) = finished.owner {
                self.disabled.remove(&owner);
            }
        }
        false
    }
}

impl Preprocessor<'_> {
    pub(super) fn next_unexpanded(&mut self) -> Option<Token> {
        let mut token = if self.expansions.has_tokens() {
            self.expansions.frames.last_mut()?.tokens.next()?
        } else if self.expansions.floor.is_none() {
            self.next_from_source()?
        } else {
            return None;
        };
        self.spend_on_call(1);

        token.space_before |= std::mem::take(&mut self.expansions.pending_space);
        if token.kind.is_word() && !self.expansions.disabled.is_empty() {
            let found = self.macros.get(&token.text);
            token.painted |= found
                .is_some_and(|(number, _)| self.expansions.disabled.contains(&MacroId(number)));
        }
        Some(token)
    }

    pub(super) fn next_expanded(&mut self) -> Option<Token> {
        loop {
            if self.expansions.floor.is_none() && !self.expansions.has_tokens() {
                self.work.start_call();
            }
            let token = self.next_unexpanded()?;
            if let Some(token) = self.expand(token) {
                return Some(token);
            }
        }
    }

    /// Takes one token, and either returns it or puts its expansion on the stack.
    pub(super) fn step(&mut self) -> Option<Token> {
        let token = self.next_unexpanded()?;
        self.expand(token)
    }

    /// Runs `read` on `tokens` alone, cut off from what follows them.
    pub(super) fn in_isolation<T>(
        &mut self,
        tokens: Vec<Token>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.expansions.floor.replace(self.expansions.frames.len());
        let outer_space = std::mem::take(&mut self.expansions.pending_space);
        self.expansions.put_back(tokens);
        self.expansions.depth += 1;
        if self.expansions.depth > nesting_limit() {
            self.give_up(format!(
                "macro calls nest more than {} deep",
                nesting_limit()
            ));
        }
        let result = read(self);
        self.expansions.depth -= 1;
        self.expansions.floor = outer;
        self.expansions.pending_space = outer_space;
        result
    }

    pub(super) fn expand_all(&mut self, tokens: Vec<Token>) -> Vec<Token> {
        self.expand_argument(tokens).tokens
    }

    pub(super) fn expand_argument(&mut self, tokens: Vec<Token>) -> Expansion {
        self.in_isolation(tokens, |this| Expansion {
            tokens: std::iter::from_fn(|| this.next_expanded()).collect(),
            space_after: this.expansions.pending_space,
        })
    }

    pub(super) fn next_is_parenthesis(&mut self) -> bool {
        if self.expansions.has_tokens() {
            self.expansions
                .frames
                .last()
                .is_some_and(|frame| frame.tokens.as_slice()[0].kind == LParen)
        } else {
            self.expansions.floor.is_none() && self.source().next_is_parenthesis()
        }
    }

    pub(super) fn expand(&mut self, name: Token) -> Option<Token> {
        if !name.kind.is_word() || name.painted || self.is_exhausted() {
            return Some(name);
        }
        let Some((number, Some(definition))) = self.macros.get(&name.text) else {
            return if is_dynamic(&name.text) {
                self.expand_dynamic(name)
            } else {
                Some(name)
            };
        };
        let (id, definition) = (MacroId(number), definition.clone());
        let (arguments, call) = match &definition.parameters {
            None => (Arguments::default(), name.span.clone()),
            Some(_) if !self.next_is_parenthesis() => return Some(name),
            Some(parameters) => match self.arguments(&name, parameters) {
                Some(found) => found,
                // A value in the call's place spares the parser a second error.
                None => {
                    return Some(Token {
                        kind: Number,
                        text: "0".into(),
                        ..name
                    });
                }
            },
        };
        if name.span.is_plain() {
            self.notes.push((name.span.range, Note::Uses(id)));
        }

        let span = Span {
            expansion: Some(id),
            ..call
        };
        let expansion = self.substitute(&definition, &arguments, &span);
        self.expansions.pending_space = name.space_before;
        self.expansions.disabled.insert(id);
        self.expansions.frames.push(Frame {
            owner: Some(id),
            tokens: expansion.tokens.into_iter(),
            space_after: expansion.space_after,
        });
        None
    }

    /// Reads the arguments of a call, and gives them with the span of the whole call.
    pub(super) fn arguments(
        &mut self,
        name: &Token,
        parameters: &Parameters,
    ) -> Option<(Arguments, Span)> {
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

        let arguments = Arguments {
            values,
            omits_variadic,
        };
        Some((arguments, call))
    }

    /// Reads from `(` to `)`, and gives what the commas divide that into, with the `)`.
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
