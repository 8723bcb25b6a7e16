//! What the operators compute, exactly as RISC-V does.

use std::cmp::Ordering;

use super::{Access, BinaryOp, Const, Operand, Reg, Test, Type, UnaryOp};

impl Type {
    pub fn bits(self) -> u32 {
        8 * self.bytes() as u32
    }
}

impl Access {
    pub fn bytes(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::Whole(ty) => ty.bytes(),
        }
    }

    /// Whether the two differ in nothing but their signs.
    pub(crate) fn moves_same_bytes(self, other: Self) -> bool {
        self.bytes() == other.bytes() && self.ty() == other.ty()
    }

    /// The type of the value in a register.
    pub fn ty(self) -> Type {
        if let Self::Whole(ty) = self {
            ty
        } else {
            Type::I32
        }
    }
}

impl Const {
    /// The constant that has the low bits of `bits`.
    pub fn new(ty: Type, bits: i64) -> Self {
        let bits = match ty {
            Type::I32 => (bits as i32).into(),
            Type::F32 => (bits as u32).into(),
            Type::I64 | Type::F64 => bits,
        };
        Self { ty, bits }
    }

    /// `value` rounded to `ty`. Any NaN becomes the canonical one.
    pub fn float(ty: Type, value: f64) -> Self {
        let bits = match (ty, value.is_nan()) {
            (Type::F32, true) => 0x7fc0_0000,
            (Type::F32, false) => (value as f32).to_bits().into(),
            (_, true) => 0x7ff8 << 48,
            (_, false) => value.to_bits() as i64,
        };
        Self { ty, bits }
    }

    pub fn unsigned(self) -> u64 {
        self.bits as u64 & (u64::MAX >> (64 - self.ty.bits()))
    }

    pub fn as_float(self) -> f64 {
        if self.ty == Type::F32 {
            f32::from_bits(self.bits as u32).into()
        } else {
            f64::from_bits(self.bits as u64)
        }
    }
}

impl Operand {
    pub fn int(ty: Type, value: i64) -> Self {
        Self::Const(Const::new(ty, value))
    }

    pub fn as_reg(self) -> Option<Reg> {
        if let Self::Reg(reg) = self {
            Some(reg)
        } else {
            None
        }
    }

    pub fn as_const(self) -> Option<Const> {
        if let Self::Const(constant) = self {
            Some(constant)
        } else {
            None
        }
    }

    pub fn as_int(self) -> Option<i64> {
        let constant = self.as_const()?;
        (!constant.ty.is_float()).then_some(constant.bits)
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<Const> for Operand {
    fn from(constant: Const) -> Self {
        Self::Const(constant)
    }
}

impl UnaryOp {
    pub fn evaluate(self, value: Const, to: Type) -> Const {
        // RISC-V takes a NaN for the largest integer, where Rust takes it for zero.
        let real = || {
            Some(value.as_float())
                .filter(|real| !real.is_nan())
                .unwrap_or(f64::INFINITY)
        };
        let bits = match (self, to) {
            (Self::Neg, Type::F32 | Type::F64) => value.bits ^ 1 << (to.bits() - 1),
            (Self::Neg, _) => value.bits.wrapping_neg(),
            (Self::Not, _) => !value.bits,
            (Self::SignExtend8, _) => (value.bits as i8).into(),
            (Self::SignExtend16, _) => (value.bits as i16).into(),
            (Self::SignExtend | Self::Truncate | Self::Reinterpret, _) => value.bits,
            (Self::ZeroExtend, _) => value.unsigned() as i64,
            (Self::SignedToFloat, Type::F32) => (value.bits as f32).to_bits().into(),
            (Self::SignedToFloat, _) => (value.bits as f64).to_bits() as i64,
            (Self::UnsignedToFloat, Type::F32) => (value.unsigned() as f32).to_bits().into(),
            (Self::UnsignedToFloat, _) => (value.unsigned() as f64).to_bits() as i64,
            (Self::FloatToSigned, Type::I32) => (real() as i32).into(),
            (Self::FloatToSigned, _) => real() as i64,
            (Self::FloatToUnsigned, Type::I32) => (real() as u32).into(),
            (Self::FloatToUnsigned, _) => real() as u64 as i64,
            (Self::FloatToFloat, _) => return Const::float(to, value.as_float()),
        };
        Const::new(to, bits)
    }
}

impl BinaryOp {
    /// `None` when an integer is divided by zero.
    pub fn evaluate(self, left: Const, right: Const) -> Option<Const> {
        let ty = left.ty;
        let a = left.bits;
        let b = right.bits;

        if ty.is_float() {
            // A double has more than twice a float's digits, so rounding through it changes none of
            // these results.
            let a = left.as_float();
            let b = right.as_float();
            let exact = match self {
                Self::Add => a + b,
                Self::Sub => a - b,
                Self::Mul => a * b,
                Self::Div => a / b,
                _ => return None,
            };
            return Some(Const::float(ty, exact));
        }
        let shift = b as u32 & (ty.bits() - 1);
        let bits = match self {
            Self::Add | Self::Offset => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div | Self::Rem if b == 0 => return None,
            Self::Div => a.wrapping_div(b),
            Self::Rem => a.wrapping_rem(b),
            Self::DivUnsigned => left.unsigned().checked_div(right.unsigned())? as i64,
            Self::RemUnsigned => left.unsigned().checked_rem(right.unsigned())? as i64,
            Self::MulHigh => ((i128::from(a) * i128::from(b)) >> ty.bits()) as i64,
            Self::MulHighUnsigned => {
                ((u128::from(left.unsigned()) * u128::from(right.unsigned())) >> ty.bits()) as i64
            }
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << shift,
            Self::Shr => a >> shift,
            Self::ShrUnsigned => (left.unsigned() >> shift) as i64,
        };
        Some(Const::new(ty, bits))
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | MulHigh | MulHighUnsigned | And | Or | Xor)
    }

    pub fn is_division(self) -> bool {
        matches!(
            self,
            Self::Div | Self::DivUnsigned | Self::Rem | Self::RemUnsigned
        )
    }
}

impl Test {
    pub fn evaluate(self, left: Const, right: Const) -> bool {
        self.accepts(match (left.ty.is_float(), self.is_unsigned()) {
            (true, _) => left.as_float().partial_cmp(&right.as_float()),
            (false, true) => Some(left.unsigned().cmp(&right.unsigned())),
            (false, false) => Some(left.bits.cmp(&right.bits)),
        })
    }

    /// Whether the test holds of operands in this order. `None` is the order of a NaN.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else {
            return self == Self::Ne;
        };
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt | Self::LtUnsigned => order.is_lt(),
            Self::Le | Self::LeUnsigned => order.is_le(),
            Self::Gt | Self::GtUnsigned => order.is_gt(),
            Self::Ge | Self::GeUnsigned => order.is_ge(),
        }
    }

    pub fn is_unsigned(self) -> bool {
        matches!(
            self,
            Self::LtUnsigned | Self::LeUnsigned | Self::GtUnsigned | Self::GeUnsigned
        )
    }

    /// The test of integers that holds when this one fails.
    pub fn negated(self) -> Self {
        use Test::*;
        [
            Ne, Eq, Ge, Gt, Le, Lt, GeUnsigned, GtUnsigned, LeUnsigned, LtUnsigned,
        ][self as usize]
    }

    /// The test that says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        use Test::*;
        [
            Eq, Ne, Gt, Ge, Lt, Le, GtUnsigned, GeUnsigned, LtUnsigned, LeUnsigned,
        ][self as usize]
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::{BinaryOp::*, Const, Test, Type::*, UnaryOp::*};

    fn int(value: i32) -> Const {
        Const::new(I32, value.into())
    }

    fn long(value: i64) -> Const {
        Const::new(I64, value)
    }

    fn single(value: f32) -> Const {
        Const::new(F32, value.to_bits().into())
    }

    #[test]
    fn integers_wrap_and_divide_as_the_m_extension_says() {
        let cases = [
            (Add, i32::MAX, 1, i32::MIN),
            (Div, -7, 2, -3),
            (Rem, -7, 2, -1),
            (Div, i32::MIN, -1, i32::MIN),
            (Rem, i32::MIN, -1, 0),
            (DivUnsigned, -2, 2, i32::MAX),
            (MulHigh, -1, -1, 0),
            (MulHighUnsigned, -1, -1, -2),
            (Shl, 1, 33, 2),
            (Shr, -8, 1, -4),
            (ShrUnsigned, -8, -1, 1),
        ];
        for (op, a, b, expected) in cases {
            assert_eq!(
                op.evaluate(int(a), int(b)),
                Some(int(expected)),
                "{a} {op:?} {b}"
            );
        }
        assert_eq!(Div.evaluate(long(i64::MIN), long(-1)), Some(long(i64::MIN)));
        assert_eq!(Shl.evaluate(long(1), long(33)), Some(long(1 << 33)));
        assert!(Test::LtUnsigned.evaluate(int(1), int(-1)) && !Test::Lt.evaluate(int(1), int(-1)));
    }

    #[test]
    fn conversions_saturate_and_round_once() {
        assert_eq!(FloatToSigned.evaluate(single(f32::NAN), I32), int(i32::MAX));
        assert_eq!(FloatToSigned.evaluate(single(-1e20), I64), long(i64::MIN));
        assert_eq!(FloatToSigned.evaluate(single(-2.9), I32), int(-2));
        assert_eq!(FloatToUnsigned.evaluate(single(-2.9), I32), int(0));
        assert_eq!(FloatToUnsigned.evaluate(single(1e20), I32), int(-1));
        assert_eq!(
            UnsignedToFloat.evaluate(int(-1), F32),
            single(4_294_967_296.0)
        );
        assert_eq!(
            SignedToFloat.evaluate(long((1 << 60) + (1 << 36) + 1), F32),
            single(((1i64 << 60) + (1 << 37)) as f32)
        );
        assert_eq!(ZeroExtend.evaluate(int(-1), I64), long(0xffff_ffff));
        assert_eq!(Reinterpret.evaluate(single(-0.0), I32), int(i32::MIN));
    }

    #[test]
    fn a_nan_is_canonical_and_unordered() {
        let nan = Div.evaluate(single(0.0), single(-0.0)).unwrap();
        assert_eq!(nan.bits, 0x7fc0_0000);
        assert_eq!(Neg.evaluate(nan, F32).bits, 0xffc0_0000);
        assert!(
            Test::Ne.evaluate(nan, nan)
                && !Test::Eq.evaluate(nan, nan)
                && !Test::Ge.evaluate(nan, nan)
        );
        assert!(Test::Eq.evaluate(single(0.0), single(-0.0)));
    }
}
