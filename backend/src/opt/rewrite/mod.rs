//! The changes to code and to the flow graph that several passes make.

pub(super) mod edges;
pub(super) mod emitter;
