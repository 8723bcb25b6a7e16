//! Expressions that change nothing, and whose every operation is defined.
//!
//! ```c
//! (a + 7) % 40009 * (b % 32768) / (c % 5 + 6)     // no overflow, and the divisor is 2 to 10
//! ```

use super::interval::Interval;
use super::scope::{Role, Variable};
use super::term::{Term, Type};
use super::{Generator, Level};

/// Up to here a float holds every integer. So rounding never takes a value out of its interval.
const FLOAT_LIMIT: i64 = 1 << 24;
const INT_LIMIT: i64 = i32::MAX as i64;

impl Generator {
    /// The type for a new variable or expression.
    pub(super) fn some_type(&mut self) -> Type {
        if self.level == Level::Contest && self.one_in(4) {
            Type::Float
        } else {
            Type::Int
        }
    }

    /// A value to convert to `ty`, whose magnitude is at most `limit`.
    pub(super) fn value(&mut self, ty: Type, limit: i64, depth: u32) -> Term {
        let own_type = if self.one_in(4) { self.some_type() } else { ty };
        let depth = self.rng.u32(0..=depth);
        let term = self.expression(own_type, depth);
        self.limited(term, limit)
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Term {
        if depth == 0 {
            return self.leaf(ty);
        }

        let has_truth_values = self.level < Level::Contest;
        match self.rng.u32(0..20) {
            0..3 if has_truth_values => self.truth_value(depth - 1),
            3..5 => self.pure_call(ty).unwrap_or_else(|| self.leaf(ty)),
            5 => self.signed(ty, depth - 1),
            6 => self.leaf(ty),
            7..10 => self.division(ty, depth - 1),
            10..13 => self.multiplication(ty, depth - 1),
            _ => self.addition(ty, depth - 1),
        }
    }

    fn leaf(&mut self, ty: Type) -> Term {
        let is_constant = self.frame.needs_constants;
        let is_readable = |variable: &Variable| match variable.role {
            Role::Unset | Role::Checksum => false,
            Role::Constant if variable.lengths.is_empty() => true,
            _ => !is_constant,
        };

        match self.variable(|variable| variable.ty == ty && is_readable(variable)) {
            Some(variable) if !self.one_in(4) => self.element(&variable),
            _ if self.one_in(5) => {
                let literal = self.literal(ty);
                self.limited(literal, INT_LIMIT).unary('-')
            }
            _ => self.literal(ty),
        }
    }

    fn signed(&mut self, ty: Type, depth: u32) -> Term {
        let operand = self.expression(ty, depth);
        let sign = self.pick(&['-', '-', '+']);
        self.limited(operand, INT_LIMIT).unary(sign)
    }

    /// In an operation on floats, one operand may be an integer.
    fn operands(&mut self, ty: Type, depth: u32) -> (Term, Term) {
        let other_type = if self.one_in(4) { Type::Int } else { ty };
        let other_depth = self.rng.u32(0..=depth);

        let first = self.expression(ty, depth);
        let other = self.expression(other_type, other_depth);
        if self.rng.bool() {
            (first, other)
        } else {
            (other, first)
        }
    }

    fn addition(&mut self, ty: Type, depth: u32) -> Term {
        let (left, right) = self.operands(ty, depth);
        let operator = self.pick(&["+", "-"]);
        self.fitted(left, operator, right, limit_of(ty) / 2)
    }

    fn multiplication(&mut self, ty: Type, depth: u32) -> Term {
        let (left, right) = self.operands(ty, depth);
        self.fitted(left, "*", right, limit_of(ty).isqrt())
    }

    /// If the operation might overflow, its operands are first limited to `safe`.
    pub(super) fn fitted(&mut self, left: Term, operator: &str, right: Term, safe: i64) -> Term {
        let whole = left.clone().binary(operator, right.clone());
        let allowed = match whole.ty {
            Type::Int => Interval::INT,
            Type::Float => Interval::around_zero(FLOAT_LIMIT),
        };
        if [left.range, right.range, whole.range].map(|range| allowed.contains(range)) == [true; 3]
        {
            return whole;
        }

        let left = self.limited(left, safe);
        left.binary(operator, self.limited(right, safe))
    }

    fn division(&mut self, ty: Type, depth: u32) -> Term {
        let dividend = self.expression(ty, depth);
        let dividend = self.limited(dividend, limit_of(ty));

        let operator = match ty {
            Type::Int => self.pick(&["/", "%"]),
            Type::Float => "/",
        };
        dividend.binary(operator, self.divisor(ty, depth))
    }

    /// Its magnitude is at least 1.
    fn divisor(&mut self, ty: Type, depth: u32) -> Term {
        let most = self.pick(&[3, 8, 20, 300]);
        let positive = if self.rng.bool() {
            self.modulus(most)
        } else {
            let term = self.expression(ty, depth.min(1));
            let term = self.limited(term, most);
            match 1 - term.range.low {
                ..=0 => term,
                lack => term.binary("+", Term::int(lack)),
            }
        };

        if self.one_in(5) {
            positive.unary('-')
        } else {
            positive
        }
    }

    /// The term, or a term made of it, whose magnitude is at most `limit`.
    pub(super) fn limited(&mut self, term: Term, limit: i64) -> Term {
        let magnitude = term.range.magnitude();
        if magnitude <= limit {
            return term;
        }

        match term.ty {
            Type::Int => term.binary("%", self.modulus(limit + 1)),
            Type::Float => term.binary("/", Term::int((magnitude + limit - 1) / limit)),
        }
    }

    /// One of the visible variables that suit.
    pub(super) fn variable(&mut self, suits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let suitable: Vec<_> = self
            .scopes
            .visible()
            .filter(|&found| suits(found))
            .collect();
        self.rng.choice(suitable).cloned()
    }
}

fn limit_of(ty: Type) -> i64 {
    match ty {
        Type::Int => INT_LIMIT,
        Type::Float => FLOAT_LIMIT,
    }
}
