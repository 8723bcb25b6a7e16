//! A record of the allocator's reasoning, for the views.

use super::Home;
use super::graph::Interference;
use super::liveness::Liveness;
use crate::machine::{Function, Reg};

#[derive(Default)]
pub struct Trace {
    /// The registers that were spilled before any colouring, because far too many were live.
    pub relieved: Vec<Reg>,
    /// Each round but the last ends with spills.
    pub rounds: Vec<Round>,
    /// Where each virtual register ends up.
    pub homes: Vec<Home>,
}

pub struct Round {
    /// The code at the start of the round.
    pub function: Function,
    pub liveness: Liveness,
    pub graph: Interference,
    /// What spilling each register would cost, in estimated cycles.
    pub costs: Vec<u64>,
    pub steps: Vec<Step>,
    /// The physical register of each register; `None` if it was spilled.
    pub colours: Vec<Option<Reg>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Simplify {
        node: Reg,
        degree: usize,
        k: usize,
    },
    Coalesce {
        kept: Reg,
        merged: Reg,
        rule: Rule,
    },
    /// The ends of a move interfere.
    Constrained {
        ends: [Reg; 2],
    },
    Freeze {
        node: Reg,
    },
    PotentialSpill {
        node: Reg,
        cost: u64,
        degree: usize,
    },
    Select {
        node: Reg,
        choice: Choice,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The merged node has fewer than K significant neighbours.
    Briggs { significant: usize, k: usize },
    /// Each significant neighbour of the one node already interferes with the other.
    George,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The register at the other end of one of the node's moves.
    Partner(Reg),
    Free(Reg),
    /// A callee-saved register that the function did not use before.
    NewlySaved(Reg),
    /// Spilling costs less than saving one more register.
    NotWorthSaving,
    NoneLeft,
}

impl Choice {
    pub fn register(self) -> Option<Reg> {
        match self {
            Self::Partner(reg) | Self::Free(reg) | Self::NewlySaved(reg) => Some(reg),
            Self::NotWorthSaving | Self::NoneLeft => None,
        }
    }
}
