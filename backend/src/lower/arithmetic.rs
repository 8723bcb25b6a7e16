//! Operators on values that have been computed. libgcc does those of `long double`.
//!
//! The IR's integers have no sign, so the type of the operands chooses the operation:
//!
//! ```before
//! int f(int s, unsigned u) { return (s >> 1) + (u >> 1 < 9); }
//! ```
//! ```after
//! function f(s, u) -> i32 {
//! B0:
//!   %2 = shr s, 1
//!   %3 = shru u, 1
//!   %4 = %3 <u 9
//!   %5 = add %2, %4
//!   return %5
//! }
//! ```

use glassc_hir::Ty;
use glassc_hir::typed::{BinaryOp as SourceOp, ExprId, ExprKind, UnaryOp as SourceUnaryOp};

use super::abi::Shape;
use super::builder::{Comparison, Sign, Volatile};
use super::call::Argument;
use super::{Lowerer, Value};
use crate::ir::{Access, BinaryOp, Operand, Test, Type, UnaryOp};

/// The size and the alignment of `long double` and of `__int128`.
pub(super) const WIDE_BYTES: u64 = 16;

impl Lowerer<'_> {
    /// `ty` is the type of the left operand.
    pub(super) fn arithmetic(&mut self, op: SourceOp, left: Value, right: Value, ty: &Ty) -> Value {
        if op.is_comparison() {
            let comparison = self.comparison(op, left, right, ty);
            return Value::Scalar(self.code.compare(comparison));
        }

        let op = operation(op, ty);
        if ty.is_wide_integer() {
            return self.wide_arithmetic(op, left, right);
        }
        let Value::Scalar(left) = left else {
            let arguments = long_doubles(left, right);
            return self.call_runtime(&format!("__{op}tf3"), &arguments, Shape::LONG_DOUBLE);
        };

        // The count of a shift may have another width.
        let ty = self.code.function.type_of(left);
        let right = self.code.resize(right.scalar(), ty, Sign::Unsigned);
        Value::Scalar(self.code.binary(op, left, right))
    }

    /// `p - q` divides a distance in bytes by a size. Nothing is left over, so a shift may do.
    pub(super) fn count_elements(
        &mut self,
        op: SourceOp,
        distance: ExprId,
        bytes: Value,
        size: Value,
    ) -> Option<Value> {
        let body = self.body;
        let ExprKind::Binary(SourceOp::Subtract, end, _) = body[distance].kind else {
            return None;
        };
        let ExprKind::Convert { operand, implicit } = body[end].kind else {
            return None;
        };
        if op != SourceOp::Divide || !implicit || body[operand].ty.pointee().is_none() {
            return None;
        }

        let size = size
            .scalar()
            .as_int()
            .filter(|size| size.count_ones() == 1)?;
        let shift = size.trailing_zeros().into();
        let count = self.code.immediate(BinaryOp::Shr, bytes.scalar(), shift);
        Some(Value::Scalar(count))
    }

    pub(super) fn comparison(
        &mut self,
        op: SourceOp,
        left: Value,
        right: Value,
        ty: &Ty,
    ) -> Comparison {
        let (signed, unsigned, name) = match op {
            SourceOp::Equal => (Test::Eq, Test::Eq, "__eqtf2"),
            SourceOp::NotEqual => (Test::Ne, Test::Ne, "__netf2"),
            SourceOp::Less => (Test::Lt, Test::LtUnsigned, "__lttf2"),
            SourceOp::LessOrEqual => (Test::Le, Test::LeUnsigned, "__letf2"),
            SourceOp::Greater => (Test::Gt, Test::GtUnsigned, "__gttf2"),
            _ => (Test::Ge, Test::GeUnsigned, "__getf2"),
        };

        let test = if has_sign(ty) { signed } else { unsigned };
        if ty.is_wide_integer() {
            return self.wide_comparison(test, unsigned, left, right);
        }
        if let Value::Scalar(left) = left {
            return Comparison::new(test, left, right.scalar());
        }

        // libgcc's result compares with 0 as `left` does with `right`.
        let order = self.call_runtime(name, &long_doubles(left, right), Shape::Scalar(Type::I32));
        Comparison::new(signed, order.scalar(), Operand::int(Type::I32, 0))
    }

    /// `value == 0` or `value != 0`.
    pub(super) fn against_zero(&mut self, op: SourceOp, value: Value, ty: &Ty) -> Comparison {
        let zero = self.constant(0, ty);
        self.comparison(op, value, zero, ty)
    }

    pub(super) fn unary(&mut self, op: SourceUnaryOp, value: Value, ty: &Ty) -> Value {
        match op {
            SourceUnaryOp::Negate | SourceUnaryOp::Complement if ty.is_wide_integer() => {
                // `-x` is `0 - x`, and `~x` is `-1 - x`.
                let bits = if op == SourceUnaryOp::Negate {
                    0
                } else {
                    u128::MAX
                };
                let minuend = self.constant(bits, ty);
                self.arithmetic(SourceOp::Subtract, minuend, value, ty)
            }
            SourceUnaryOp::Negate => match value {
                Value::Scalar(number) => self.scalar_unary(UnaryOp::Neg, number, ty),
                _ => self.negate_long_double(value),
            },
            SourceUnaryOp::Complement => self.scalar_unary(UnaryOp::Not, value.scalar(), ty),
            SourceUnaryOp::Not => {
                let is_zero = self.against_zero(SourceOp::Equal, value, ty);
                Value::Scalar(self.code.compare(is_zero))
            }
        }
    }

    fn scalar_unary(&mut self, op: UnaryOp, src: Operand, ty: &Ty) -> Value {
        let result = self.code.unary(op, src, self.code.function.type_of(src));
        self.wrap(Value::Scalar(result), ty)
    }

    /// Flips the sign of a copy. It is the top bit of the last word.
    fn negate_long_double(&mut self, value: Value) -> Value {
        let result = self.code.scratch(WIDE_BYTES, WIDE_BYTES);
        self.copy_object(result, value.address(), Shape::LONG_DOUBLE, Volatile::No);

        let word = self.code.word;
        let access = Access::Whole(word);
        let address = self
            .code
            .displaced(result, (WIDE_BYTES - word.bytes()) as i64);
        let top = self.code.load(address, access, Volatile::No);
        let flipped = self
            .code
            .immediate(BinaryOp::Xor, top, 1 << (word.bits() - 1));
        self.code.store(address, access, flipped, Volatile::No);
        Value::Memory(result)
    }

    /// A number that is too wide for a register is written to the frame, word by word.
    pub(super) fn constant(&mut self, bits: u128, ty: &Ty) -> Value {
        if let Shape::Scalar(ty) = Shape::of(ty) {
            return Value::Scalar(Operand::int(ty, bits as i64));
        }

        let word = self.code.word;
        let object = self.code.scratch(WIDE_BYTES, WIDE_BYTES);
        for offset in (0..WIDE_BYTES).step_by(word.bytes() as usize) {
            let address = self.code.displaced(object, offset as i64);
            let value = Operand::int(word, (bits >> (8 * offset)) as i64);
            self.code
                .store(address, Access::Whole(word), value, Volatile::No);
        }
        Value::Memory(object)
    }
}

/// The IR's operation for an operator that is not a comparison.
fn operation(op: SourceOp, ty: &Ty) -> BinaryOp {
    let by_sign = |signed, unsigned| if has_sign(ty) { signed } else { unsigned };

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
        _ => by_sign(BinaryOp::Shr, BinaryOp::ShrUnsigned),
    }
}

fn has_sign(ty: &Ty) -> bool {
    ty.is_signed() || ty.is_float()
}

fn long_doubles(left: Value, right: Value) -> [Argument<'static>; 2] {
    [left, right].map(|value| Argument::new(value, Shape::LONG_DOUBLE))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
