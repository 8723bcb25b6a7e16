//! Float arithmetic in any rounding mode, with its exception flags.
//!
//! An operation is first done with 113 bits and a range that it cannot leave. That result is
//! *rounded to odd*: it is cut short, and its last bit is set if anything was lost. Rounding it
//! again then gives what rounding the exact result would (Boldo and Melquiond, 2008).
//!
//! ```text
//! 1.0 + 2^-200    to odd    1.000…001    down: 1.0    up: the next float after 1.0
//! ```

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round, Status, StatusAnd};

use super::real::Real;
use super::{DIVISION_BY_ZERO, FloatOp, INEXACT, INVALID, OVERFLOW, Rounding, UNDERFLOW};

/// A power of two that moves a number well away from either end of a format's range.
const MARGIN: i32 = 64;

/// The result of an operation that rounds, and the flags that it raises.
#[cold]
pub(super) fn evaluate<F: Real>(op: FloatOp, operands: [u64; 3], rounding: Rounding) -> (F, u8) {
    let round = match rounding {
        Rounding::NearestEven => Round::NearestTiesToEven,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
        Rounding::NearestAway => Round::NearestTiesToAway,
    };

    let widened = match op {
        FloatOp::FromInt(format) => {
            return narrow(Quad::from_i128(format.value(operands[0])).value, round);
        }
        FloatOp::Convert => widen::<F::Other>(op, operands),
        _ => widen::<F>(op, operands),
    };
    let operands = match widened {
        Ok(operands) => operands,
        Err(flags) => return (F::CANONICAL_NAN, flags),
    };

    let StatusAnd { status, value } = calculate(op, operands, Round::TowardZero);
    if status.contains(Status::INVALID_OP) {
        (F::CANONICAL_NAN, INVALID)
    } else if status.contains(Status::DIV_BY_ZERO) {
        (F::of_quad(value, round).value, DIVISION_BY_ZERO)
    } else if value.is_zero() {
        // The sign of `x - x` depends on the mode.
        narrow(calculate(op, operands, round).value, round)
    } else {
        let odd = value.to_bits() | u128::from(status.contains(Status::INEXACT));
        narrow(Quad::from_bits(odd), round)
    }
}

/// The operands, or the flags of the operation if one of them is a NaN.
fn widen<F: Real>(op: FloatOp, operands: [u64; 3]) -> Result<[Quad; 3], u8> {
    let count = match op {
        FloatOp::Sqrt | FloatOp::Convert => 1,
        _ if op.is_fused() => 3,
        _ => 2,
    };
    let numbers = operands.map(F::unboxed);
    let quads = numbers.map(F::to_quad);
    if !numbers[..count].iter().any(|number| number.is_nan()) {
        return Ok(quads);
    }

    // Infinity times zero is invalid, even if a quiet NaN is added to it.
    let [a, b, _] = quads;
    let has_no_product = a.is_infinite() && b.is_zero() || a.is_zero() && b.is_infinite();
    let signals = numbers[..count].iter().any(|number| number.is_signalling());
    Err(if signals || op.is_fused() && has_no_product {
        INVALID
    } else {
        0
    })
}

fn calculate(op: FloatOp, [a, b, c]: [Quad; 3], round: Round) -> StatusAnd<Quad> {
    match op {
        FloatOp::Add => a.add_r(b, round),
        FloatOp::Sub => a.sub_r(b, round),
        FloatOp::Mul => a.mul_r(b, round),
        FloatOp::Div => a.div_r(b, round),
        FloatOp::Sqrt => square_root(a),
        _ if op.is_fused() => {
            // The product of two doubles has at most 106 bits, so it is exact.
            let product = a.mul_r(b, round);
            let sum = match op {
                FloatOp::MulAdd => product.value.add_r(c, round),
                FloatOp::MulSub => product.value.sub_r(c, round),
                FloatOp::NegMulSub => (-product.value).add_r(c, round),
                _ => (-product.value).sub_r(c, round),
            };
            (product.status | sum.status).and(sum.value)
        }
        _ => Status::OK.and(a),
    }
}

/// The root to at least 63 bits, cut short.
fn square_root(number: Quad) -> StatusAnd<Quad> {
    if number.is_negative() && !number.is_zero() {
        return Status::INVALID_OP.and(Quad::NAN);
    }
    if !number.is_finite_non_zero() {
        return Status::OK.and(number);
    }

    // An even power of two makes the number an integer of 126 or 127 bits.
    let shift = (126 - number.ilogb()) & !1;
    let square = number.scalbn(shift).to_u128(128).value;
    let root = square.isqrt();

    let status = if root * root == square {
        Status::OK
    } else {
        Status::INEXACT
    };
    status.and(Quad::from_u128(root).value.scalbn(-shift / 2))
}

/// Rounds to the format. Overflow and underflow are judged by what the result would be if the
/// exponent had no bounds.
fn narrow<F: Real>(number: Quad, round: Round) -> (F, u8) {
    let result = F::of_quad(number, round).value;
    if result.to_quad() == number {
        return (result, 0);
    }

    let unbounded = |scale: i32| {
        let scaled = F::of_quad(number.scalbn(scale), round).value;
        scaled.to_quad().scalbn(-scale).abs()
    };
    let magnitude = result.with_sign(false);
    if magnitude >= F::LARGEST && unbounded(-MARGIN) > F::LARGEST.to_quad() {
        (result, OVERFLOW | INEXACT)
    } else if magnitude <= F::SMALLEST_NORMAL && unbounded(MARGIN) < F::SMALLEST_NORMAL.to_quad() {
        (result, UNDERFLOW | INEXACT)
    } else {
        (result, INEXACT)
    }
}
