//! What `f32` and `f64` have in common, so that each operation is written once.

use std::ops::{Add, Div, Mul, Neg, Sub};

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, StatusAnd};

pub(super) trait Real:
    Copy
    + PartialOrd
    + Into<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// The other precision.
    type Other: Real;

    /// The bits of a register that the number does not use.
    const BOX: u64;
    /// The only NaN that an operation gives.
    const CANONICAL_NAN: Self;
    const SMALLEST_NORMAL: Self;
    const LARGEST: Self;

    /// The number in a register. One that is not properly boxed counts as a NaN.
    fn unboxed(register: u64) -> Self;
    fn boxed(self) -> u64;
    fn moved_to_int(register: u64) -> u64;

    fn rounded(number: f64) -> Self;
    fn of_signed(number: i64) -> Self;
    fn of_unsigned(number: u64) -> Self;
    fn of_quad(number: Quad, round: Round) -> StatusAnd<Self>;
    fn to_quad(self) -> Quad;

    fn sqrt(self) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn with_sign(self, is_negative: bool) -> Self;
    fn is_negative(self) -> bool;
    fn is_nan(self) -> bool;
    fn is_signalling(self) -> bool;

    fn canonical(self) -> Self {
        if self.is_nan() {
            Self::CANONICAL_NAN
        } else {
            self
        }
    }
}

macro_rules! real {
    ($float:ty, $other:ty, $soft:ty, $unsigned:ty, $signed:ty, $nan:literal) => {
        impl Real for $float {
            type Other = $other;

            const BOX: u64 = !(<$unsigned>::MAX as u64);
            const CANONICAL_NAN: Self = Self::from_bits($nan);
            const SMALLEST_NORMAL: Self = Self::MIN_POSITIVE;
            const LARGEST: Self = Self::MAX;

            fn unboxed(register: u64) -> Self {
                if register | Self::BOX == register {
                    Self::from_bits(register as $unsigned)
                } else {
                    Self::CANONICAL_NAN
                }
            }

            fn boxed(self) -> u64 {
                u64::from(self.to_bits()) | Self::BOX
            }

            fn moved_to_int(register: u64) -> u64 {
                register as $signed as u64
            }

            fn rounded(number: f64) -> Self {
                number as Self
            }

            fn of_signed(number: i64) -> Self {
                number as Self
            }

            fn of_unsigned(number: u64) -> Self {
                number as Self
            }

            fn of_quad(number: Quad, round: Round) -> StatusAnd<Self> {
                let narrow: StatusAnd<$soft> = number.convert_r(round, &mut false);
                narrow.map(|value| Self::from_bits(value.to_bits() as $unsigned))
            }

            fn to_quad(self) -> Quad {
                let soft = <$soft>::from_bits(self.to_bits().into());
                soft.convert(&mut false).value
            }

            fn sqrt(self) -> Self {
                self.sqrt()
            }

            fn mul_add(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }

            fn with_sign(self, is_negative: bool) -> Self {
                self.copysign(if is_negative { -1.0 } else { 1.0 })
            }

            fn is_negative(self) -> bool {
                self.is_sign_negative()
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }

            fn is_signalling(self) -> bool {
                self.is_nan() && self.to_bits() & $nan != $nan
            }
        }
    };
}

real!(f32, f64, Single, u32, i32, 0x7fc0_0000);
real!(f64, f32, Double, u64, i64, 0x7ff8_0000_0000_0000);
