//! Comparisons, as values and as branches.
//!
//! The machine has only "equal" and "less". Every other test swaps the operands, negates the answer, or both.

use super::{Selector, ZERO, integer_constant};
use crate::ir::{Operand, Test};
use crate::machine::Opcode::*;
use crate::machine::{Reg, Type, fits_immediate};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Equal,
    Less,
    Below,
}

/// `left relation right`, or its opposite.
#[derive(Clone, Copy)]
struct Question {
    relation: Relation,
    left: Operand,
    right: Operand,
    is_negated: bool,
}

impl Question {
    fn of_integers(test: Test, left: Operand, right: Operand) -> Self {
        use Test::*;
        let (relation, swaps) = match test {
            Eq | Ne => (Relation::Equal, integer_constant(left).is_some()),
            Lt | Ge => (Relation::Less, false),
            Gt | Le => (Relation::Less, true),
            LtUnsigned | GeUnsigned => (Relation::Below, false),
            GtUnsigned | LeUnsigned => (Relation::Below, true),
        };
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        Self {
            relation,
            left,
            right,
            is_negated: matches!(test, Ne | Ge | Le | GeUnsigned | LeUnsigned),
        }
    }

    /// Writes `c < x` as `!(x < c + 1)` and `x < c` as `!(c - 1 < x)`, if `wanted` accepts the new constant.
    fn turned(self, wanted: impl Fn(i64) -> bool) -> Option<Self> {
        let shifted = |operand, by: i64| match operand {
            Operand::Const(constant)
                if fits_immediate(constant.bits) && wanted(constant.bits + by) =>
            {
                let wraps = self.relation == Relation::Below
                    && (constant.bits < 0) != (constant.bits + by < 0);
                (!wraps).then_some(Operand::Const(crate::ir::Const {
                    bits: constant.bits + by,
                    ..constant
                }))
            }
            _ => None,
        };
        let (left, right) = match (self.relation, self.left) {
            (Relation::Equal, _) => return None,
            (_, Operand::Const(_)) => (self.right, shifted(self.left, 1)?),
            (_, Operand::Reg(_)) => (shifted(self.right, -1)?, self.left),
        };
        Some(Self {
            left,
            right,
            is_negated: !self.is_negated,
            ..self
        })
    }
}

impl Selector<'_> {
    pub(super) fn compare(&mut self, rd: Reg, test: Test, left: Operand, right: Operand) {
        if self.source.type_of(left).is_float() {
            let answer = if test == Test::Ne {
                self.temporary(Type::I32)
            } else {
                rd
            };
            self.compare_floats(answer, test, left, right);
            if test == Test::Ne {
                self.set_immediate(Xori, rd, answer, 1);
            }
            return;
        }
        let mut question = Question::of_integers(test, left, right);
        if question.relation == Relation::Equal {
            let difference = self.difference(question.left, question.right);
            return self.set(
                if question.is_negated { Snez } else { Seqz },
                rd,
                difference,
                ZERO,
            );
        }
        if integer_constant(question.left).is_some_and(|value| value != 0 || question.is_negated) {
            question = question.turned(fits_immediate).unwrap_or(question);
        }
        let answer = if question.is_negated {
            self.temporary(Type::I32)
        } else {
            rd
        };
        self.less(answer, question);
        if question.is_negated {
            self.set_immediate(Xori, rd, answer, 1);
        }
    }

    /// Gives `Ne` the answer of `Eq`.
    fn compare_floats(&mut self, rd: Reg, test: Test, left: Operand, right: Operand) {
        let choices = match test {
            Test::Eq | Test::Ne => [FeqS, FeqD],
            Test::Lt | Test::Gt => [FltS, FltD],
            _ => [FleS, FleD],
        };
        let opcode = choices[usize::from(self.source.type_of(left) == Type::F64)];
        let (left, right) = (self.value(left), self.value(right));
        let (left, right) = if matches!(test, Test::Gt | Test::Ge) {
            (right, left)
        } else {
            (left, right)
        };
        self.set(opcode, rd, left, right);
    }

    /// A register that is zero just when the operands are equal.
    fn difference(&mut self, left: Operand, right: Operand) -> Reg {
        if self.is_pair(left) {
            let (left, right) = (self.pair(left), self.pair(right));
            let [low, high] = [0, 1].map(|i| {
                if right[i] == ZERO {
                    left[i]
                } else {
                    self.compute(Xor, left[i], right[i])
                }
            });
            return self.compute(Or, low, high);
        }
        let left = self.value(left);
        match integer_constant(right) {
            Some(0) => left,
            Some(value) if fits_immediate(value) => self.with_immediate(Xori, left, value),
            _ => {
                let right = self.value(right);
                self.compute(Xor, left, right)
            }
        }
    }

    fn less(
        &mut self,
        rd: Reg,
        Question {
            relation,
            left,
            right,
            ..
        }: Question,
    ) {
        let (opcode, immediate) = if relation == Relation::Less {
            (Slt, Slti)
        } else {
            (Sltu, Sltiu)
        };
        if self.is_pair(left) {
            return self.less_pair(rd, opcode, left, right);
        }
        let left = self.value(left);
        match integer_constant(right).filter(|value| fits_immediate(*value)) {
            Some(value) => self.set_immediate(immediate, rd, left, value),
            None => {
                let right = self.value(right);
                self.set(opcode, rd, left, right);
            }
        }
    }

    /// Emits the instruction that is taken when the test holds.
    pub(super) fn branch(&mut self, test: Test, left: Operand, right: Operand) {
        if self.source.type_of(left).is_float() {
            let answer = self.temporary(Type::I32);
            self.compare_floats(answer, test, left, right);
            return self.set(if test == Test::Ne { Beq } else { Bne }, ZERO, answer, ZERO);
        }
        let question = Question::of_integers(test, left, right);
        // Zero is the one constant that a branch has for nothing.
        let question = question.turned(|value| value == 0).unwrap_or(question);
        let (opcode, rs1, rs2) = match question.relation {
            Relation::Equal if self.is_pair(left) => {
                (Beq, self.difference(question.left, question.right), ZERO)
            }
            _ if self.is_pair(left) => {
                let answer = self.temporary(Type::I32);
                self.less(answer, question);
                (Bne, answer, ZERO)
            }
            relation => (
                [Beq, Blt, Bltu][relation as usize],
                self.value(question.left),
                self.value(question.right),
            ),
        };
        self.set(
            if question.is_negated {
                opcode.inverted()
            } else {
                opcode
            },
            ZERO,
            rs1,
            rs2,
        );
    }
}
