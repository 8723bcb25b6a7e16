//! Graphs, and their pictures as DOT and SVG.

mod dot;
mod layered;
mod layout;
mod springs;
mod svg;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glassc_syntax::FileRange;

use crate::views::Line;

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    /// A directed graph is drawn as boxes in layers, and an undirected one as round nodes held by springs.
    pub(crate) undirected: bool,
    /// The first node and the caption of each function's part. No edge leaves its part.
    pub(crate) captions: Vec<(usize, String)>,
}

#[derive(Default)]
pub(crate) struct Node {
    /// Unique in the graph, and free of the user's text.
    pub(crate) id: String,
    /// The line of the view's text form at which the node starts.
    pub(crate) line: usize,
    /// Where a click on the node leads.
    pub(crate) source: Option<FileRange>,
    /// The first is the node's title.
    pub(crate) rows: Vec<Line>,
    /// How many rows after the title, and how many at the end, state facts rather than code.
    pub(crate) facts: (usize, usize),
    pub(crate) tint: Option<Tint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tint {
    /// Inside this many loops.
    Loop(u32),
    /// From 0 for cold to 100 for the hottest.
    Heat(u8),
    /// The colour with this number. Different numbers look different.
    Colour(usize),
    /// Out of play: a spilled register, or a block that never runs. It has a dashed outline.
    Excluded,
}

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
    /// A weaker tie than the others, such as a move.
    Dashed,
}

/// One function's nodes and edges.
struct Part<'a> {
    caption: &'a str,
    nodes: Range<usize>,
    edges: Vec<&'a Edge>,
}

impl Graph {
    pub(crate) fn captioned(caption: impl Into<String>) -> Self {
        Self {
            captions: vec![(0, caption.into())],
            ..Self::default()
        }
    }

    /// Adds the graph of another function, whose text starts at `first_line`.
    pub(crate) fn append(&mut self, other: Self, first_line: usize) {
        let base = self.nodes.len();
        let moved = |node: Node| Node {
            id: format!("n{base}_{}", node.id),
            line: node.line + first_line,
            ..node
        };
        self.undirected |= other.undirected;
        self.captions.push((base, String::new()));
        self.captions.extend(
            other
                .captions
                .into_iter()
                .map(|(first, caption)| (first + base, caption)),
        );
        self.nodes.extend(other.nodes.into_iter().map(moved));
        let moved = |edge: Edge| Edge {
            from: edge.from + base,
            to: edge.to + base,
            ..edge
        };
        self.edges.extend(other.edges.into_iter().map(moved));
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let starts = || {
            self.captions
                .iter()
                .map(|(first, caption)| (*first, caption.as_str()))
        };
        let ends = starts().map(|(first, _)| first).chain([self.nodes.len()]);
        let bounds = [(0, "")]
            .into_iter()
            .chain(starts())
            .zip(ends)
            .filter(|&((first, _), end)| first < end);
        let mut parts: Vec<_> = bounds
            .map(|((first, caption), end)| Part {
                caption,
                nodes: first..end,
                edges: Vec::new(),
            })
            .collect();
        for edge in &self.edges {
            let part = parts.partition_point(|part| part.nodes.end <= edge.from);
            parts[part].edges.push(edge);
        }
        parts
    }
}

const FONT: &str = "DejaVu Sans Mono,Menlo,Consolas,monospace";
const INK: &str = "#1f2328";
const OUTLINE: &str = "#57606a";
const FACT_INK: &str = "#6639ba";

impl Node {
    fn is_fact(&self, row: usize) -> bool {
        row > 0 && (row <= self.facts.0 || row + self.facts.1 >= self.rows.len())
    }

    /// Rules set the title and the facts apart from the code.
    fn has_rule_above(&self, row: usize) -> bool {
        row > 0 && (row == 1 || self.is_fact(row) != self.is_fact(row - 1))
    }
}

impl Tint {
    /// A colour and its opacity, so that a tint suits a light and a dark ground alike.
    fn paint(self) -> (&'static str, f64) {
        const DISTINCT: [&str; 12] = [
            "#1f77e4", "#ff8c00", "#22a83a", "#e5282c", "#9655d8", "#f0d000", "#00bcd0", "#f058c0",
            "#8c5632", "#9ad020", "#203090", "#007868",
        ];
        match self {
            Self::Loop(depth) => ("#218bff", 0.03 + 0.07 * f64::from(depth.min(5))),
            Self::Heat(heat) => ("#ff5a1f", 0.006 * f64::from(heat.min(100))),
            Self::Colour(number) => (
                DISTINCT[number % DISTINCT.len()],
                [0.45, 0.2, 0.7][number / DISTINCT.len() % 3],
            ),
            Self::Excluded => ("#808080", 0.12),
        }
    }
}

impl EdgeKind {
    /// The class for style sheets, and the colour without one.
    fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Plain => ("plain", OUTLINE),
            Self::True => ("true", "#1a7f37"),
            Self::False => ("false", "#cf222e"),
            Self::Back => ("back", "#0969da"),
            Self::Dashed => ("dashed", OUTLINE),
        }
    }

    fn is_dashed(self) -> bool {
        matches!(self, Self::Back | Self::Dashed)
    }
}

/// Text for SVG and for DOT's HTML labels. XML has no way to write most control characters.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' => escaped += &format!("&#{};", u32::from(character)),
            '\t' => escaped.push(' '),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
