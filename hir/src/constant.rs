//! Values that are known at compile time, and arithmetic on them exactly as the target does it.
//!
//! One form holds all the types of a kind: an `i128` for integers, and IEEE binary128 for floats.
//! Each operation brings its result back into the range of its own type. So `255 + 1` in an
//! `unsigned char` is 0, and a sum of two `float`s is rounded to a `float`.
//!
//! Floating arithmetic is done in software, so that it does not depend on the host.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::operator::BinaryOp;
use crate::ty::{FloatKind, IntKind, Ty, TyKind};

/// The sign of a binary128 number.
const SIGN_BIT: u128 = 1 << 127;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// An integer or a pointer, within the range of its type. An `unsigned __int128` is its bits.
    Int(i128),
    /// The bits of a binary128 number that the value's type holds exactly. It is kept as bits so
    /// that a NaN equals itself.
    Float(u128),
}

/// Runs `$body` with `$format` as the IEEE format of a [`FloatKind`].
macro_rules! in_format {
    ($kind:expr, |$format:ident| $body:expr) => {
        match $kind {
            FloatKind::Float => {
                type $format = Single;
                $body
            }
            FloatKind::Double => {
                type $format = Double;
                $body
            }
            FloatKind::LongDouble => {
                type $format = Quad;
                $body
            }
        }
    };
}

impl Value {
    /// Whether it is a floating-point number, and neither an infinity nor a NaN.
    pub fn is_finite_float(self) -> bool {
        matches!(self, Self::Float(bits) if Quad::from_bits(bits).is_finite())
    }

    /// `value` wrapped into the range of `ty`.
    pub(crate) fn wrapped(value: i128, ty: &Ty) -> Self {
        if ty.is_bool() {
            return Self::Int((value != 0).into());
        }

        // Shifting up and down again extends the value with its sign, or with zeros.
        let spare = i128::BITS - ty.precision();
        if ty.is_signed() {
            Self::Int(value << spare >> spare)
        } else {
            Self::Int(((value as u128) << spare >> spare) as i128)
        }
    }

    /// Reads a decimal or hexadecimal floating constant that has no suffix, rounding once.
    pub(crate) fn parse_float(text: &str, kind: FloatKind) -> Option<Self> {
        in_format!(kind, |F| {
            let parsed = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
            Some(widen(parsed.value))
        })
    }

    pub(crate) fn infinity() -> Self {
        widen(Quad::INFINITY)
    }

    pub(crate) fn nan() -> Self {
        widen(Quad::NAN)
    }

    /// The value of type `ty` that has these bits in memory.
    pub(crate) fn from_bits(bits: u128, ty: &Ty) -> Self {
        match *ty.kind() {
            TyKind::Float(kind) => in_format!(kind, |F| widen(F::from_bits(bits))),
            _ => Self::wrapped(bits as i128, ty),
        }
    }

    pub(crate) fn from_bytes(bytes: &[u8], ty: &Ty) -> Self {
        Self::from_bits(little_endian(bytes), ty)
    }

    /// The bits of the value in memory. A negative integer has ones in all the upper bits.
    pub fn bits(self, ty: &Ty) -> u128 {
        match (self, ty.kind()) {
            (Self::Float(bits), &TyKind::Float(kind)) => {
                in_format!(kind, |F| narrow::<F>(bits).to_bits())
            }
            (Self::Float(bits), _) => bits,
            (Self::Int(value), _) => value as u128,
        }
    }

    pub fn as_int(self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(value),
            Self::Float(_) => None,
        }
    }

    pub fn is_true(self) -> bool {
        match self {
            Self::Int(value) => value != 0,
            Self::Float(bits) => !Quad::from_bits(bits).is_zero(),
        }
    }

    /// The value after a cast from the type `from` to the type `to`, if there is such a cast.
    pub(crate) fn converted(self, from: &Ty, to: &Ty) -> Option<Self> {
        if to.is_bool() {
            return Some(Self::Int(self.is_true().into()));
        }

        let converted = match (self, to.kind()) {
            (Self::Int(value), TyKind::Int(_) | TyKind::Pointer(_)) => Self::wrapped(value, to),
            (Self::Int(value), &TyKind::Float(kind)) if from.is_signed() => {
                in_format!(kind, |F| widen(F::from_i128(value).value))
            }
            (Self::Int(value), &TyKind::Float(kind)) => {
                in_format!(kind, |F| widen(F::from_u128(value as u128).value))
            }
            (Self::Float(bits), &TyKind::Float(kind)) => {
                in_format!(kind, |F| widen(narrow::<F>(bits)))
            }
            (Self::Float(bits), TyKind::Int(_)) => float_to_integer(Quad::from_bits(bits), to)?,
            _ => return None,
        };
        Some(converted)
    }

    pub(crate) fn negated(self, ty: &Ty) -> Self {
        match self {
            Self::Int(value) => Self::wrapped(value.wrapping_neg(), ty),
            Self::Float(bits) => Self::Float(bits ^ SIGN_BIT),
        }
    }

    /// Applies `op` to two values, of which the left has type `ty`. Returns `None` when an integer
    /// is divided by zero.
    pub(crate) fn binary(op: BinaryOp, left: Self, right: Self, ty: &Ty) -> Option<Self> {
        match (left, right, ty.kind()) {
            (Self::Int(left), Self::Int(right), _) => integer_binary(op, left, right, ty),
            (Self::Float(left), Self::Float(right), &TyKind::Float(kind)) => {
                let result =
                    in_format!(kind, |F| float_binary::<F>(op, narrow(left), narrow(right)));
                Some(result)
            }
            _ => None,
        }
    }

    /// The shortest text that reads back as the value.
    pub fn display(self, ty: &Ty) -> String {
        match (self, ty.kind()) {
            (Self::Int(value), TyKind::Int(IntKind::UnsignedInt128)) => (value as u128).to_string(),
            (Self::Int(value), _) => value.to_string(),
            (_, TyKind::Float(FloatKind::Float)) => {
                format!("{:?}", f32::from_bits(self.bits(ty) as u32))
            }
            (_, TyKind::Float(FloatKind::Double)) => {
                format!("{:?}", f64::from_bits(self.bits(ty) as u64))
            }
            (Self::Float(bits), _) => Quad::from_bits(bits).to_string(),
        }
    }
}

fn integer_binary(op: BinaryOp, left: i128, right: i128, ty: &Ty) -> Option<Value> {
    // As on RISC-V, a shift uses only the low bits of its count.
    let width = 8 * i128::from(ty.size()?);
    let count = right & (width - 1);

    let is_unsigned = !ty.is_signed();
    let unsigned_left = left as u128;
    let unsigned_right = right as u128;

    let exact = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return None,
        BinaryOp::Divide if is_unsigned => (unsigned_left / unsigned_right) as i128,
        BinaryOp::Remainder if is_unsigned => (unsigned_left % unsigned_right) as i128,
        BinaryOp::Divide => left.wrapping_div(right),
        BinaryOp::Remainder => left.wrapping_rem(right),
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::ShiftLeft => left << count,
        BinaryOp::ShiftRight if is_unsigned => (unsigned_left >> count) as i128,
        BinaryOp::ShiftRight => left >> count,
        _ if is_unsigned => return Some(comparison(op, Some(unsigned_left.cmp(&unsigned_right)))),
        _ => return Some(comparison(op, Some(left.cmp(&right)))),
    };
    Some(Value::wrapped(exact, ty))
}

fn float_binary<F: FloatConvert<Quad>>(op: BinaryOp, left: F, right: F) -> Value {
    match op {
        BinaryOp::Add => widen((left + right).value),
        BinaryOp::Subtract => widen((left - right).value),
        BinaryOp::Multiply => widen((left * right).value),
        BinaryOp::Divide => widen((left / right).value),
        _ => comparison(op, left.partial_cmp(&right)),
    }
}

/// The result of a comparison, 0 or 1. There is no `order` if an operand is a NaN.
fn comparison(op: BinaryOp, order: Option<Ordering>) -> Value {
    let holds = match (op, order) {
        (_, None) => op == BinaryOp::NotEqual,
        (BinaryOp::Equal, Some(order)) => order.is_eq(),
        (BinaryOp::NotEqual, Some(order)) => order.is_ne(),
        (BinaryOp::Less, Some(order)) => order.is_lt(),
        (BinaryOp::LessOrEqual, Some(order)) => order.is_le(),
        (BinaryOp::Greater, Some(order)) => order.is_gt(),
        (_, Some(order)) => order.is_ge(),
    };
    Value::Int(holds.into())
}

/// RISC-V converts to 32 bits or more, and saturates there. It takes a NaN for the largest value.
fn float_to_integer(value: Quad, to: &Ty) -> Option<Value> {
    let value = if value.is_nan() {
        Quad::INFINITY
    } else {
        value
    };
    let width = usize::max(8 * to.size()? as usize, 32);

    let saturated = if to.is_signed() {
        value.to_i128(width).value
    } else {
        value.to_u128(width).value as i128
    };
    Some(Value::wrapped(saturated, to))
}

/// Rounds a binary128 number to the format `F`.
fn narrow<F: Float>(bits: u128) -> F
where
    Quad: FloatConvert<F>,
{
    Quad::from_bits(bits).convert(&mut false).value
}

/// The same number in binary128, which holds it exactly.
fn widen<F: FloatConvert<Quad>>(value: F) -> Value {
    let wide: Quad = value.convert(&mut false).value;
    Value::Float(wide.to_bits())
}

/// The number that up to 16 bytes of memory hold.
pub(crate) fn little_endian(bytes: &[u8]) -> u128 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u128::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Target;
    use crate::ty::Types;

    #[test]
    fn a_nan_is_only_unequal() {
        let double = Types::new(Target::Rv64).float(FloatKind::Double);
        let compare = |op| Value::binary(op, Value::nan(), Value::nan(), &double);

        assert_eq!(compare(BinaryOp::NotEqual), Some(Value::Int(1)));
        assert_eq!(compare(BinaryOp::Equal), Some(Value::Int(0)));
        assert_eq!(compare(BinaryOp::GreaterOrEqual), Some(Value::Int(0)));
    }

    #[test]
    fn a_float_saturates_at_32_bits_and_then_wraps() {
        let types = Types::new(Target::Rv64);
        let double = types.float(FloatKind::Double);
        let convert = |kind| Value::infinity().converted(&double, &types.integer(kind));

        assert_eq!(convert(IntKind::Int), Some(Value::Int(i32::MAX.into())));
        assert_eq!(convert(IntKind::Short), Some(Value::Int(-1)));
    }
}
