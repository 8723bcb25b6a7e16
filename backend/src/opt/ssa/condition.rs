//! A comparison such as `a < b`, whether a branch makes it or an instruction does.

use crate::ir::{Block, Exit, Operand, Test};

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
