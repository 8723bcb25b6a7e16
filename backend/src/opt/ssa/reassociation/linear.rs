//! Linear forms such as `3 * a - b + 7`: their arithmetic, their cost and their code.
//!
//! The methods are told which registers *vary* in the current loop. The other terms are invariant.

use smallvec::SmallVec;

use crate::ir::{BinaryOp, Const, Operand, Reg, Type};
use crate::opt::rewrite::emitter::Emitter;

#[derive(Clone, Default)]
pub(super) struct Linear {
    /// No register comes twice, and no coefficient is zero.
    terms: SmallVec<[Term; 2]>,
    constant: i64,
}

#[derive(Clone, Copy)]
struct Term {
    reg: Reg,
    coefficient: i64,
}

impl Linear {
    pub(super) fn of(operand: Operand) -> Self {
        let mut form = Self::default();
        match operand {
            Operand::Reg(reg) => form.terms.push(Term {
                reg,
                coefficient: 1,
            }),
            Operand::Const(_) => form.constant = operand.as_int().unwrap_or(0),
        }
        form
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// Adds `factor * other`. The numbers wrap as `ty` does.
    pub(super) fn add_multiple(&mut self, other: &Self, factor: i64, ty: Type) {
        let plus_multiple = |sum: i64, number: i64| {
            Const::new(ty, sum.wrapping_add(number.wrapping_mul(factor))).bits
        };

        self.constant = plus_multiple(self.constant, other.constant);
        for &Term { reg, coefficient } in &other.terms {
            match self.terms.iter_mut().find(|term| term.reg == reg) {
                Some(term) => term.coefficient = plus_multiple(term.coefficient, coefficient),
                None => self.terms.push(Term {
                    reg,
                    coefficient: plus_multiple(0, coefficient),
                }),
            }
        }

        self.terms.retain(|term| term.coefficient != 0);
    }

    /// The cycles that its code takes in each round of the loop. Invariant terms are free.
    pub(super) fn cost(&self, varies: impl Fn(Reg) -> bool) -> u32 {
        let mut cost = 0;
        let mut has_invariant_part = self.constant != 0;
        let mut has_positive_term = false;

        for term in &self.terms {
            if varies(term.reg) {
                // One addition or subtraction, and the multiplication.
                cost += 1 + multiplication_cost(term.coefficient);
                has_positive_term |= term.coefficient > 0;
            } else {
                has_invariant_part = true;
            }
        }

        // If the sum starts with a varying term, that term needs no addition.
        if has_positive_term && !has_invariant_part {
            cost -= 1;
        }
        cost
    }

    /// Emits the invariant terms first. In each group, additions come before subtractions.
    pub(super) fn emit(
        mut self,
        code: &mut Emitter<'_>,
        ty: Type,
        varies: impl Fn(Reg) -> bool,
    ) -> Operand {
        self.terms
            .sort_by_key(|term| (varies(term.reg), term.coefficient < 0));

        // The constant comes first if it joins invariant terms, or if it saves a negation.
        let first_term = self.terms.first();
        let constant_is_first =
            first_term.is_some_and(|term| !varies(term.reg) || term.coefficient < 0);
        let mut sum = Operand::int(ty, if constant_is_first { self.constant } else { 0 });

        for Term { reg, coefficient } in self.terms {
            let multiple = code.immediate(BinaryOp::Mul, reg.into(), coefficient.wrapping_abs());
            let op = if coefficient < 0 {
                BinaryOp::Sub
            } else {
                BinaryOp::Add
            };
            sum = code.binary(op, sum, multiple);
        }

        if constant_is_first {
            sum
        } else {
            code.immediate(BinaryOp::Add, sum, self.constant)
        }
    }
}

/// The cycles that a multiplication by `factor` takes, whatever its sign.
pub(super) fn multiplication_cost(factor: i64) -> u32 {
    let factor = factor.unsigned_abs();

    if factor == 1 {
        0
    } else if factor.is_power_of_two() {
        // A shift.
        1
    } else if (factor + 1).is_power_of_two() || factor.wrapping_sub(1).is_power_of_two() {
        // A shift, and an addition or a subtraction.
        2
    } else {
        3
    }
}
