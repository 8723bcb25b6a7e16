//! The layout of a directive, and the lines that start the definition of a symbol:
//!
//! ```text
//!     .globl  main
//!     .type   main, @function
//! main:
//! ```

use std::fmt::Display;

pub(super) const INDENT: &str = "    ";

/// Who else may use a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    /// Another file's definition of the name wins.
    Weak,
}

impl Binding {
    /// The line that lets other files use `name`, if they may.
    pub(super) fn directive(self, name: &str) -> Option<String> {
        match self {
            Self::Local => None,
            Self::Global => Some(directive(".globl", name)),
            Self::Weak => Some(directive(".weak", name)),
        }
    }
}

pub(crate) fn directive(name: &str, operands: impl Display) -> String {
    format!("{INDENT}{name:7} {operands}")
}

/// `kind` is the assembler's word for the symbol's type: `function` or `object`.
pub(super) fn symbol_header(name: &str, binding: Binding, kind: &str) -> Vec<String> {
    let mut lines = Vec::from_iter(binding.directive(name));
    lines.push(directive(".type", format_args!("{name}, @{kind}")));
    lines.push(format!("{name}:"));
    lines
}

/// The label of a constant that belongs to the function or variable `owner`.
pub(super) fn private_name(owner: &str, number: usize) -> String {
    format!(".L.data.{owner}.{number}")
}
