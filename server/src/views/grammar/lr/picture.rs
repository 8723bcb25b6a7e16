//! The automaton as a graph. A state is a box, with its kernel above the items that the closure adds.

use glassc_automata::context_free::{Item, StateId};
use rustc_hash::FxHashMap;

use super::LrView;
use super::item_sets::{ItemLines, Limits};
use crate::graph::{Arrangement, Edge, Graph, Line, Node, Tint};

const IN_PICTURE: Limits = Limits {
    items: 12,
    lookaheads: 8,
};
const CONFLICT: Tint = Tint::Heat(35);
const ACCEPTING: Tint = Tint::Loop(1);

impl LrView<'_> {
    pub(super) fn picture(&self, first_lines: &FxHashMap<StateId, usize>) -> Graph {
        let drawn = &self.selection.drawn;
        let mut caption = format!("{} automaton", self.table.method().name());
        if drawn.len() < self.table.state_count() {
            caption += &format!(
                ": {}, of {}",
                self.selection.describe(drawn.len()),
                self.table.state_count()
            );
        }

        let mut graph = Graph::captioned(caption).arranged(Arrangement::LeftToRight);
        for (from, &state) in drawn.iter().enumerate() {
            graph.nodes.push(self.node(state, first_lines[&state]));

            for transition in self.table.transitions(state) {
                if let Ok(to) = drawn.binary_search(&transition.target) {
                    let label = self.context.grammar.name(transition.symbol).to_owned();
                    graph.edges.push(Edge {
                        from,
                        to,
                        label,
                        ..Edge::default()
                    });
                }
            }
        }

        graph.edges.sort_by_key(|edge| (edge.from, edge.to));
        graph
    }

    fn node(&self, state: StateId, line: usize) -> Node {
        let source = self.source(state);
        let ItemLines { kernel, added } = self.item_lines(state, IN_PICTURE, "");
        let facts_below = added.len();

        let has_conflict = self
            .conflicts
            .iter()
            .any(|conflict| conflict.state == state);
        let accepts = self.table.kernel(state).contains(&Item::ACCEPT);
        let (remark, tint) = if !self.table.is_reachable(state) {
            ("", Some(Tint::Excluded))
        } else if has_conflict {
            (": conflict", Some(CONFLICT))
        } else if accepts {
            (": accept", Some(ACCEPTING))
        } else {
            ("", None)
        };
        let title = Line::new(self.title(state) + remark, source);

        Node {
            id: format!("I{}", state.index()),
            line,
            source,
            rows: [vec![title], kernel, added].concat(),
            facts_below,
            tint,
            ..Node::default()
        }
    }
}
