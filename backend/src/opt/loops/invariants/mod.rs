//! Loop-invariant code motion: computes before a loop what would be the same in every iteration.
//!
//! There are two passes, and the user sees both as `invariant-code-motion`.
//!
//! - `arithmetic` is the pass of `-O1`. It moves only what can do no harm.
//! - `memory` is the pass of `-O2`. It also moves loads, divisions and pure calls.
//! - `hoist` is the algorithm that they share.

mod arithmetic;
mod hoist;
mod memory;

pub(crate) use self::arithmetic::INVARIANT_ARITHMETIC;
pub(crate) use self::memory::INVARIANT_CODE_MOTION;
