//! Strength reduction (Dragon book, section 8.5): multiplies and divides by constants with cheaper
//! instructions. A power of two becomes a shift, and any other divisor a multiplication by its
//! reciprocal, as `rewrite/reciprocal.rs` explains.
//!
//! ```before
//! function f(x) -> i32 {
//! B0:
//!   nine_times = mul x, 9
//!   low_bits = remu nine_times, 16
//!   seventh = div low_bits, 7
//!   return seventh
//! }
//! ```
//! ```after
//! function f(x) -> i32 {
//! B0:
//!   %4 = shl x, 3
//!   nine_times = add %4, x
//!   low_bits = and nine_times, 15
//!   %7: i64 = sext low_bits
//!   %8: i64 = mul %7, 2454267027L
//!   %9: i64 = shr %8, 34L
//!   %10 = trunc %9
//!   %11 = shr low_bits, 31
//!   seventh = sub %10, %11
//!   return seventh
//! }
//! ```

use crate::ir::BinaryOp::{self, *};
use crate::ir::{Const, Function, Inst, Op, Operand, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::rewrite::reciprocal;
use crate::opt::{Context, Pass};

pub(crate) const STRENGTH_REDUCTION: Pass = Pass::new("strength-reduction", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    for block in function.blocks.keys() {
        if function.blocks[block].insts.iter().any(is_costly) {
            Emitter::rewrite(function, block, |code, op| {
                reduce(code, op, context.prefers_reciprocals())
            });
        }
    }
}

fn is_costly(inst: &Inst) -> bool {
    matches!(inst.op, Op::Binary { op, .. } if op == Mul || op.is_division())
}

/// Emits cheaper code for `op`, if there is any, and gives its result.
fn reduce(code: &mut Emitter<'_>, op: &Op, prefers_reciprocals: bool) -> Option<Operand> {
    let Op::Binary {
        op,
        left: x,
        right: Operand::Const(constant),
        ..
    } = *op
    else {
        return None;
    };

    let magnitude = match op {
        Div | Rem => constant.bits.unsigned_abs(),
        _ => constant.unsigned(),
    };

    match op {
        Div if constant.ty.is_float() => divide_float(code, x, constant),
        _ if constant.ty.is_float() => None,
        Mul => multiply(code, x, constant.bits),
        _ if !prefers_reciprocals && !magnitude.is_power_of_two() => None,
        Div | Rem => divide_signed(code, op, x, constant),
        DivUnsigned | RemUnsigned => divide_unsigned(code, op, x, constant),
        _ => None,
    }
}

fn divide_float(code: &mut Emitter<'_>, x: Operand, divisor: Const) -> Option<Operand> {
    const SIGN_AND_EXPONENT_BITS: u32 = 12;

    // Only a power of two has an exact reciprocal, and only if that is in a `float`'s range.
    let value = divisor.as_float();
    let is_power_of_two = value.to_bits() << SIGN_AND_EXPONENT_BITS == 0;
    if !is_power_of_two || !(1e-30..1e30).contains(&value.abs()) {
        return None;
    }

    let reciprocal = Const::float(divisor.ty, 1.0 / value);
    Some(code.binary(Mul, x, reciprocal.into()))
}

/// `x * factor` in at most two instructions, where the factor is a power of two or next to one.
fn multiply(code: &mut Emitter<'_>, x: Operand, factor: i64) -> Option<Operand> {
    let mut shifted = |power: i64| {
        let is_power_of_two = power.count_ones() == 1;
        is_power_of_two.then(|| code.immediate(Shl, x, power.trailing_zeros().into()))
    };

    if let Some(product) = shifted(factor) {
        Some(product)
    } else if let Some(product) = shifted(factor.wrapping_neg()) {
        Some(code.unary(UnaryOp::Neg, product, code.function.type_of(x)))
    } else if let Some(too_little) = shifted(factor.wrapping_sub(1)) {
        Some(code.binary(Add, too_little, x))
    } else if let Some(too_much) = shifted(factor.wrapping_add(1)) {
        Some(code.binary(Sub, too_much, x))
    } else {
        let subtrahend = shifted(1i64.wrapping_sub(factor))?;
        Some(code.binary(Sub, x, subtrahend))
    }
}

/// `op` is `DivUnsigned` or `RemUnsigned`.
fn divide_unsigned(
    code: &mut Emitter<'_>,
    op: BinaryOp,
    x: Operand,
    constant: Const,
) -> Option<Operand> {
    let ty = constant.ty;
    let divisor = constant.unsigned();
    if divisor < 2 {
        return None;
    }

    if divisor.is_power_of_two() {
        return Some(match op {
            RemUnsigned => code.immediate(And, x, constant.bits.wrapping_sub(1)),
            _ => code.immediate(ShrUnsigned, x, divisor.ilog2().into()),
        });
    }
    if !fits_in_register(code, ty) {
        return None;
    }

    let quotient = reciprocal::divide_unsigned(code, x, divisor, ty);
    Some(match op {
        RemUnsigned => remainder(code, x, quotient, Const::new(ty, divisor as i64)),
        _ => quotient,
    })
}

/// `op` is `Div` or `Rem`. Both round toward zero, so the divisor's sign matters only at the end.
fn divide_signed(
    code: &mut Emitter<'_>,
    op: BinaryOp,
    x: Operand,
    constant: Const,
) -> Option<Operand> {
    let ty = constant.ty;
    let magnitude = constant.bits.unsigned_abs();
    if magnitude < 2 {
        return None;
    }

    let quotient = if magnitude.is_power_of_two() {
        let shift = magnitude.ilog2();
        let raised = raise_if_negative(code, x, shift, ty);
        if op == Rem {
            let multiple = code.immediate(And, raised, (magnitude as i64).wrapping_neg());
            return Some(code.binary(Sub, x, multiple));
        }
        code.immediate(Shr, raised, shift.into())
    } else if fits_in_register(code, ty) {
        let rounded_down = reciprocal::divide_rounding_down(code, x, magnitude, ty);
        let minus_one_if_negative = code.immediate(Shr, x, (ty.bits() - 1).into());
        code.binary(Sub, rounded_down, minus_one_if_negative)
    } else {
        return None;
    };

    Some(match op {
        Rem => remainder(code, x, quotient, Const::new(ty, magnitude as i64)),
        _ if constant.bits < 0 => code.unary(UnaryOp::Neg, quotient, ty),
        _ => quotient,
    })
}

/// A shift rounds down. To round toward zero, a negative `x` first gets `2 ^ shift - 1` added.
fn raise_if_negative(code: &mut Emitter<'_>, x: Operand, shift: u32, ty: Type) -> Operand {
    // The top `shift` bits of this are all copies of the sign.
    let signs = match shift {
        1 => x,
        _ => code.immediate(Shr, x, (ty.bits() - 1).into()),
    };

    let bias = code.immediate(ShrUnsigned, signs, (ty.bits() - shift).into());
    code.binary(Add, x, bias)
}

/// `x - quotient * divisor`.
fn remainder(code: &mut Emitter<'_>, x: Operand, quotient: Operand, divisor: Const) -> Operand {
    let multiple = match multiply(code, quotient, divisor.bits) {
        Some(multiple) => multiple,
        None => code.binary(Mul, quotient, divisor.into()),
    };
    code.binary(Sub, x, multiple)
}

/// On rv32, the high half of a product of `long long`s costs more than a call that divides.
fn fits_in_register(code: &Emitter<'_>, ty: Type) -> bool {
    ty.bytes() <= code.function.target.word_bytes()
}

#[cfg(test)]
mod tests {
    use super::STRENGTH_REDUCTION;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn an_inexact_reciprocal_is_not_used() {
        check_unchanged(
            STRENGTH_REDUCTION,
            "function f(x: f32) -> f32 {
            B0:
              third: f32 = div x, 3.0f
              return third
            }",
        );
    }

    #[test]
    fn a_factor_that_takes_three_instructions_stays() {
        check_unchanged(
            STRENGTH_REDUCTION,
            "function f(x) -> i32 {
            B0:
              product = mul x, 11
              return product
            }",
        );
    }
}
