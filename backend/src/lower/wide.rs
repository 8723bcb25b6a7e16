//! `__int128`, which lives in memory and is computed as two words. libgcc divides, shifts and converts floats.

use glassc_hir::Ty;

use super::abi::{self, Shape};
use super::arithmetic::{Comparison, mode_name};
use super::{Lowerer, Value};
use crate::ir::{Access, BinaryOp, Op, Operand, Test, Type};

const WORD: Access = Access::Whole(Type::I64);
/// It is passed as a `long double` is.
const WIDE: Shape<'_> = Shape::LONG_DOUBLE;

impl Lowerer<'_> {
    /// The low word and the high word.
    fn halves(&mut self, value: Value) -> [Operand; 2] {
        [0, 8].map(|offset| {
            let address = self.code.displaced(value.address(), offset);
            self.load(address, WORD, false)
        })
    }

    fn joined(&mut self, low: Operand, high: Operand) -> Value {
        let object = self.code.scratch(16, 16);
        for (offset, value) in [(0, low), (8, high)] {
            let address = self.code.displaced(object, offset);
            self.code.push(Op::Store {
                value,
                access: WORD,
                address,
                volatile: false,
            });
        }
        Value::Memory(object)
    }

    /// 1 or 0, as a word.
    fn is_below(&mut self, left: Operand, right: Operand) -> Operand {
        let holds = self.code.compare(Test::LtUnsigned, left, right);
        self.code.resize(holds, Type::I64, true)
    }

    /// The count of a shift is an `int`.
    pub(super) fn wide_arithmetic(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let routine = match op {
            BinaryOp::Div => Some(("__divti3", WIDE)),
            BinaryOp::DivUnsigned => Some(("__udivti3", WIDE)),
            BinaryOp::Rem => Some(("__modti3", WIDE)),
            BinaryOp::RemUnsigned => Some(("__umodti3", WIDE)),
            BinaryOp::Shl => Some(("__ashlti3", Shape::Scalar(Type::I32))),
            BinaryOp::Shr => Some(("__ashrti3", Shape::Scalar(Type::I32))),
            BinaryOp::ShrUnsigned => Some(("__lshrti3", Shape::Scalar(Type::I32))),
            _ => None,
        };
        if let Some((name, shape)) = routine {
            return self.call_runtime(name, &[(left, WIDE), (right, shape)], WIDE);
        }
        let ([a_low, a_high], [b_low, b_high]) = (self.halves(left), self.halves(right));
        let low = self.code.binary(op, a_low, b_low);
        let high = if op == BinaryOp::Mul {
            let (first, second) = (
                self.code.binary(op, a_low, b_high),
                self.code.binary(op, a_high, b_low),
            );
            let (crossed, carry) = (
                self.code.binary(BinaryOp::Add, first, second),
                self.code.binary(BinaryOp::MulHighUnsigned, a_low, b_low),
            );
            self.code.binary(BinaryOp::Add, crossed, carry)
        } else {
            let carry = match op {
                BinaryOp::Add => Some(self.is_below(low, a_low)),
                BinaryOp::Sub => Some(self.is_below(a_low, b_low)),
                _ => None,
            };
            let high = self.code.binary(op, a_high, b_high);
            carry.map_or(high, |carry| self.code.binary(op, high, carry))
        };
        self.joined(low, high)
    }

    /// The high words decide by `test` unless they are equal. Then the low words do, by its `unsigned` form.
    pub(super) fn wide_comparison(
        &mut self,
        test: Test,
        unsigned: Test,
        left: Value,
        right: Value,
    ) -> Comparison {
        let ([a_low, a_high], [b_low, b_high]) = (self.halves(left), self.halves(right));
        let [by_low, by_high] = [
            (Test::Eq, unsigned, a_low, b_low),
            (Test::Ne, test, a_high, b_high),
        ]
        .map(|(when, test, a, b)| {
            let (decides, holds) = (
                self.code.compare(when, a_high, b_high),
                self.code.compare(test, a, b),
            );
            self.code.binary(BinaryOp::And, decides, holds)
        });
        (
            Test::Ne,
            self.code.binary(BinaryOp::Or, by_low, by_high),
            Operand::int(Type::I32, 0),
        )
    }

    /// One of the two types is wide, and the other is not.
    pub(super) fn wide_conversion(&mut self, value: Value, from: &Ty, to: &Ty) -> Value {
        let mode = |float: &Ty| abi::access(float).map_or("tf", |access| mode_name(access.ty()));
        if to.is_float() {
            let name = format!(
                "__float{}ti{}",
                if from.is_signed() { "" } else { "un" },
                mode(to)
            );
            self.call_runtime(&name, &[(value, WIDE)], Shape::of(to))
        } else if from.is_float() {
            let name = format!(
                "__fix{}{}ti",
                if to.is_signed() { "" } else { "uns" },
                mode(from)
            );
            self.call_runtime(&name, &[(value, Shape::of(from))], WIDE)
        } else if let Some(access) = abi::access(to) {
            let low = self.load(value.address(), WORD, false);
            let low = self.code.resize(low, access.ty(), false);
            Value::Scalar(self.narrow(low, access))
        } else {
            let low = self
                .code
                .resize(value.scalar(), Type::I64, from.is_signed());
            let high = if from.is_signed() {
                self.code.immediate(BinaryOp::Shr, low, 63)
            } else {
                Operand::int(Type::I64, 0)
            };
            self.joined(low, high)
        }
    }
}
