//! The graph after one step of the allocator, as a table and as a picture.
//!
//! From step to step of a round, nothing in the picture moves. So it always has the first graph in the
//! background, and its texts are padded to one width.

use glassc_backend::machine::Reg;
use glassc_backend::regalloc::{Rule, Step};
use unicode_width::UnicodeWidthStr;

use super::replay::{Fate, Replay};
use super::steps::{self, Explanation};
use crate::graph::{Edge, EdgeKind, Graph, Node, Tint};
use crate::views::columns::{Table, padded};
use crate::views::machine::allocation::{listed, tint};
use crate::views::machine::network::{Network, Vertex, edge};
use crate::views::{Line, Output};

const COLUMNS: [&str; 4] = ["node", "now", "moves", "interferes with"];
/// In columns.
const LEGEND_WIDTH: usize = 72;

pub(super) struct Board<'a> {
    network: &'a Network<'a>,
    replay: Replay,
    /// `None` if the graph has just been built.
    step: Option<Step>,
    explanation: Explanation,
}

impl<'a> Board<'a> {
    /// `taken` counts the steps of the network's round.
    pub(super) fn new(network: &'a Network<'a>, taken: usize) -> Self {
        let steps = &network.round.steps[..taken];
        Self {
            network,
            replay: Replay::new(network, steps),
            step: steps.last().copied(),
            explanation: steps::explain(network.allocation, network.round, taken),
        }
    }

    /// `place` names the step. Returns the line that describes the first node.
    pub(super) fn write(&self, place: &str, output: &mut Output) -> usize {
        output.start_paragraph(place);
        for sentence in self.story() {
            output.push(sentence, None);
        }
        output.push_blank();

        let mut table = Table::with_header(COLUMNS);
        for (vertex, title) in self.network.titles.iter().enumerate() {
            let neighbours = &self.replay.neighbours[vertex];
            let partners = self.replay.partners[vertex].difference(neighbours);
            let cells = [
                title.clone(),
                self.state(vertex),
                self.list(partners),
                self.list(neighbours),
            ];
            table.push(cells, self.network.node(vertex).source);
        }

        let first_line = output.lines.len() + 1;
        table.write(output);
        first_line
    }

    /// `first_line` is what [`Self::write`] returned, if the text has the table.
    pub(super) fn graph(&self, place: &str, first_line: Option<usize>) -> Graph {
        let mut graph = Graph::captioned(self.network.allocation.caption("register allocation"));
        graph.undirected = true;
        graph.edges = self.edges();

        let longest_name = self
            .network
            .round
            .graph
            .nodes()
            .map(|reg| self.name(reg).width());
        let width = ("in ".len() + longest_name.max().unwrap_or(0)).max("degree 10".len());
        for vertex in 0..self.network.vertices.len() {
            graph.nodes.push(Node {
                line: first_line.map_or(0, |first| first + vertex),
                ..self.node(vertex, width)
            });
        }

        let function = &self.network.round.function.name;
        graph.legend = wrapped(&format!("{function}, {place}"));
        graph
            .legend
            .extend(self.story().iter().flat_map(|it| wrapped(it)));
        graph
    }

    fn name(&self, reg: Reg) -> &str {
        self.network.allocation.name(reg)
    }

    fn list<'b>(&self, vertices: impl IntoIterator<Item = &'b usize>) -> String {
        let titles = vertices.into_iter().map(|&it| &*self.network.titles[it]);
        listed(titles.collect::<Vec<_>>().into_iter())
    }

    /// What the step did and why, and the stack after it.
    fn story(&self) -> Vec<String> {
        let Explanation {
            action,
            node,
            reason,
        } = &self.explanation;
        let mut story = vec![match *node {
            Some(node) => format!("{action} {}: {reason}", self.name(node)),
            None => format!("{action}: {reason}"),
        }];

        if let Some(Step::Coalesce {
            kept,
            rule: Rule::Briggs { .. },
            ..
        }) = self.step
        {
            let significant = self.significant_neighbours(kept);
            story.push(format!(
                "of significant degree: {{{}}}",
                self.list(&significant)
            ));
        }

        let stack = self.list(self.replay.stack.iter().rev());
        story.push(format!("stack, from the top: [{stack}]"));
        story
    }

    fn significant_neighbours(&self, reg: Reg) -> Vec<usize> {
        let k = self.network.allocation.colours_for(reg).len();
        let is_significant = |&vertex: &usize| match self.network.vertices[vertex] {
            Vertex::Value(_) => self.replay.degree(self.network, vertex) >= k,
            Vertex::Precoloured(_) => true,
        };

        let own = self.network.position(reg).into_iter();
        let neighbours = own.flat_map(|own| &self.replay.neighbours[own]);
        neighbours.copied().filter(is_significant).collect()
    }

    fn state(&self, vertex: usize) -> String {
        if let Vertex::Precoloured(_) = self.network.vertices[vertex] {
            return "precoloured".into();
        }

        match self.replay.fates[vertex] {
            Fate::InGraph | Fate::Frozen => {
                format!("degree {}", self.replay.degree(self.network, vertex))
            }
            Fate::Coalesced => format!("in {}", self.network.titles[self.replay.aliases[vertex]]),
            Fate::OnStack => "on stack".into(),
            Fate::Coloured(register) => register.to_string(),
            Fate::Spilled => "spilled".into(),
        }
    }

    fn node(&self, vertex: usize, width: usize) -> Node {
        let mut node = self.network.node(vertex);
        let Vertex::Value(reg) = self.network.vertices[vertex] else {
            return node;
        };

        let state = self.state(vertex);
        let indent = " ".repeat(width.saturating_sub(state.width()) / 2);
        node.rows
            .push(Line::new(padded(&(indent + &state), width), None));
        node.is_marked = self.explanation.node == Some(reg);
        node.tint = self.tint(vertex);
        node
    }

    /// A merged value has the colour of its alias, once that has one.
    fn tint(&self, vertex: usize) -> Option<Tint> {
        let alias = self.replay.aliases[vertex];
        match (self.network.vertices[alias], self.replay.fates[alias]) {
            (Vertex::Precoloured(set), _) => set.first().map(tint),
            (_, Fate::Coloured(register)) => Some(tint(register)),
            (_, Fate::InGraph | Fate::Frozen) if alias == vertex => None,
            _ => Some(Tint::Excluded),
        }
    }

    fn edges(&self) -> Vec<Edge> {
        let mut edges = self.network.edges();
        for first in &mut edges {
            first.kind = EdgeKind::Faint;
        }

        for (from, neighbours) in self.replay.neighbours.iter().enumerate() {
            let solid = neighbours.iter().map(|&to| edge(from, to, EdgeKind::Plain));
            let partners = self.replay.partners[from].difference(neighbours);
            let dashed = partners.map(|&to| edge(from, to, EdgeKind::Dashed));
            edges.extend(solid.chain(dashed).filter(|edge| edge.from < edge.to));
        }
        edges
    }
}

/// Breaks a sentence between its words. Every row is [`LEGEND_WIDTH`] wide.
fn wrapped(sentence: &str) -> Vec<String> {
    let mut rows = Vec::new();
    let mut row = String::new();
    for word in sentence.split_inclusive(' ') {
        if row.width() + word.width() > LEGEND_WIDTH {
            rows.push(padded(&row, LEGEND_WIDTH));
            row = "    ".into();
        }
        row += word;
    }
    rows.push(padded(&row, LEGEND_WIDTH));
    rows
}
