//! The machine IR.
