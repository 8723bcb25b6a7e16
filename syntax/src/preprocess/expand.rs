//! Macro expansion (C17 6.10.3).
//!
//! An expansion is pushed on a stack, and is read again from there to expand the calls in it. A
//! macro is disabled while its expansion is on the stack. If its name is met then, the name is
//! painted, and stays as it is for ever. That is what ends a recursion:
//!
//! ```text
//! #define x x + y
//! #define y x
//!
//! x           push `x + y`, and disable x
//! x + y       paint this `x`; for `y`, push `x`
//! x + x       paint this `x` too
//! ```

use rustc_hash::FxHashSet;

use super::arguments::Arguments;
use super::dynamic::is_dynamic;
use super::substitute::Expansion;
use super::{Macro, Preprocessor, Token};
use crate::SyntaxKind::LParen;
use crate::stack::nesting_limit;
use crate::{MacroId, Span};

/// Tokens that wait to be read.
struct Frame {
    /// The macro that they are the expansion of.
    owner: Option<MacroId>,
    tokens: std::vec::IntoIter<Token>,
    /// Whether white space follows the last of them.
    space_after: bool,
}

/// The expansions that are being read.
#[derive(Default)]
pub(super) struct Stack {
    frames: Vec<Frame>,
    /// The owners of the frames.
    disabled: FxHashSet<MacroId>,
    /// While an argument is expanded by itself, reading stops at this many frames.
    floor: Option<usize>,
    /// How many arguments are being expanded, one inside another.
    depth: usize,
    /// Whether the next token inherits white space, from a macro's name or an expansion's end.
    pending_space: bool,
    /// The position of the outermost call, if its macro has no parameters. gcc gives that line to
    /// every `__LINE__` that the call leads to.
    pub(super) object_like_call: Option<u32>,
}

impl Stack {
    /// Makes `tokens` the next to be read.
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
    /// The next token from the stack, or else from the innermost source.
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
        let disabled = &self.expansions.disabled;
        if token.kind.is_word()
            && !disabled.is_empty()
            && let Some((id, _)) = self.find_macro(&token.text)
        {
            token.painted |= disabled.contains(&id);
        }
        Some(token)
    }

    /// The next token that is not a macro call.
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
        let outer_floor = self.expansions.floor.replace(self.expansions.frames.len());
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
        self.expansions.floor = outer_floor;
        self.expansions.pending_space = outer_space;
        result
    }

    pub(super) fn expand_all(&mut self, tokens: Vec<Token>) -> Vec<Token> {
        self.expand_argument(tokens).tokens
    }

    pub(super) fn expand_argument(&mut self, tokens: Vec<Token>) -> Expansion {
        self.in_isolation(tokens, |this| {
            let mut tokens = Vec::new();
            while let Some(token) = this.next_expanded() {
                tokens.push(token);
            }

            Expansion {
                tokens,
                space_after: this.expansions.pending_space,
            }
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

    /// When gcc has looked for a `(` in vain, the token that it met keeps the space that was written
    /// before it, even at the start of an argument. Only `#` can tell.
    fn restore_written_space(&mut self) {
        if self.expansions.has_tokens()
            && let Some(frame) = self.expansions.frames.last_mut()
            && let Some(next) = frame.tokens.as_mut_slice().first_mut()
        {
            next.space_before |= next.written_space;
        }
    }

    /// If `name` starts a macro call, puts the expansion on the stack. Otherwise returns the token
    /// that stands in its place, which is mostly `name` itself.
    pub(super) fn expand(&mut self, name: Token) -> Option<Token> {
        if !name.kind.is_word() || name.painted || self.is_exhausted() {
            return Some(name);
        }

        let is_outermost = self.expansions.depth == 0 && self.expansions.disabled.is_empty();
        if is_outermost {
            self.expansions.object_like_call = None;
        }

        let Some((id, definition)) = self.find_macro(&name.text) else {
            if is_dynamic(&name.text) {
                return self.expand_dynamic(name);
            }
            return Some(name);
        };
        let definition = definition.clone();

        let arguments = match &definition.parameters {
            None => Arguments::none(&name),
            Some(_) if !self.next_is_parenthesis() => {
                self.restore_written_space();
                return Some(name);
            }
            Some(parameters) => match self.arguments(&name, parameters) {
                Some(arguments) => arguments,
                None => return Some(name.replaced_by_zero()),
            },
        };

        self.note_use(&name, id);
        if is_outermost && definition.parameters.is_none() {
            self.expansions.object_like_call = Some(name.position());
        }
        self.push_expansion(id, &definition, &arguments, name.position());
        self.expansions.pending_space = name.space_before;
        None
    }

    fn push_expansion(
        &mut self,
        id: MacroId,
        definition: &Macro,
        arguments: &Arguments,
        position: u32,
    ) {
        let span = Span {
            expansion: Some(id),
            ..arguments.call.clone()
        };
        let mut expansion = self.substitute(definition, arguments, &span);
        for token in &mut expansion.tokens {
            token.expanded_at = Some(position);
        }

        self.expansions.disabled.insert(id);
        self.expansions.frames.push(Frame {
            owner: Some(id),
            tokens: expansion.tokens.into_iter(),
            space_after: expansion.space_after,
        });
    }
}
