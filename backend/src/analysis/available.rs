//! Available expressions: those that every path has computed, with no change to their operands
//! since.
//!
//! ```text
//! in[b] = ⋂ out[p]        out[b] = gen[b] ∪ (in[b] − kill[b])
//! ```
//!
//! After `x = a + b; y = a * c; c = 0`, only `a + b` is available. Any store or call kills
//! every load.

use super::{Direction, GenKill, GenKillBuilder, Group, Meet};
use crate::ir::{Access, Address, BinaryOp, Function, Op, Operand, Test, Type, UnaryOp};

/// The right-hand side of an instruction that does nothing but compute a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    /// With the type of its result.
    Unary(UnaryOp, Operand, Type),
    Binary(BinaryOp, Operand, Operand),
    Compare(Test, Operand, Operand),
    AddressOf(Address),
    Load(Access, Address),
}

impl Expression {
    pub fn of(function: &Function, op: &Op) -> Option<Self> {
        Some(match *op {
            Op::Unary { dst, op, src } => Self::Unary(op, src, function.regs[dst].ty),
            Op::Binary {
                op, left, right, ..
            } => Self::Binary(op, left, right),
            Op::Compare {
                test, left, right, ..
            } => Self::Compare(test, left, right),
            Op::AddressOf { address, .. } => Self::AddressOf(address),
            Op::Load {
                access,
                address,
                volatile: false,
                ..
            } => Self::Load(access, address),
            _ => return None,
        })
    }
}

/// Follows the expressions that are `wanted`.
pub fn available_expressions(
    function: &Function,
    wanted: impl Fn(Expression) -> bool,
) -> GenKill<Expression> {
    let builder = GenKillBuilder::new(Direction::Forward, Meet::Intersection);

    builder.build(function, |available, _, op| {
        let Some(op) = op else { return };

        if let Some(expression) = Expression::of(function, op)
            && wanted(expression)
        {
            for reg in op.uses() {
                available.add_to(Group::Reads(reg), expression);
            }
            if matches!(expression, Expression::Load(..)) {
                available.add_to(Group::ReadsMemory, expression);
            }
            available.generate(expression);
        }

        // This comes second, so that `i = i + 1` does not leave `i + 1` available.
        for &reg in op.defs() {
            available.kill_group(Group::Reads(reg));
        }
        if op.may_write_memory() {
            available.kill_group(Group::ReadsMemory);
        }
    })
}
