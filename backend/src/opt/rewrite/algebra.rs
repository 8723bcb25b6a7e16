//! The laws of arithmetic: what can be said of one instruction alone.
//!
//! Integers wrap, so they obey the laws of a ring. Floats obey next to none: `x + 0.0` changes
//! `-0.0`, and `x * 0.0` may be a NaN.

use std::cmp::Ordering;

use crate::ir::{Access, Base, BinaryOp, Const, Op, Operand, Reg, Test, Type, UnaryOp};

/// The result of an operator whose operands are all constants. `ty` is the result's.
pub(crate) fn folded(op: &Op, ty: Type) -> Option<Const> {
    match *op {
        // Any value will do for a variable that was given none.
        Op::Forget(Base::Reg(_)) => Some(Const::new(ty, 0)),
        Op::Unary { op, src, .. } => Some(op.evaluate(src.as_const()?, ty)),
        Op::Binary {
            op, left, right, ..
        } => op.evaluate(left.as_const()?, right.as_const()?),
        Op::Compare {
            test, left, right, ..
        } => {
            let holds = test.evaluate(left.as_const()?, right.as_const()?);
            Some(Const::new(ty, holds.into()))
        }
        _ => None,
    }
}

/// One step toward the simplest form, in which a constant stands on the right.
/// `ty` is the result's.
pub(crate) fn simplified(op: &Op, ty: Type) -> Option<Op> {
    let dst = *op.defs().first()?;
    if let Some(value) = folded(op, ty) {
        return Some(Op::Copy {
            dst,
            src: value.into(),
        });
    }

    match *op {
        Op::Binary {
            op, left, right, ..
        } => simplified_binary(dst, op, left, right, ty),
        Op::Compare {
            test,
            left: left @ Operand::Const(_),
            right,
            ..
        } => Some(Op::Compare {
            dst,
            test: test.swapped(),
            left: right,
            right: left,
        }),
        _ => None,
    }
}

fn simplified_binary(
    dst: Reg,
    op: BinaryOp,
    left: Operand,
    right: Operand,
    ty: Type,
) -> Option<Op> {
    let has_constant_first = matches!((left, right), (Operand::Const(_), Operand::Reg(_)));
    if has_constant_first && op.is_commutative() {
        return Some(Op::Binary {
            dst,
            op,
            left: right,
            right: left,
        });
    }

    if ty.is_float() {
        let is_identity = is_float_identity(op, right.as_const()?);
        return is_identity.then_some(Op::Copy { dst, src: left });
    }
    simplified_integers(dst, op, left, right, ty)
}

/// Whether `x op right` is `x` for every float.
fn is_float_identity(op: BinaryOp, right: Const) -> bool {
    match op {
        BinaryOp::Mul | BinaryOp::Div => right.as_float() == 1.0,
        // Only for `+0.0`, whose bits are all zero.
        BinaryOp::Sub => right.bits == 0,
        _ => false,
    }
}

fn simplified_integers(
    dst: Reg,
    op: BinaryOp,
    left: Operand,
    right: Operand,
    ty: Type,
) -> Option<Op> {
    use BinaryOp::*;

    let copy = |src| Some(Op::Copy { dst, src });
    let negate = |src| {
        Some(Op::Unary {
            dst,
            op: UnaryOp::Neg,
            src,
        })
    };
    let zero = Operand::int(ty, 0);

    match (op, left.as_int(), right.as_int()) {
        // The right operand is the operator's identity.
        (Add | Sub | Offset | Or | Xor | Shl | Shr | ShrUnsigned, _, Some(0)) => copy(left),
        (Mul | Div | DivUnsigned, _, Some(1)) | (And, _, Some(-1)) => copy(left),

        // One operand decides the result.
        (Mul | And, _, Some(0)) | (Or, _, Some(-1)) => copy(right),
        (Shl | Shr | ShrUnsigned, Some(0), _) => copy(left),
        (Rem | RemUnsigned, _, Some(1)) | (Rem, _, Some(-1)) => copy(zero),

        (Mul | Div, _, Some(-1)) => negate(left),
        (Sub, Some(0), _) => negate(right),

        (Sub | Xor, ..) if left == right => copy(zero),
        (And | Or, ..) if left == right => copy(left),
        _ => None,
    }
}

/// Gives `dst` what a load would give after a store of `src`.
pub(crate) fn reloaded(dst: Reg, src: Operand, access: Access) -> Op {
    let extended = |op| Op::Unary { dst, op, src };
    let masked = |mask| Op::Binary {
        dst,
        op: BinaryOp::And,
        left: src,
        right: Operand::int(Type::I32, mask),
    };

    match access {
        Access::I8 => extended(UnaryOp::SignExtend8),
        Access::I16 => extended(UnaryOp::SignExtend16),
        Access::U8 => masked(0xff),
        Access::U16 => masked(0xffff),
        Access::Whole(_) => Op::Copy { dst, src },
    }
}

/// The outcome of a comparison, if its operands alone settle it. `ty` is theirs.
pub(crate) fn decided(test: Test, left: Operand, right: Operand, ty: Type) -> Option<bool> {
    if let (Operand::Const(left), Operand::Const(right)) = (left, right) {
        return Some(test.evaluate(left, right));
    }

    // A NaN is not equal to itself.
    let are_equal = left == right && !ty.is_float();
    are_equal.then(|| test.accepts(Some(Ordering::Equal)))
}
