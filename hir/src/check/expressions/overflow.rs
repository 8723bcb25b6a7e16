//! gcc's overflow builtins, such as `__builtin_add_overflow(a, b, &result)`.
//!
//! Each computes the exact result, wraps it into the result's type, and tells whether that has
//! changed it. The three types may all differ.
//!
//! The exact result is known by three things: its low bits, its sign, and whether it is too large
//! for those to tell it. It fits if the wrapped result has the same low bits and the same sign.
//!
//! | operands | how the exact result is found |
//! | --- | --- |
//! | narrow | in a wider type, as `(long)a + (long)b` |
//! | wide, a sum or a difference | as a number of two digits, with the carry |
//! | wide, a product | from the signs, and from the halves of the magnitudes |

use super::Use;
use super::expansion::Expansion;
use crate::check::Checker;
use crate::typed::BinaryOp::{self, *};
use crate::typed::ExprId;
use crate::{Code, IntKind, NodeId, Ty};

#[derive(Clone, Copy)]
pub(super) struct Overflow {
    op: BinaryOp,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    /// `add_overflow` stores the result through a pointer to any integer.
    Generic,
    /// `uaddl_overflow` does the same, and its name gives all three types.
    Typed(IntKind),
    /// `add_overflow_p` stores nothing. Its last argument only has the result's type.
    Predicate,
}

impl Overflow {
    /// `name` is what follows `__builtin_`.
    pub(super) fn named(name: &str) -> Option<Self> {
        let (stem, ending) = name.split_once("_overflow")?;
        let ops = [("add", Add), ("sub", Subtract), ("mul", Multiply)];

        ops.into_iter().find_map(|(word, op)| {
            let (sign, length) = stem.split_once(word)?;
            let form = match (sign, length, ending) {
                ("", "", "") => Form::Generic,
                ("", "", "_p") => Form::Predicate,
                ("s", _, "") => Form::Typed(signed_kind(length)?),
                ("u", _, "") => Form::Typed(signed_kind(length)?.unsigned()),
                _ => return None,
            };
            Some(Self { op, form })
        })
    }
}

/// The type that the suffix of a builtin's name stands for.
pub(super) fn signed_kind(suffix: &str) -> Option<IntKind> {
    match suffix {
        "" => Some(IntKind::Int),
        "l" => Some(IntKind::Long),
        "ll" => Some(IntKind::LongLong),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn overflow_builtin(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        node: NodeId,
    ) -> Option<ExprId> {
        let Overflow { op, form } = Overflow::named(name)?;
        let mut arguments: [ExprId; 3] = arguments.try_into().ok()?;
        if let Form::Typed(kind) = form {
            self.coerce_to_named_types(name, kind, &mut arguments);
        }
        let Some(result_type) = self.overflow_result_type(name, form, arguments) else {
            return Some(self.broken(node));
        };

        let [left, right, last] = arguments;
        let boolean = self.types.integer(IntKind::Bool);
        let mut code = Expansion::new(self, node);
        let exact = code.exact_result(left, op, right, &result_type);
        let wrapped = code.convert(exact.low, &result_type);
        let wrapped = code.keep(wrapped);

        match form {
            Form::Predicate => code.run(last),
            _ => code.store(last, wrapped),
        }
        let overflows = code.differs(exact, wrapped);
        let overflows = code.convert(overflows, &boolean);
        Some(code.finish(overflows))
    }

    fn coerce_to_named_types(&mut self, name: &str, kind: IntKind, arguments: &mut [ExprId; 3]) {
        let ty = self.types.integer(kind);
        let parameters = [ty.clone(), ty.clone(), self.types.pointer(&ty)];
        let callee = &format!("`__builtin_{name}`");

        for (position, parameter) in parameters.iter().enumerate() {
            let reason = Use::Argument {
                position,
                callee,
                declared: None,
            };
            arguments[position] = self.coerce(arguments[position], parameter, reason);
        }
    }

    /// `None` after an error in the arguments.
    fn overflow_result_type(&mut self, name: &str, form: Form, all: [ExprId; 3]) -> Option<Ty> {
        let [left, right, last] = all;
        if all.iter().any(|&argument| self.is_broken(argument)) {
            return None;
        }

        let given = self.ty(last);
        let (result, wanted) = match form {
            Form::Predicate => (Some(&given), "an integer"),
            _ => (
                given.pointee().filter(|pointee| !pointee.is_const()),
                "a pointer to an integer that is not `const`,",
            ),
        };
        let result = result.filter(|ty| ty.is_integer() && !ty.is_bool() && !ty.is_enum());

        let is_no_integer = |&operand: &ExprId| !self.body[operand].ty.is_integer();
        let (culprit, wanted) = match [left, right].into_iter().find(is_no_integer) {
            Some(operand) => (operand, "an integer".into()),
            None if result.is_none() => (last, format!("{wanted} other than `_Bool` or an enum")),
            None => return result.map(Ty::unqualified),
        };

        let given = self.written_type(culprit);
        let message = format!("`__builtin_{name}` needs {wanted} here, not `{given}`");
        self.report(Code::ArgumentType, self.node(culprit), message);
        None
    }

    /// The first unsigned type from `unsigned int` on that has at least this many bits.
    fn unsigned_with_bits(&self, bits: u32) -> Ty {
        self.types.integer(match bits {
            ..=32 => IntKind::Unsigned,
            33..=64 => IntKind::UnsignedLongLong,
            _ => IntKind::UnsignedInt128,
        })
    }
}

/// A result that may be too large for any type.
#[derive(Clone, Copy)]
struct Exact {
    /// Its low bits, in an unsigned type that is at least as wide as the result's.
    low: ExprId,
    /// An `int` that is 1 if it is negative, and 0 if not. `None` is 0.
    ///
    /// For a sum or a difference it may be another number. Then the result is too large.
    negative: Option<ExprId>,
    /// Whether its magnitude needs more bits than `low` has. `None` is false.
    too_large: Option<ExprId>,
}

impl Expansion<'_, '_> {
    fn exact_result(&mut self, left: ExprId, op: BinaryOp, right: ExprId, result: &Ty) -> Exact {
        let [left_bits, right_bits] = [left, right].map(|operand| self.ty(operand).precision());
        let word_bits = 8 * self.checker.types.target.word_bytes() as u32;

        // A sum needs one more bit for its carry, and one for its sign.
        let (needed_bits, cheap_bits) = match op {
            Multiply => (left_bits + right_bits, 64),
            _ => (left_bits.max(right_bits) + 2, word_bits),
        };
        if needed_bits <= cheap_bits {
            let bits = needed_bits.max(result.precision());
            return self.in_wider_type(left, op, right, bits);
        }

        let bits = left_bits.max(right_bits).max(result.precision());
        let digit = self.checker.unsigned_with_bits(bits);
        let left = self.split(left, &digit);
        let right = self.split(right, &digit);
        match op {
            Multiply => self.product(left, right),
            _ => self.sum(left, op, right),
        }
    }

    fn in_wider_type(&mut self, left: ExprId, op: BinaryOp, right: ExprId, bits: u32) -> Exact {
        let may_be_negative =
            op == Subtract || self.ty(left).is_signed() || self.ty(right).is_signed();
        let wider = self.checker.unsigned_with_bits(bits);

        let left = self.convert(left, &wider);
        let right = self.convert(right, &wider);
        let low = self.binary(left, op, right);
        let low = self.keep(low);

        let negative = may_be_negative.then(|| {
            let top_bit = self.with_number(low, ShiftRight, wider.precision() - 1);
            self.convert(top_bit, &self.checker.types.int())
        });
        Exact {
            low,
            negative,
            too_large: None,
        }
    }

    /// An operand as its bits and its sign.
    fn split(&mut self, operand: ExprId, digit: &Ty) -> Exact {
        let operand = self.keep(operand);
        Exact {
            low: self.convert(operand, digit),
            negative: self.is_negative(operand),
            too_large: None,
        }
    }

    fn is_negative(&mut self, value: ExprId) -> Option<ExprId> {
        let is_signed = self.ty(value).is_signed();
        is_signed.then(|| self.with_number(value, Less, 0))
    }

    /// The upper digit of a negative operand is −1. That of the result is `-negative`.
    fn sum(&mut self, left: Exact, op: BinaryOp, right: Exact) -> Exact {
        let low = self.binary(left.low, op, right.low);
        let low = self.keep(low);

        let signs = self.combine(left.negative, op, right.negative);
        let negative = if op == Add {
            let carry = self.binary(low, Less, left.low);
            self.combine(signs, Subtract, Some(carry))
        } else {
            let borrow = self.binary(left.low, Less, right.low);
            self.combine(signs, Add, Some(borrow))
        };
        Exact {
            low,
            negative,
            too_large: None,
        }
    }

    fn product(&mut self, left: Exact, right: Exact) -> Exact {
        let low = self.binary(left.low, Multiply, right.low);
        let low = self.keep(low);

        let signs_differ = self.combine(left.negative, Xor, right.negative);
        let negative = signs_differ.map(|signs_differ| {
            let is_not_zero = self.with_number(low, NotEqual, 0);
            self.binary(signs_differ, And, is_not_zero)
        });

        let left = self.halves_of_magnitude(left);
        let right = self.halves_of_magnitude(right);
        Exact {
            low,
            negative,
            too_large: Some(self.product_is_too_large(left, right)),
        }
    }

    fn halves_of_magnitude(&mut self, number: Exact) -> Halves {
        let ty = self.ty(number.low);
        let mut magnitude = number.low;

        // `(x ^ -1) + 1` is `-x`, and `(x ^ 0) + 0` is `x`.
        if let Some(negative) = number.negative {
            let zero = self.int(0);
            let mask = self.binary(zero, Subtract, negative);
            let flipped = self.binary(number.low, Xor, mask);
            magnitude = self.binary(flipped, Add, negative);
            magnitude = self.keep(magnitude);
        }

        let half_bits = ty.precision() / 2;
        let mask = self
            .checker
            .integer((1i128 << half_bits) - 1, ty, self.node);
        let high = self.with_number(magnitude, ShiftRight, half_bits);
        let low = self.binary(magnitude, And, mask);
        Halves {
            high: self.keep(high),
            low: self.keep(low),
        }
    }

    /// Long multiplication with two digits, which asks only whether a third digit is needed.
    fn product_is_too_large(&mut self, left: Halves, right: Halves) -> ExprId {
        let half_bits = self.ty(left.low).precision() / 2;
        let left_is_long = self.with_number(left.high, NotEqual, 0);
        let right_is_long = self.with_number(right.high, NotEqual, 0);
        let both_are_long = self.binary(left_is_long, And, right_is_long);

        // If only one is long, one of the crossed products is 0, and their sum cannot wrap.
        let first = self.binary(left.high, Multiply, right.low);
        let second = self.binary(left.low, Multiply, right.high);
        let crossed = self.binary(first, Add, second);
        let lowest = self.binary(left.low, Multiply, right.low);
        let carry = self.with_number(lowest, ShiftRight, half_bits);
        let middle = self.binary(crossed, Add, carry);

        let third = self.with_number(middle, ShiftRight, half_bits);
        let has_third = self.with_number(third, NotEqual, 0);
        self.binary(both_are_long, Or, has_third)
    }

    /// Whether wrapping has changed the result.
    fn differs(&mut self, exact: Exact, wrapped: ExprId) -> ExprId {
        let digit = self.ty(exact.low);
        let is_cut = self.ty(wrapped).precision() < digit.precision();
        let bits_differ = is_cut.then(|| {
            let extended = self.convert(wrapped, &digit);
            self.binary(extended, NotEqual, exact.low)
        });

        let is_negative = self.is_negative(wrapped);
        let signs_differ = self.combine(exact.negative, Xor, is_negative);

        let differs = self.combine(bits_differ, Or, signs_differ);
        let differs = self.combine(differs, Or, exact.too_large);
        differs.unwrap_or_else(|| self.int(0))
    }

    /// `+`, `-`, `|` or `^` on two numbers, where `None` stands for 0.
    fn combine(
        &mut self,
        left: Option<ExprId>,
        op: BinaryOp,
        right: Option<ExprId>,
    ) -> Option<ExprId> {
        let Some(right) = right else {
            return left;
        };
        if left.is_none() && op != Subtract {
            return Some(right);
        }

        let left = left.unwrap_or_else(|| self.int(0));
        Some(self.binary(left, op, right))
    }
}

/// An unsigned number as two digits, each of half its bits.
#[derive(Clone, Copy)]
struct Halves {
    high: ExprId,
    low: ExprId,
}
