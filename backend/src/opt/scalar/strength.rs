//! Strength reduction: multiplies and divides by constants with cheaper instructions.
//!
//! A division becomes a multiplication by a scaled reciprocal, after Granlund and Montgomery, "Division by invariant
//! integers using multiplication".

use crate::ir::BinaryOp::{self, *};
use crate::ir::{Const, Function, Op, Operand, Test, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const STRENGTH_REDUCTION: Pass = Pass::new("strength-reduction", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    let applies = |op: BinaryOp| op == Mul || op.is_division();
    for block in function.blocks.keys() {
        if function.blocks[block]
            .insts
            .iter()
            .any(|inst| matches!(inst.op, Op::Binary { op, .. } if applies(op)))
        {
            Emitter::rewrite(function, block, |code, op| match *op {
                Op::Binary {
                    op,
                    left,
                    right: Operand::Const(right),
                    ..
                } if applies(op) => reduce(code, op, left, right),
                _ => None,
            });
        }
    }
}

fn reduce(code: &mut Emitter<'_>, op: BinaryOp, x: Operand, constant: Const) -> Option<Operand> {
    let (ty, value) = (constant.ty, constant.bits);
    if ty.is_float() {
        // Only a power of two has an exact reciprocal.
        let divisor = constant.as_float();
        let is_exact = divisor.to_bits() << 12 == 0 && (1e-30..1e30).contains(&divisor.abs());
        return (op == Div && is_exact)
            .then(|| code.binary(Mul, x, Const::float(ty, 1.0 / divisor).into()));
    }
    let is_unsigned = matches!(op, DivUnsigned | RemUnsigned);
    let magnitude = if is_unsigned {
        constant.unsigned()
    } else {
        value.unsigned_abs()
    };
    let quotient = match op {
        Mul => return multiply(code, x, value),
        _ if magnitude < 2 => return None,
        RemUnsigned if magnitude.is_power_of_two() => {
            return Some(code.immediate(And, x, value.wrapping_sub(1)));
        }
        DivUnsigned if magnitude.is_power_of_two() => {
            code.immediate(ShrUnsigned, x, magnitude.ilog2().into())
        }
        _ if magnitude.is_power_of_two() => {
            // A shift rounds down, so a negative number is first raised by one less than the divisor.
            let shift = magnitude.ilog2();
            let sign = if shift == 1 {
                x
            } else {
                code.immediate(Shr, x, (ty.bits() - 1).into())
            };
            let bias = code.immediate(ShrUnsigned, sign, (ty.bits() - shift).into());
            let raised = code.binary(Add, x, bias);
            if op == Rem {
                let multiple = code.immediate(And, raised, (magnitude as i64).wrapping_neg());
                return Some(code.binary(Sub, x, multiple));
            }
            code.immediate(Shr, raised, shift.into())
        }
        _ if ty.bytes() > code.function.target.word_bytes() => return None,
        _ if is_unsigned => divide_unsigned(code, x, magnitude, ty),
        _ => {
            let rounded_down = divide_rounding_down(code, x, magnitude, ty);
            let sign = code.immediate(Shr, x, (ty.bits() - 1).into());
            code.binary(Sub, rounded_down, sign)
        }
    };
    Some(match op {
        Div if value < 0 => code.unary(UnaryOp::Neg, quotient, ty),
        Div | DivUnsigned => quotient,
        _ => {
            let factor = Const::new(ty, magnitude as i64);
            let multiple = multiply(code, quotient, factor.bits)
                .unwrap_or_else(|| code.binary(Mul, quotient, factor.into()));
            code.binary(Sub, x, multiple)
        }
    })
}

/// With at most two instructions.
fn multiply(code: &mut Emitter<'_>, x: Operand, factor: i64) -> Option<Operand> {
    let mut shifted = |power: i64| {
        (power.count_ones() == 1).then(|| code.immediate(Shl, x, power.trailing_zeros().into()))
    };
    if let Some(product) = shifted(factor) {
        Some(product)
    } else if let Some(product) = shifted(factor.wrapping_neg()) {
        Some(code.unary(UnaryOp::Neg, product, code.function.type_of(x)))
    } else if let Some(less) = shifted(factor.wrapping_sub(1)) {
        Some(code.binary(Add, less, x))
    } else if let Some(more) = shifted(factor.wrapping_add(1)) {
        Some(code.binary(Sub, more, x))
    } else {
        shifted(1i64.wrapping_sub(factor)).map(|more| code.binary(Sub, x, more))
    }
}

/// The smallest `shift` from `bits` up, and its `multiplier`, such that `x * multiplier >> shift` is `x / divisor`
/// for every `x` of `precision` bits. The divisor is no power of two, and is below `2 ^ (bits - 1)`.
fn reciprocal(divisor: u64, bits: u32, precision: u32) -> (u128, u32) {
    let candidates = (bits..).map(|shift| ((1u128 << shift) / u128::from(divisor) + 1, shift));
    let is_close = |&(multiplier, shift): &(u128, u32)| {
        multiplier * u128::from(divisor) - (1 << shift) <= 1 << (shift - precision)
    };
    candidates
        .into_iter()
        .find(is_close)
        .expect("the error is below the divisor, and the bound keeps doubling")
}

/// The quotient if `x` is not negative, and one less if it is.
pub(crate) fn divide_rounding_down(
    code: &mut Emitter<'_>,
    x: Operand,
    divisor: u64,
    ty: Type,
) -> Operand {
    let (multiplier, shift) = reciprocal(divisor, ty.bits(), ty.bits() - 1);
    if ty != Type::word(code.function.target) {
        let wide = code.unary(UnaryOp::SignExtend, x, Type::I64);
        let product = code.immediate(Mul, wide, multiplier as i64);
        let quotient = code.immediate(Shr, product, shift.into());
        return code.unary(UnaryOp::Truncate, quotient, ty);
    }
    let mut high = code.immediate(MulHigh, x, multiplier as i64);
    if multiplier >> (ty.bits() - 1) != 0 {
        high = code.binary(Add, high, x);
    }
    code.immediate(Shr, high, (shift - ty.bits()).into())
}

fn divide_unsigned(code: &mut Emitter<'_>, x: Operand, divisor: u64, ty: Type) -> Operand {
    if divisor >> (ty.bits() - 1) != 0 {
        let fits = code.compare(Test::GeUnsigned, x, Operand::int(ty, divisor as i64));
        return if ty == Type::I32 {
            fits
        } else {
            code.unary(UnaryOp::SignExtend, fits, ty)
        };
    }
    let (multiplier, shift) = reciprocal(divisor, ty.bits(), ty.bits());
    let high = code.immediate(MulHighUnsigned, x, multiplier as i64);
    if multiplier >> ty.bits() == 0 {
        return code.immediate(ShrUnsigned, high, (shift - ty.bits()).into());
    }
    // The multiplier's top bit did not fit. It adds `x`, which is done by halves so as not to overflow.
    let difference = code.binary(Sub, x, high);
    let half = code.immediate(ShrUnsigned, difference, 1);
    let mean = code.binary(Add, half, high);
    code.immediate(ShrUnsigned, mean, (shift - ty.bits() - 1).into())
}
