//! Debug information, in the format DWARF 4. It tells a debugger how the code relates to its source.
//!
//! ```text
//!     .file   1 "twice.c"
//! twice:
//!     .cfi_startproc
//!     .loc    1 3                 the next instructions come from line 3 of file 1
//!     addi    sp, sp, -16
//!     .cfi_def_cfa sp, 16         from here on, the caller's sp is sp + 16
//!     …
//!     .section .debug_info        the functions and the variables, with their types
//! ```
//!
//! The assembler builds the table of lines from `.loc`, and the table of frames from `.cfi_…`. All
//! of this is added to finished code, so it never changes an instruction.
//!
//! | file | its job |
//! | --- | --- |
//! | `frames` | finds the frame at each instruction |
//! | `residents` | finds the variables that are in registers there |
//! | `flow` | the jumps that those two follow |
//! | `program` | what is to be described: functions, inlined calls and variables |
//! | `writer`, `ranges` | put the directives among the code, and note where things hold |
//! | `symbols`, `types` | make the entries of `.debug_info` |
//! | `dwarf` | writes those entries |
//!
//! `driver/debug` gathers what these need from the database.

mod dwarf;
mod flow;
mod frames;
mod program;
mod ranges;
mod residents;
mod symbols;
mod types;
mod writer;

use std::path::{Path, PathBuf};

pub(crate) use self::frames::frame_directives;
pub(crate) use self::program::{
    Function, InFrame, InRegister, InlinedCall, Instruction, Line, Local, SourceLine, Variable,
};
pub(crate) use self::residents::{Resident, residents};
pub(crate) use self::writer::Writer;

/// What to tell a debugger.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DebugOptions {
    /// The source file, as the user named it.
    pub file: PathBuf,
    /// The folder from which that name starts.
    pub folder: PathBuf,
    /// `-g`: the lines, the names and the types.
    pub describes_source: bool,
    /// `-funwind-tables`: the table of frames is loaded with the program, which can then walk its
    /// own stack.
    pub has_unwind_tables: bool,
    /// `-fdebug-prefix-map`. The last that fits a path holds.
    pub prefix_maps: Vec<PrefixMap>,
}

/// A path that starts with `old` is written as if it started with `new`.
#[derive(Clone, Debug)]
pub struct PrefixMap {
    pub old: PathBuf,
    pub new: PathBuf,
}

impl PrefixMap {
    /// `path` after the last of `maps` that fits it.
    pub fn apply(maps: &[Self], path: &Path) -> PathBuf {
        let replaced = |map: &Self| {
            let rest = path.strip_prefix(&map.old).ok()?;
            Some(map.new.iter().chain(rest).collect())
        };
        maps.iter().rev().find_map(replaced).unwrap_or(path.into())
    }
}
