//! DeRemer and Pennello's *digraph* algorithm: lets sets flow along a relation.
//!
//! `x R y` says that the set of `x` includes the set of `y`.
//!
//! ```text
//! before:  0 {a}        1 {b}     2 {c}        0 R 1,  1 R 2,  2 R 1
//! after:   0 {a, b, c}  1 {b, c}  2 {b, c}
//! ```
//!
//! It is Tarjan's search for strongly connected components. The nodes of a component get the same
//! set, so each pair of the relation costs one union.

use super::TerminalSet;

/// For each node `x`, the nodes `y` with `x R y`.
pub(super) type Relation = Vec<Vec<usize>>;

const UNSEEN: usize = 0;
const FINISHED: usize = usize::MAX;

struct Traversal<'a> {
    relation: &'a Relation,
    sets: &'a mut [TerminalSet],
    /// The nodes whose components are not complete yet.
    stack: Vec<usize>,
    /// For a node on the stack, the least depth of a node that it reaches.
    low: Vec<usize>,
}

/// A call of the recursive algorithm.
struct Visit {
    node: usize,
    depth: usize,
    next_edge: usize,
}

pub(super) fn digraph(relation: &Relation, sets: &mut [TerminalSet]) {
    let low = vec![UNSEEN; relation.len()];
    let mut traversal = Traversal {
        relation,
        sets,
        stack: Vec::new(),
        low,
    };

    for (node, related) in relation.iter().enumerate() {
        if traversal.low[node] == UNSEEN && !related.is_empty() {
            traversal.traverse(node);
        }
    }
}

impl Traversal<'_> {
    fn traverse(&mut self, root: usize) {
        let mut visits = vec![self.enter(root)];

        while let Some(visit) = visits.last_mut() {
            match self.relation[visit.node].get(visit.next_edge) {
                Some(&other) if self.low[other] == UNSEEN => visits.push(self.enter(other)),
                Some(&other) => {
                    self.low[visit.node] = self.low[visit.node].min(self.low[other]);
                    self.include(visit.node, other);
                    visit.next_edge += 1;
                }
                None => {
                    self.leave(visit);
                    visits.pop();
                }
            }
        }
    }

    fn enter(&mut self, node: usize) -> Visit {
        self.stack.push(node);
        let depth = self.stack.len();
        self.low[node] = depth;
        Visit {
            node,
            depth,
            next_edge: 0,
        }
    }

    /// If the node is the first of its component, the others get its set.
    fn leave(&mut self, visit: &Visit) {
        if self.low[visit.node] != visit.depth {
            return;
        }

        while let Some(member) = self.stack.pop() {
            self.low[member] = FINISHED;
            self.include(member, visit.node);
            if member == visit.node {
                break;
            }
        }
    }

    fn include(&mut self, node: usize, other: usize) {
        if let Ok([set, included]) = self.sets.get_disjoint_mut([node, other]) {
            set.union_with(included);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{TerminalSet, digraph};
    use crate::context_free::fixture;

    #[test]
    fn the_nodes_of_a_cycle_get_the_same_set() {
        let grammar = fixture::grammar("S → a b c");
        let terminals = grammar.terminals().take(3);
        let mut sets: Vec<_> = terminals
            .map(|terminal| TerminalSet::of(&grammar, terminal))
            .collect();

        digraph(&vec![vec![1], vec![2], vec![1]], &mut sets);

        let spelled: Vec<_> = sets.iter().map(|set| set.spell(&grammar)).collect();
        assert_eq!(spelled, ["{ a, b, c }", "{ b, c }", "{ b, c }"]);
    }
}
