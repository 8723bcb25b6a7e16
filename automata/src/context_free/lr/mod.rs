//! LR automata and their tables.
//!
//! All four methods start from the LR(0) automaton (`lr0`). They differ in the lookaheads on which
//! a state reduces by `A → α`:
//!
//! | method | lookaheads |
//! | --- | --- |
//! | `lr0` | every terminal |
//! | `slr` | FOLLOW(A) |
//! | `lalr` | what can follow A on the paths that lead to this state |
//! | `lr1` | the same, but paths with different lookaheads lead to different states |
//!
//! `table` then makes ACTION and GOTO. `precedence` settles what it can, and `conflict` lists the rest.

mod automaton;
mod budget;
mod closure;
mod conflict;
mod item;
mod lalr;
mod lr0;
mod lr1;
mod precedence;
mod row;
mod slr;
mod table;

pub use automaton::{StateId, Transition};
pub use budget::TooLarge;
pub use conflict::{Conflict, ConflictCounts};
pub use item::{Item, LrItem};
pub use precedence::{Resolution, Settled};
pub use row::Action;
pub use table::LrTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LrMethod {
    Lr0,
    Slr,
    Lalr,
    /// Canonical LR(1).
    Lr1,
}

impl LrMethod {
    /// From the weakest to the strongest.
    pub const ALL: [LrMethod; 4] = [LrMethod::Lr0, LrMethod::Slr, LrMethod::Lalr, LrMethod::Lr1];

    pub fn name(self) -> &'static str {
        match self {
            LrMethod::Lr0 => "LR(0)",
            LrMethod::Slr => "SLR(1)",
            LrMethod::Lalr => "LALR(1)",
            LrMethod::Lr1 => "LR(1)",
        }
    }
}
