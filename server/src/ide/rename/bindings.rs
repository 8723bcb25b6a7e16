//! What each token that spells a name means, in one compilation.

use std::sync::Arc;

use glassc_hir::{Item, Role, Symbol, SymbolKind};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{SyntaxToken, TreeRange};
use rustc_hash::FxHashMap;

use crate::ide::File;
use crate::ide::cursor::parent_kind;
use crate::ide::scan::Usage;

pub(super) struct Binding<'db> {
    pub(super) token: SyntaxToken,
    pub(super) usage: Usage,
    pub(super) symbol: Option<&'db Arc<Symbol>>,
    pub(super) role: Role,
}

/// The tokens that the parser sees, with those of headers and expansions.
pub(super) fn tokens(file: File) -> impl Iterator<Item = SyntaxToken> {
    let elements = file.parse().syntax().descendants_with_tokens();
    elements
        .filter_map(|element| element.into_token())
        .filter(|token| !token.kind().is_trivia())
}

/// The tokens that spell one of `names`, in order. Only the items that hold one are checked.
pub(super) fn bindings<'db>(file: File<'db>, names: &[&str]) -> Vec<Binding<'db>> {
    let mut bindings = Vec::new();
    let mut previous = None;
    let mut last_item = None;
    let mut recorded = FxHashMap::default();

    for token in tokens(file) {
        let usage = Usage::after(previous.replace(token.kind()));
        if !names.contains(&token.text()) {
            continue;
        }

        let item = file.item_of(&token);
        if item != last_item {
            recorded = item.map_or_else(FxHashMap::default, |item| mentions_in(file, item));
            last_item = item;
        }

        let (symbol, role) = match recorded.get(&token.text_range()) {
            Some(&(symbol, role)) if symbol.name == token.text() => (Some(symbol), role),
            _ => (look_up(file, &token, usage), Role::Read),
        };
        bindings.push(Binding {
            token,
            usage,
            symbol: symbol.filter(|symbol| symbol.kind != SymbolKind::Undeclared),
            role,
        });
    }
    bindings
}

fn mentions_in<'db>(
    file: File<'db>,
    item: Item<'db>,
) -> FxHashMap<TreeRange, (&'db Arc<Symbol>, Role)> {
    let map = glassc_hir::source_map(file.db, item);
    let occurrences = file.occurrences_in(item);
    occurrences
        .filter(|found| !found.symbol.name.is_empty())
        .map(|found| (map.tree_range(found.node), (found.symbol, found.role)))
        .collect()
}

/// What a name means by the rules of scope. The checker passes over some, such as the arguments of
/// attributes.
fn look_up<'db>(file: File<'db>, token: &SyntaxToken, usage: Usage) -> Option<&'db Arc<Symbol>> {
    if usage == Usage::Member || parent_kind(token) == Name || is_keyword_here(token) {
        return None;
    }

    let visible = file.visible_after(Some(token));
    let named = |wanted: Usage| {
        let mut symbols = visible.iter().copied();
        symbols.find(|symbol| symbol.name == token.text() && usage_of(&symbol.kind) == wanted)
    };
    let may_be_label = token.parent_ancestors().any(|node| node.kind() == Asm);
    named(usage).or_else(|| named(Usage::Label).filter(|_| may_be_label))
}

/// How a symbol of this kind is named.
pub(super) fn usage_of(kind: &SymbolKind) -> Usage {
    match kind {
        SymbolKind::Field { .. } => Usage::Member,
        SymbolKind::Tag => Usage::Tag,
        SymbolKind::Label(_) => Usage::Label,
        _ => Usage::Plain,
    }
}

/// Whether the word is the `packed` of `__attribute__((packed))`, or the `out` of `asm("" : [out]
/// "=r"(x))`.
fn is_keyword_here(token: &SyntaxToken) -> bool {
    let mut ancestors = token.parent_ancestors();
    let Some(owner) = ancestors.find(|node| matches!(node.kind(), Attribute | Asm)) else {
        return false;
    };

    let mut depth = 0;
    let elements = owner.descendants_with_tokens();
    for earlier in elements.take_while(|element| element.as_token() != Some(token)) {
        depth += i32::from(earlier.kind() == LParen) - i32::from(earlier.kind() == RParen);
    }

    let follows_bracket = token
        .prev_token()
        .is_some_and(|mark| mark.kind() == LBracket);
    match owner.kind() {
        Attribute => depth == 2,
        _ => depth == 1 && follows_bracket,
    }
}
