//! The tree of scopes as a picture: a box for each scope, with its declarations.

use glassc_hir::SymbolKind;

use super::entry::{Entry, NameSpace};
use super::text::{self, Shown};
use super::tree::{FILE_SCOPE, ScopeId, ScopeTree};
use crate::graph::{Arrangement, Edge, Graph, Node, Tint};
use crate::views::Line;

/// A box lists this many entries. The text has them all.
const MAX_ENTRIES: usize = 16;

pub(super) fn graph(tree: &ScopeTree, shown: &Shown) -> Graph {
    let mut graph = Graph::default().arranged(Arrangement::Tree);
    for (id, scope) in tree.scopes.iter().enumerate() {
        let line = shown.titles.get(&id).copied();
        let is_open = shown.is_stack && line.is_some();
        graph.nodes.push(Node {
            id: id.to_string(),
            line: line.unwrap_or_default(),
            source: (id != FILE_SCOPE).then_some(scope.source),
            rows: rows(tree, id),
            tint: is_open.then_some(Tint::Loop(1)),
            ..Node::default()
        });

        graph.edges.extend(scope.parent.map(|parent| Edge {
            from: parent,
            to: id,
            ..Edge::default()
        }));
    }

    if shown.is_stack {
        let legend = "The tinted scopes are open at the cursor.";
        graph.legend.push(legend.into());
    }
    graph
}

fn rows(tree: &ScopeTree, id: ScopeId) -> Vec<Line> {
    let entries = &tree.scopes[id].entries;
    let mut rows = vec![Line::new(text::title(tree, id), None)];

    for entry in entries.iter().take(MAX_ENTRIES) {
        let mut row = declaration(entry);
        if let Some(hidden) = text::hides(tree, id, entry) {
            row += &format!("  (hides {hidden})");
        }
        rows.push(Line::new(row, Some(entry.source)));
    }

    if entries.len() > MAX_ENTRIES {
        let left_out = entries.len() - MAX_ENTRIES;
        rows.push(Line::new(format!("and {left_out} more"), None));
    }
    if id == FILE_SCOPE {
        rows.extend(text::imported(tree).map(|text| Line::new(format!("({text})"), None)));
    }
    rows
}

/// As C would write it. A member is indented, and so stands below its tag.
fn declaration(entry: &Entry) -> String {
    let symbol = entry.symbol;
    let declared = symbol.ty.declaration(&symbol.name);
    match (&entry.space, &symbol.kind) {
        (NameSpace::Tags, _) => symbol.ty.to_string(),
        (NameSpace::Labels, _) => format!("{}:", symbol.name),
        (NameSpace::Members(..), _) => format!("  .{}: {}", symbol.name, symbol.ty),
        (_, SymbolKind::Typedef) => format!("typedef {declared}"),
        _ => declared,
    }
}
