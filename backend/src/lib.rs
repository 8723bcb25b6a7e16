//! From a typed body to RISC-V assembly, one function at a time.
//!
//! Start at `driver`, which lists the stages. Passes are plain functions: only `queries` and
//! `driver` know salsa, and nothing here sees syntax or an offset.

pub mod analysis;
pub mod codegen;
pub mod course;
pub mod debug;
#[cfg(test)]
mod doc_examples;
pub mod driver;
pub mod emit;
pub mod fairness;
pub mod frame;
pub mod frame_record;
pub mod interpret;
pub mod ir;
mod isel;
pub mod koopa;
mod lower;
pub mod machine;
pub mod opt;
pub mod queries;
pub mod regalloc;
pub mod tree;
mod verifier;
mod warnings;

pub use lower::{InMemory, Residence};

/// How much the optimiser does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Level {
    O0,
    #[default]
    O1,
    O2,
}

/// Long passes call this now and then. It unwinds when an edit has made their work pointless.
pub type Checkpoint<'a> = &'a dyn Fn();
