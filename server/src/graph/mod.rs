//! Graphs, and their pictures as DOT and SVG.

use glassc_syntax::FileRange;

use crate::views::Line;

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
}

pub(crate) struct Node {
    /// Unique in the graph, and free of the user's text.
    pub(crate) id: String,
    /// The line of the view's text form at which the node starts.
    pub(crate) line: usize,
    /// Where a click on the node leads.
    pub(crate) source: Option<FileRange>,
    pub(crate) rows: Vec<Line>,
}

pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) label: String,
}

impl Graph {
    /// Adds the graph of another function, whose text starts at `first_line`.
    pub(crate) fn append(&mut self, other: Self, first_line: usize) {
        let base = self.nodes.len();
        let moved = |node: Node| Node { id: format!("n{base}_{}", node.id), line: node.line + first_line, ..node };
        self.nodes.extend(other.nodes.into_iter().map(moved));
        self.edges.extend(other.edges.into_iter().map(|edge| Edge { from: edge.from + base, to: edge.to + base, ..edge }));
    }
}
