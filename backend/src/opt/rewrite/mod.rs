//! The changes that several passes make.
//!
//! - `edges` changes the flow graph, and keeps the phis right.
//! - `emitter` writes new instructions.

pub(super) mod algebra;
pub(super) mod duplication;
pub(super) mod edges;
pub(super) mod emitter;
pub(super) mod exits;
pub(super) mod hidden_addresses;
pub(super) mod joins;
pub(super) mod reciprocal;
pub(super) mod sweep;
