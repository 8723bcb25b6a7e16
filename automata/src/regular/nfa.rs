//! Nondeterministic finite automata, in the form that Thompson's construction gives them.

use fixedbitset::FixedBitSet;

use super::{ByteSet, RuleId};

/// Its states are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nfa {
    pub(super) states: Vec<NfaState>,
    pub(super) starts: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NfaState {
    /// The bytes on which it moves to the state with the next number. No other move leads there.
    pub symbol: Option<ByteSet>,
    /// Where it moves on ε.
    pub epsilon: Vec<usize>,
    /// The rule that it is a part of. A start state that several rules share has none.
    pub rule: Option<RuleId>,
    pub is_accepting: bool,
}

impl Nfa {
    pub fn states(&self) -> &[NfaState] {
        &self.states
    }

    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// The sets of bytes on its moves.
    pub fn symbols(&self) -> impl Iterator<Item = ByteSet> {
        self.states.iter().filter_map(|state| state.symbol)
    }

    /// The book's `move(T, a)`.
    pub(super) fn move_on(&self, states: &[usize], byte: u8) -> Vec<usize> {
        let moves = |&&state: &&usize| {
            let symbol = self.states[state].symbol;
            symbol.is_some_and(|set| set.contains(byte))
        };
        states.iter().filter(moves).map(|state| state + 1).collect()
    }

    pub(super) fn any_accepts(&self, states: &[usize]) -> bool {
        states.iter().any(|&state| self.states[state].is_accepting)
    }
}

/// Computes the book's `ε-closure(T)` many times over, each in a time that fits its result.
pub(super) struct EpsilonClosure<'a> {
    nfa: &'a Nfa,
    /// Empty between two calls.
    seen: FixedBitSet,
}

impl<'a> EpsilonClosure<'a> {
    pub(super) fn new(nfa: &'a Nfa) -> Self {
        let seen = FixedBitSet::with_capacity(nfa.states.len());
        Self { nfa, seen }
    }

    /// The states that `states` reach on ε alone, in increasing order.
    pub(super) fn of(&mut self, states: &[usize]) -> Vec<usize> {
        let mut closure = Vec::new();
        let mut stack = states.to_vec();
        while let Some(state) = stack.pop() {
            if !self.seen.put(state) {
                closure.push(state);
                stack.extend_from_slice(&self.nfa.states[state].epsilon);
            }
        }

        for &state in &closure {
            self.seen.remove(state);
        }
        closure.sort_unstable();
        closure
    }
}
