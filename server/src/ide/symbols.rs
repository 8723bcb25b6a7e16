//! Finds the symbol under the cursor, and everything that mentions it.

use std::sync::Arc;

use glassc_hir::{Facts, Item, Mention, NodeId, Role, SourceMap, Symbol, SymbolKind};
use glassc_syntax::{FileRange, MacroId, Span, SyntaxKind, SyntaxNode, SyntaxToken};

use super::File;

/// One place where the text names a symbol.
#[derive(Clone)]
pub(crate) struct Occurrence<'db> {
    pub(crate) item: Item<'db>,
    pub(crate) node: NodeId,
    pub(crate) symbol: &'db Arc<Symbol>,
    pub(crate) role: Role,
    map: SourceMap<'db>,
}

impl Occurrence<'_> {
    pub(crate) fn span(&self) -> Span {
        self.map.span(self.node)
    }

    pub(crate) fn declares(&self) -> bool {
        matches!(self.role, Role::Declaration | Role::Definition)
    }
}

/// Whether two symbols are one thing. Each declaration makes a symbol, and they share the place of the first.
pub(crate) fn is_same(a: &Symbol, b: &Symbol) -> bool {
    let has_linkage = |it: &Symbol| {
        it.linked()
            .is_some_and(|linked| linked.linkage != glassc_hir::Linkage::None)
    };
    a.name == b.name && (a.place == b.place || (has_linkage(a) && has_linkage(b)))
}

impl<'db> File<'db> {
    /// What checking an item's header and its body found.
    pub(crate) fn facts(self, item: Item<'db>) -> [&'db Facts; 2] {
        [
            glassc_hir::declared(self.db, item),
            &glassc_hir::typeck(self.db, item).facts,
        ]
    }

    pub(crate) fn occurrences_in(self, item: Item<'db>) -> impl Iterator<Item = Occurrence<'db>> {
        let map = glassc_hir::source_map(self.db, item);
        let all = self
            .facts(item)
            .into_iter()
            .flat_map(|facts| facts.mentions.iter().map(move |mention| (facts, mention)));
        all.map(move |(facts, &Mention { node, symbol, role })| Occurrence {
            item,
            node,
            symbol: &facts[symbol],
            role,
            map,
        })
    }

    /// The token under the cursor. At the border of two, a word or a literal is preferred.
    pub(crate) fn token_at(self, offset: u32) -> Option<SyntaxToken> {
        let is_wordlike = |token: &SyntaxToken| {
            !token.kind().is_trivia()
                && (token.kind().is_word() || token.kind().spelling().is_none())
        };
        let (after, before) = (self.parse().token_at(offset), || {
            self.parse().token_at(offset.checked_sub(1)?)
        });
        after
            .clone()
            .filter(is_wordlike)
            .or_else(|| before().filter(is_wordlike))
            .or(after)
    }

    pub(crate) fn item_of(self, token: &SyntaxToken) -> Option<Item<'db>> {
        let position = self.parse().item_before(token.text_range().start())?;
        self.parse()
            .item_range(position)
            .contains_range(token.text_range())
            .then(|| glassc_hir::items(self.db, self.unit)[position])
    }

    pub(crate) fn occurrence_at(self, offset: u32) -> Option<Occurrence<'db>> {
        let token = self.token_at(offset)?;
        // A macro's argument is in the tree as a part of the expansion.
        let is_call = token.kind() == SyntaxKind::MacroCall;
        let item = self.item_of(&if is_call {
            token.next_token()?
        } else {
            token.clone()
        })?;
        let is_argument = |span: Span| span.is_plain() && span.range.touches(offset);
        let is_here = |it: &Occurrence| {
            if is_call {
                is_argument(it.span())
            } else {
                it.map.tree_range(it.node) == token.text_range()
            }
        };
        // The body knows more of a parameter than the header does.
        self.occurrences_in(item)
            .filter(is_here)
            .last()
            .filter(|it| it.symbol.kind != SymbolKind::Undeclared)
    }

    /// The node that holds the name.
    pub(crate) fn node_of(self, occurrence: &Occurrence) -> Option<SyntaxNode> {
        self.parse()
            .syntax()
            .covering_element(occurrence.map.tree_range(occurrence.node))
            .ancestors()
            .next()
    }

    /// Every occurrence of `symbol`, in headers and macro bodies too.
    pub(crate) fn occurrences_of(self, symbol: &Symbol) -> Vec<Occurrence<'db>> {
        let is_local = symbol.scope.is_some()
            && symbol
                .linked()
                .is_none_or(|linked| linked.linkage == glassc_hir::Linkage::None);
        let home = symbol
            .place
            .filter(|_| is_local)
            .and_then(|place| glassc_hir::item_by_id(self.db, self.unit, place.item));
        let items = if home.is_some() {
            home.as_slice()
        } else {
            glassc_hir::items(self.db, self.unit)
        };
        let mentions = |item: &&Item<'db>| {
            self.facts(**item)
                .iter()
                .any(|facts| facts.symbols.iter().any(|it| is_same(it, symbol)))
        };
        items
            .iter()
            .filter(mentions)
            .flat_map(|&item| self.occurrences_in(item))
            .filter(|it| is_same(it.symbol, symbol))
            .collect()
    }

    pub(crate) fn macro_at(self, offset: u32) -> Option<(FileRange, MacroId)> {
        self.parse()
            .macro_mentions_near(offset)
            .find(|(range, ..)| range.touches(offset))
            .map(|(range, id, _)| (range, id))
    }
}
