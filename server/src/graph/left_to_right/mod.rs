//! Lays out an automaton from left to right.
//!
//! ```text
//!           +-b-+      +---a---+
//!           v   |      v       |
//! start --> (A)-+ -a-> (B) -b-> ((D))
//! ```
//!
//! A small automaton is drawn as in a textbook: `spine` places the states by the edges that lead
//! onward, and `arcs` bends each edge around what is in its way. If that gives a tangle, `lanes`
//! keeps a free lane for each edge, which takes more room.

mod arcs;
mod columns;
mod lanes;
mod outline;
mod spine;

use super::geometry::{Vector, at, start_arrow_width, text_width};
use super::layout::Layout;
use super::{Ends, Node, Part};

/// The search for arcs compares each edge with all the others.
const MAX_ARCS: usize = 80;
const LABEL_HEIGHT: f64 = 15.0;

/// What a layout needs to know of a graph.
struct Automaton {
    states: Vec<State>,
    moves: Vec<Move>,
}

struct State {
    size: Vector,
    is_round: bool,
    /// The width of its start arrow, with the label.
    start_arrow: Option<f64>,
}

#[derive(Clone, Copy)]
struct Move {
    from: usize,
    to: usize,
    label_size: Vector,
}

pub(super) fn layout(part: &Part<'_>, nodes: &[Node], sizes: &[Vector]) -> Layout {
    let state = |(node, &size): (&Node, &Vector)| State {
        size,
        is_round: node.shape.is_round(),
        start_arrow: node.start.as_deref().map(start_arrow_width),
    };
    let automaton = Automaton {
        states: nodes.iter().zip(sizes).map(state).collect(),
        moves: moves(part),
    };

    let is_round = automaton.states.iter().all(|state| state.is_round);
    if is_round
        && automaton.moves.len() <= MAX_ARCS
        && let Some(layout) = arcs::layout(&automaton, spine::centres(&automaton))
    {
        return layout;
    }
    lanes::layout(&automaton)
}

/// About how many columns the edges pass, in all. The time that a layout takes depends on it.
pub(super) fn columns_passed(part: &Part<'_>) -> usize {
    let mut moves = moves(part);
    moves.retain(|edge| edge.from != edge.to);
    moves.sort_by_key(|edge| edge.earlier());

    let mut columns = vec![0; part.nodes.len()];
    for edge in &moves {
        columns[edge.later()] = columns[edge.later()].max(columns[edge.earlier()] + 1);
    }

    let length = |edge: &Move| columns[edge.later()] - columns[edge.earlier()];
    moves.iter().map(length).sum()
}

fn moves(part: &Part<'_>) -> Vec<Move> {
    let mut moves = Vec::new();
    for edge in &part.edges {
        let Ends { from, to } = part.ends(edge);
        moves.push(Move {
            from,
            to,
            label_size: at(text_width(&edge.label) + 6.0, LABEL_HEIGHT),
        });
    }
    moves
}

impl Move {
    fn earlier(self) -> usize {
        self.from.min(self.to)
    }

    fn later(self) -> usize {
        self.from.max(self.to)
    }
}
