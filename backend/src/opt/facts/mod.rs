//! What the passes know about values, memory and the rest of the file. Nothing here changes code.

pub(super) mod alias;
pub(super) mod definitions;
pub(super) mod effects;
pub(super) mod interval;
pub(super) mod program;
pub(super) mod writes;
