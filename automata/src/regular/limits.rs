//! The limits on an automaton. A DFA can be exponentially larger than its pattern:
//! `(a|b)*a(a|b){30}` must remember the last 31 letters, and so it has 2³¹ states.

use std::fmt;

use super::RuleId;

pub const MAX_NFA_STATES: usize = 100_000;
pub const MAX_DFA_STATES: usize = 30_000;
/// A step of the subset construction looks at one state or one move of the NFA.
pub(super) const MAX_STEPS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    NfaStates,
    DfaStates,
    Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooLarge {
    pub limit: Limit,
    /// The rule that adds the most.
    pub rule: RuleId,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NfaStates => write!(f, "the NFA has more than {MAX_NFA_STATES} states"),
            Self::DfaStates => write!(f, "the DFA has more than {MAX_DFA_STATES} states"),
            Self::Steps => write!(f, "the DFA takes more than {MAX_STEPS} steps to build"),
        }
    }
}
