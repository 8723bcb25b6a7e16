//! The dataflow solver's worklist. It hands out blocks in rounds, and each round in one fixed
//! order.
//!
//! With the order `B0 B1 B2`, suppose that `B1` changes in round 1. If `B2` depends on it, `B2` is
//! still evaluated in round 1. If `B0` does, it has to wait for round 2.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;

/// A block that is to be evaluated.
#[derive(Clone, Copy)]
pub(super) struct Task<B> {
    /// From 1.
    pub(super) round: usize,
    pub(super) block: B,
}

pub(super) struct Worklist<B> {
    order: Vec<B>,
    /// Each block's place in `order`.
    positions: Vec<usize>,
    /// A block that is not in `order` stays marked, so it is never added.
    is_waiting: Vec<bool>,
    waiting: BinaryHeap<Reverse<Turn>>,
}

/// Turns are compared by their round first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    round: usize,
    position: usize,
}

impl<B: EntityRef> Worklist<B> {
    /// A list whose first round has every block of `order`.
    pub(super) fn new(order: Vec<B>, block_count: usize) -> Self {
        let mut positions = vec![0; block_count];
        for (position, block) in order.iter().enumerate() {
            positions[block.index()] = position;
        }

        let first_round = (0..order.len()).map(|position| Reverse(Turn { round: 1, position }));
        Self {
            waiting: first_round.collect(),
            is_waiting: vec![true; block_count],
            order,
            positions,
        }
    }

    pub(super) fn pop(&mut self) -> Option<Task<B>> {
        let Reverse(Turn { round, position }) = self.waiting.pop()?;
        let block = self.order[position];

        self.is_waiting[block.index()] = false;
        Some(Task { round, block })
    }

    /// Adds `block`, whose input has been changed by the task `cause`.
    pub(super) fn push(&mut self, block: B, cause: Task<B>) {
        if self.is_waiting[block.index()] {
            return;
        }
        self.is_waiting[block.index()] = true;

        let position = self.positions[block.index()];
        let is_ahead = position > self.positions[cause.block.index()];
        let round = if is_ahead {
            cause.round
        } else {
            cause.round + 1
        };
        self.waiting.push(Reverse(Turn { round, position }));
    }
}
