//! The two table-driven parsers, `predictive` and `shift_reduce`.
//!
//! Each gives a `trace` of its steps, and a `tree` from which the `derivation` is read.
//! Neither recovers from a syntax error.

mod derivation;
mod predictive;
mod shift_reduce;
mod trace;
mod tree;

pub use derivation::{Derivation, DerivationStep};
pub use predictive::parse_predictive;
pub use shift_reduce::parse_shift_reduce;
pub use trace::{Move, Rejection, StackEntry, Step, Trace};
pub use tree::{NodeId, ParseNode, ParseTree};
