//! Conditions as jumping code (Aho, Lam, Sethi and Ullman, "Compilers", section 6.6).
//!
//! A condition is given two blocks, and goes to one of them. So `&&`, `||` and `!` compute no
//! value, and skip the operands that cannot matter:
//!
//! ```before
//! int f(int a, int b) { if (a > 0 && !b) return 1; return 2; }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   if a > 0 goto B1 else B3
//! B1:
//!   if b != 0 goto B3 else B2
//! B2:
//!   return 1
//! B3:
//!   return 2
//! }
//! ```

use glassc_hir::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::abi::Shape;
use super::builder::Volatile;
use super::place::{Location, Place};
use super::{Anchor, Lowerer, Value};
use crate::ir::{Block, Op, Operand, Type};

impl Lowerer<'_> {
    /// Ends the block with code that goes to `then` or to `otherwise`.
    pub(super) fn branch(&mut self, id: ExprId, then: Block, otherwise: Block) {
        let body = self.body;
        let expr = &body[id];
        if let Some(value) = body.constant(id) {
            self.code.at(expr.node);
            self.code
                .jump(if value.is_true() { then } else { otherwise });
            return;
        }

        self.hoist(Anchor::Expr(id));
        match expr.kind {
            _ if self.is_hoisted(id) => self.branch_on_value(id, then, otherwise),
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch(operand, otherwise, then),
            ExprKind::Logical {
                all: is_and,
                ref operands,
            } => {
                let (&last, others) = operands
                    .split_last()
                    .expect("a logical operator has operands");
                for &operand in others {
                    let next = self.code.new_block();
                    if is_and {
                        self.branch(operand, next, otherwise);
                    } else {
                        self.branch(operand, then, next);
                    }
                    self.code.resume(next);
                }
                self.branch(last, then, otherwise);
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let left_value = self.value(left);
                let right_value = self.value(right);
                self.code.at(expr.node);
                self.check_operation(op, left_value, right_value, &body[left].ty);
                let comparison = self.comparison(op, left_value, right_value, &body[left].ty);
                self.code.branch(comparison, then, otherwise);
            }
            _ => self.branch_on_value(id, then, otherwise),
        }
    }

    fn branch_on_value(&mut self, id: ExprId, then: Block, otherwise: Block) {
        let expr = &self.body[id];
        let value = self.value(id);
        self.code.at(expr.node);
        let is_true = self.against_zero(BinaryOp::NotEqual, value, &expr.ty);
        self.code.branch(is_true, then, otherwise);
    }

    /// The value of `a && b` or of `a || b`, which is 1 or 0.
    pub(super) fn truth_value(&mut self, condition: ExprId) -> Value {
        let dst = self.code.function.temporary(Type::I32);
        self.either(condition, |this, holds| {
            let src = Operand::int(Type::I32, holds.into());
            this.code.push(Op::Copy { dst, src });
        });
        Value::Scalar(dst.into())
    }

    /// The value of `id`, which is `condition ? then : otherwise`. Both arms write one place.
    pub(super) fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    ) -> Value {
        let ty = &self.body[id].ty;
        let location = match Shape::of(ty) {
            Shape::Void => {
                self.effect(id);
                return Value::Void;
            }
            Shape::Scalar(ty) => Location::Register(self.code.function.temporary(ty)),
            Shape::Memory { size, align, .. } => Location::Memory(self.code.scratch(size, align)),
        };
        let result = Place {
            volatile: Volatile::No,
            ..Place::new(location, ty)
        };

        self.either(condition, |this, holds| {
            let value = this.value(if holds { then } else { otherwise });
            this.write(result, value);
        });
        self.read(result)
    }

    /// Calls `arm` to lower the case that the condition holds and the case that it does not, and
    /// joins the two.
    pub(super) fn either(&mut self, condition: ExprId, mut arm: impl FnMut(&mut Self, bool)) {
        let then = self.code.new_block();
        let otherwise = self.code.new_block();
        let join = self.code.new_block();
        self.branch(condition, then, otherwise);

        for (block, holds) in [(then, true), (otherwise, false)] {
            self.code.resume(block);
            arm(self, holds);
            self.code.jump(join);
        }
        self.code.resume(join);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
