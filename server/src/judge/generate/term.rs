//! The text of an expression, with its type and bounds for its value.
//!
//! Joining two terms adds only the parentheses that precedence needs.

use std::fmt;

use super::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    Int,
    Float,
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Int => "int",
            Self::Float => "float",
        })
    }
}

/// The loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Equality,
    Relation,
    Sum,
    Product,
    Unary,
}

#[derive(Clone)]
pub(super) struct Term {
    text: String,
    precedence: Precedence,
    pub(super) ty: Type,
    pub(super) range: Interval,
}

impl Term {
    /// A literal, a name, an element or a call.
    pub(super) fn atom(text: impl Into<String>, ty: Type, range: Interval) -> Self {
        Self {
            text: text.into(),
            precedence: Precedence::Unary,
            ty,
            range,
        }
    }

    pub(super) fn int(value: i64) -> Self {
        Self::atom(value.to_string(), Type::Int, Interval::exactly(value))
    }

    pub(super) fn unary(self, operator: char) -> Self {
        let (ty, range) = match operator {
            '+' => (self.ty, self.range),
            '-' => (self.ty, self.range.negation()),
            _ => (Type::Int, Interval::TRUTH),
        };

        // To a C compiler, `--` is one token.
        let operand = self.parenthesised_if(self.precedence < Precedence::Unary);
        let gap = if operand.starts_with(operator) {
            " "
        } else {
            ""
        };
        Self::atom(format!("{operator}{gap}{operand}"), ty, range)
    }

    /// The caller sees to it that the operation is defined.
    pub(super) fn binary(self, operator: &str, right: Self) -> Self {
        let ty = self.ty.max(right.ty);
        let (precedence, range) = match operator {
            "+" => (Precedence::Sum, self.range.sum(right.range)),
            "-" => (Precedence::Sum, self.range.sum(right.range.negation())),
            "*" => (Precedence::Product, self.range.product(right.range)),
            "/" if ty == Type::Float => {
                (Precedence::Product, self.range.real_quotient(right.range))
            }
            "/" => (Precedence::Product, self.range.quotient(right.range)),
            "%" => (Precedence::Product, self.range.remainder(right.range)),
            "||" => (Precedence::Or, Interval::TRUTH),
            "&&" => (Precedence::And, Interval::TRUTH),
            "==" | "!=" => (Precedence::Equality, Interval::TRUTH),
            _ => (Precedence::Relation, Interval::TRUTH),
        };

        let is_truth = precedence < Precedence::Sum;
        let is_associative = precedence <= Precedence::And;
        let left = self.parenthesised_if(self.precedence < precedence);
        let right = right.parenthesised_if(
            right.precedence < precedence || right.precedence == precedence && !is_associative,
        );

        Self {
            text: format!("{left} {operator} {right}"),
            precedence,
            ty: if is_truth { Type::Int } else { ty },
            range,
        }
    }

    pub(super) fn operators(&self) -> usize {
        let words = self
            .text
            .split(|letter: char| !"+-*/%!<>=&|".contains(letter));
        words.filter(|word| !word.is_empty()).count()
    }

    fn parenthesised_if(&self, is_needed: bool) -> String {
        if is_needed {
            format!("({self})")
        } else {
            self.text.clone()
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
