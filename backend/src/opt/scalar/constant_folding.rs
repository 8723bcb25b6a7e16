//! Constant folding: computes at compile time an operator whose operands are all constants.
//! It looks at one instruction at a time (Dragon book, section 8.5).
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   size = mul 4, 25
//!   is_small = 7 < 10
//!   total = add n, size
//!   return total
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   size = 100
//!   is_small = 1
//!   total = add n, size
//!   return total
//! }
//! ```

use crate::ir::{Function, Op};
use crate::opt::rewrite::algebra;
use crate::opt::{Context, Pass};

pub(crate) const CONSTANT_FOLDING: Pass = Pass::new("constant-folding", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    for block in function.blocks.values_mut() {
        for inst in &mut block.insts {
            if let Some(&dst) = inst.op.defs().first()
                && let Some(value) = algebra::folded(&inst.op, function.regs[dst].ty)
            {
                inst.op = Op::Copy {
                    dst,
                    src: value.into(),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CONSTANT_FOLDING;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_division_by_zero_is_left_for_the_run() {
        check_unchanged(
            CONSTANT_FOLDING,
            "function f() -> i32 {
            B0:
              x = div 1, 0
              return x
            }",
        );
    }
}
