//! The middle chapters of Appel's *Modern Compiler Implementation*, the Tiger book.
//!
//! | stage | files | chapter |
//! | --- | --- | --- |
//! | from a typed body to a tree | `translate`, with `frame` | 7 |
//! | canonical trees | `canonical`, `commute` | 8.1 |
//! | basic blocks and traces | `basic_blocks`, `traces` | 8.2 |
//! | instruction selection | `tiling` | 9 |
//!
//! `language` defines the trees, `nodes` walks them, and `listing` writes each stage for a reader.
//!
//! `glassc compile` does not come this way: it goes through `lower` and `isel`. But the result of
//! each stage is a program, and `tests` runs it. The examples are for rv32, where an `int` is as
//! wide as a pointer, as in the book.

mod basic_blocks;
mod canonical;
mod commute;
mod frame;
mod language;
mod listing;
mod nodes;
#[cfg(test)]
mod tests;
mod tiling;
mod traces;
mod translate;

use glassc_hir::typed::Procedure;
use glassc_hir::{Machine, NodeId};

pub use self::listing::{Figure, FigureNode, Line, Listing};
use crate::Checkpoint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    Tree,
    Canonical,
    Traces,
    Tiles,
}

/// A function that has no errors.
pub struct Input<'a> {
    pub procedure: Procedure<'a>,
    pub machine: &'a Machine,
    /// The line on which a node stands. SysY's timers take it as an argument.
    pub line_of: &'a dyn Fn(NodeId) -> u32,
    pub checkpoint: Checkpoint<'a>,
}

/// Something in the function that a stage cannot express.
#[derive(Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// Such as "a bit-field".
    pub what: String,
    pub source: NodeId,
}

impl Refusal {
    fn new(what: impl Into<String>, source: NodeId) -> Self {
        Self {
            what: what.into(),
            source,
        }
    }
}

/// Runs the stages up to `stage`, and shows the work of that one.
pub fn show(stage: Stage, input: &Input<'_>) -> Result<Listing, Refusal> {
    let translate::Procedure { mut frame, body } = translate::translate(input)?;
    if stage == Stage::Tree {
        return Ok(Listing::of_tree(&frame, &body));
    }

    let canonical = canonical::linearize(body, &mut frame, input.checkpoint);
    if stage == Stage::Canonical {
        return Ok(Listing::of_canonical(&frame, &canonical));
    }

    let blocks = basic_blocks::basic_blocks(canonical.statements, &mut frame);
    let schedule = traces::trace_schedule(&blocks, &mut frame);
    if stage == Stage::Traces {
        return Ok(Listing::of_traces(&frame, &blocks, &schedule));
    }

    let tiled = tiling::tile(&schedule.statements, &mut frame, input)?;
    Ok(Listing::of_tiles(&frame, &tiled))
}
