//! Simplifies arithmetic by looking through an operand to the instruction that defined it.
//!
//! ```text
//! (x + 1) + 2     is  x + 3
//! a + (-b)        is  a - b
//! (a + b) - a     is  b
//! -(-x)           is  x
//! m & a | ~m & b  is  b ^ m & (a ^ b)
//! ```
//!
//! Each rule returns the simpler value, or `None` if it does not apply.

use rustc_hash::FxHashSet;

use super::{Shape, Values};
use crate::analysis::Expression::{self, Binary, Unary};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Access, Function, Op, Operand, Type, UnaryOp};

impl Values<'_> {
    pub(super) fn simplify_unary(&mut self, op: UnaryOp, src: Operand) -> Option<Operand> {
        let kept_bits = match op {
            UnaryOp::SignExtend8 => Some(0xff),
            UnaryOp::SignExtend16 => Some(0xffff),
            _ => None,
        };
        if let Some(inner) = kept_bits.and_then(|mask| self.with_same_bits(src, mask)) {
            return Some(self.unary(op, inner, Type::I32));
        }

        let Unary(inner_op, inner, _) = self.definition(src)? else {
            return None;
        };

        let undoes_inner_op = match op {
            UnaryOp::Truncate => matches!(inner_op, UnaryOp::SignExtend | UnaryOp::ZeroExtend),
            UnaryOp::Neg | UnaryOp::Not | UnaryOp::Reinterpret => inner_op == op,
            _ => false,
        };
        undoes_inner_op.then_some(inner)
    }

    /// The operand of a mask or an extension that leaves the bits of `mask` as they were.
    fn with_same_bits(&self, value: Operand, mask: i64) -> Option<Operand> {
        let (inner, kept_bits) = match self.definition(value)? {
            Unary(UnaryOp::SignExtend8, inner, _) => (inner, 0xff),
            Unary(UnaryOp::SignExtend16, inner, _) => (inner, 0xffff),
            Binary(And, inner, constant) => (inner, constant.as_int()?),
            _ => return None,
        };
        (mask & !kept_bits == 0).then_some(inner)
    }

    /// A narrow store drops the upper bits by itself. Loads are forwarded first, since they may
    /// want the extended value.
    pub(super) fn drop_extension_before_store(&self, op: &mut Op) {
        if let Op::Store { value, access, .. } = op
            && self.shape == Shape::Machine
            && !matches!(access, Access::Whole(_))
            && let Some(inner) = self.with_same_bits(*value, (1 << (8 * access.bytes())) - 1)
        {
            *value = inner;
        }
    }

    /// The operands are integers.
    pub(super) fn simplify_binary(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        ty: Type,
    ) -> Option<Operand> {
        if let Operand::Const(constant) = right {
            return self.simplify_with_constant(op, left, constant.bits, ty);
        }

        match (op, self.definition(left), self.definition(right)) {
            (Rem, ..) => self.remainder_from_quotient(Div, left, right),
            (RemUnsigned, ..) => self.remainder_from_quotient(DivUnsigned, left, right),

            (Add, _, Some(Unary(UnaryOp::Neg, negated, _))) => {
                Some(self.binary(Sub, left, negated))
            }
            (Sub, _, Some(Unary(UnaryOp::Neg, negated, _))) => {
                Some(self.binary(Add, left, negated))
            }
            (Sub, Some(Binary(Offset | Add, start, distance)), _) if start == right => {
                Some(distance)
            }

            (Or | Xor, Some(Binary(And, a, b)), Some(Binary(And, c, d))) => self
                .select_bits([a, b], [c, d])
                .or_else(|| self.select_bits([c, d], [a, b])),
            _ => None,
        }
    }

    /// Joins `mask & ones` and `~mask & zeros` in three instructions, not four.
    fn select_bits(&mut self, [a, b]: [Operand; 2], [c, d]: [Operand; 2]) -> Option<Operand> {
        for (mask, ones) in [(a, b), (b, a)] {
            for (opposite, zeros) in [(c, d), (d, c)] {
                if let Some(Unary(UnaryOp::Not, inner, _)) = self.definition(opposite)
                    && inner == mask
                {
                    let differences = self.binary(Xor, ones, zeros);
                    let flipped = self.binary(And, differences, mask);
                    return Some(self.binary(Xor, zeros, flipped));
                }
            }
        }
        None
    }

    /// If the function needs `a / b` too, `a % b` becomes `a - a / b * b`. That saves a division.
    fn remainder_from_quotient(
        &mut self,
        division: BinaryOp,
        dividend: Operand,
        divisor: Operand,
    ) -> Option<Operand> {
        if !self
            .divisions
            .contains(&Binary(division, dividend, divisor))
        {
            return None;
        }

        let quotient = self.binary(division, dividend, divisor);
        let multiple = self.binary(Mul, quotient, divisor);
        Some(self.binary(Sub, dividend, multiple))
    }

    fn simplify_with_constant(
        &mut self,
        op: BinaryOp,
        left: Operand,
        constant: i64,
        ty: Type,
    ) -> Option<Operand> {
        // With fewer operators in use, more expressions look alike and more constants merge.
        if op == Sub {
            return Some(self.immediate(Add, left, constant.wrapping_neg()));
        }
        if op == Shl && self.shape == Shape::NormalForm {
            return Some(self.immediate(Mul, left, 1 << shift_count(constant, ty)));
        }

        if op == And
            && let Some(inner) = self.with_same_bits(left, constant)
        {
            return Some(self.immediate(And, inner, constant));
        }

        let first = self.defined_as(op, left)?;
        let merged = merge_constants(op, first.constant, constant, ty)?;
        if op == Add && !self.may_be_immediate(merged) {
            return None;
        }
        Some(self.immediate(op, first.inner, merged))
    }
}

/// The constant `c` for which `(x op a) op b` is `x op c`.
fn merge_constants(op: BinaryOp, a: i64, b: i64, ty: Type) -> Option<i64> {
    match op {
        Add => Some(a.wrapping_add(b)),
        Mul => Some(a.wrapping_mul(b)),
        And => Some(a & b),
        Or => Some(a | b),
        Xor => Some(a ^ b),
        Shl | Shr | ShrUnsigned => {
            let count = shift_count(a, ty) + shift_count(b, ty);
            (count < ty.bits().into()).then_some(count)
        }
        Div if a > 0 && b > 0 => {
            let divisor = a.checked_mul(b)?;
            (divisor <= i32::MAX.into()).then_some(divisor)
        }
        Rem if a > 0 && b > 0 && a % b == 0 => Some(b),
        _ => None,
    }
}

/// A shift takes its count modulo the width.
fn shift_count(count: i64, ty: Type) -> i64 {
    count & (i64::from(ty.bits()) - 1)
}

pub(super) fn divisions_by_registers(function: &Function) -> FxHashSet<Expression> {
    let mut divisions = FxHashSet::default();

    for inst in function.insts() {
        if let Op::Binary {
            op, left, right, ..
        } = inst.op
            && matches!(op, Div | DivUnsigned)
            && right.as_reg().is_some()
        {
            divisions.insert(Binary(op, left, right));
        }
    }
    divisions
}
