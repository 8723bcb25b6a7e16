//! The builtins behind the macros of `<math.h>`: its constants, and its tests of a number.
//!
//! | builtin | becomes |
//! | --- | --- |
//! | `__builtin_isnan(x)` | `x != x` |
//! | `__builtin_isless(x, y)` | `x == x & y == y && x < y` |
//!
//! `<` raises the flag `FE_INVALID` for a NaN, and `==` does not. These tests must not raise it.

use super::expansion::Expansion;
use crate::check::Checker;
use crate::typed::BinaryOp::{self, *};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, FloatKind, NodeId, Ty, Value};

/// A question about one number.
#[derive(Clone, Copy)]
enum Class {
    Nan,
    Infinite,
    /// 1 or −1 for an infinity, and otherwise 0.
    SignOfInfinity,
    Finite,
    Normal,
}

/// A question about two numbers.
#[derive(Clone, Copy)]
enum Relation {
    Unordered,
    /// Neither is a NaN, and this comparison holds.
    Ordered(BinaryOp),
}

/// Whether `name`, which follows `__builtin_`, is one of the builtins of this file.
pub(super) fn exists(name: &str) -> bool {
    constant_kind(name).is_some()
        || class(name).is_some()
        || relation(name).is_some()
        || matches!(name, "fpclassify" | "signbit" | "signbitf" | "signbitl")
}

/// `inf`, `huge_val` and `nan`, each with a suffix for its type.
fn constant_kind(name: &str) -> Option<FloatKind> {
    match name {
        "inff" | "huge_valf" | "nanf" => Some(FloatKind::Float),
        "inf" | "huge_val" | "nan" => Some(FloatKind::Double),
        "infl" | "huge_vall" | "nanl" => Some(FloatKind::LongDouble),
        _ => None,
    }
}

fn class(name: &str) -> Option<Class> {
    Some(match name {
        "isnan" | "isnanf" | "isnanl" => Class::Nan,
        "isinf" | "isinff" | "isinfl" => Class::Infinite,
        "isinf_sign" => Class::SignOfInfinity,
        "isfinite" | "finite" | "finitef" | "finitel" => Class::Finite,
        "isnormal" => Class::Normal,
        _ => return None,
    })
}

fn relation(name: &str) -> Option<Relation> {
    Some(match name {
        "isunordered" => Relation::Unordered,
        "isgreater" => Relation::Ordered(Greater),
        "isgreaterequal" => Relation::Ordered(GreaterOrEqual),
        "isless" => Relation::Ordered(Less),
        "islessequal" => Relation::Ordered(LessOrEqual),
        "islessgreater" => Relation::Ordered(NotEqual),
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn float_constant(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        node: NodeId,
    ) -> Option<ExprId> {
        let kind = constant_kind(name)?;

        let value = match (name.starts_with("nan"), arguments) {
            (false, []) => Value::infinity(),
            (true, &[payload]) if self.is_empty_string(payload) => Value::nan(),
            (true, [_]) => {
                let message = "a NaN with a payload is not supported; write `\"\"`";
                return Some(self.reject(Code::Unsupported, node, message));
            }
            _ => {
                let message = format!("`__builtin_{name}` does not take these arguments");
                return Some(self.reject(Code::ArgumentCount, node, message));
            }
        };

        let ty = self.types.float(kind);
        Some(self.add_folded(ExprKind::Constant, ty, node, Some(value)))
    }

    fn is_empty_string(&self, pointer: ExprId) -> bool {
        let ExprKind::AddressOf { place, .. } = self.body[pointer].kind else {
            return false;
        };
        matches!(&self.body[place].kind, ExprKind::String(bytes) if bytes[..] == [0])
    }

    pub(super) fn float_test(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        node: NodeId,
    ) -> Option<ExprId> {
        let mut code = Expansion::new(self, node);

        let result = match (name, arguments) {
            // A conversion to `double` keeps the sign, even that of a NaN.
            ("signbit" | "signbitf" | "signbitl", &[value]) => {
                code.checker.call_known("__signbit", vec![value], node)
            }
            ("fpclassify", &[nan, infinite, normal, subnormal, zero, value]) => {
                let value = code.keep_float(value);
                code.classify(value, [nan, infinite, normal, subnormal, zero])
            }
            (_, &[value]) => {
                let class = class(name)?;
                let value = code.keep_float(value);
                code.is_in_class(class, value)
            }
            (_, &[left, right]) => code.relate(relation(name)?, left, right),
            _ => return None,
        };
        Some(code.finish(result))
    }
}

impl Expansion<'_, '_> {
    /// Anything but a floating type is converted to `double`.
    fn keep_float(&mut self, mut value: ExprId) -> ExprId {
        if !self.ty(value).is_float() {
            let double = self.checker.types.float(FloatKind::Double);
            value = self.checker.cast(value, &double, self.node);
        }
        self.keep(value)
    }

    fn is_in_class(&mut self, class: Class, value: ExprId) -> ExprId {
        match class {
            Class::Nan => self.binary(value, NotEqual, value),
            Class::Infinite => self.against_both_signs(value, [Equal; 2], Value::infinity(), Or),
            Class::SignOfInfinity => {
                self.against_both_signs(value, [Equal; 2], Value::infinity(), Subtract)
            }
            Class::Finite => {
                let is_number = self.binary(value, Equal, value);
                let is_bounded =
                    self.against_both_signs(value, [NotEqual; 2], Value::infinity(), And);
                self.binary(is_number, And, is_bounded)
            }
            Class::Normal => {
                let least = least_normal(&self.ty(value));
                let is_finite = self.is_in_class(Class::Finite, value);
                let is_large =
                    self.against_both_signs(value, [GreaterOrEqual, LessOrEqual], least, Or);
                self.and_then(is_finite, is_large)
            }
        }
    }

    /// Compares `value` with `bound` and with `-bound`, and joins the two answers.
    fn against_both_signs(
        &mut self,
        value: ExprId,
        [above, below]: [BinaryOp; 2],
        bound: Value,
        join: BinaryOp,
    ) -> ExprId {
        let ty = self.ty(value);
        if ty.is_error() {
            return value;
        }
        let negative = self.constant(bound.negated(&ty), ty.clone());
        let positive = self.constant(bound, ty);

        let first = self.binary(value, above, positive);
        let second = self.binary(value, below, negative);
        self.binary(first, join, second)
    }

    /// Exactly one of five tests holds, so the sum of each test times its answer is the answer.
    fn classify(&mut self, value: ExprId, answers: [ExprId; 5]) -> ExprId {
        let is_nan = self.is_in_class(Class::Nan, value);
        let is_infinite = self.is_in_class(Class::Infinite, value);
        let is_finite = self.is_in_class(Class::Finite, value);
        let is_normal = self.is_in_class(Class::Normal, value);
        let is_normal = self.keep(is_normal);
        let is_zero = self.with_number(value, Equal, 0);

        let is_tiny = self.binary(is_finite, Subtract, is_normal);
        let is_subnormal = self.binary(is_tiny, Subtract, is_zero);

        let tests = [is_nan, is_infinite, is_normal, is_subnormal, is_zero];
        let mut sum = self.int(0);
        for (test, answer) in tests.into_iter().zip(answers) {
            let term = self.binary(test, Multiply, answer);
            sum = self.binary(sum, Add, term);
        }
        sum
    }

    fn relate(&mut self, relation: Relation, left: ExprId, right: ExprId) -> ExprId {
        let left = self.keep(left);
        let right = self.keep(right);
        let left_is_number = self.binary(left, Equal, left);
        let right_is_number = self.binary(right, Equal, right);
        let are_ordered = self.binary(left_is_number, And, right_is_number);

        match relation {
            Relation::Unordered => self.not(are_ordered),
            Relation::Ordered(op) => {
                let holds = self.binary(left, op, right);
                self.and_then(are_ordered, holds)
            }
        }
    }
}

/// The number whose exponent field is 1, and whose fraction is 0.
fn least_normal(ty: &Ty) -> Value {
    let fraction_bits = match ty.size() {
        Some(4) => 23,
        Some(8) => 52,
        _ => 112,
    };
    Value::from_bits(1 << fraction_bits, ty)
}
