//! Finds the symbol under the cursor, and the places that name it.
//!
//! The checker has resolved the names already: it records a *mention* for each. This file only
//! looks those records up.

use std::sync::Arc;

use glassc_hir::{Facts, Item, Linkage, NodeId, Role, SourceMap, Symbol, SymbolKind};
use glassc_syntax::{FileRange, MacroId, Span, SyntaxKind, SyntaxNode, TreeRange};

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

    pub(crate) fn tree_range(&self) -> TreeRange {
        self.map.tree_range(self.node)
    }

    pub(crate) fn declares(&self) -> bool {
        matches!(self.role, Role::Declaration | Role::Definition)
    }
}

impl<'db> File<'db> {
    /// The declared name under the cursor.
    pub(crate) fn occurrence_at(self, offset: u32) -> Option<Occurrence<'db>> {
        let token = self.token_at(offset)?;

        // A parameter has two records. The last is the body's, which knows more of it.
        let found = if token.kind() == SyntaxKind::MacroCall {
            // A macro's argument is in the tree as a part of the expansion, which follows the call.
            let is_at_cursor = |span: Span| span.is_plain() && span.range.touches(offset);
            self.occurrences_in(self.item_of(&token.next_token()?)?)
                .filter(|found| is_at_cursor(found.span()))
                .last()?
        } else {
            self.occurrences_in(self.item_of(&token)?)
                .filter(|found| found.tree_range() == token.text_range())
                .last()?
        };
        (found.symbol.kind != SymbolKind::Undeclared).then_some(found)
    }

    /// The name of a macro under the cursor, and the definition that holds there.
    pub(crate) fn macro_at(self, offset: u32) -> Option<(FileRange, MacroId)> {
        let mut mentions = self.parse().macro_mentions_near(offset);
        let (range, id, _) = mentions.find(|(range, ..)| range.touches(offset))?;
        Some((range, id))
    }

    /// Every occurrence of `symbol`, in headers and in the expansions of macros too.
    pub(crate) fn occurrences_of(self, symbol: &Symbol) -> Vec<Occurrence<'db>> {
        let home = self.home_of_local(symbol);
        let items = match home {
            Some(_) => home.as_slice(),
            None => self.items(),
        };

        let mut occurrences = Vec::new();
        for &item in items {
            if self.symbols_in(item).any(|other| is_same(other, symbol)) {
                let all = self.occurrences_in(item);
                occurrences.extend(all.filter(|found| is_same(found.symbol, symbol)));
            }
        }
        occurrences
    }

    /// The only item that can name the symbol, if it is local.
    fn home_of_local(self, symbol: &Symbol) -> Option<Item<'db>> {
        if symbol.scope.is_none() || has_linkage(symbol) {
            return None;
        }
        glassc_hir::item_by_id(self.db, self.unit, symbol.place?.item)
    }

    /// Whether the symbol is a variable that a nested function uses, so that a call may change it.
    pub(crate) fn is_captured(self, symbol: &Symbol) -> bool {
        let SymbolKind::Local { id, .. } = symbol.kind else {
            return false;
        };
        (self.home_of_local(symbol))
            .is_some_and(|item| glassc_hir::typeck(self.db, item).is_captured(id))
    }

    /// The definition of the function that the symbol names, which may be a nested one.
    pub(crate) fn definition_of(self, symbol: &Symbol) -> Option<Item<'db>> {
        let name = match symbol.linked() {
            Some(linked) if linked.linkage == Linkage::None => &linked.link,
            _ => &symbol.name,
        };
        glassc_hir::function_named(self.db, self.unit, name)
    }

    /// The occurrences of all symbols in one item.
    pub(crate) fn occurrences_in(self, item: Item<'db>) -> impl Iterator<Item = Occurrence<'db>> {
        let facts = self.facts(item).into_iter();
        facts.flat_map(move |facts| self.occurrences_among(item, facts))
    }

    /// What an item declares at file scope. Its body need not be checked for that.
    pub(crate) fn declarations_at_file_scope(
        self,
        item: Item<'db>,
    ) -> impl Iterator<Item = Occurrence<'db>> {
        self.occurrences_among(item, glassc_hir::declared(self.db, item))
            .filter(|found| found.declares() && found.symbol.scope.is_none())
    }

    fn occurrences_among(
        self,
        item: Item<'db>,
        facts: &'db Facts,
    ) -> impl Iterator<Item = Occurrence<'db>> {
        let map = glassc_hir::source_map(self.db, item);
        facts.mentions.iter().map(move |mention| Occurrence {
            item,
            node: mention.node,
            symbol: &facts[mention.symbol],
            role: mention.role,
            map,
        })
    }

    /// The symbols that an item declares or uses.
    pub(crate) fn symbols_in(self, item: Item<'db>) -> impl Iterator<Item = &'db Arc<Symbol>> {
        let facts = self.facts(item).into_iter();
        facts.flat_map(|facts| &facts.symbols)
    }

    /// What the checker found in an item's declaration, and what it found in its body.
    pub(crate) fn facts(self, item: Item<'db>) -> [&'db Facts; 2] {
        [
            glassc_hir::declared(self.db, item),
            &glassc_hir::typeck(self.db, item).facts,
        ]
    }

    /// The node that holds the name.
    pub(crate) fn node_of(self, occurrence: &Occurrence) -> Option<SyntaxNode> {
        let root = self.parse().syntax();
        let element = root.covering_element(occurrence.tree_range());
        element.ancestors().next()
    }
}

/// Whether two symbols are one thing. Each declaration makes a symbol of its own, but they all
/// have the place of the first.
pub(crate) fn is_same(first: &Symbol, second: &Symbol) -> bool {
    first.name == second.name
        && (first.place == second.place || (has_linkage(first) && has_linkage(second)))
}

/// Whether declarations of the name in other scopes mean the same thing (C17 6.2.2).
pub(crate) fn has_linkage(symbol: &Symbol) -> bool {
    let linked = symbol.linked();
    linked.is_some_and(|linked| linked.linkage != Linkage::None)
}

/// Whether the symbol is a parameter, of a definition or of a prototype.
pub(crate) fn is_parameter(symbol: &Symbol) -> bool {
    match symbol.kind {
        SymbolKind::Local { is_parameter, .. } => is_parameter,
        SymbolKind::PrototypeParameter => true,
        _ => false,
    }
}
