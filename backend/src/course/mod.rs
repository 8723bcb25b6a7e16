//! The formats of compiler courses: Eeyore and Tigger from Peking University's MiniC, and a stack
//! machine.
//!
//! They know only 32-bit integers and five arithmetic operators, fewer than the optimiser uses. So
//! they are written from the IR as it is first lowered, in two steps:
//!
//! 1. `narrow` turns the IR into the small language of `program`, which says no more than Eeyore
//!    can. It refuses what does not fit.
//! 2. `eeyore`, `tigger` or `stack` writes that program to a `listing`.
//!
//! [`typed`] has the formats whose values have types: Koopa IR and LLVM's.

mod eeyore;
mod listing;
mod narrow;
mod program;
mod stack;
#[cfg(test)]
mod testing;
mod tigger;
pub mod typed;

use glassc_hir::Place;
use glassc_hir::typed::Object;

use self::listing::Listing;
use crate::Checkpoint;
use crate::ir::{self, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Eeyore,
    Tigger,
    Stack,
}

/// What a line, or a refusal, comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Declaration(Place),
    /// A position in [`Input::functions`], and an origin in that function.
    Code(usize, Origin),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub source: Option<Source>,
}

/// Something that a format has no way to say.
#[derive(Debug, PartialEq, Eq)]
pub struct Inexpressible {
    /// It completes the sentence "Eeyore cannot express …".
    pub what: String,
    pub source: Source,
}

pub struct Input<'a> {
    pub functions: &'a [&'a ir::Function],
    pub objects: &'a [&'a Object],
    /// The position of the one function to write, rather than the whole program.
    pub only: Option<usize>,
    /// Whether the program has pointers other than array parameters, and so might compare one with
    /// null.
    pub has_pointers: bool,
    /// The number of the source line of an origin in a function, for the contest's timer.
    pub line_of: &'a dyn Fn(usize, Origin) -> u32,
    pub checkpoint: Checkpoint<'a>,
}

pub fn write(format: Format, input: &Input<'_>) -> Result<Vec<Line>, Inexpressible> {
    let program = narrow::program(input)?;

    let mut listing = Listing::default();
    match format {
        Format::Eeyore => eeyore::write(&program, &mut listing),
        Format::Tigger => tigger::write(program, &mut listing, input.checkpoint)?,
        Format::Stack => stack::write(&program, &mut listing),
    }
    Ok(listing.lines)
}
