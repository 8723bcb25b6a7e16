//! The IR's operators on values with shadows: which bytes of a result are unset, and what it points into.

use super::fault::{Fault, Step};
use super::value::Value;
use crate::ir::{BinaryOp, Const, Test, Type, UnaryOp};

pub(super) fn unary(op: UnaryOp, from: Type, to: Type, value: Value) -> Value {
    let bits = op
        .evaluate(
            Const {
                ty: from,
                bits: value.bits,
            },
            to,
        )
        .bits;
    match op {
        UnaryOp::Truncate | UnaryOp::Reinterpret | UnaryOp::SignExtend => value.fitted(to),
        UnaryOp::SignExtend8 => Value {
            unset: value.unset & 1,
            ..Value::number(bits)
        },
        UnaryOp::SignExtend16 => Value {
            unset: value.unset & 3,
            ..Value::number(bits)
        },
        _ => value.with(value, bits),
    }
}

/// Inlined, so that a caller with a constant operator and type keeps only that case.
#[inline(always)]
pub(super) fn binary(op: BinaryOp, ty: Type, left: Value, right: Value) -> Step<Value> {
    let Some(Const { bits, .. }) = op.evaluate(
        Const {
            ty,
            bits: left.bits,
        },
        Const {
            ty,
            bits: right.bits,
        },
    ) else {
        return Err(Fault::DivisionByZero.into());
    };
    let mut result = left.with(right, bits);
    // Bit-fields and small structs are put together and taken apart with these operators, padding and all.
    // Where a byte is only partly set it counts as set: a missed warning is better than a false one.
    match op {
        BinaryOp::Offset => result.provenance = left.provenance,
        _ if result.unset == 0 => {}
        BinaryOp::And => result.unset &= nonzero_bytes(left) & nonzero_bytes(right),
        BinaryOp::Or => result.unset = left.unset & right.unset,
        BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned if result.unset & 0xf != 0xf => {
            result.unset = 0
        }
        _ => {}
    }
    Ok(result)
}

/// The bytes that may be other than zero.
#[cold]
fn nonzero_bytes(value: Value) -> u32 {
    (0..8)
        .filter(|byte| value.bits >> (8 * byte) & 0xff != 0)
        .fold(value.unset, |mask, byte| mask | 1 << byte)
}

#[inline(always)]
pub(super) fn holds(test: Test, ty: Type, left: Value, right: Value) -> bool {
    test.evaluate(
        Const {
            ty,
            bits: left.bits,
        },
        Const {
            ty,
            bits: right.bits,
        },
    )
}
