//! Divides by a constant with a multiplication, after Granlund and Montgomery, "Division by
//! invariant integers using multiplication" (1994).
//!
//! `x / 7` is `x * (1/7)`. Scaled by 2³⁴ and rounded up, the reciprocal is the integer 2454267027,
//! so for any `int` that is not negative, `x / 7` is `x * 2454267027 >> 34`.
//!
//! No divisor here is a power of two, since a shift does better for those.

use super::emitter::Emitter;
use crate::ir::BinaryOp::{Add, Mul, MulHigh, MulHighUnsigned, Shr, ShrUnsigned, Sub};
use crate::ir::{Operand, Test, Type, UnaryOp};

/// `x / divisor` is `x * multiplier >> shift`.
struct Reciprocal {
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// The one with the smallest shift from `bits` up that is right for every `x` of `precision`
    /// bits. The divisor is below `2 ^ (bits - 1)`.
    fn new(divisor: u64, bits: u32, precision: u32) -> Self {
        let divisor = u128::from(divisor);
        let mut shift = bits;

        // This ends, since the error is below the divisor and the tolerance keeps doubling.
        loop {
            let multiplier = (1 << shift) / divisor + 1;
            let error = multiplier * divisor - (1 << shift);
            let tolerance = 1 << (shift - precision);

            if error <= tolerance {
                return Self { multiplier, shift };
            }
            shift += 1;
        }
    }
}

/// The quotient of a signed `x` if that is not negative, and one less than the quotient if it is.
pub(crate) fn divide_rounding_down(
    code: &mut Emitter<'_>,
    x: Operand,
    divisor: u64,
    ty: Type,
) -> Operand {
    let bits = ty.bits();
    let Reciprocal { multiplier, shift } = Reciprocal::new(divisor, bits, bits - 1);

    // On rv64 the whole product of two `int`s fits in a register.
    if ty != Type::word(code.function.target) {
        let wide = code.unary(UnaryOp::SignExtend, x, Type::I64);
        let product = code.immediate(Mul, wide, multiplier as i64);
        let quotient = code.immediate(Shr, product, shift.into());
        return code.unary(UnaryOp::Truncate, quotient, ty);
    }

    let mut high = code.immediate(MulHigh, x, multiplier as i64);
    // `mulh` reads a multiplier with its top bit set as negative, which takes `x` from the result.
    if multiplier >> (bits - 1) != 0 {
        high = code.binary(Add, high, x);
    }
    code.immediate(Shr, high, (shift - bits).into())
}

/// The quotient of an unsigned `x`.
pub(crate) fn divide_unsigned(
    code: &mut Emitter<'_>,
    x: Operand,
    divisor: u64,
    ty: Type,
) -> Operand {
    let bits = ty.bits();

    // A divisor with its top bit set goes into `x` once or not at all.
    if divisor >> (bits - 1) != 0 {
        let fits = code.compare(Test::GeUnsigned, x, Operand::int(ty, divisor as i64));
        return match ty {
            Type::I32 => fits,
            _ => code.unary(UnaryOp::SignExtend, fits, ty),
        };
    }

    let Reciprocal { multiplier, shift } = Reciprocal::new(divisor, bits, bits);
    let high = code.immediate(MulHighUnsigned, x, multiplier as i64);
    if multiplier >> bits == 0 {
        return code.immediate(ShrUnsigned, high, (shift - bits).into());
    }

    // The multiplier's top bit did not fit. It adds `x`, by halves so as not to overflow.
    let difference = code.binary(Sub, x, high);
    let half = code.immediate(ShrUnsigned, difference, 1);
    let mean = code.binary(Add, half, high);
    code.immediate(ShrUnsigned, mean, (shift - bits - 1).into())
}
