//! Typed HIR to IR.
