//! Replaces each `{NAME}` in a pattern by the tokens of its definition.
//!
//! ```text
//! AB  a|b
//! %%
//! {AB}*c       becomes       (a|b)*c
//! ```
//!
//! flex leaves out the parentheses if the definition starts with `^` or ends with `$`, if it ends
//! a trailing context, and under `%option lex-compat`.

use glassc_hir::Code;
use glassc_syntax::FileRange;

use super::tokens::{Flags, Tokenizer};
use super::{MAX_DEPTH, MAX_EXPANDED_BYTES, Mistake, PatternReader};
use crate::languages::Diagnostic;
use crate::languages::lex::tree::{Kind, Token};
use crate::suggestion;

/// A token of the expanded pattern. A `Caret` or a `Dollar` is an anchor, and not a character.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) kind: Kind,
    /// In the rule or in a definition. An added parenthesis has the range of its `{NAME}`.
    pub(super) range: FileRange,
    pub(super) flags: Flags,
}

struct Expansion {
    /// The whole pattern.
    range: FileRange,
    pieces: Vec<Piece>,
    /// The patterns of the definitions that are being expanded.
    open_definitions: Vec<FileRange>,
    has_slash: bool,
}

impl PatternReader<'_> {
    pub(super) fn expand(&mut self, range: FileRange) -> Result<Vec<Piece>, Mistake> {
        let mut expansion = Expansion {
            range,
            pieces: Vec::new(),
            open_definitions: Vec::new(),
            has_slash: false,
        };
        let flags = Flags {
            ignores_case: self.options.ignores_case,
            ..Flags::default()
        };

        self.append(&mut expansion, range, flags, true)?;
        Ok(expansion.pieces)
    }

    /// Takes `amount` from the budget of the file. `place` is blamed if it runs out.
    pub(in crate::languages::lex) fn spend(
        &mut self,
        amount: usize,
        place: FileRange,
    ) -> Result<(), Mistake> {
        self.budget = self.budget.ok_or(None)?.checked_sub(amount);
        if self.budget.is_some() {
            return Ok(());
        }

        let message = format!(
            "with their definitions written out, the rules have more than {MAX_EXPANDED_BYTES} bytes"
        );
        Err(Some(Diagnostic::new(Code::TooLarge, place, message)))
    }

    /// `is_last` says that nothing follows `range` in the expanded pattern.
    fn append(
        &mut self,
        expansion: &mut Expansion,
        range: FileRange,
        flags: Flags,
        is_last: bool,
    ) -> Result<(), Mistake> {
        self.spend(range.bytes().len(), expansion.range)?;

        let mut tokens = Tokenizer::new(self.text, range);
        tokens.flags = flags;
        while let Some(Token { kind, range: own }) = tokens.next() {
            let ends_pattern = is_last && own.end == range.end;
            let kind = match kind {
                Kind::Caret if own.start != range.start => Kind::Character,
                Kind::Dollar if !ends_pattern => Kind::Character,
                _ => kind,
            };
            let piece = Piece {
                kind,
                range: own,
                flags: tokens.flags,
            };

            expansion.has_slash |= kind == Kind::Slash;
            if kind == Kind::Reference {
                self.append_definition(expansion, piece, ends_pattern)?;
            } else if !kind.is_trivia() {
                expansion.pieces.push(piece);
            }
        }

        let unread = FileRange::new(tokens.offset as u32, range.end);
        let has_broken = || {
            expansion
                .pieces
                .iter()
                .any(|piece| piece.kind == Kind::Broken)
        };
        if unread.start < unread.end && !has_broken() {
            let message = "a definition is the whole rest of its line, so it cannot have a comment; \
                           to match a space, write `\" \"`";
            return Err(Some(Diagnostic::new(Code::Syntax, unread, message)));
        }
        Ok(())
    }

    fn append_definition(
        &mut self,
        expansion: &mut Expansion,
        reference: Piece,
        is_last: bool,
    ) -> Result<(), Mistake> {
        let definition = self.look_up(expansion, reference.range)?;
        let text = &self.text[definition];
        let is_bare = self.options.is_lex_compatible
            || text.starts_with('^')
            || text.ends_with('$')
            || (is_last && expansion.has_slash);
        let parenthesis = |kind| (!is_bare).then_some(Piece { kind, ..reference });

        expansion.open_definitions.push(definition);
        expansion.pieces.extend(parenthesis(Kind::Open));
        self.append(expansion, definition, reference.flags, is_last && is_bare)?;
        expansion.pieces.extend(parenthesis(Kind::Close));
        expansion.open_definitions.pop();
        Ok(())
    }

    /// The pattern of the definition that `reference` names.
    fn look_up(&self, expansion: &Expansion, reference: FileRange) -> Result<FileRange, Mistake> {
        let range = FileRange::new(reference.start + 1, reference.end - 1);
        let name = &self.text[range];
        let mistake = |code, message: String| Err(Some(Diagnostic::new(code, range, message)));

        let Some(&definition) = self.definitions.get(name) else {
            let mut message = format!("there is no definition of `{name}`");
            if let Some(similar) = suggestion::closest(name, self.definitions.keys().copied()) {
                message += &format!("; did you mean `{similar}`?");
            }
            return mistake(Code::Undeclared, message);
        };

        let definition = definition.ok_or(None)?;
        if expansion.open_definitions.contains(&definition) {
            let message =
                format!("`{name}` is defined by itself; a regular expression cannot recurse");
            return mistake(Code::Syntax, message);
        }
        if expansion.open_definitions.len() >= MAX_DEPTH {
            let message = format!("definitions are nested more than {MAX_DEPTH} deep");
            return mistake(Code::TooDeep, message);
        }
        Ok(definition)
    }
}
