//! What must hold for control to go on along a path, and how an assignment before it changes that.
//!
//! This is Dijkstra's weakest precondition, for comparisons only. If `x > 0` must hold after
//! `x = y`, then `y > 0` must hold before it. Before `x = 0` nothing can make it hold. Before
//! `x = f()` the condition is forgotten.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::values::Values;
use crate::ir::{Const, Op, Operand, Reg, Test, Type};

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
            (Operand::Reg(left), _) => self.insert(Condition { left, test, right }),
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
        let fits = |value: Const| {
            self.with_left(reg).all(|condition| match condition.right {
                Operand::Const(bound) => condition.test.evaluate(value, bound),
                Operand::Reg(_) => true,
            })
        };

        let bounds = self
            .with_left(reg)
            .filter_map(|condition| condition.right.as_const());
        let mut candidates =
            bounds.flat_map(|bound| [0, 1, -1].map(|step| bound.bits.wrapping_add(step)));
        candidates.any(|bits| fits(Const::new(ty, bits)))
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
        match *op {
            Op::Copy { src: new, .. } | Op::Store { value: new, .. } => {
                let substitute = |side: Operand| if side == changed.into() { new } else { side };
                let left = substitute(condition.left.into());
                self.require(values, left, condition.test, substitute(condition.right))
            }
            Op::Compare {
                test, left, right, ..
            } => {
                let Operand::Const(bound) = condition.right else {
                    return Ok(());
                };
                let ty = values.type_of(condition.left);
                let holds_for = |bit| condition.test.evaluate(Const::new(ty, bit), bound);

                match (holds_for(0), holds_for(1)) {
                    (false, false) => Err(Contradiction),
                    (false, true) => self.require(values, left, test, right),
                    (true, false) => self.require(values, left, test.negated(), right),
                    (true, true) => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}
