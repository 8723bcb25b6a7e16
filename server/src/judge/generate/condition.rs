//! Conditions. They keep to the contest's grammar, which has no parentheses around a comparison.
//!
//! ```c
//! a % 3 <= b % 2 || d != 0 && a / d > 4 && func2(a) < 7
//! ```
//!
//! `&&` and `||` have a fixed order, so in the condition of a statement their operands may call
//! functions that are not pure.

use super::interval::Interval;
use super::scope::Role;
use super::term::{Term, Type};
use super::{Generator, Level};

const COMPARISONS: &[&str] = &["<", ">", "<=", ">=", "==", "!="];

impl Generator {
    /// The condition of an `if` or a `while`.
    pub(super) fn condition(&mut self) -> Term {
        self.chain("||", |this| this.chain("&&", Self::test_with_effects))
    }

    /// A comparison or a logical operation as an operand, which only PKU's grammar has.
    pub(super) fn truth_value(&mut self, depth: u32) -> Term {
        match self.rng.u32(0..8) {
            0 => self.expression(Type::Int, depth).unary('!'),
            1..4 => {
                let operator = self.pick(&["&&", "||"]);
                self.test(depth).binary(operator, self.test(depth))
            }
            _ => self.comparison(COMPARISONS, depth),
        }
    }

    fn chain(&mut self, operator: &str, operand: impl Fn(&mut Self) -> Term) -> Term {
        let mut chain = operand(self);
        while self.one_in(4) {
            chain = chain.binary(operator, operand(self));
        }
        chain
    }

    fn test_with_effects(&mut self) -> Term {
        if self.one_in(3)
            && let Some(call) = self.call_with_effects()
        {
            let operator = self.pick(COMPARISONS);
            return call.binary(operator, self.literal(Type::Int));
        }
        self.test(1)
    }

    pub(super) fn test(&mut self, depth: u32) -> Term {
        let ty = self.some_type();
        match self.rng.u32(0..12) {
            0 | 1 => self.small(ty, depth),
            2 => self.small(ty, depth).unary('!'),
            3 => self
                .guarded_division()
                .unwrap_or_else(|| self.small(ty, depth)),
            4 => {
                let left = self.comparison(&COMPARISONS[..4], 0);
                let operator = self.pick(&COMPARISONS[4..]);
                left.binary(operator, self.comparison(&COMPARISONS[..4], 0))
            }
            _ => self.comparison(COMPARISONS, depth),
        }
    }

    fn comparison(&mut self, operators: &[&str], depth: u32) -> Term {
        let operator = self.pick(operators);
        let left_type = self.some_type();
        let right_type = self.some_type();

        // Only operands that are often equal tell `<` from `<=`.
        if self.rng.bool() {
            let left = self.small(left_type, depth);
            return left.binary(operator, self.small(right_type, 0));
        }
        let left = self.expression(left_type, depth);
        left.binary(operator, self.expression(right_type, 0))
    }

    /// A value that is often 0.
    fn small(&mut self, ty: Type, depth: u32) -> Term {
        let term = self.expression(ty, depth);
        match ty {
            Type::Int => self.limited(term, 2),
            Type::Float => term,
        }
    }

    /// `d != 0 && a / d > 4`, which is defined only because `&&` short-circuits.
    fn guarded_division(&mut self) -> Option<Term> {
        if self.level < Level::Lv6 || self.frame.needs_constants {
            return None;
        }
        let divisor = self.variable(|found| {
            found.ty == Type::Int && found.role == Role::Plain && found.lengths.is_empty()
        })?;

        let dividend = self.value(Type::Int, i32::MAX.into(), 1);
        let nonzero = Interval::new(1, divisor.range.high);
        let quotient = dividend.binary("/", Term::atom(&divisor.name, Type::Int, nonzero));

        let guard = divisor.term().binary("!=", Term::int(0));
        let test = quotient.binary(">", self.literal(Type::Int));
        Some(guard.binary("&&", test))
    }
}
