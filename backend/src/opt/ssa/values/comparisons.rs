//! Simplifies the condition of a branch or a comparison.
//!
//! ```text
//! 5 < x               is  x > 5
//! (a < b) == 0        is  the opposite of a < b
//! a - b == 0          is  a == b
//! &table == 0         is  1 == 0
//! x % 8 == 0          is  (x & 7) == 0
//! (x & 4) == 4        is  (x & 4) != 0
//! ```

use std::mem;

use super::Values;
use crate::analysis::Expression;
use crate::ir::{Address, Base, BinaryOp, Op, Operand, Test, Type};
use crate::opt::ssa::condition::{Branch, Condition};

/// A cheaper condition, and how it relates to the one that it replaces.
enum Simpler {
    Same(Condition),
    Opposite(Condition),
}

impl Values<'_> {
    pub(super) fn simplify_branch(&mut self, mut branch: Branch) -> Branch {
        while let Some(simpler) = self.simpler_condition(branch.condition) {
            match simpler {
                Simpler::Same(condition) => branch.condition = condition,
                Simpler::Opposite(condition) => {
                    branch.condition = condition;
                    mem::swap(&mut branch.then, &mut branch.otherwise);
                }
            }
        }
        branch
    }

    pub(super) fn simplify_comparison(
        &mut self,
        condition: Condition,
        ty: Type,
    ) -> Option<Operand> {
        let Condition { test, left, right } = match self.simpler_condition(condition)? {
            Simpler::Same(simpler) => simpler,
            // With a NaN, `a < b` and `a >= b` are both false.
            Simpler::Opposite(simpler) if self.function.type_of(simpler.left).is_float() => {
                return None;
            }
            Simpler::Opposite(simpler) => simpler.negated(),
        };

        Some(self.compute(ty, |dst| Op::Compare {
            dst,
            test,
            left,
            right,
        }))
    }

    fn simpler_condition(&mut self, condition: Condition) -> Option<Simpler> {
        let Condition { test, left, right } = condition;
        if let (Operand::Const(_), Operand::Reg(_)) = (left, right) {
            return Some(Simpler::Same(condition.swapped()));
        }

        // The other rules are for `left == constant` and `left != constant`.
        if !matches!(test, Test::Eq | Test::Ne) {
            return None;
        }
        let constant = right.as_int()?;

        if let Some(Expression::Compare(inner_test, a, b)) = self.definition(left) {
            let inner = Condition::new(a, inner_test, b);
            return match (test, constant) {
                (Test::Ne, 0) | (Test::Eq, 1) => Some(Simpler::Same(inner)),
                (Test::Eq, 0) | (Test::Ne, 1) => Some(Simpler::Opposite(inner)),
                _ => None,
            };
        }

        if let Some(Expression::Binary(BinaryOp::Sub | BinaryOp::Xor, a, b)) = self.definition(left)
            && constant == 0
            && b.as_reg().is_some()
        {
            return Some(Simpler::Same(Condition::new(a, test, b)));
        }

        if constant == 0 && self.is_address_of_object(left) {
            let not_null = Operand::int(self.function.type_of(left), 1);
            return Some(Simpler::Same(Condition::new(not_null, test, right)));
        }

        if let Some(bits) = self.bits_that_decide_remainder(left, constant) {
            return Some(Simpler::Same(Condition::new(bits, test, right)));
        }

        // A branch can compare with zero without loading a constant.
        let mask = self.defined_as(BinaryOp::And, left)?.constant;
        if mask == constant && mask.count_ones() == 1 {
            let zero = Operand::int(self.function.type_of(left), 0);
            return Some(Simpler::Same(Condition::new(left, test.negated(), zero)));
        }
        None
    }

    /// A symbol that the file does not define may be weak, and then its address may be null.
    fn is_address_of_object(&self, pointer: Operand) -> bool {
        let Some(Expression::AddressOf(Address { base, offset: 0 })) = self.definition(pointer)
        else {
            return false;
        };

        match base {
            Base::Slot(_) => true,
            Base::Global(global) => self.function.globals[global].is_defined,
            Base::Reg(_) => false,
        }
    }

    /// For a remainder by a power of two, the bits of the dividend that equal `expected` just when
    /// the remainder does.
    fn bits_that_decide_remainder(&mut self, remainder: Operand, expected: i64) -> Option<Operand> {
        let remainder = self.defined_as(BinaryOp::Rem, remainder)?;
        let dividend = remainder.inner;
        let divisor = remainder.constant;
        if divisor.count_ones() != 1 || !(0..divisor).contains(&expected) {
            return None;
        }

        // The remainder has the dividend's sign. So it is positive only if the sign bit is clear.
        let mut mask = divisor - 1;
        if expected != 0 {
            mask |= 1 << (self.function.type_of(dividend).bits() - 1);
        }
        Some(self.immediate(BinaryOp::And, dividend, mask))
    }
}
