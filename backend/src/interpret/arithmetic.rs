//! The IR's operators on values with shadows. The IR computes the bits of a result. This file
//! decides which of its bytes are unset, and what it points into.

use super::fault::{Fault, Step};
use super::value::Value;
use crate::ir::{BinaryOp, Test, Type, UnaryOp};

/// The lowest four bytes, in a mask of unset bytes.
const WHOLE_INT: u32 = 0b1111;

pub(super) fn unary(op: UnaryOp, from: Type, to: Type, value: Value) -> Value {
    let mut result = value.derived(op.evaluate(value.typed(from), to).bits);
    match op {
        // These keep the provenance, so a pointer survives a cast to an integer and back.
        UnaryOp::Truncate | UnaryOp::Reinterpret | UnaryOp::SignExtend => result = value.fitted(to),
        UnaryOp::SignExtend8 => result.unset &= 0b1,
        UnaryOp::SignExtend16 => result.unset &= 0b11,
        _ => {}
    }
    result
}

/// Inlined, so that a caller with a constant operator and type keeps only that case.
#[inline(always)]
pub(super) fn binary(op: BinaryOp, ty: Type, left: Value, right: Value) -> Step<Value> {
    let Some(constant) = op.evaluate(left.typed(ty), right.typed(ty)) else {
        return Err(Fault::DivisionByZero.into());
    };
    let mut result = left.combined(right, constant.bits);

    // Bit-fields and small structs are put together and taken apart with `&`, `|` and shifts,
    // together with their unset padding. A byte that is only partly set counts as set, since a
    // missed warning is better than a false one.
    match op {
        BinaryOp::Offset => result.provenance = left.provenance,
        _ if result.unset == 0 => {}
        BinaryOp::And => result.unset &= nonzero_bytes(left) & nonzero_bytes(right),
        BinaryOp::Or => result.unset = left.unset & right.unset,
        BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned
            if result.unset & WHOLE_INT != WHOLE_INT =>
        {
            result.unset = 0;
        }
        _ => {}
    }
    Ok(result)
}

/// A mask of the bytes that may be other than zero.
#[cold]
fn nonzero_bytes(value: Value) -> u32 {
    let mut mask = value.unset;
    for (position, byte) in value.bits.to_le_bytes().into_iter().enumerate() {
        if byte != 0 {
            mask |= 1 << position;
        }
    }
    mask
}

/// The result of a test as 0 or 1. Its lowest byte is unset if any byte of an operand is.
#[inline(always)]
pub(super) fn compare(test: Test, ty: Type, left: Value, right: Value) -> Value {
    let mut result = Value::number(holds(test, ty, left, right).into());
    result.unset = u32::from(left.unset | right.unset != 0);
    result
}

#[inline(always)]
pub(super) fn holds(test: Test, ty: Type, left: Value, right: Value) -> bool {
    test.evaluate(left.typed(ty), right.typed(ty))
}
