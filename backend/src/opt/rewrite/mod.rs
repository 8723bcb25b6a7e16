//! The changes that several passes make.
//!
//! - `edges` changes the flow graph, and keeps the phis right.
//! - `emitter` writes new instructions.

pub(super) mod edges;
pub(super) mod emitter;
