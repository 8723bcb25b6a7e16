//! A* search (Hart, Nilsson and Raphael): the next node to visit is the one with the least sum of
//! its cost so far and an estimate of the cost to come.
//!
//! Here the cost is the length of the example, and then the number of its productions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) const SYMBOL_COST: usize = 16;
pub(super) const PRODUCTION_COST: usize = 1;

/// The budget of one search.
pub(super) struct Work<'a> {
    spent: usize,
    limit: usize,
    checkpoint: &'a dyn Fn(),
}

impl<'a> Work<'a> {
    pub(super) fn new(limit: usize, checkpoint: &'a dyn Fn()) -> Self {
        Work {
            spent: 0,
            limit,
            checkpoint,
        }
    }

    pub(super) fn spend(&mut self, amount: usize) {
        self.spent += amount;
    }

    pub(super) fn spent(&self) -> usize {
        self.spent
    }

    pub(super) fn is_left(&self) -> bool {
        (self.checkpoint)();
        self.spent < self.limit
    }
}

/// A way to reach a node.
pub(super) struct Edge<Node, Move> {
    pub(super) by: Move,
    pub(super) to: Node,
    pub(super) cost: usize,
    /// The cost from `to` to a goal. The path found is the cheapest if this is never too high.
    pub(super) estimate: usize,
}

/// A node that has been reached, with the path that led to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Visit(usize);

struct Record<Node, Move> {
    node: Node,
    by: Move,
    from: Option<Visit>,
    cost: usize,
}

pub(super) struct Frontier<Node, Move> {
    records: Vec<Record<Node, Move>>,
    least_cost: FxHashMap<Node, usize>,
    queue: BinaryHeap<Reverse<(usize, Visit)>>,
}

impl<Node: Clone + Eq + Hash, Move: Copy> Frontier<Node, Move> {
    pub(super) fn new() -> Self {
        Frontier {
            records: Vec::new(),
            least_cost: FxHashMap::default(),
            queue: BinaryHeap::new(),
        }
    }

    /// `from` is `None` for a node at which the search starts.
    pub(super) fn push(&mut self, from: Option<Visit>, edge: Edge<Node, Move>) {
        let cost = edge.cost + from.map_or(0, |visit| self.records[visit.0].cost);
        if self
            .least_cost
            .get(&edge.to)
            .is_some_and(|&least| least <= cost)
        {
            return;
        }

        self.least_cost.insert(edge.to.clone(), cost);
        self.queue
            .push(Reverse((cost + edge.estimate, Visit(self.records.len()))));
        self.records.push(Record {
            node: edge.to,
            by: edge.by,
            from,
            cost,
        });
    }

    pub(super) fn pop(&mut self) -> Option<Visit> {
        self.queue.pop().map(|Reverse((_, visit))| visit)
    }

    pub(super) fn node(&self, visit: Visit) -> &Node {
        &self.records[visit.0].node
    }

    /// The moves that led to the node, from the first.
    pub(super) fn path(&self, last: Visit) -> Vec<Move> {
        let visits = std::iter::successors(Some(last), |visit| self.records[visit.0].from);
        let mut moves: Vec<_> = visits.map(|visit| self.records[visit.0].by).collect();
        moves.reverse();
        moves
    }
}
