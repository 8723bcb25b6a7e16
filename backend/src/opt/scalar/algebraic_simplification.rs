//! Algebraic simplification: applies identities such as `x + 0 = x` to one instruction at a time
//! (Dragon book, section 8.5). The laws themselves are in `rewrite/algebra.rs`.
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   a = mul 1, n
//!   b = sub a, a
//!   c = sub 0, b
//!   return c
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   a = n
//!   b = 0
//!   c = neg b
//!   return c
//! }
//! ```

use crate::ir::Function;
use crate::opt::rewrite::algebra;
use crate::opt::{Context, Pass};

pub(crate) const ALGEBRAIC_SIMPLIFICATION: Pass = Pass::new("algebraic-simplification", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    for block in function.blocks.values_mut() {
        for inst in &mut block.insts {
            let Some(&dst) = inst.op.defs().first() else {
                continue;
            };

            // One law may open the way to another: `1 * n` becomes `n * 1`, and then `n`.
            while let Some(simpler) = algebra::simplified(&inst.op, function.regs[dst].ty) {
                inst.op = simpler;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ALGEBRAIC_SIMPLIFICATION;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn floats_do_not_obey_the_laws_of_integers() {
        check_unchanged(
            ALGEBRAIC_SIMPLIFICATION,
            "function f(x: f32) -> f32 {
            B0:
              loses_a_sign: f32 = add x, 0.0f
              may_be_nan: f32 = mul x, 0.0f
              may_be_nan_too: f32 = sub x, x
              return may_be_nan
            }",
        );
    }
}
