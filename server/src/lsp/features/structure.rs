//! The structure of code: a file's outline, the workspace's symbols, folds, and selections that
//! grow along the syntax tree.
//!
//! Symbols are made from JSON, because a struct literal would have to name a deprecated field.

use serde_json::json;
use tower_lsp::lsp_types::*;

use crate::ide::outline::{self, Entry, Kind};
use crate::ide::structure::FoldKind;
use crate::lsp::Shared;
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn document_symbols(&self) -> DocumentSymbolResponse {
        let symbols = self
            .language()
            .outline(self.file())
            .iter()
            .filter_map(|entry| self.document_symbol(entry))
            .collect();
        self.forms().document_symbols(&self.document.uri, symbols)
    }

    fn document_symbol(&self, entry: &Entry) -> Option<DocumentSymbol> {
        let fields = json!({
            "name": *entry.name,
            "detail": entry.detail,
            "kind": symbol_kind(entry.kind),
            "range": self.range(entry.whole),
            "selectionRange": self.range(entry.range),
        });
        let mut symbol: DocumentSymbol = serde_json::from_value(fields).ok()?;

        let children = entry
            .children
            .iter()
            .filter_map(|child| self.document_symbol(child));
        symbol.children = Some(children.collect());
        Some(symbol)
    }

    pub(crate) fn folds(&self) -> Vec<FoldingRange> {
        let folds = self
            .language()
            .folds(self.file())
            .into_iter()
            .map(|fold| FoldingRange {
                start_line: fold.first,
                end_line: fold.last,
                kind: fold_kind(fold.kind),
                ..Default::default()
            });
        self.forms().folds(folds.collect())
    }

    /// The smallest selection at `position`. Its parent is the next larger one, and so on.
    pub(crate) fn selection(&self, position: Position) -> Option<SelectionRange> {
        let innermost_first = self
            .language()
            .selections(self.file(), self.offset(position));

        let mut selection = None;
        for range in innermost_first.into_iter().rev() {
            selection = Some(SelectionRange {
                range: self.range(range),
                parent: selection.map(Box::new),
            });
        }
        selection
    }
}

impl Shared {
    pub(crate) fn workspace_symbols(&self, query: &str) -> Vec<SymbolInformation> {
        let found = outline::search(&self.other_files(), query);
        found
            .iter()
            .filter_map(|(entry, location)| self.workspace_symbol(entry, location))
            .collect()
    }

    fn workspace_symbol(
        &self,
        entry: &Entry,
        location: &glassc_hir::Location,
    ) -> Option<SymbolInformation> {
        let fields = json!({
            "name": *entry.name,
            "kind": symbol_kind(entry.kind),
            "location": self.location(location.header.as_ref()?, location.range)?,
        });
        let symbol = serde_json::from_value(fields).ok()?;
        Some(self.abilities().forms.workspace_symbol(symbol))
    }
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Function => SymbolKind::FUNCTION,
        Kind::Constant | Kind::Macro => SymbolKind::CONSTANT,
        Kind::Record => SymbolKind::STRUCT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Enumerator => SymbolKind::ENUM_MEMBER,
        Kind::Field => SymbolKind::FIELD,
        Kind::Type => SymbolKind::CLASS,
        _ => SymbolKind::VARIABLE,
    }
}

fn fold_kind(kind: FoldKind) -> Option<FoldingRangeKind> {
    match kind {
        FoldKind::Code => None,
        FoldKind::Comment => Some(FoldingRangeKind::Comment),
        FoldKind::Includes => Some(FoldingRangeKind::Imports),
    }
}
