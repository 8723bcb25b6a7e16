//! Deterministic finite automata.
//!
//! As in the Dragon book's pictures there is no dead state: a move that leads nowhere is left out.

use super::{ByteClasses, ByteSet, RuleId};

/// Its states are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dfa {
    pub(super) classes: ByteClasses,
    pub(super) states: Vec<DfaState>,
    /// One for each start state of the NFA, in the same order.
    pub(super) starts: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DfaState {
    /// For each class of bytes, the next state. Narrow numbers keep a large table small.
    pub(super) next: Vec<Option<u32>>,
    /// The rules that match the text that leads here, in their order. The first one wins.
    pub accepts: Vec<RuleId>,
}

impl DfaState {
    pub fn next(&self, class: usize) -> Option<usize> {
        self.next[class].map(|state| state as usize)
    }

    pub fn winner(&self) -> Option<RuleId> {
        self.accepts.first().copied()
    }

    /// The class and the next state of each move.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.next.len()).filter_map(|class| Some((class, self.next(class)?)))
    }
}

impl Dfa {
    pub fn classes(&self) -> &ByteClasses {
        &self.classes
    }

    pub fn states(&self) -> &[DfaState] {
        &self.states
    }

    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    pub fn step(&self, state: usize, byte: u8) -> Option<usize> {
        self.states[state].next(self.classes.class_of(byte)?)
    }

    /// Each state that `state` moves to, with all the bytes that lead there.
    pub fn edges(&self, state: usize) -> Vec<(usize, ByteSet)> {
        let mut edges: Vec<(usize, ByteSet)> = Vec::new();
        for (class, next) in self.states[state].moves() {
            let bytes = self.classes.sets()[class];
            match edges.iter_mut().find(|(target, _)| *target == next) {
                Some((_, known)) => *known = *known | bytes,
                None => edges.push((next, bytes)),
            }
        }
        edges
    }
}
