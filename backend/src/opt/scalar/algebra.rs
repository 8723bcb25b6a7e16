//! Constant folding and algebraic simplification: what can be said of one instruction alone.
//!
//! Integers wrap, so they obey the laws of a ring. Floats obey next to none: `x + 0.0` changes `-0.0`, and `x * 0.0`
//! may be a NaN.

use std::cmp::Ordering;

use crate::ir::{Base, BinaryOp, Const, Function, Op, Operand, Test, Type, UnaryOp};
use crate::opt::{Context, Pass};

pub(crate) const CONSTANT_FOLDING: Pass = Pass::new("constant-folding", fold_constants);

pub(crate) const ALGEBRAIC_SIMPLIFICATION: Pass = Pass::new("algebraic-simplification", run);

fn fold_constants(function: &mut Function, _: &mut Context<'_>) {
    rewrite_each(function, |op, ty| {
        folded(op, ty).map(|value| Op::Copy {
            dst: op.defs()[0],
            src: value.into(),
        })
    });
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    rewrite_each(function, simplified);
}

fn rewrite_each(function: &mut Function, rule: impl Fn(&Op, Type) -> Option<Op>) {
    for inst in function
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.insts)
    {
        let Some(&dst) = inst.op.defs().first() else {
            continue;
        };
        while let Some(simpler) = rule(&inst.op, function.regs[dst].ty) {
            inst.op = simpler;
        }
    }
}

/// The result of an operator whose operands are all constants.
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
        } => Some(Const::new(
            ty,
            test.evaluate(left.as_const()?, right.as_const()?).into(),
        )),
        _ => None,
    }
}

/// One step toward the simplest form, in which a constant stands on the right. `ty` is the result's.
pub(crate) fn simplified(op: &Op, ty: Type) -> Option<Op> {
    use BinaryOp::*;
    let dst = *op.defs().first()?;
    let copy = |src| Some(Op::Copy { dst, src });
    if let Some(value) = folded(op, ty) {
        return copy(value.into());
    }
    match *op {
        Op::Binary {
            op,
            left: left @ Operand::Const(_),
            right: right @ Operand::Reg(_),
            ..
        } if op.is_commutative() => Some(Op::Binary {
            dst,
            op,
            left: right,
            right: left,
        }),
        Op::Binary {
            op, left, right, ..
        } if ty.is_float() => {
            let constant = right.as_const()?;
            match (op, constant.as_float()) {
                (Mul | Div, 1.0) => copy(left),
                (Sub, _) if constant.bits == 0 => copy(left),
                _ => None,
            }
        }
        Op::Binary {
            op, left, right, ..
        } => match (op, left.as_int(), right.as_int()) {
            (Add | Sub | Offset | Or | Xor | Shl | Shr | ShrUnsigned, _, Some(0)) => copy(left),
            (Mul | Div | DivUnsigned, _, Some(1)) | (And, _, Some(-1)) => copy(left),
            (Mul | And, _, Some(0)) | (Or, _, Some(-1)) => copy(right),
            (Shl | Shr | ShrUnsigned, Some(0), _) => copy(left),
            (Rem | RemUnsigned, _, Some(1)) | (Rem, _, Some(-1)) => copy(Operand::int(ty, 0)),
            (Mul | Div, _, Some(-1)) => Some(Op::Unary {
                dst,
                op: UnaryOp::Neg,
                src: left,
            }),
            (Sub, Some(0), _) => Some(Op::Unary {
                dst,
                op: UnaryOp::Neg,
                src: right,
            }),
            (Sub | Xor, ..) if left == right => copy(Operand::int(ty, 0)),
            (And | Or, ..) if left == right => copy(left),
            _ => None,
        },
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

/// The outcome of a comparison, if its operands alone settle it. `ty` is theirs.
pub(crate) fn decided(test: Test, left: Operand, right: Operand, ty: Type) -> Option<bool> {
    match (left, right) {
        (Operand::Const(left), Operand::Const(right)) => Some(test.evaluate(left, right)),
        _ => (left == right && !ty.is_float()).then(|| test.accepts(Some(Ordering::Equal))),
    }
}
