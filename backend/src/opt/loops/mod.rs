//! The passes on loops. All but `invariants::arithmetic` need SSA form.
//!
//! Four modules describe a loop to the passes:
//!
//! - `nest` finds the loops, and names their parts: preheader, header and latch.
//! - `branch` tells what holds on each edge of a branch.
//! - `variables` finds the basic induction variables, such as `i` in a loop that does `i += 4`.
//! - `counter` finds the one among them that decides when the loop ends.
//!
//! Each of the other modules is a pass, or a pair of passes. `rotation` runs first, since most of
//! the rest expect a loop to be tested at its bottom.

mod branch;
mod countdown;
mod counter;
mod deletion;
mod division;
mod induction;
mod invariants;
mod nest;
mod promotion;
mod rotation;
mod splitting;
mod steps;
mod test_replacement;
mod unrolling;
mod unswitching;
mod variables;

pub(super) use self::countdown::COUNTDOWN;
pub(super) use self::deletion::DELETION;
pub(super) use self::division::INVARIANT_DIVISION;
pub(super) use self::induction::INDUCTION_VARIABLES;
pub(super) use self::invariants::{INVARIANT_ARITHMETIC, INVARIANT_CODE_MOTION};
pub(super) use self::promotion::REGISTER_PROMOTION;
pub(super) use self::rotation::ROTATION;
pub(super) use self::splitting::SPLITTING;
pub(super) use self::steps::LATE_STEPS;
pub(super) use self::test_replacement::TEST_REPLACEMENT;
pub(super) use self::unrolling::{FULL_UNROLLING, UNROLLING};
pub(super) use self::unswitching::UNSWITCHING;
