//! The values of an expression that has only a few: `x & 5` is 0, 1, 4 or 5.
//!
//! With them, the search for paths sees that nothing gets past `case 0` and `case 1` of a
//! `switch (x & 1)`.

use super::values::Values;
use crate::analysis::Expression;
use crate::ir::{BinaryOp, Const, Operand, Type, UnaryOp};

const MAX_VALUE: i64 = 255;

/// `None` if there may be many.
pub(super) fn possible_values(values: &Values<'_>, expression: Expression) -> Option<Vec<i64>> {
    let of_operand = |operand| possible_values(values, values.expression(operand)?);

    match expression {
        Expression::Binary(BinaryOp::Sub, left, Operand::Const(right)) => {
            let minuends = of_operand(left)?.into_iter();
            Some(
                minuends
                    .map(|value| value.wrapping_sub(right.bits))
                    .collect(),
            )
        }
        Expression::Binary(op, _, Operand::Const(right)) if !right.ty.is_float() => {
            with_constant(op, right)
        }
        Expression::Binary(BinaryOp::And, Operand::Const(mask), _) => {
            with_constant(BinaryOp::And, mask)
        }
        Expression::Unary(UnaryOp::Truncate, operand, _) => of_operand(operand),
        Expression::Compare(..) => Some(vec![0, 1]),
        _ => None,
    }
}

/// The results of `x op right`, for every `x`.
fn with_constant(op: BinaryOp, right: Const) -> Option<Vec<i64>> {
    let bits = if right.ty == Type::I64 { 64 } else { 32 };
    let right = right.bits;
    if !(1..=MAX_VALUE).contains(&right) {
        return None;
    }

    Some(match op {
        BinaryOp::And => (0..=right).filter(|value| value & !right == 0).collect(),
        BinaryOp::RemUnsigned => (0..right).collect(),
        BinaryOp::Rem => (1 - right..right).collect(),
        BinaryOp::ShrUnsigned if (1..=8).contains(&(bits - right)) => {
            (0..1 << (bits - right)).collect()
        }
        _ => return None,
    })
}
