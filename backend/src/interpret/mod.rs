//! An interpreter for the IR.
