//! The typed IRs that courses use: Koopa IR, from Peking University, and LLVM's.
//!
//! Both give each value and each address a type, which our own IR forgets. So they are written from
//! the typed body, in the way that a student's first compiler writes them: every variable is a cell
//! of memory, and every use of it is a load.
//!
//! 1. `translate` turns the typed bodies into the small language of `program`.
//! 2. `koopa` or `llvm` spells that program, with the help of `names`.
//!
//! [`crate::koopa`] goes the other way, and reads Koopa IR.

mod koopa;
mod llvm;
mod names;
mod program;
#[cfg(test)]
mod tests;
mod translate;

use glassc_hir::typed::{Object, Procedure};
use glassc_hir::{NodeId, Target};

use super::listing::Listing;
use super::{Inexpressible, Line, Source};
use crate::Checkpoint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Koopa,
    Llvm,
}

pub struct Input<'a> {
    /// They have no errors, and none is nested.
    pub functions: &'a [Procedure<'a>],
    pub objects: &'a [&'a Object],
    /// The position of the one function to write, rather than the whole program.
    pub only: Option<usize>,
    pub target: Target,
    /// Whether no other file can use a name but `main`, as in a SysY program.
    pub exports_only_main: bool,
    /// The number of the source line of a node in a function, for the contest's timer.
    pub line_of: &'a dyn Fn(usize, NodeId) -> u32,
    pub checkpoint: Checkpoint<'a>,
}

pub fn write(format: Format, input: &Input<'_>) -> Result<Vec<Line>, Inexpressible> {
    let program = translate::program(input, format)?;

    let mut listing = Listing::default();
    match format {
        Format::Koopa => koopa::write(&program, &mut listing)?,
        Format::Llvm => llvm::write(&program, input.target, &mut listing),
    }
    Ok(listing.lines)
}

type Outcome<T> = Result<T, Inexpressible>;

fn refuse<T>(what: impl Into<String>, source: Source) -> Outcome<T> {
    let what = what.into();
    Err(Inexpressible { what, source })
}
