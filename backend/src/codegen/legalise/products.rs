//! Multiplication and division without the M extension. libgcc does both, except that a product
//! with a simple constant is a few shifts and additions.
//!
//! ```before
//! ; rv32i
//! function f(x, y) -> i32 {
//! B0:
//!   scaled = mul x, 60
//!   product = mul scaled, y
//!   tenth = div product, 10
//!   return tenth
//! }
//! ```
//! ```after
//! function f(x, y) -> i32 {
//! B0:
//!   %5 = shl x, 6
//!   %6 = shl x, 2
//!   scaled = sub %5, %6
//!   product = call @__mulsi3(scaled, y)
//!   tenth = call @__divsi3(product, 10)
//!   return tenth
//! }
//! ```

use glassc_hir::Machine;

use super::{Libgcc, mode};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Function, Op, Operand, Type, UnaryOp};
use crate::opt::Emitter;

/// A constant that is a sum of more powers of two than this is left to libgcc. Its loop takes
/// longer still, but the call is shorter.
const MOST_TERMS: usize = 8;
/// On RV32, shifting and adding an `I64` takes four times as many instructions.
const MOST_TERMS_OF_PAIR: usize = 3;

pub(super) fn expand(function: &mut Function, machine: &Machine, libgcc: &mut Libgcc) {
    let mut expander = Expander {
        word: Type::word(function.target),
        can_multiply: machine.can_multiply(),
        libgcc,
    };

    for block in function.blocks.keys() {
        Emitter::rewrite(function, block, |code, op| expander.expand(code, op));
    }
}

struct Expander<'a> {
    word: Type,
    /// The extension Zmmul multiplies, but does not divide.
    can_multiply: bool,
    libgcc: &'a mut Libgcc,
}

/// A power of two that is added to a sum, or subtracted.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Term {
    op: BinaryOp,
    shift: u32,
}

impl Expander<'_> {
    fn expand(&mut self, code: &mut Emitter<'_>, op: &Op) -> Option<Operand> {
        let Op::Binary {
            op, left, right, ..
        } = *op
        else {
            return None;
        };
        let ty = code.function.type_of(left);

        let verb = match op {
            _ if ty.is_float() => return None,
            Div => "div",
            DivUnsigned => "udiv",
            Rem => "mod",
            RemUnsigned => "umod",
            _ if self.can_multiply => return None,
            Mul => return Some(self.product(code, left, right)),
            MulHigh => return Some(self.signed_high_product(code, left, right)),
            MulHighUnsigned => return Some(self.high_product(code, left, right)),
            _ => return None,
        };
        let name = format!("__{verb}{}3", mode(ty));
        Some(self.libgcc.call(code, name, &[left, right], ty))
    }

    fn product(&mut self, code: &mut Emitter<'_>, left: Operand, right: Operand) -> Operand {
        let ty = code.function.type_of(left);
        let is_pair = ty.bytes() > self.word.bytes();
        let most_terms = if is_pair {
            MOST_TERMS_OF_PAIR
        } else {
            MOST_TERMS
        };

        for (value, factor) in [(left, right), (right, left)] {
            if let Some(terms) = factor.as_int().map(|factor| terms(factor, ty.bits()))
                && terms.len() <= most_terms
            {
                return sum_of_shifts(code, value, &terms);
            }
        }

        // On RV64, libgcc multiplies only whole registers.
        if ty.bytes() < self.word.bytes() {
            let wide =
                [left, right].map(|narrow| code.unary(UnaryOp::SignExtend, narrow, self.word));
            let product = self.libgcc.call(code, "__muldi3".into(), &wide, self.word);
            return code.unary(UnaryOp::Truncate, product, ty);
        }
        let name = format!("__mul{}3", mode(ty));
        self.libgcc.call(code, name, &[left, right], ty)
    }

    /// Long multiplication of two numbers of two digits. No partial sum overflows.
    fn high_product(&mut self, code: &mut Emitter<'_>, left: Operand, right: Operand) -> Operand {
        let digit_bits = i64::from(code.function.type_of(left).bits() / 2);
        let low = |code: &mut Emitter<'_>, x| code.immediate(And, x, (1 << digit_bits) - 1);
        let high = |code: &mut Emitter<'_>, x| code.immediate(ShrUnsigned, x, digit_bits);
        let mut multiply_and_add = |code: &mut Emitter<'_>, x, y, carry| {
            let product = self.product(code, x, y);
            code.binary(Add, product, carry)
        };

        let [left_low, right_low] = [left, right].map(|factor| low(code, factor));
        let [left_high, right_high] = [left, right].map(|factor| high(code, factor));

        let zero = Operand::int(code.function.type_of(left), 0);
        let lowest = multiply_and_add(code, left_low, right_low, zero);
        let carry = high(code, lowest);
        let first = multiply_and_add(code, left_high, right_low, carry);
        let carry = low(code, first);
        let second = multiply_and_add(code, left_low, right_high, carry);
        let carry = high(code, first);
        let highest = multiply_and_add(code, left_high, right_high, carry);
        let carry = high(code, second);
        code.binary(Add, highest, carry)
    }

    /// A negative factor, read as unsigned, adds the other factor to the upper half of the product.
    /// This takes that excess away again.
    fn signed_high_product(
        &mut self,
        code: &mut Emitter<'_>,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let sign_position = code.function.type_of(left).bits() - 1;
        let mut result = self.high_product(code, left, right);

        for (factor, other) in [(left, right), (right, left)] {
            let sign = code.immediate(Shr, factor, sign_position.into());
            let excess = code.binary(And, other, sign);
            result = code.binary(Sub, result, excess);
        }
        result
    }
}

/// Writes a number of `bits` bits with the fewest powers of two, the highest first: 60 is 64 − 4.
/// This is its non-adjacent form (Reitwiesner, 1960).
fn terms(mut number: i64, bits: u32) -> Vec<Term> {
    let mut terms = Vec::new();

    while number.trailing_zeros() < bits {
        let shift = number.trailing_zeros();
        let starts_run_of_ones = (number >> shift) & 0b11 == 0b11;

        if starts_run_of_ones {
            number = number.wrapping_add(1 << shift);
            terms.push(Term { op: Sub, shift });
        } else {
            number = number.wrapping_sub(1 << shift);
            terms.push(Term { op: Add, shift });
        }
    }
    terms.reverse();
    terms
}

fn sum_of_shifts(code: &mut Emitter<'_>, value: Operand, terms: &[Term]) -> Operand {
    let mut sum = Operand::int(code.function.type_of(value), 0);
    for &Term { op, shift } in terms {
        let shifted = code.immediate(Shl, value, shift.into());
        sum = code.binary(op, sum, shifted);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::super::legalised;
    use super::*;
    use crate::doc_examples;

    #[test]
    fn example() {
        doc_examples::check(file!(), legalised);
    }

    #[test]
    fn the_terms_add_up_to_the_number() {
        for number in (-300..300).chain([i64::MIN, i64::MAX, 0x5555_5555_5555_5555]) {
            let add = |sum: i64, term: Term| match term.op {
                Add => sum.wrapping_add(1 << term.shift),
                _ => sum.wrapping_sub(1 << term.shift),
            };
            assert_eq!(terms(number, 64).into_iter().fold(0, add), number);
        }
        assert_eq!(terms(0xff_ffff, 32).len(), 2);
    }

    #[test]
    fn zmmul_only_lacks_division() {
        let code = legalised(
            "; rv64i_zmmul
            function f(x, y) -> i32 {
            B0:
              x = mul x, y
              x = remu x, y
              return x
            }",
        );
        assert!(code.contains("x = mul x, y") && code.contains("@__umodsi3(x, y)"));
    }
}
