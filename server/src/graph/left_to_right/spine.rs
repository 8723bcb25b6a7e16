//! Places the states of a small automaton by its *spine*: the edges to later states, without those
//! that only cut a longer way short.
//!
//! ```text
//! edges   0->1  1->2  2->1  2->3  0->3          spine   0 -> 1 -> 2 -> 3
//! ```

use rustc_hash::FxHashSet;

use super::columns::{self, Gaps};
use super::{Automaton, Move};
use crate::graph::geometry::Vector;

const GAPS: Gaps = Gaps {
    rows: 56.0,
    columns: 52.0,
};

pub(super) fn centres(automaton: &Automaton) -> Vec<Vector> {
    let sizes: Vec<_> = automaton.states.iter().map(|state| state.size).collect();
    columns::arrange(&sizes, &spine(automaton), GAPS).centres
}

/// The transitive reduction of the edges that lead to later states.
fn spine(automaton: &Automaton) -> Vec<Move> {
    let count = automaton.states.len();
    let mut onward = automaton.moves.clone();
    onward.retain(|edge| edge.from < edge.to);

    // A longer way is made of edges that start later, or that start here and end earlier.
    onward.sort_by_key(|edge| (count - edge.from, edge.to));

    let mut reaches = vec![FxHashSet::default(); count];
    let mut spine = Vec::new();
    for edge in onward {
        if reaches[edge.from].contains(&edge.to) {
            continue;
        }
        let beyond = reaches[edge.to].clone();
        reaches[edge.from].extend(beyond);
        reaches[edge.from].insert(edge.to);
        spine.push(edge);
    }

    spine.sort_by_key(|edge| (edge.from, edge.to));
    spine
}
