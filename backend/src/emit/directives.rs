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

pub(crate) fn directive(name: &str, operands: impl Display) -> String {
    format!("{INDENT}{name:7} {operands}")
}

/// `kind` is the assembler's word for the symbol's type: `function` or `object`.
pub(super) fn symbol_header(name: &str, binding: Binding, kind: &str) -> Vec<String> {
    let mut lines = Vec::new();
    match binding {
        Binding::Local => {}
        Binding::Global => lines.push(directive(".globl", name)),
        Binding::Weak => lines.push(directive(".weak", name)),
    }

    lines.push(directive(".type", format_args!("{name}, @{kind}")));
    lines.push(format!("{name}:"));
    lines
}

/// The label of a constant that belongs to the function or variable `owner`.
pub(super) fn private_name(owner: &str, number: usize) -> String {
    format!(".L.data.{owner}.{number}")
}
