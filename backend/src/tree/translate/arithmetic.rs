//! Operators and conversions. As in the book, `-n` is `0 - n`, and `~n` is `n ^ -1`.
//!
//! ```before
//! float f(int n, float x) { return -n * x; }
//! ```
//! ```after
//! function f(n, x)
//! SEQ(
//!   MOVE(TEMP %RV, BINOP(MUL, UNOP(ITOF, BINOP(MINUS, CONST 0, TEMP n)), TEMP x)),
//!   JUMP done)
//! ```

use glassc_hir::typed::{BinaryOp as SourceOp, UnaryOp as SourceUnaryOp};
use glassc_hir::{NodeId, Ty};

use super::forms::{Form, compare};
use super::{Outcome, scalar};
use crate::ir::{Access, BinaryOp, Test, Type, UnaryOp};
use crate::tree::language::Exp;

/// `-` or `~`.
pub(super) fn unary(op: SourceUnaryOp, operand: Exp, source: NodeId) -> Exp {
    let ty = operand.ty;
    let constant = |value| Exp::constant(ty, value, source);

    if op == SourceUnaryOp::Complement {
        Exp::binop(BinaryOp::Xor, operand, constant(-1), source)
    } else if ty.is_float() {
        // `0 - x` would give the wrong sign for a zero.
        Exp::unop(UnaryOp::Neg, operand, ty, source)
    } else {
        Exp::binop(BinaryOp::Sub, constant(0), operand, source)
    }
}

/// `ty` is the type of the left operand.
pub(super) fn binary(op: SourceOp, left: Exp, right: Exp, ty: &Ty, source: NodeId) -> Form {
    let has_sign = ty.is_signed() || ty.is_float();
    if let Some(test) = test(op, has_sign) {
        return Form::Cx(compare(test, left, right, source));
    }

    // The count of a shift may have another width.
    let right = resize(right, left.ty, UnaryOp::ZeroExtend, source);
    Form::Ex(Exp::binop(operation(op, has_sign), left, right, source))
}

fn test(op: SourceOp, has_sign: bool) -> Option<Test> {
    let by_sign = |signed, unsigned| Some(if has_sign { signed } else { unsigned });

    match op {
        SourceOp::Equal => Some(Test::Eq),
        SourceOp::NotEqual => Some(Test::Ne),
        SourceOp::Less => by_sign(Test::Lt, Test::LtUnsigned),
        SourceOp::LessOrEqual => by_sign(Test::Le, Test::LeUnsigned),
        SourceOp::Greater => by_sign(Test::Gt, Test::GtUnsigned),
        SourceOp::GreaterOrEqual => by_sign(Test::Ge, Test::GeUnsigned),
        _ => None,
    }
}

fn operation(op: SourceOp, has_sign: bool) -> BinaryOp {
    let by_sign = |signed, unsigned| if has_sign { signed } else { unsigned };

    match op {
        SourceOp::Add => BinaryOp::Add,
        SourceOp::Subtract => BinaryOp::Sub,
        SourceOp::Multiply => BinaryOp::Mul,
        SourceOp::Divide => by_sign(BinaryOp::Div, BinaryOp::DivUnsigned),
        SourceOp::Remainder => by_sign(BinaryOp::Rem, BinaryOp::RemUnsigned),
        SourceOp::And => BinaryOp::And,
        SourceOp::Or => BinaryOp::Or,
        SourceOp::Xor => BinaryOp::Xor,
        SourceOp::ShiftLeft => BinaryOp::Shl,
        SourceOp::ShiftRight => by_sign(BinaryOp::Shr, BinaryOp::ShrUnsigned),
        _ => unreachable!("a comparison is a `CJUMP`"),
    }
}

/// A `char` or a `short` is kept in an `i32` that is in its range, so a conversion to one wraps.
pub(super) fn convert(value: Exp, from: &Ty, to: &Ty, source: NodeId) -> Outcome<Exp> {
    let old = scalar(from, source)?;
    let new = scalar(to, source)?;
    if old == new {
        return Ok(value);
    }

    let by_sign = |ty: &Ty, signed, unsigned| if ty.is_signed() { signed } else { unsigned };
    let op = match (from.is_float(), to.is_float()) {
        (false, false) => by_sign(from, UnaryOp::SignExtend, UnaryOp::ZeroExtend),
        (false, true) => by_sign(from, UnaryOp::SignedToFloat, UnaryOp::UnsignedToFloat),
        (true, false) => by_sign(to, UnaryOp::FloatToSigned, UnaryOp::FloatToUnsigned),
        (true, true) => UnaryOp::FloatToFloat,
    };
    let converted = if from.is_float() || to.is_float() {
        Exp::unop(op, value, new.ty(), source)
    } else {
        resize(value, new.ty(), op, source)
    };

    let always_fits = old.bytes() < new.bytes() && (to.is_signed() || !from.is_signed());
    Ok(match new {
        _ if always_fits => converted,
        Access::I8 => Exp::unop(UnaryOp::SignExtend8, converted, Type::I32, source),
        Access::I16 => Exp::unop(UnaryOp::SignExtend16, converted, Type::I32, source),
        Access::U8 => converted.with_constant(BinaryOp::And, 0xff),
        Access::U16 => converted.with_constant(BinaryOp::And, 0xffff),
        Access::Whole(_) => converted,
    })
}

/// An integer in the width of `ty`. `extension` is how it grows.
fn resize(value: Exp, ty: Type, extension: UnaryOp, source: NodeId) -> Exp {
    match (value.ty, ty) {
        (Type::I32, Type::I64) => Exp::unop(extension, value, ty, source),
        (Type::I64, Type::I32) => Exp::unop(UnaryOp::Truncate, value, ty, source),
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
