//! Address-mode selection: makes the offset of each access through a pointer fit the 12 bits that a
//! RISC-V load or store has for it.
//!
//! A small constant moves from the pointer into the access. A large offset is split, and its upper
//! part moves into a new base. This is value numbering with another shape, so accesses that lie near
//! one another share that base:
//!
//! ```before
//! function f(p: i64) {
//! B0:
//!   store [p + 8200], 1
//!   store [p + 8204], 2
//!   return
//! }
//! ```
//! ```after
//! function f(p: i64) {
//! B0:
//!   %1: i64 = offset p, 8192L
//!   store [%1 + 8], 1
//!   store [%1 + 12], 2
//!   return
//! }
//! ```
//!
//! The rules are in `values/addresses.rs`.

use super::values::{self, Shape};
use crate::ir::Function;
use crate::opt::{Context, Pass};

pub(crate) const ADDRESS_MODES: Pass = Pass::new("address-modes", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    values::number(function, Shape::Machine, Some(context.program));
}

#[cfg(test)]
mod tests {
    use super::ADDRESS_MODES;
    use crate::opt::testing::check_prevented;

    #[test]
    fn an_offset_that_fits_is_not_split() {
        let text = "function f(p: i64) {
            B0:
              store [p + 2048], 1
              return
            }";
        check_prevented(ADDRESS_MODES, text, "2048", "2047");
    }

    #[test]
    fn a_constant_that_would_not_fit_stays_in_the_pointer() {
        let text = "function f(p: i64) {
            B0:
              q: i64 = offset p, 2000L
              store [q + 40], 1
              return
            }";
        check_prevented(ADDRESS_MODES, text, "q + 40", "q + 48");
    }
}
