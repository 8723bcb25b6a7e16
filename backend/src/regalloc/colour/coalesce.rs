//! Conservative coalescing (Appel, section 11.2), and the other things that can happen to a move.
//!
//! If the two ends of `mv %b, %a` do not interfere, they can be one node, and the move disappears.
//! But that node has the neighbours of both, and may be harder to colour. So two nodes are merged
//! only if one of two tests shows that it is safe:
//!
//! - Briggs: the merged node has fewer than K significant neighbours.
//! - George: each significant neighbour of the one already interferes with the other.

use cranelift_entity::EntityRef;

use super::{Colourer, MoveId, MoveState, State};
use crate::machine::{Reg, RegSet};
use crate::regalloc::trace::{Rule, Step};

/// A move is frozen if it fails more often, so that no move is tried a quadratic number of times.
const MOST_FAILURES: u8 = 12;
/// Briggs's test reads both lists of neighbours. It is left out if together they are longer.
const MOST_NEIGHBOURS_FOR_BRIGGS: usize = 1000;

/// The nodes at the two ends of a move.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    /// The physical register if there is one, or else the node with more neighbours.
    pub(super) kept: Reg,
    /// The one that coalescing would merge into the other.
    pub(super) merged: Reg,
}

impl Ends {
    fn virtuals(self) -> impl Iterator<Item = Reg> {
        [self.kept, self.merged]
            .into_iter()
            .filter(|end| end.is_virtual())
    }
}

impl Colourer<'_> {
    pub(super) fn coalesce(&mut self, id: MoveId) {
        if self.moves[id].state != MoveState::Worklist {
            return;
        }
        let ends = self.ends(id);
        let Ends { kept, merged } = ends;

        if kept == merged {
            self.close_move(id, ends);
        } else if self.interferes(kept, merged) {
            let both = [kept, merged];
            self.record(Step::Constrained { ends: both });
            self.close_move(id, ends);
        } else if let Some(rule) = self.briggs(ends).or_else(|| self.george(ends)) {
            self.record(Step::Coalesce { kept, merged, rule });
            self.close_move(id, ends);
            self.combine(ends);
        } else if self.moves[id].failures == MOST_FAILURES {
            self.close_move(id, ends);
        } else {
            self.moves[id].state = MoveState::Active;
            self.moves[id].failures += 1;
            for end in ends.virtuals() {
                self.nodes[end].active_moves.push(id);
            }
        }
    }

    pub(super) fn ends(&mut self, id: MoveId) -> Ends {
        let copy = self.graph.moves[id.index()];
        let mut kept = self.nodes.get_alias(copy.from);
        let mut merged = self.nodes.get_alias(copy.to);

        // As in the book, a physical register has an infinite degree.
        let degree = |reg: Reg| {
            if reg.is_virtual() {
                self.nodes[reg].degree
            } else {
                usize::MAX
            }
        };
        if degree(kept) < degree(merged) {
            std::mem::swap(&mut kept, &mut merged);
        }
        Ends { kept, merged }
    }

    /// Whether `reg`, which may be physical, interferes with `node`.
    fn interferes(&self, reg: Reg, node: Reg) -> bool {
        if reg.is_virtual() {
            self.graph.interferes(reg, node)
        } else {
            !self.colours(node).contains(reg)
        }
    }

    /// Appel's `Conservative`.
    fn briggs(&mut self, Ends { kept, merged }: Ends) -> Option<Rule> {
        let neighbour_count = self.nodes[kept].degree + self.nodes[merged].degree;
        if !kept.is_virtual() || neighbour_count > MOST_NEIGHBOURS_FOR_BRIGGS {
            return None;
        }
        self.prune_neighbours(kept);
        self.prune_neighbours(merged);

        // A neighbour of both counts once, and the merge lowers its degree by one.
        let mut significant = 0;
        for &other in &self.graph.neighbours[kept.index()] {
            let is_borderline = self.nodes[other].degree == self.colours(other).len();
            let stops_being_significant = is_borderline && self.graph.interferes(other, merged);
            if self.is_significant(other) && !stops_being_significant {
                significant += 1;
            }
        }
        for &other in &self.graph.neighbours[merged.index()] {
            if self.is_significant(other) && !self.graph.interferes(other, kept) {
                significant += 1;
            }
        }

        let k = (self.colours(kept) & self.colours(merged)).len();
        (significant < k).then_some(Rule::Briggs { significant, k })
    }

    /// Appel's `OK`, for every neighbour of the node that is merged away.
    fn george(&mut self, Ends { kept, merged }: Ends) -> Option<Rule> {
        // Each colour that `merged` lacks stands for a precoloured neighbour in the book.
        let loses_colours = !(self.colours(kept) - self.colours(merged)).is_empty();
        if kept.is_virtual() && loses_colours {
            return None;
        }
        self.prune_neighbours(merged);

        let is_ok = |&other: &Reg| !self.is_significant(other) || self.interferes(kept, other);
        let all_are_ok = self.graph.neighbours[merged.index()].iter().all(is_ok);
        all_are_ok.then_some(Rule::George)
    }

    /// Merges two nodes.
    fn combine(&mut self, Ends { kept, merged }: Ends) {
        self.enable_moves(merged);
        self.prune_neighbours(merged);
        let adjacent = std::mem::take(&mut self.graph.neighbours[merged.index()]);
        self.nodes[merged].state = State::Coalesced;
        self.nodes[merged].alias = kept;

        // A physical register is not a node. Each neighbour loses a colour in place of an edge.
        if !kept.is_virtual() {
            for other in adjacent {
                self.graph.forbid(other, RegSet::of(kept));
                self.decrement_degree(other);
            }
            return;
        }

        self.inherit(kept, merged);
        for other in adjacent {
            if self.graph.add_edge(kept, other) {
                self.nodes[kept].degree += 1;
            } else {
                self.decrement_degree(other);
            }
        }

        // Its priority has changed, above all if it was only a spill temporary before.
        if self.nodes[kept].state == State::Spill {
            self.add_spill_candidate(kept);
        }
        self.update_worklist(kept);
    }

    /// Gives `kept` the moves, the cost and the limits on colours that `merged` had.
    fn inherit(&mut self, kept: Reg, merged: Reg) {
        // The shorter list is appended to the longer, so that no move is copied often.
        let mut moves = std::mem::take(&mut self.nodes[merged].moves);
        if moves.len() > self.nodes[kept].moves.len() {
            std::mem::swap(&mut moves, &mut self.nodes[kept].moves);
        }
        self.nodes[kept].moves.append(&mut moves);

        self.nodes[kept].open_moves += self.nodes[merged].open_moves;
        self.nodes[kept].cost += self.nodes[merged].cost;
        self.nodes[kept].is_fleeting &= self.nodes[merged].is_fleeting;

        let colours = &mut self.graph.colours;
        colours[kept.index()] = colours[kept.index()] & colours[merged.index()];
    }

    /// Lets the node's moves that failed the tests be tried again.
    pub(super) fn enable_moves(&mut self, node: Reg) {
        while let Some(id) = self.nodes[node].active_moves.pop() {
            if self.moves[id].state == MoveState::Active {
                self.moves[id].state = MoveState::Worklist;
                self.worklist_moves.push_back(id);
            }
        }
    }

    /// Gives up coalescing the node's moves.
    pub(super) fn freeze_moves(&mut self, node: Reg) {
        for id in std::mem::take(&mut self.nodes[node].moves) {
            if self.moves[id].state != MoveState::Closed {
                let ends = self.ends(id);
                self.close_move(id, ends);
            }
        }
    }

    /// Stops considering a move. An end that has no other may then be simplified.
    fn close_move(&mut self, id: MoveId, ends: Ends) {
        self.moves[id].state = MoveState::Closed;
        for end in ends.virtuals() {
            self.nodes[end].open_moves -= 1;
            self.update_worklist(end);
        }
    }
}
