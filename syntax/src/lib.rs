//! Text to tree: the lexer, the preprocessor and the parser for C, of which SysY is a subset.
//!
//! ```text
//! text --lexer--> tokens --preprocess--> pieces --parser, grammar--> nodes --file--> Parse
//! ```
//!
//! Start with [`Parse::new`], and read its tree through the types in [`ast`].
//!
//! Any text gives a tree, and the tree loses nothing: without the tokens that the preprocessor
//! spliced in, it is the text, byte for byte. This crate knows nothing of salsa, types or editors.

pub mod ast;
mod error;
mod file;
mod flaw;
mod grammar;
mod history;
mod kind;
mod lexer;
pub mod literal;
mod name_set;
mod parser;
mod preprocess;
mod span;
mod splice;
mod stack;
#[cfg(test)]
mod tests;
mod text;

pub use error::{Edit, ErrorKind, SyntaxError};
pub use file::{Item, Parse};
pub use kind::{Language, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};
pub use lexer::{spelling, tokenize};
pub use name_set::{NameHash, NameSet};
pub use preprocess::{
    Feature, Include, Includes, Inclusion, Macro, OpenedHeader, Pragma, Preprocessed,
    PreprocessedLine, Refusal, standard_attribute,
};
pub use span::{Header, MacroId, Span};
pub use stack::{MAX_NESTING, STACK_BYTES, limit_stacks, stack_bytes};
pub use text::{Encoding, FileRange, LineColumn, MAX_FILE_BYTES, Text};

/// A range in the tree. After a macro call or an `#include`, it differs from the [`FileRange`] of
/// the same text.
pub type TreeRange = rowan::TextRange;
/// An offset in the tree.
pub type TreeOffset = rowan::TextSize;
/// An identifier.
pub type Name = smol_str::SmolStr;
