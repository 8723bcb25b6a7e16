//! A record of the allocator's reasoning, step by step. The `regalloc` and `interference` views
//! show it.

use super::Home;
use super::graph::Interference;
use crate::machine::liveness::Liveness;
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

/// One attempt to colour the graph.
pub struct Round {
    /// The code at the start of the round.
    pub function: Function,
    pub liveness: Liveness,
    /// The graph before any node was removed or coalesced.
    pub graph: Interference,
    /// What spilling each register would cost, in estimated cycles.
    pub costs: Vec<u64>,
    pub steps: Vec<Step>,
    /// The physical register of each register; `None` if it was spilled.
    pub colours: Vec<Option<Reg>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A node with fewer than `k` neighbours went on the stack.
    Simplify { node: Reg, degree: usize, k: usize },
    /// The two ends of a move became one node.
    Coalesce { kept: Reg, merged: Reg, rule: Rule },
    /// The ends of a move interfere, so the move must stay.
    Constrained { ends: [Reg; 2] },
    /// The allocator gave up coalescing the node's moves.
    Freeze { node: Reg },
    /// A node went on the stack although it may find no colour.
    PotentialSpill { node: Reg, cost: u64, degree: usize },
    /// A node came off the stack.
    Select { node: Reg, choice: Choice },
}

/// The test that showed a coalescing to be safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The merged node has fewer than K significant neighbours.
    Briggs { significant: usize, k: usize },
    /// Each significant neighbour of the one node already interferes with the other.
    George,
}

/// The colour that a node got and why, or why it was spilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The register at the other end of one of the node's moves.
    Partner(Reg),
    /// A register that no neighbour has.
    Free(Reg),
    /// A callee-saved register that the function did not use before.
    NewlySaved(Reg),
    /// Spilling costs less than saving one more register.
    NotWorthSaving,
    /// Its neighbours have every register that it could get.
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
