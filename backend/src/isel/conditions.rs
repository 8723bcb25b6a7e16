//! Comparisons, as values and as branches.
//!
//! For integers the machine has only "equal" and "less". Every other test swaps the operands,
//! negates the answer, or both.
//!
//! ```before
//! function f(x, y) -> i32 {
//! B0:
//!   is_same = x == y
//!   is_at_least = x >= y
//!   is_small = x <= 9
//!   if x >= 1 goto B1 else B2
//! B1:
//!   return is_same
//! B2:
//!   return is_small
//! }
//! ```
//! ```after
//! B0:
//!   mv      x, a0
//!   mv      y, a1
//!   xor     v0, x, y
//!   seqz    is_same, v0
//!   slt     v1, x, y
//!   xori    is_at_least, v1, 1
//!   slti    is_small, x, 10
//!   bgtz    x, B1 else B2
//! B1:
//!   mv      a0, is_same
//!   ret
//! B2:
//!   mv      a0, is_small
//!   ret
//! ```

use super::operands::integer_constant;
use super::{Selector, ZERO};
use crate::ir::{self, Const, Operand, Test};
use crate::machine::Opcode::{self, *};
use crate::machine::{Reg, Type, fits_immediate};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Equal,
    Less,
    LessUnsigned,
}

/// A test of integers in the machine's terms: `left relation right`, or its opposite.
#[derive(Clone, Copy)]
struct Comparison {
    relation: Relation,
    left: Operand,
    right: Operand,
    is_negated: bool,
}

impl Selector<'_> {
    /// Sets `dst` to 1 if the test holds, and to 0 if not.
    pub(super) fn compare(&mut self, dst: ir::Reg, test: Test, left: Operand, right: Operand) {
        let rd = self.reg(dst);

        if !self.source.type_of(left).is_float() {
            self.compare_integers(rd, Comparison::new(test, left, right));
        } else if test == Test::Ne {
            let is_equal = self.temporary(Type::I32);
            self.compare_floats(is_equal, Test::Eq, left, right);
            self.set_immediate(Xori, rd, is_equal, 1);
        } else {
            self.compare_floats(rd, test, left, right);
        }
    }

    fn compare_integers(&mut self, rd: Reg, mut comparison: Comparison) {
        if comparison.relation == Relation::Equal {
            let difference = self.difference(comparison.left, comparison.right);
            let opcode = if comparison.is_negated { Snez } else { Seqz };
            self.set(opcode, rd, difference, ZERO);
            return;
        }

        // Only a constant on the right can be an immediate. `0 < x` is one instruction as it is.
        if let Some(constant) = integer_constant(comparison.left)
            && (constant != 0 || comparison.is_negated)
        {
            comparison = comparison.flipped(fits_immediate).unwrap_or(comparison);
        }

        if comparison.is_negated {
            let is_less = self.temporary(Type::I32);
            self.less(is_less, comparison);
            self.set_immediate(Xori, rd, is_less, 1);
        } else {
            self.less(rd, comparison);
        }
    }

    /// There is no instruction for `Ne`, so `test` must be another.
    fn compare_floats(&mut self, rd: Reg, test: Test, left: Operand, right: Operand) {
        let opcode = match (test, self.source.type_of(left)) {
            (Test::Eq, Type::F64) => FeqD,
            (Test::Eq, _) => FeqS,
            (Test::Lt | Test::Gt, Type::F64) => FltD,
            (Test::Lt | Test::Gt, _) => FltS,
            (_, Type::F64) => FleD,
            (_, _) => FleS,
        };

        let left = self.value(left);
        let right = self.value(right);
        if matches!(test, Test::Gt | Test::Ge) {
            self.set(opcode, rd, right, left);
        } else {
            self.set(opcode, rd, left, right);
        }
    }

    /// A register that is zero just when the operands are equal.
    fn difference(&mut self, left: Operand, right: Operand) -> Reg {
        if self.is_pair(left) {
            return self.difference_of_pairs(left, right);
        }

        let left = self.value(left);
        match integer_constant(right) {
            Some(0) => left,
            Some(value) if fits_immediate(value) => self.compute_immediate(Xori, left, value),
            _ => {
                let right = self.value(right);
                self.compute(Xor, left, right)
            }
        }
    }

    /// Sets `rd` to `left < right`. The caller sees to `is_negated`.
    fn less(&mut self, rd: Reg, comparison: Comparison) {
        let Comparison { left, right, .. } = comparison;
        let is_signed = comparison.relation == Relation::Less;
        let opcode = if is_signed { Slt } else { Sltu };

        if self.is_pair(left) {
            self.less_pair(rd, opcode, left, right);
            return;
        }

        let left = self.value(left);
        match integer_constant(right) {
            Some(value) if fits_immediate(value) => {
                let opcode = if is_signed { Slti } else { Sltiu };
                self.set_immediate(opcode, rd, left, value);
            }
            _ => {
                let right = self.value(right);
                self.set(opcode, rd, left, right);
            }
        }
    }

    /// Emits a branch that is taken when the test holds.
    pub(super) fn branch(&mut self, test: Test, left: Operand, right: Operand) {
        if !self.source.type_of(left).is_float() {
            self.branch_on_integers(Comparison::new(test, left, right));
            return;
        }

        let answer = self.temporary(Type::I32);
        if test == Test::Ne {
            self.compare_floats(answer, Test::Eq, left, right);
            self.set(Beq, ZERO, answer, ZERO);
        } else {
            self.compare_floats(answer, test, left, right);
            self.set(Bne, ZERO, answer, ZERO);
        }
    }

    fn branch_on_integers(&mut self, comparison: Comparison) {
        // A branch has no immediate operand. Zero is the one constant that costs no instruction.
        let comparison = comparison.flipped(|value| value == 0).unwrap_or(comparison);

        if !self.is_pair(comparison.left) {
            let opcode = match comparison.relation {
                Relation::Equal => Beq,
                Relation::Less => Blt,
                Relation::LessUnsigned => Bltu,
            };
            let rs1 = self.value(comparison.left);
            let rs2 = self.value(comparison.right);
            self.set(comparison.branch_opcode(opcode), ZERO, rs1, rs2);
        } else if comparison.relation == Relation::Equal {
            let difference = self.difference(comparison.left, comparison.right);
            self.set(comparison.branch_opcode(Beq), ZERO, difference, ZERO);
        } else {
            let is_less = self.temporary(Type::I32);
            self.less(is_less, comparison);
            self.set(comparison.branch_opcode(Bne), ZERO, is_less, ZERO);
        }
    }
}

impl Comparison {
    fn new(test: Test, mut left: Operand, mut right: Operand) -> Self {
        use Test::*;

        let relation = match test {
            Eq | Ne => Relation::Equal,
            Lt | Le | Gt | Ge => Relation::Less,
            LtUnsigned | LeUnsigned | GtUnsigned | GeUnsigned => Relation::LessUnsigned,
        };

        let is_swapped = match test {
            Eq | Ne => integer_constant(left).is_some(),
            Lt | Ge | LtUnsigned | GeUnsigned => false,
            Gt | Le | GtUnsigned | LeUnsigned => true,
        };
        if is_swapped {
            std::mem::swap(&mut left, &mut right);
        }

        Self {
            relation,
            left,
            right,
            is_negated: matches!(test, Ne | Ge | Le | GeUnsigned | LeUnsigned),
        }
    }

    /// Moves the constant to the other side, if `is_wanted` accepts the new constant:
    /// `c < x` becomes `!(x < c + 1)`, and `x < c` becomes `!(c - 1 < x)`.
    fn flipped(self, is_wanted: impl Fn(i64) -> bool) -> Option<Self> {
        if self.relation == Relation::Equal {
            return None;
        }

        let (left, right) = match self.left {
            Operand::Const(_) => (self.right, self.adjusted(self.left, 1, is_wanted)?),
            Operand::Reg(_) => (self.adjusted(self.right, -1, is_wanted)?, self.left),
        };
        Some(Self {
            relation: self.relation,
            left,
            right,
            is_negated: !self.is_negated,
        })
    }

    /// `operand + step`, if the operand is a small constant and the sum is wanted.
    fn adjusted(
        self,
        operand: Operand,
        step: i64,
        is_wanted: impl Fn(i64) -> bool,
    ) -> Option<Operand> {
        let Operand::Const(constant) = operand else {
            return None;
        };
        if !fits_immediate(constant.bits) {
            return None;
        }

        // Without a sign, -1 and 0 are the two ends of the range.
        let bits = constant.bits + step;
        let wraps = self.relation == Relation::LessUnsigned && (constant.bits < 0) != (bits < 0);
        if wraps || !is_wanted(bits) {
            return None;
        }
        Some(Operand::Const(Const { bits, ..constant }))
    }

    /// The branch for this comparison, given the one that is taken when its relation holds.
    fn branch_opcode(self, opcode: Opcode) -> Opcode {
        if self.is_negated {
            opcode.inverted()
        } else {
            opcode
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::isel::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(file!());
    }

    #[test]
    fn a_constant_flips_only_if_it_still_fits() {
        check(
            "function f(n) {
            B0:
              x = n <= 2046
              y = n <= 2047
              return
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  slti    x, n, 2047
                  li      v1, 2047
                  slt     v0, v1, n
                  xori    y, v0, 1
                  ret
            "#]],
        );
    }

    #[test]
    fn the_largest_unsigned_number_does_not_flip_to_zero() {
        check(
            "function f(n) {
            B0:
              if n >u -1 goto B1 else B2
            B1:
              return
            B2:
              trap
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  li      v0, -1
                  bltu    v0, n, B1 else B2
                B1:
                  ret
                B2:
                  ebreak
            "#]],
        );
    }

    #[test]
    fn floats_swap_rather_than_negate_because_of_nan() {
        check(
            "function f(x: f32, y: f32) {
            B0:
              is_at_least = x >= y
              if x != y goto B1 else B2
            B1:
              return
            B2:
              trap
            }",
            expect![[r#"
                B0:
                  fmv.s   x, fa0
                  fmv.s   y, fa1
                  fle.s   is_at_least, y, x
                  feq.s   v0, x, y
                  beqz    v0, B1 else B2
                B1:
                  ret
                B2:
                  ebreak
            "#]],
        );
    }
}
