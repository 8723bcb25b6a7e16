//! The algorithms of a compiler's front end, one to a file, under the textbook's names.
//!
//! This crate knows nothing of C, of file formats or of editors.
//!
//! - [`regular`]: regular expressions, finite automata and scanning.
//! - [`context_free`]: grammars, LL and LR tables, and parsing.

pub mod context_free;
pub mod regular;
