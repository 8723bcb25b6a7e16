//! Operators and conversions on values that have been computed. libgcc does those of `long double`.

use glassc_hir::Ty;
use glassc_hir::typed::BinaryOp as SourceOp;

use super::abi::{self, Shape};
use super::{Lowerer, Value};
use crate::ir::{Access, BinaryOp, Op, Operand, Test, Type, UnaryOp};

/// A test and its operands.
pub(super) type Comparison = (Test, Operand, Operand);

/// libgcc's name for a machine mode.
pub(super) fn mode_name(ty: Type) -> &'static str {
    match ty {
        Type::I32 => "si",
        Type::I64 => "di",
        Type::F32 => "sf",
        Type::F64 => "df",
    }
}

impl Lowerer<'_> {
    pub(super) fn constant(&mut self, bits: u128, ty: &Ty) -> Value {
        if let Shape::Scalar(ty) = Shape::of(ty) {
            return Value::Scalar(Operand::int(ty, bits as i64));
        }
        let (object, word) = (self.code.scratch(16, 16), self.code.word);
        for offset in (0..16).step_by(word.bytes() as usize) {
            let (address, value) = (
                self.code.displaced(object, offset),
                Operand::int(word, (bits >> (8 * offset)) as i64),
            );
            self.code.push(Op::Store {
                value,
                access: Access::Whole(word),
                address,
                volatile: false,
            });
        }
        Value::Memory(object)
    }

    /// `ty` is the type of the left operand.
    pub(super) fn arithmetic(&mut self, op: SourceOp, left: Value, right: Value, ty: &Ty) -> Value {
        if op.is_comparison() {
            let (test, left, right) = self.comparison(op, left, right, ty);
            return Value::Scalar(self.code.compare(test, left, right));
        }
        let by_sign = |signed, unsigned| {
            if ty.is_signed() || ty.is_float() {
                signed
            } else {
                unsigned
            }
        };
        let op = match op {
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
        };
        if ty.is_wide_integer() {
            return self.wide_arithmetic(op, left, right);
        }
        let Value::Scalar(left) = left else {
            return self.call_runtime(
                &format!("__{op}tf3"),
                &[left, right].map(|it| (it, Shape::LONG_DOUBLE)),
                Shape::LONG_DOUBLE,
            );
        };
        let right = self
            .code
            .resize(right.scalar(), self.code.function.type_of(left), false);
        Value::Scalar(self.code.binary(op, left, right))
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
        if ty.is_wide_integer() {
            return self.wide_comparison(
                if ty.is_signed() { signed } else { unsigned },
                unsigned,
                left,
                right,
            );
        } else if let Value::Scalar(left) = left {
            return (
                if ty.is_signed() || ty.is_float() {
                    signed
                } else {
                    unsigned
                },
                left,
                right.scalar(),
            );
        }
        let order = self.call_runtime(
            name,
            &[left, right].map(|it| (it, Shape::LONG_DOUBLE)),
            Shape::Scalar(Type::I32),
        );
        (signed, order.scalar(), Operand::int(Type::I32, 0))
    }

    /// `value == 0` or `value != 0`.
    pub(super) fn against_zero(&mut self, op: SourceOp, value: Value, ty: &Ty) -> Comparison {
        let zero = self.constant(0, ty);
        self.comparison(op, value, zero, ty)
    }

    pub(super) fn negate(&mut self, value: Value) -> Value {
        if let Value::Scalar(value) = value {
            return Value::Scalar(self.code.unary(
                UnaryOp::Neg,
                value,
                self.code.function.type_of(value),
            ));
        }
        let (result, word) = (self.code.scratch(16, 16), self.code.word);
        self.copy_object(result, value.address(), Shape::LONG_DOUBLE, false);
        let (address, access) = (
            self.code.displaced(result, 16 - word.bytes() as i64),
            Access::Whole(word),
        );
        let top = self.load(address, access, false);
        let value = self
            .code
            .immediate(BinaryOp::Xor, top, 1 << (word.bits() - 1));
        self.code.push(Op::Store {
            value,
            access,
            address,
            volatile: false,
        });
        Value::Memory(result)
    }

    pub(super) fn convert(&mut self, value: Value, from: &Ty, to: &Ty) -> Value {
        if to.is_void() {
            return Value::Void;
        } else if to.is_bool() && !from.is_bool() {
            let (test, left, right) = self.against_zero(SourceOp::NotEqual, value, from);
            return Value::Scalar(self.code.compare(test, left, right));
        }
        if from.is_wide_integer() != to.is_wide_integer() {
            return self.wide_conversion(value, from, to);
        }
        let (source, target) = match (abi::access(from), abi::access(to)) {
            (None, None) => return value,
            (Some(source), Some(target)) => (source, target),
            (Some(source), None) => {
                let name = match (source.ty(), from.is_signed()) {
                    (ty @ (Type::F32 | Type::F64), _) => format!("__extend{}tf2", mode_name(ty)),
                    (ty, true) => format!("__float{}tf", mode_name(ty)),
                    (ty, false) => format!("__floatun{}tf", mode_name(ty)),
                };
                return self.call_runtime(&name, &[(value, Shape::of(from))], Shape::LONG_DOUBLE);
            }
            (None, Some(target)) => {
                let name = match (target.ty(), to.is_signed()) {
                    (ty @ (Type::F32 | Type::F64), _) => format!("__trunctf{}2", mode_name(ty)),
                    (ty, true) => format!("__fixtf{}", mode_name(ty)),
                    (ty, false) => format!("__fixunstf{}", mode_name(ty)),
                };
                let wide = self.call_runtime(&name, &[(value, Shape::LONG_DOUBLE)], Shape::of(to));
                return Value::Scalar(self.narrow(wide.scalar(), target));
            }
        };
        let (value, ty) = (value.scalar(), target.ty());
        let wide = match (from.is_float(), to.is_float()) {
            _ if source == target => return Value::Scalar(value),
            (false, false) => self.code.resize(value, ty, from.is_signed()),
            (false, true) if from.is_signed() => self.code.unary(UnaryOp::SignedToFloat, value, ty),
            (false, true) => self.code.unary(UnaryOp::UnsignedToFloat, value, ty),
            (true, false) if to.is_signed() => self.code.unary(UnaryOp::FloatToSigned, value, ty),
            (true, false) => self.code.unary(UnaryOp::FloatToUnsigned, value, ty),
            (true, true) => self.code.unary(UnaryOp::FloatToFloat, value, ty),
        };
        let fits = source.bytes() < target.bytes() && (to.is_signed() || !from.is_signed());
        Value::Scalar(if fits {
            wide
        } else {
            self.narrow(wide, target)
        })
    }

    /// Wraps a result into the range of `ty`, if that is as narrow as some bit-field.
    pub(super) fn wrap(&mut self, value: Value, ty: &Ty) -> Value {
        match ty.bit_width() {
            Some(width) => Value::Scalar(self.extract(value.scalar(), 0, width, ty.is_signed())),
            None => value,
        }
    }

    /// Wraps an `I32` into the range of a `char` or a `short`.
    pub(super) fn narrow(&mut self, value: Operand, to: Access) -> Operand {
        match to {
            Access::I8 => self.code.unary(UnaryOp::SignExtend8, value, Type::I32),
            Access::I16 => self.code.unary(UnaryOp::SignExtend16, value, Type::I32),
            Access::U8 => self.code.immediate(BinaryOp::And, value, 0xff),
            Access::U16 => self.code.immediate(BinaryOp::And, value, 0xffff),
            Access::Whole(_) => value,
        }
    }
}
