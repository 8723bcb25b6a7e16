//! Loop unrolling: runs copies of the body one after another, without the tests between them
//! (Muchnick, *Advanced Compiler Design and Implementation*, chapter 17).
//!
//! - `full` is the pass for a short loop with a known trip count, which stops being a loop.
//! - `partial` is the pass for the other loops that have a counter.
//! - `budget` offers the loops to either pass, and limits how much the function grows.
//! - `chain` makes the copies.

mod budget;
mod chain;
mod full;
mod partial;

pub(crate) use self::full::FULL_UNROLLING;
pub(crate) use self::partial::UNROLLING;
