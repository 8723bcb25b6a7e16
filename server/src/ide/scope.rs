//! The names that are in scope at a cursor.
//!
//! ```c
//! int n, total;
//! int f(int n) {
//!     { int hidden; }
//!     $0 // the parameter `n`, and then `f` and `total`
//! }
//! ```

use std::cmp::Reverse;
use std::sync::Arc;

use glassc_hir::{Item, Symbol, SymbolKind};
use glassc_syntax::SyntaxToken;
use rustc_hash::FxHashSet;

use super::File;
use super::cursor::open_after;
use super::symbols::Occurrence;

/// A name hides only the names of its own name space (C17 6.2.3).
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum NameSpace {
    Ordinary,
    Tag,
    Label,
}

impl NameSpace {
    pub(crate) fn of(symbol: &Symbol) -> Self {
        match symbol.kind {
            SymbolKind::Tag => Self::Tag,
            SymbolKind::Label(_) => Self::Label,
            _ => Self::Ordinary,
        }
    }
}

impl<'db> File<'db> {
    /// The symbols that a name typed after `anchor` could mean, the nearest first.
    /// `None` stands for the start of the file.
    pub(crate) fn visible_after(self, anchor: Option<&SyntaxToken>) -> Vec<&'db Arc<Symbol>> {
        let item = anchor.and_then(|anchor| self.item_before(anchor));
        let mut visible = match (item, anchor) {
            (Some(item), Some(anchor)) => self.locals_after(item, anchor),
            _ => Vec::new(),
        };
        visible.extend(glassc_hir::globals_visible_at(self.db, self.unit, item));

        // The nearest symbol of each name hides the others.
        let mut seen = FxHashSet::default();
        visible.retain(|symbol| seen.insert((&symbol.name, NameSpace::of(symbol))));
        visible
    }

    fn item_before(self, token: &SyntaxToken) -> Option<Item<'db>> {
        let position = self.parse().item_before(token.text_range().start())?;
        Some(self.items()[position])
    }

    fn locals_after(self, item: Item<'db>, anchor: &SyntaxToken) -> Vec<&'db Arc<Symbol>> {
        let Some(open) = open_after(anchor) else {
            return Vec::new();
        };

        let map = glassc_hir::source_map(self.db, item);
        let body = glassc_hir::typeck(self.db, item);
        let procedure = (body.procedures())
            .filter(|procedure| {
                map.tree_range(procedure.node())
                    .contains_range(open.text_range())
            })
            .last();
        let is_visible = |declaration: &Occurrence| {
            let Some(scope) = declaration.symbol.scope else {
                return false;
            };
            let is_earlier = declaration.tree_range().end() <= anchor.text_range().end();
            // A `goto` may jump forward, but not out of a nested function.
            let is_in_reach = match declaration.symbol.kind {
                SymbolKind::Label(_) => body.procedure_around(declaration.node) == procedure,
                _ => is_earlier,
            };
            map.tree_range(scope).contains_range(open.text_range()) && is_in_reach
        };

        let mut declarations: Vec<_> = self
            .occurrences_in(item)
            .filter(Occurrence::declares)
            .filter(is_visible)
            .collect();
        declarations.sort_by_key(|declaration| Reverse(declaration.tree_range().start()));
        declarations.iter().map(|found| found.symbol).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::fixture::Fixture;

    #[test]
    fn the_nearest_name_comes_first_and_hides_the_others() {
        let fixture = Fixture::new("char n; int f(int n) { { int gone; } int a; $0 int later; }");
        let file = fixture.file();

        let visible = file.visible_after(file.token_before(fixture.cursor()).as_ref());
        let declarations: Vec<_> = visible
            .iter()
            .filter(|symbol| symbol.place.is_some())
            .map(|symbol| symbol.ty.declaration(&symbol.name))
            .collect();
        assert_eq!(declarations, ["int a", "int n", "int f(int n)"]);
    }
}
