//! Unreachable-code elimination: turns a branch on constants into a jump, and drops the blocks to
//! which no path from the entry leads. It works on either form of the IR.
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   if 0 != 0 goto B1 else B2
//! B1:
//!   call @trace(n)
//!   goto B2
//! B2:
//!   return n
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   return n
//! }
//! ```

use crate::ir::Function;
use crate::opt::rewrite::exits;
use crate::opt::{Context, Pass};

pub(crate) const UNREACHABLE_CODE: Pass = Pass::new("unreachable-code", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    exits::remove_unreachable(function);
}

#[cfg(test)]
mod tests {
    use super::UNREACHABLE_CODE;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_float_may_differ_from_itself() {
        check_unchanged(
            UNREACHABLE_CODE,
            "function is_nan(x: f32) -> i32 {
            B0:
              if x != x goto B1 else B2
            B1:
              return 1
            B2:
              return 0
            }",
        );
    }
}
