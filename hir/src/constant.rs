//! Values that are known at compile time, and arithmetic on them exactly as the target would do it.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::typed::BinaryOp;
use crate::{FloatKind, Ty, TyKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// An integer or a pointer, within the range of its type. An `unsigned __int128` is its bits.
    Int(i128),
    /// The bits of a binary128 number that the value's type holds exactly. Bits, so that a NaN equals itself.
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

fn narrow<F: Float>(bits: u128) -> F
where
    Quad: FloatConvert<F>,
{
    Quad::from_bits(bits).convert(&mut false).value
}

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

impl Value {
    /// `value` wrapped into the range of `ty`.
    pub(crate) fn wrapped(value: i128, ty: &Ty) -> Self {
        let spare = 128 - ty.precision();
        Self::Int(match ty.is_signed() {
            _ if ty.is_bool() => (value != 0).into(),
            true => value << spare >> spare,
            false => ((value as u128) << spare >> spare) as i128,
        })
    }

    /// Reads a decimal or hexadecimal floating constant that has no suffix, rounding once.
    pub(crate) fn parse_float(text: &str, kind: FloatKind) -> Option<Self> {
        in_format!(kind, |F| F::from_str_r(text, Round::NearestTiesToEven)
            .ok()
            .map(|it| widen(it.value)))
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
        if let Self::Int(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn is_true(self) -> bool {
        match self {
            Self::Int(value) => value != 0,
            Self::Float(bits) => !Quad::from_bits(bits).is_zero(),
        }
    }

    pub(crate) fn converted(self, from: &Ty, to: &Ty) -> Option<Self> {
        Some(match (self, to.kind()) {
            _ if to.is_bool() => Self::Int(self.is_true().into()),
            (Self::Int(value), TyKind::Int(_) | TyKind::Pointer(_)) => Self::wrapped(value, to),
            (Self::Int(value), &TyKind::Float(kind)) if !from.is_signed() => {
                in_format!(kind, |F| widen(F::from_u128(value as u128).value))
            }
            (Self::Int(value), &TyKind::Float(kind)) => {
                in_format!(kind, |F| widen(F::from_i128(value).value))
            }
            (Self::Float(bits), &TyKind::Float(kind)) => {
                in_format!(kind, |F| widen(narrow::<F>(bits)))
            }
            (Self::Float(bits), TyKind::Int(_)) => {
                // RISC-V saturates at 32 or 64 bits, and takes a NaN for the largest value.
                let value = Some(Quad::from_bits(bits))
                    .filter(|it| !it.is_nan())
                    .unwrap_or(Quad::INFINITY);
                let width = 8 * to.size()?.max(4) as usize;
                Self::wrapped(
                    if to.is_signed() {
                        value.to_i128(width).value
                    } else {
                        value.to_u128(width).value as i128
                    },
                    to,
                )
            }
            _ => return None,
        })
    }

    pub(crate) fn negated(self, ty: &Ty) -> Self {
        match self {
            Self::Int(value) => Self::wrapped(value.wrapping_neg(), ty),
            Self::Float(bits) => Self::Float(bits ^ 1 << 127),
        }
    }

    /// Applies `op` to two values, of which the left has type `ty`. `None` when an integer is divided by zero.
    pub(crate) fn binary(op: BinaryOp, left: Self, right: Self, ty: &Ty) -> Option<Self> {
        let compared = |order: Option<Ordering>| {
            let holds = match op {
                BinaryOp::Equal => order.is_some_and(Ordering::is_eq),
                BinaryOp::NotEqual => !order.is_some_and(Ordering::is_eq),
                BinaryOp::Less => order.is_some_and(Ordering::is_lt),
                BinaryOp::LessOrEqual => order.is_some_and(Ordering::is_le),
                BinaryOp::Greater => order.is_some_and(Ordering::is_gt),
                _ => order.is_some_and(Ordering::is_ge),
            };
            Self::Int(holds.into())
        };
        match (left, right, ty.kind()) {
            (Self::Int(a), Self::Int(b), _) => {
                let shift = b & (8 * i128::from(ty.size()?) - 1);
                let (is_unsigned, x, y) = (!ty.is_signed(), a as u128, b as u128);
                let exact = match op {
                    BinaryOp::Add => a.wrapping_add(b),
                    BinaryOp::Subtract => a.wrapping_sub(b),
                    BinaryOp::Multiply => a.wrapping_mul(b),
                    BinaryOp::Divide | BinaryOp::Remainder if b == 0 => return None,
                    BinaryOp::Divide if is_unsigned => (x / y) as i128,
                    BinaryOp::Remainder if is_unsigned => (x % y) as i128,
                    BinaryOp::Divide => a.wrapping_div(b),
                    BinaryOp::Remainder => a.wrapping_rem(b),
                    BinaryOp::And => a & b,
                    BinaryOp::Or => a | b,
                    BinaryOp::Xor => a ^ b,
                    BinaryOp::ShiftLeft => a << shift,
                    BinaryOp::ShiftRight if is_unsigned => (x >> shift) as i128,
                    BinaryOp::ShiftRight => a >> shift,
                    _ => {
                        return Some(compared(Some(if is_unsigned {
                            x.cmp(&y)
                        } else {
                            a.cmp(&b)
                        })));
                    }
                };
                Some(Self::wrapped(exact, ty))
            }
            (Self::Float(a), Self::Float(b), &TyKind::Float(kind)) => in_format!(kind, |F| {
                let (a, b) = (narrow::<F>(a), narrow::<F>(b));
                Some(widen(match op {
                    BinaryOp::Add => (a + b).value,
                    BinaryOp::Subtract => (a - b).value,
                    BinaryOp::Multiply => (a * b).value,
                    BinaryOp::Divide => (a / b).value,
                    _ => return Some(compared(a.partial_cmp(&b))),
                }))
            }),
            _ => None,
        }
    }

    /// The shortest text that reads back as the value.
    pub fn display(self, ty: &Ty) -> String {
        match (self, ty.kind()) {
            (Self::Int(value), TyKind::Int(crate::IntKind::UnsignedInt128)) => {
                (value as u128).to_string()
            }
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
