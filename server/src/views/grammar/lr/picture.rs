//! The automaton as a graph. A state is a box, with its kernel above the items that the closure adds.
//!
//! With many transitions, nobody could follow the arrows. Then each state has only one arrow into
//! it, and a box lists its other transitions.

use glassc_automata::context_free::{Item, StateId};
use rustc_hash::FxHashMap;

use super::LrView;
use super::item_sets::{ItemLines, Limits};
use crate::graph::{Arrangement, Edge, EdgeKind, Graph, Line, Node, Tint};

const IN_PICTURE: Limits = Limits {
    items: 12,
    lookaheads: 8,
};
const IN_NEIGHBOURHOOD: Limits = Limits {
    items: 5,
    lookaheads: 2,
};
/// With more transitions among the states, most are listed.
const MAX_ARROWS: usize = 30;
const LISTED_PER_ROW: usize = 2;
const MAX_LISTED: usize = 12;

const CONFLICT: Tint = Tint::Heat(35);
const ACCEPTING: Tint = Tint::Loop(1);

impl LrView<'_> {
    pub(super) fn picture(&self, first_lines: &FxHashMap<StateId, usize>) -> Graph {
        let drawn = &self.selection.drawn;
        let mut caption = format!("{} automaton", self.table.method().name());
        if drawn.len() < self.table.state_count() {
            let part = self.selection.describe(drawn.len());
            caption += &format!(" of {} states: {part}", self.table.state_count());
        }

        let mut graph = Graph::captioned(caption).arranged(Arrangement::LeftToRight);
        graph.edges = self.edges();

        for (index, &state) in drawn.iter().enumerate() {
            let is_arrow = |edge: &&Edge| edge.from == index && edge.kind != EdgeKind::Listed;
            let arrows = graph.edges.iter().filter(is_arrow);
            let pointed_at: Vec<StateId> = arrows.map(|edge| drawn[edge.to]).collect();

            let listed = self.spell_transitions(state, |target| !pointed_at.contains(&target));
            graph
                .nodes
                .push(self.node(state, first_lines[&state], &listed));
        }
        graph
    }

    fn edges(&self) -> Vec<Edge> {
        let drawn = &self.selection.drawn;
        let mut edges = Vec::new();

        for (from, &state) in drawn.iter().enumerate() {
            for transition in self.table.transitions(state) {
                if let Ok(to) = drawn.binary_search(&transition.target) {
                    let label = self.context.grammar.name(transition.symbol).to_owned();
                    edges.push(Edge {
                        from,
                        to,
                        label,
                        ..Edge::default()
                    });
                }
            }
        }
        edges.sort_by_key(|edge| (edge.from, edge.to));

        if edges.len() > MAX_ARROWS {
            let mut has_arrow = vec![false; drawn.len()];
            for edge in &mut edges {
                if has_arrow[edge.to] || edge.from == edge.to {
                    edge.kind = EdgeKind::Listed;
                } else {
                    has_arrow[edge.to] = true;
                }
            }
        }
        edges
    }

    fn node(&self, state: StateId, line: usize, listed: &[String]) -> Node {
        let source = self.source(state);
        let is_whole = self.selection.drawn.len() == self.table.state_count();
        let limits = if is_whole {
            IN_PICTURE
        } else {
            IN_NEIGHBOURHOOD
        };
        let ItemLines { kernel, added } = self.item_lines(state, limits, "");

        let mut below = added;
        for row in listed[..listed.len().min(MAX_LISTED)].chunks(LISTED_PER_ROW) {
            below.push(Line::new(row.join(", "), source));
        }
        if listed.len() > MAX_LISTED {
            let more = format!("… {} more transitions", listed.len() - MAX_LISTED);
            below.push(Line::new(more, source));
        }

        let (remark, tint) = self.remark(state);
        let title = Line::new(self.title(state) + remark, source);
        Node {
            id: format!("I{}", state.index()),
            line,
            source,
            facts_below: below.len(),
            rows: [vec![title], kernel, below].concat(),
            tint,
            ..Node::default()
        }
    }

    /// What stands out about the state, in words and as a colour.
    fn remark(&self, state: StateId) -> (&'static str, Option<Tint>) {
        if !self.table.is_reachable(state) {
            ("", Some(Tint::Excluded))
        } else if self
            .conflicts
            .iter()
            .any(|conflict| conflict.state == state)
        {
            (": conflict", Some(CONFLICT))
        } else if self.table.kernel(state).contains(&Item::ACCEPT) {
            (": accept", Some(ACCEPTING))
        } else {
            ("", None)
        }
    }
}
