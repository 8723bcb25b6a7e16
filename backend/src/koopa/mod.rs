//! Reads Koopa IR, the intermediate form of Peking University's compiler course, and turns it into
//! our own IR, so that the interpreter can run it.
//!
//! ```before
//! fun @twice(%n: i32): i32 {
//! %entry:
//!   @sum = alloc i32
//!   store %n, @sum
//!   %0 = load @sum
//!   %1 = add %0, %n
//!   ret %1
//! }
//! ```
//! ```after
//! function twice(%0) -> i32 {
//! B0:
//!   forget @sum
//!   @sum = %0
//!   %2 = @sum
//!   %3 = add %2, %0
//!   return %3
//! }
//! ```
//!
//! `lexer` and `parser` make the tree of `syntax`, and stop at the first mistake. `lower` checks the
//! names and types as it translates, and reports the first mistake of each function.
//!
//! It accepts what the course's parser accepts, so that a grader holds no surprise. One rule is
//! stricter: a definition must dominate its uses, as LLVM asks at the grader's next step.
//!
//! [`crate::course::typed`] goes the other way, and writes Koopa IR.

mod lexer;
mod lower;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glassc_hir::{Code, NodeId};

use crate::emit::Binding;
use crate::interpret::{self, Data, Missing, Module, Site};
use crate::ir::Function;

/// A mistake in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// In bytes.
    pub range: Range<u32>,
}

/// A text without mistakes, in our own IR.
#[derive(Default)]
pub struct Program {
    functions: Vec<Function>,
    globals: Vec<Data>,
    /// The piece of the text that each node of an origin stands for.
    ranges: Vec<Range<u32>>,
}

/// There is at least one error if it fails.
pub fn read(text: &str) -> Result<Program, Vec<Error>> {
    let items = parser::items(text).map_err(|error| vec![error])?;
    lower::program(&items)
}

impl Program {
    /// Joins it to the interpreter's library.
    pub fn link(&self) -> Result<interpret::Program, Vec<Missing>> {
        let functions: Vec<_> = self.functions.iter().collect();
        let mut module = Module::new(&functions, &[], |_| Binding::Global);
        for global in &self.globals {
            module.define_data(global);
        }
        interpret::Program::link_modules(&[module])
    }

    /// The name of the function, without its `@`, and the bytes of the instruction.
    pub fn locate(&self, site: Site) -> (&str, Range<u32>) {
        let name = &self.functions[site.function].name;
        (name, self.ranges[site.origin.node.index()].clone())
    }

    fn new_node(&mut self, span: Span) -> NodeId {
        self.ranges.push(span.start..span.end);
        NodeId::from_index(self.ranges.len() - 1)
    }
}

/// A piece of the text, in bytes.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: u32,
    end: u32,
}

type Outcome<T> = Result<T, Error>;

fn fail<T>(code: Code, span: Span, message: impl Into<String>) -> Outcome<T> {
    Err(Error {
        code,
        message: message.into(),
        range: span.start..span.end,
    })
}
