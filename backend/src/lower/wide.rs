//! `__int128`, which lives in memory and is computed as two words. libgcc divides, shifts and
//! converts floats.
//!
//! A sum carries from the low word if that word wraps around:
//!
//! ```before
//! void add(__int128 *a, __int128 *b) { *a += *b; }
//! ```
//! ```after
//! function add(a: i64, b: i64) {
//!   slot slot0, 16 align 16
//! B0:
//!   %2: i64 = load [a]
//!   %3: i64 = load [a + 8]
//!   %4: i64 = load [b]
//!   %5: i64 = load [b + 8]
//!   %6: i64 = add %2, %4
//!   %7 = %6 <u %2
//!   %8: i64 = sext %7
//!   %9: i64 = add %3, %5
//!   %10: i64 = add %9, %8
//!   store [slot0], %6
//!   store [slot0 + 8], %10
//!   move [a], [slot0], 16 align 16
//!   return
//! }
//! ```

use glassc_hir::Ty;

use super::abi::Shape;
use super::arithmetic::WIDE_BYTES;
use super::builder::{Comparison, Sign, Volatile};
use super::call::Argument;
use super::conversion::mode_name;
use super::leaves::access;
use super::{Lowerer, Value};
use crate::ir::{Access, Address, BinaryOp, Operand, Test, Type};

const WORD: Access = Access::Whole(Type::I64);
const HIGH_OFFSET: i64 = 8;
/// It is passed as a `long double` is.
const WIDE: Shape<'_> = Shape::LONG_DOUBLE;

#[derive(Clone, Copy)]
struct Halves {
    low: Operand,
    high: Operand,
}

impl Lowerer<'_> {
    /// The count of a shift is an `int`.
    pub(super) fn wide_arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        if let BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned = op
            && let Some(count @ 1..128) = right.scalar().as_int()
        {
            let halves = self.load_halves(left.address());
            let shifted = self.shift_halves(op, halves, count);
            return self.store_halves(shifted);
        }

        let routine = match op {
            BinaryOp::Mul if !self.options.machine.can_multiply() => Some(("__multi3", WIDE)),
            BinaryOp::Div => Some(("__divti3", WIDE)),
            BinaryOp::DivUnsigned => Some(("__udivti3", WIDE)),
            BinaryOp::Rem => Some(("__modti3", WIDE)),
            BinaryOp::RemUnsigned => Some(("__umodti3", WIDE)),
            BinaryOp::Shl => Some(("__ashlti3", Shape::Scalar(Type::I32))),
            BinaryOp::Shr => Some(("__ashrti3", Shape::Scalar(Type::I32))),
            BinaryOp::ShrUnsigned => Some(("__lshrti3", Shape::Scalar(Type::I32))),
            _ => None,
        };

        if let Some((name, right_shape)) = routine {
            let arguments = [Argument::new(left, WIDE), Argument::new(right, right_shape)];
            return self.call_runtime(name, &arguments, WIDE);
        }

        let left = self.load_halves(left.address());
        let right = self.load_halves(right.address());
        let result = match op {
            BinaryOp::Mul => self.multiply_halves(left, right),
            _ => self.combine_halves(op, left, right),
        };
        self.store_halves(result)
    }

    /// Bits leave one half, the source, and enter the other.
    fn shift_halves(&mut self, op: BinaryOp, value: Halves, count: i64) -> Halves {
        let (source, target, toward, away) = match op {
            BinaryOp::Shl => (value.low, value.high, op, BinaryOp::ShrUnsigned),
            _ => (value.high, value.low, BinaryOp::ShrUnsigned, BinaryOp::Shl),
        };

        let (source, target) = if count < 64 {
            let kept = self.code.immediate(toward, target, count);
            let entering = self.code.immediate(away, source, 64 - count);
            let target = self.code.binary(BinaryOp::Or, kept, entering);
            (self.code.immediate(op, source, count), target)
        } else {
            let emptied = match op {
                BinaryOp::Shr => self.code.immediate(op, source, 63),
                _ => Operand::int(Type::I64, 0),
            };
            (emptied, self.code.immediate(op, source, count - 64))
        };

        let (low, high) = match op {
            BinaryOp::Shl => (source, target),
            _ => (target, source),
        };
        Halves { low, high }
    }

    /// Long multiplication with two digits.
    fn multiply_halves(&mut self, left: Halves, right: Halves) -> Halves {
        let low = self.code.binary(BinaryOp::Mul, left.low, right.low);

        let first = self.code.binary(BinaryOp::Mul, left.low, right.high);
        let second = self.code.binary(BinaryOp::Mul, left.high, right.low);
        let crossed = self.code.binary(BinaryOp::Add, first, second);
        let carry = self
            .code
            .binary(BinaryOp::MulHighUnsigned, left.low, right.low);
        let high = self.code.binary(BinaryOp::Add, crossed, carry);
        Halves { low, high }
    }

    /// A sum, a difference or a bitwise operation.
    fn combine_halves(&mut self, op: BinaryOp, left: Halves, right: Halves) -> Halves {
        let low = self.code.binary(op, left.low, right.low);
        let carry = match op {
            BinaryOp::Add => Some(self.is_below(low, left.low)),
            BinaryOp::Sub => Some(self.is_below(left.low, right.low)),
            _ => None,
        };

        let mut high = self.code.binary(op, left.high, right.high);
        if let Some(carry) = carry {
            high = self.code.binary(op, high, carry);
        }
        Halves { low, high }
    }

    /// 1 or 0, as a word.
    fn is_below(&mut self, left: Operand, right: Operand) -> Operand {
        let holds = self
            .code
            .compare(Comparison::new(Test::LtUnsigned, left, right));
        self.code.resize(holds, Type::I64, Sign::Signed)
    }

    /// The high words decide by `test` unless they are equal. Then the low words do, by its
    /// `unsigned` form.
    pub(super) fn wide_comparison(
        &mut self,
        test: Test,
        unsigned: Test,
        left: Value,
        right: Value,
    ) -> Comparison {
        let left = self.load_halves(left.address());
        let right = self.load_halves(right.address());
        let high = |test| Comparison::new(test, left.high, right.high);

        let by_low = self.both(
            high(Test::Eq),
            Comparison::new(unsigned, left.low, right.low),
        );
        let by_high = self.both(high(Test::Ne), high(test));
        let holds = self.code.binary(BinaryOp::Or, by_low, by_high);
        Comparison::new(Test::Ne, holds, Operand::int(Type::I32, 0))
    }

    fn both(&mut self, first: Comparison, second: Comparison) -> Operand {
        let first = self.code.compare(first);
        let second = self.code.compare(second);
        self.code.binary(BinaryOp::And, first, second)
    }

    /// One of the two types is wide, and the other is not.
    pub(super) fn wide_conversion(&mut self, value: Value, from: &Ty, to: &Ty) -> Value {
        let mode = |float: &Ty| access(float).map_or("tf", |access| mode_name(access.ty()));
        if to.is_float() {
            let sign = if from.is_signed() { "" } else { "un" };
            let name = format!("__float{sign}ti{}", mode(to));
            return self.call_runtime(&name, &[Argument::new(value, WIDE)], Shape::of(to));
        }
        if from.is_float() {
            let sign = if to.is_signed() { "" } else { "uns" };
            let name = format!("__fix{sign}{}ti", mode(from));
            return self.call_runtime(&name, &[Argument::new(value, Shape::of(from))], WIDE);
        }

        if let Some(narrower) = access(to) {
            let low = self.code.load(value.address(), WORD, Volatile::No);
            let low = self.code.resize(low, narrower.ty(), Sign::Unsigned);
            return Value::Scalar(self.narrow(low, narrower));
        }

        let low = self.code.resize(value.scalar(), Type::I64, Sign::of(from));
        let high = match Sign::of(from) {
            Sign::Signed => self.code.immediate(BinaryOp::Shr, low, 63),
            Sign::Unsigned => Operand::int(Type::I64, 0),
        };
        self.store_halves(Halves { low, high })
    }

    fn load_halves(&mut self, object: Address) -> Halves {
        let low = self.code.load(object, WORD, Volatile::No);
        let upper = self.code.displaced(object, HIGH_OFFSET);
        let high = self.code.load(upper, WORD, Volatile::No);
        Halves { low, high }
    }

    fn store_halves(&mut self, halves: Halves) -> Value {
        let object = self.code.scratch(WIDE_BYTES, WIDE_BYTES);
        self.code.store(object, WORD, halves.low, Volatile::No);
        let upper = self.code.displaced(object, HIGH_OFFSET);
        self.code.store(upper, WORD, halves.high, Volatile::No);
        Value::Memory(object)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
