//! Double negation: `-(-a)` is `a`. The pass looks at pairs of neighbouring instructions.
//!
//! ```before
//! function f(a) -> i32 {
//! B0:
//!   x = neg a
//!   y = neg x
//!   return y
//! }
//! ```
//! ```after
//! function f(a) -> i32 {
//! B0:
//!   x = neg a
//!   y = a
//!   return y
//! }
//! ```

use crate::ir::{Function, Inst, Op, Operand, UnaryOp};
use crate::opt::{Context, Pass};

pub(crate) const DOUBLE_NEGATION: Pass = Pass::new("double-negation", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    for block in function.blocks.values_mut() {
        for index in 1..block.insts.len() {
            if let Some(copy) = cancel(&block.insts[index - 1], &block.insts[index]) {
                block.insts[index].op = copy;
            }
        }
    }
}

/// The copy that does the work of `second`, if that negates the negation in `first`.
fn cancel(first: &Inst, second: &Inst) -> Option<Op> {
    let original = negated_by(first)?;
    let negation = Operand::Reg(first.op.defs()[0]);

    // After `a = neg a`, the original value is gone.
    if negated_by(second)? != negation || original == negation {
        return None;
    }
    Some(Op::Copy {
        dst: second.op.defs()[0],
        src: original,
    })
}

fn negated_by(inst: &Inst) -> Option<Operand> {
    match inst.op {
        Op::Unary {
            op: UnaryOp::Neg,
            src,
            ..
        } => Some(src),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::DOUBLE_NEGATION;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_value_that_was_overwritten_is_not_copied() {
        check_unchanged(
            DOUBLE_NEGATION,
            "function f(a) -> i32 {
            B0:
              a = neg a
              y = neg a
              return y
            }",
        );
    }
}
