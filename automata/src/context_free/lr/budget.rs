//! The limits on an automaton. A few lines of grammar can have millions of states.

use std::fmt;

use super::LrMethod;
use crate::context_free::Grammar;

const MAX_STATES: usize = 50_000;
/// A step handles one item, or 64 terminals of a set. So this also bounds the memory.
const MAX_STEPS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge {
    method: LrMethod,
    limit: Limit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Limit {
    States,
    Steps,
}

pub(super) struct Budget<'a> {
    method: LrMethod,
    steps: usize,
    steps_per_set: usize,
    checkpoint: &'a dyn Fn(),
}

impl<'a> Budget<'a> {
    pub(super) fn new(grammar: &Grammar, method: LrMethod, checkpoint: &'a dyn Fn()) -> Self {
        let steps_per_set = grammar.terminal_count().div_ceil(64);
        Budget {
            method,
            steps: 0,
            steps_per_set,
            checkpoint,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        (self.checkpoint)();
        self.steps += steps;
        self.at_most(self.steps, MAX_STEPS, Limit::Steps)
    }

    pub(super) fn spend_on_sets(&mut self, count: usize) -> Result<(), TooLarge> {
        self.spend(count * self.steps_per_set)
    }

    pub(super) fn allow_states(&self, count: usize) -> Result<(), TooLarge> {
        self.at_most(count, MAX_STATES, Limit::States)
    }

    fn at_most(&self, count: usize, max: usize, limit: Limit) -> Result<(), TooLarge> {
        if count > max {
            return Err(TooLarge {
                method: self.method,
                limit,
            });
        }
        Ok(())
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} automaton is too large: ", self.method.name())?;
        match self.limit {
            Limit::States => write!(f, "it passes the limit of {MAX_STATES} states"),
            Limit::Steps => write!(
                f,
                "its items and lookaheads pass the limit of {MAX_STEPS} steps"
            ),
        }
    }
}

impl std::error::Error for TooLarge {}

#[cfg(test)]
mod tests {
    use crate::context_free::{LrMethod, LrTable, fixture};

    /// The automaton must remember which of the last 20 terminals were `a`.
    #[test]
    fn an_automaton_that_explodes_is_refused() {
        let chain: Vec<_> = (0..20)
            .map(|n| format!("A{n} → a A{0} | b A{0}", n + 1))
            .collect();
        let exploding = fixture::grammar(&format!(
            "S → a S | b S | a A0; {}; A20 → c",
            chain.join(";")
        ));

        let refusal = LrTable::new(&exploding, LrMethod::Lalr, &|| {}).unwrap_err();
        assert_eq!(
            refusal.to_string(),
            "the LALR(1) automaton is too large: it passes the limit of 50000 states"
        );
    }
}
