//! Text to tree: the lexer, the preprocessor and a recursive-descent parser for C, of which SysY is a subset.
//!
//! Any text gives a tree. Dropping the tokens that the preprocessor spliced in gives the text back byte for byte.
//! This crate knows nothing of salsa, types or editors.

mod ahead;
pub mod ast;
mod build;
mod chunk;
mod error;
mod grammar;
mod history;
mod kind;
mod lexer;
pub mod literal;
mod parse;
mod parser;
mod preprocess;
mod splice;
mod stack;
#[cfg(test)]
mod tests;
mod text;

pub use chunk::Item;
pub use error::{Edit, ErrorKind, Span, SyntaxError};
pub use kind::{Language, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};
pub use lexer::{spelling, tokenize};
pub use parse::{MAX_FILE_BYTES, Parse};
pub use preprocess::{Header, Include, Includes, Macro, MacroId, Refusal};
pub use stack::{MAX_NESTING, STACK_BYTES, limit_stacks, stack_bytes};
pub use text::{Encoding, FileRange, LineColumn, Text};

/// A range in the tree. It differs from the [`FileRange`] of the same text once a macro or a header precedes it.
pub type TreeRange = rowan::TextRange;
/// An offset in the tree.
pub type TreeOffset = rowan::TextSize;
/// An identifier.
pub type Name = smol_str::SmolStr;
