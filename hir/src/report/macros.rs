//! Recognises warnings that are true after preprocessing, but show no mistake in the source.
//!
//! ```c
//! int status = run();
//! assert(status == 0);   // under NDEBUG this is gone, and the store looks dead
//! ```

use std::iter::successors;

use glassc_syntax::{Name, Parse, SyntaxKind, SyntaxNode, SyntaxToken, TreeRange, tokenize};
use rustc_hash::FxHashSet;

use crate::diagnostic::Code;

/// Whether a warning calls a part of a macro's body needless. A macro is written for all its uses,
/// so it is no mistake that one use does not need that part.
pub(super) fn is_caused_by_macro(parse: &Parse, range: TreeRange, code: Code) -> bool {
    if !matches!(
        code,
        Code::ConstantCondition | Code::DeadStore | Code::Unreachable
    ) {
        return false;
    }

    let is_in_macro_body = parse.span(range).expansion.is_some();
    is_in_macro_body || (parse.is_spliced(range) && starts_inside_expansion(parse, range))
}

/// Whether `range` starts with a macro's argument, or goes on from an earlier part of its body.
fn starts_inside_expansion(parse: &Parse, range: TreeRange) -> bool {
    let span_of_byte = |offset| parse.span(TreeRange::at(offset, 1.into()));
    if span_of_byte(range.start()).is_plain() {
        return true;
    }

    let byte_before = range.start().checked_sub(1.into());
    byte_before.is_some_and(|offset| span_of_byte(offset).expansion.is_some())
}

/// The names that the preprocessor removed from an item: those in a skipped `#if`, and those in an
/// argument that a macro drops. With other macros defined, the program may read them.
pub(super) struct CompiledOut {
    root: SyntaxNode,
    names: FxHashSet<Name>,
}

impl CompiledOut {
    pub(super) fn new(root: SyntaxNode) -> Self {
        let elements = root.descendants_with_tokens();
        let removed_texts = elements
            .filter_map(|element| element.into_token())
            .filter(|token| matches!(token.kind(), SyntaxKind::Inactive | SyntaxKind::MacroCall));

        let mut names = FxHashSet::default();
        for removed in removed_texts {
            let kept = expansion_of(&removed);
            names.extend(names_in(removed.text()).filter(|name| !kept.contains(name)));
        }
        Self { root, names }
    }

    /// Whether the token at `range` in the item is one of the names.
    pub(super) fn has_name_at(&self, range: TreeRange) -> bool {
        let element = self.root.covering_element(range);
        element
            .as_token()
            .is_some_and(|token| self.names.contains(token.text()))
    }
}

/// The texts of the tokens that a macro call stands for. In the tree they follow the call, up to
/// the next trivia.
fn expansion_of(call: &SyntaxToken) -> FxHashSet<Name> {
    successors(call.next_token(), SyntaxToken::next_token)
        .take_while(|token| !token.kind().is_trivia())
        .map(|token| token.text().into())
        .collect()
}

fn names_in(text: &str) -> impl Iterator<Item = Name> {
    tokenize(text)
        .filter(|(kind, _)| *kind == SyntaxKind::Ident)
        .map(|(_, range)| Name::new(&text[range]))
}
