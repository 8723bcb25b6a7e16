//! What must hold for control to go on along a path, and how an assignment before it changes that.
//!
//! This is Dijkstra's weakest precondition, for comparisons only. If `x > 0` must hold after
//! `x = y`, then `y > 0` must hold before it. Before `x = 0` nothing can make it hold. Before
//! `x = f()` the condition is forgotten.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::possible_values::possible_values;
use super::values::Values;
use crate::analysis::Expression;
use crate::ir::{Const, Op, Operand, Reg, Test, Type, UnaryOp};

/// More are not remembered. Those nearest to the end of the path matter most.
const MAX_CONDITIONS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Condition {
    left: Reg,
    test: Test,
    right: Operand,
}

/// They all hold, and do not contradict each other.
#[derive(Clone, Default)]
pub(super) struct Conditions(SmallVec<[Condition; 4]>);

/// No run takes the path.
pub(super) struct Contradiction;

impl Conditions {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether every path that satisfies `other` satisfies these.
    pub(super) fn is_subset_of(&self, other: &Self) -> bool {
        self.0.iter().all(|condition| other.0.contains(condition))
    }

    pub(super) fn keep_common(&mut self, other: &Self) {
        self.0.retain(|condition| other.0.contains(condition));
    }

    /// Adds a condition. NaN is ignored, so that `x < y` and `x >= y` cover all cases.
    pub(super) fn require(
        &mut self,
        values: &Values<'_>,
        left: Operand,
        mut test: Test,
        right: Operand,
    ) -> Result<(), Contradiction> {
        // Each condition has one spelling, in which a register comes before a constant.
        let mut left = values.name(left);
        let mut right = values.name(right);
        if left > right {
            std::mem::swap(&mut left, &mut right);
            test = test.swapped();
        }

        match (left, right) {
            (Operand::Reg(left), _) => {
                let condition = Condition { left, test, right };
                let expression = values.expression(left.into());
                expression
                    .and_then(|expression| self.require_of_operands(values, condition, expression))
                    .unwrap_or_else(|| self.insert(condition))
            }
            (Operand::Const(left), Operand::Const(right)) if test.evaluate(left, right) => Ok(()),
            _ => Err(Contradiction),
        }
    }

    fn insert(&mut self, new: Condition) -> Result<(), Contradiction> {
        if self.0.contains(&new) {
            return Ok(());
        }
        self.0.push(new);

        let can_hold = match new.right {
            Operand::Const(bound) if !bound.ty.is_float() => {
                self.some_integer_fits(new.left, bound.ty)
            }
            _ => self.some_order_fits(new),
        };
        if !can_hold {
            return Err(Contradiction);
        }

        self.0.truncate(MAX_CONDITIONS);
        Ok(())
    }

    fn with_left(&self, reg: Reg) -> impl Iterator<Item = &Condition> {
        self.0.iter().filter(move |condition| condition.left == reg)
    }

    /// Whether some value of `reg` passes all of its tests against constants. If any does, then one
    /// at or next to a bound does.
    fn some_integer_fits(&self, reg: Reg, ty: Type) -> bool {
        let bounds = self
            .with_left(reg)
            .filter_map(|condition| condition.right.as_const());
        let mut candidates =
            bounds.flat_map(|bound| [0, 1, -1].map(|step| bound.bits.wrapping_add(step)));
        candidates.any(|bits| self.admits(reg, Const::new(ty, bits)))
    }

    /// Whether `value` passes all the tests of `reg` against constants.
    fn admits(&self, reg: Reg, value: Const) -> bool {
        self.with_left(reg).all(|condition| match condition.right {
            Operand::Const(bound) => condition.test.evaluate(value, bound),
            Operand::Reg(_) => true,
        })
    }

    /// Whether the operation can give a result that passes the tests on it.
    fn admits_result(&self, values: &Values<'_>, op: &Op) -> bool {
        if let &[result] = op.defs()
            && let Operand::Reg(reg) = values.name(result.into())
            && self.with_left(reg).next().is_some()
            && let Some(expression) = values.computed_by(op)
            && let Some(possible) = possible_values(values, expression)
        {
            let ty = values.type_of(reg);
            return possible
                .into_iter()
                .any(|value| self.admits(reg, Const::new(ty, value)));
        }
        true
    }

    /// Whether one of `<`, `==` and `>` satisfies all conditions between the two sides of `new`.
    fn some_order_fits(&self, new: Condition) -> bool {
        let is_equality = |test| matches!(test, Test::Eq | Test::Ne);
        let is_comparable = |other: &&Condition| {
            // Signed and unsigned numbers are ordered differently.
            let same_order = other.test.is_unsigned() == new.test.is_unsigned();
            other.right == new.right
                && (same_order || is_equality(other.test) || is_equality(new.test))
        };

        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        orders.into_iter().any(|order| {
            let mut comparable = self.with_left(new.left).filter(is_comparable);
            comparable.all(|other| other.test.accepts(Some(order)))
        })
    }

    /// Turns what must hold after the operation into what must hold before it, or into less.
    pub(super) fn step_back(&mut self, values: &Values<'_>, op: &Op) -> Result<(), Contradiction> {
        if !self.admits_result(values, op) {
            return Err(Contradiction);
        }

        for changed in values.changed_by(op) {
            // A condition on `n % 2` is forgotten where `n` changes.
            let is_stale = |side: Operand| values.is_computed_from(side, changed);
            self.0
                .retain(|condition| !is_stale(condition.left.into()) && !is_stale(condition.right));

            let is_affected = |condition: &Condition| {
                condition.left == changed || condition.right == changed.into()
            };
            let affected: SmallVec<[_; 4]> = self.0.iter().copied().filter(is_affected).collect();
            self.0.retain(|condition| !is_affected(condition));
            for condition in affected {
                self.require_before(values, condition, op, changed)?;
            }
        }
        Ok(())
    }

    /// Requires what makes `condition` hold after `op` has given `changed` its value.
    fn require_before(
        &mut self,
        values: &Values<'_>,
        condition: Condition,
        op: &Op,
        changed: Reg,
    ) -> Result<(), Contradiction> {
        let new = match *op {
            Op::Copy { src: new, .. } | Op::Store { value: new, .. } => new,
            _ => {
                let Some(expression) = values.computed_by(op) else {
                    return Ok(());
                };
                if let Some(outcome) = self.require_of_operands(values, condition, expression) {
                    return outcome;
                }

                // After `odd = n % 2`, a test of `odd` is one of any other `n % 2`.
                let Some(name) = values.name_of(expression) else {
                    return Ok(());
                };
                name.into()
            }
        };

        let substitute = |side: Operand| if side == changed.into() { new } else { side };
        let left = substitute(condition.left.into());
        self.require(values, left, condition.test, substitute(condition.right))
    }

    /// Turns a test of `expression`, the left side of `condition`, into one of its operands. So
    /// `(long)(a < b) != 0`, which `__builtin_expect` makes, becomes `a < b`.
    ///
    /// `None` if no such test says the same.
    fn require_of_operands(
        &mut self,
        values: &Values<'_>,
        condition: Condition,
        expression: Expression,
    ) -> Option<Result<(), Contradiction>> {
        let bound = condition.right.as_const()?;

        match expression {
            Expression::Compare(test, left, right) => {
                let holds_for = |bit| condition.test.evaluate(Const::new(bound.ty, bit), bound);
                Some(match (holds_for(0), holds_for(1)) {
                    (false, false) => Err(Contradiction),
                    (false, true) => self.require(values, left, test, right),
                    (true, false) => self.require(values, left, test.negated(), right),
                    (true, true) => Ok(()),
                })
            }
            Expression::Unary(UnaryOp::SignExtend | UnaryOp::ZeroExtend, operand, _)
                if matches!(condition.test, Test::Eq | Test::Ne)
                    && (0..=i64::from(i32::MAX)).contains(&bound.bits) =>
            {
                let bound = Operand::Const(Const::new(Type::I32, bound.bits));
                Some(self.require(values, operand, condition.test, bound))
            }
            _ => None,
        }
    }
}
