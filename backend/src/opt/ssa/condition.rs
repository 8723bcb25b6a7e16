//! A comparison such as `a < b`, whether a branch makes it or an instruction does.

use crate::ir::{Block, Const, Exit, Operand, Test, Type};

#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub(super) test: Test,
    pub(super) left: Operand,
    pub(super) right: Operand,
}

impl Condition {
    pub(super) fn new(left: Operand, test: Test, right: Operand) -> Self {
        Self { test, left, right }
    }

    /// The same fact from the other side: `a < b` gives `b > a`.
    pub(super) fn swapped(self) -> Self {
        Self::new(self.right, self.test.swapped(), self.left)
    }

    /// The opposite fact: `a < b` gives `a >= b`. This is wrong for floats, which may be NaN.
    pub(super) fn negated(self) -> Self {
        Self::new(self.left, self.test.negated(), self.right)
    }

    /// Whether `other` holds whenever this does, or never does. Both compare integers of type `ty`.
    ///
    /// A few values stand for all, since the outcomes change only at them.
    pub(super) fn decides(self, other: Self, ty: Type) -> Option<bool> {
        let other = if other.left == self.left {
            other
        } else {
            other.swapped()
        };
        if other.left != self.left {
            return None;
        }

        let (mine, theirs) = match (self.right.as_int(), other.right.as_int()) {
            (Some(mine), Some(theirs)) => (mine, theirs),
            _ if self.right == other.right => return self.decides_in_every_order(other.test, ty),
            _ => return None,
        };
        let least = i64::MIN >> (64 - ty.bits());
        let samples = [mine, theirs, 0, least]
            .into_iter()
            .flat_map(|edge| [edge.wrapping_sub(1), edge, edge.wrapping_add(1)]);

        let holds = |test: Test, x, bound| test.evaluate(Const::new(ty, x), Const::new(ty, bound));
        let possible = samples.filter(|&x| holds(self.test, x, mine));
        unanimous(possible.map(|x| holds(other.test, x, theirs)))
    }

    /// Two numbers are equal, or else ordered in one way as signed and in one way as unsigned.
    fn decides_in_every_order(self, test: Test, ty: Type) -> Option<bool> {
        let pairs = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)];
        let pairs = pairs.map(|(a, b)| (Const::new(ty, a), Const::new(ty, b)));

        let possible = pairs.into_iter().filter(|&(a, b)| self.test.evaluate(a, b));
        unanimous(possible.map(|(a, b)| test.evaluate(a, b)))
    }
}

fn unanimous(mut outcomes: impl Iterator<Item = bool>) -> Option<bool> {
    let first = outcomes.next()?;
    outcomes.all(|outcome| outcome == first).then_some(first)
}

/// An [`Exit::Branch`], with its condition as one value.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) condition: Condition,
    pub(super) then: Block,
    pub(super) otherwise: Block,
}

impl Branch {
    pub(super) fn of(exit: &Exit) -> Option<Self> {
        match *exit {
            Exit::Branch {
                test,
                left,
                right,
                then,
                otherwise,
            } => Some(Self {
                condition: Condition { test, left, right },
                then,
                otherwise,
            }),
            _ => None,
        }
    }

    /// The same branch on integers, turned so that `target`, one of its two, is its `then`.
    pub(super) fn leading_to(self, target: Block) -> Self {
        if target == self.then {
            return self;
        }
        Self {
            condition: self.condition.negated(),
            then: self.otherwise,
            otherwise: self.then,
        }
    }

    pub(super) fn into_exit(self) -> Exit {
        let Condition { test, left, right } = self.condition;
        Exit::Branch {
            test,
            left,
            right,
            then: self.then,
            otherwise: self.otherwise,
        }
    }
}
