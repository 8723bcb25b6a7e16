//! What yacc files and textbook grammars share: all that comes after reading them.
//!
//! ```text
//! text → tree → reading → numbering → grammar → sets, lr_table(method), classes
//!               └─ positions and actions ─┘     └─ no positions and no actions ─┘
//! ```
//!
//! Each step is a query of [`GrammarFile`]. An edit in an action or a comment gives an equal
//! `grammar`, so nothing to the right of it runs again.

// From the text to the tables.
mod limits;
pub(crate) mod numbering;
mod queries;
pub(crate) mod reading;
pub(super) mod tree;

// The features.
pub(super) mod colours;
pub(super) mod completion;
pub(super) mod diagnostics;
pub(super) mod hover;
pub(super) mod navigation;
pub(super) mod outline;
pub(super) mod rewriting;
pub(super) mod structure;

#[cfg(test)]
pub(super) mod fixture;
#[cfg(test)]
mod tests;

pub(crate) use self::queries::{GrammarFile, Notation};
