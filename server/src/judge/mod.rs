//! Judges a compiler: finds the programs that it gets wrong, and makes them small.
//!
//! ```text
//! program --compiler--> assembly --runner--> transcript, which is compared with the expected one
//! ```
//!
//! | module | its job |
//! | --- | --- |
//! | [`compiler`] | starts the user's compiler, and keeps it within limits |
//! | [`runner`] | runs what a compiler wrote |
//! | [`ending`] | has the limits of a run, and tells a normal end from a failure |
//! | [`transcript`] | says what the result of a run is, and compares two |
//! | [`finding`] | says which of these steps failed, and how |
//! | [`generate`] | makes random programs |
//! | [`shrink`] | makes a failing program smaller |

mod compiler;
mod ending;
mod finding;
mod generate;
mod runner;
mod shrink;
pub(crate) mod transcript;

pub(crate) use self::compiler::Compiler;
pub(crate) use self::ending::{Cost, Ending, Limits, MAX_OUTPUT_BYTES, Run};
pub(crate) use self::finding::{Finding, Mishap, Step};
pub(crate) use self::generate::{Level, generate};
pub(crate) use self::runner::{Emits, Runner};
pub(crate) use self::shrink::{Oracle, Tree, shrink};
