//! Graphs, and their pictures as DOT and SVG.
//!
//! A view fills a [`Graph`] with nodes and edges. Nothing here knows what they stand for.
//!
//! - `dot` writes the graph for Graphviz, which chooses the positions itself.
//! - `svg` draws it. The positions come from `springs` if the graph is undirected. Otherwise its
//!   [`Arrangement`] chooses `layered`, `left_to_right` or `tree`. Each of them gives a `layout`,
//!   in the terms of `geometry`.
//! - `chart` is a listing with bars beside it, which may stand next to a graph.
//! - `style` has the colours, which the two formats share.

mod chart;
mod dot;
mod geometry;
mod layered;
mod layout;
mod left_to_right;
mod line;
mod springs;
mod style;
mod svg;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;

use glassc_syntax::FileRange;

pub(crate) use self::chart::{Bar, Chart, Cover};
pub(crate) use self::line::Line;
pub(crate) use self::style::escape;

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    /// An undirected graph has no arrangement. Its nodes should be round.
    pub(crate) undirected: bool,
    pub(crate) arrangement: Arrangement,
    /// Lines of text below the picture.
    pub(crate) legend: Vec<String>,
    /// Sets of nodes of a tree, each with one outline around it. They do not overlap.
    pub(crate) groups: Vec<Vec<usize>>,
    /// Each caption starts a [`Part`]. They are in the order of the nodes.
    captions: Vec<Caption>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Arrangement {
    /// In layers, like a flow graph.
    #[default]
    TopDown,
    /// In columns, like an automaton. An edge to a later node points to the right, if it can.
    LeftToRight,
    /// A tree or a forest. The children of a node stand below it, in the order of their edges.
    Tree,
}

struct Caption {
    first_node: usize,
    text: String,
    chart: Option<Chart>,
}

#[derive(Default)]
pub(crate) struct Node {
    /// Unique in the graph, and free of the user's text.
    pub(crate) id: String,
    /// The name by which a request picks the node out, if it can.
    pub(crate) name: Option<String>,
    /// The line of the view's text form at which the node starts.
    pub(crate) line: usize,
    /// Where a click on the node leads.
    pub(crate) source: Option<FileRange>,
    /// The title, the code, and the facts.
    pub(crate) rows: Vec<Line>,
    /// How many rows at the end state facts, below the code.
    pub(crate) facts_below: usize,
    /// The same for facts in a column to the right of the code. A box has only one of the two kinds.
    pub(crate) facts_beside: usize,
    pub(crate) tint: Option<Tint>,
    pub(crate) shape: Shape,
    /// It is what the picture is about, and has a thick outline.
    pub(crate) is_marked: bool,
    /// The label of an arrow that points at it from the left, as at an automaton's start state.
    pub(crate) start: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Box,
    /// It grows into an ellipse if its text is long.
    Circle,
    /// An accepting state, or a precoloured node.
    DoubleCircle,
    /// Text with no outline, as in a parse tree.
    Bare,
}

/// What the colour of a node says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tint {
    /// Inside this many loops.
    Loop(u32),
    /// From 0 for cold to 100 for the hottest.
    Heat(u8),
    /// The colour with this number. Different numbers look different.
    Colour(usize),
    /// A spilled register, or a block that never runs. It is grey, with a dashed outline.
    Excluded,
}

/// Its ends are indices into [`Graph::nodes`].
#[derive(Default)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) label: String,
    pub(crate) kind: EdgeKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    #[default]
    Plain,
    True,
    False,
    /// It closes a cycle, and is drawn upward.
    Back,
    /// A weaker link than the others, such as a move in an interference graph.
    Dashed,
    /// It is not drawn, since a row of its node names it. The JSON still has it.
    Listed,
    /// An edge that an undirected graph once had. If there are any, they alone decide where the nodes
    /// stand, so that none moves while the graph changes. Only the SVG has them.
    Faint,
}

/// One function's nodes and edges. No edge leaves its part, so each part is laid out alone.
struct Part<'a> {
    caption: &'a str,
    chart: Option<&'a Chart>,
    /// Whether its boxes have facts beside their code. Its layers then stand closer.
    is_compact: bool,
    nodes: Range<usize>,
    edges: Vec<&'a Edge>,
    groups: Vec<&'a [usize]>,
}

/// The ends of an edge, counted from the first node of its part.
#[derive(Clone, Copy)]
struct Ends {
    from: usize,
    to: usize,
}

impl Graph {
    /// An empty directed graph.
    pub(crate) fn captioned(caption: impl Into<String>) -> Self {
        let caption = Caption {
            first_node: 0,
            text: caption.into(),
            chart: None,
        };
        Self {
            captions: vec![caption],
            ..Self::default()
        }
    }

    pub(crate) fn arranged(self, arrangement: Arrangement) -> Self {
        Self {
            arrangement,
            ..self
        }
    }

    /// Sets a chart beside a graph that has one caption.
    pub(crate) fn set_chart(&mut self, chart: Chart) {
        self.captions[0].chart = Some(chart);
    }

    /// Adds the graph of another function, whose text starts at `first_line`.
    pub(crate) fn append(&mut self, other: Self, first_line: usize) {
        let base = self.nodes.len();
        self.undirected |= other.undirected;
        self.arrangement = other.arrangement;

        // The new nodes are a part of their own, even if they have no caption.
        self.captions.push(Caption {
            first_node: base,
            text: String::new(),
            chart: None,
        });
        for mut caption in other.captions {
            caption.first_node += base;
            self.captions.push(caption);
        }

        for mut node in other.nodes {
            node.id = format!("n{base}_{}", node.id);
            node.line += first_line;
            self.nodes.push(node);
        }

        for mut edge in other.edges {
            edge.from += base;
            edge.to += base;
            self.edges.push(edge);
        }

        for group in other.groups {
            let members = group.into_iter().map(|node| node + base);
            self.groups.push(members.collect());
        }

        for line in other.legend {
            if !self.legend.contains(&line) {
                self.legend.push(line);
            }
        }
    }

    fn has_arrow_heads(&self) -> bool {
        !self.undirected && self.arrangement != Arrangement::Tree
    }

    /// The parts that have any nodes.
    fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        let mut caption = None;
        for next in &self.captions {
            parts.push(self.part(caption, next.first_node));
            caption = Some(next);
        }
        parts.push(self.part(caption, self.nodes.len()));
        parts.retain(|part| !part.nodes.is_empty());

        let is_drawn = |edge: &&Edge| edge.kind != EdgeKind::Listed;
        for edge in self.edges.iter().filter(is_drawn) {
            let owner = parts.partition_point(|part| part.nodes.end <= edge.from);
            parts[owner].edges.push(edge);
        }
        for group in &self.groups {
            let owner = parts.partition_point(|part| part.nodes.end <= group[0]);
            parts[owner].groups.push(group);
        }
        parts
    }

    /// The nodes from those of `caption` up to `end`, so far without their edges and groups.
    fn part<'a>(&self, caption: Option<&'a Caption>, end: usize) -> Part<'a> {
        let nodes = caption.map_or(0, |caption| caption.first_node)..end;
        let has_facts_beside = |node: &Node| node.facts_beside > 0;

        Part {
            caption: caption.map_or("", |caption| &caption.text),
            chart: caption.and_then(|caption| caption.chart.as_ref()),
            is_compact: self.nodes[nodes.clone()].iter().any(has_facts_beside),
            nodes,
            edges: Vec::new(),
            groups: Vec::new(),
        }
    }
}

impl Part<'_> {
    fn ends(&self, edge: &Edge) -> Ends {
        Ends {
            from: edge.from - self.nodes.start,
            to: edge.to - self.nodes.start,
        }
    }
}

impl Edge {
    fn is_inside(&self, group: &[usize]) -> bool {
        group.contains(&self.from) && group.contains(&self.to)
    }
}

impl Shape {
    fn is_round(self) -> bool {
        matches!(self, Self::Circle | Self::DoubleCircle)
    }
}

impl Node {
    fn is_fact(&self, row: usize) -> bool {
        row > 0 && row + self.facts_below + self.facts_beside >= self.rows.len()
    }

    /// The rows that are not beside the code.
    fn main_rows(&self) -> Range<usize> {
        0..self.rows.len() - self.facts_beside
    }

    fn side_rows(&self) -> Range<usize> {
        self.main_rows().end..self.rows.len()
    }

    /// Horizontal rules separate the title, the facts and the code.
    fn has_rule_above(&self, row: usize) -> bool {
        row > 0 && (row == 1 || self.is_fact(row) != self.is_fact(row - 1))
    }

    fn is_dashed(&self) -> bool {
        self.tint == Some(Tint::Excluded)
    }
}
