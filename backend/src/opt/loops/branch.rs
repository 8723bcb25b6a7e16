//! A branch's condition as a value, so that passes can turn it round and compare it with another.
//!
//! After `if a < b goto B1 else B2`, the condition for B1 is `a < b`, and that for B2 is `a >= b`.

use super::nest::Nest;
use crate::ir::{Block, Exit, Function, Operand, Test};

/// How many dominators are searched for a branch that proves a condition.
const FARTHEST_GUARD: usize = 32;

/// `left test right`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Condition {
    pub(super) test: Test,
    pub(super) left: Operand,
    pub(super) right: Operand,
}

impl Condition {
    /// The same condition, written from the other side: `b > a` for `a < b`.
    pub(super) fn swapped(self) -> Self {
        Self {
            test: self.test.swapped(),
            left: self.right,
            right: self.left,
        }
    }

    /// Whether the condition is a true one of constants, or a branch on every path to the block
    /// has just this condition.
    pub(super) fn holds_on_entry_to(self, block: Block, function: &Function, nest: &Nest) -> bool {
        if let (Operand::Const(left), Operand::Const(right)) = (self.left, self.right) {
            return self.test.evaluate(left, right);
        }

        let dominators = std::iter::successors(Some(block), |&at| nest.dominators.immediate(at));
        for dominator in dominators.take(FARTHEST_GUARD) {
            if let &[predecessor] = nest.cfg.predecessors(dominator)
                && let Some(branch) = Branch::ending(function, predecessor)
                && (branch.then == dominator) != (branch.otherwise == dominator)
            {
                let known = branch.condition_for(dominator);
                if known == self || known.swapped() == self {
                    return true;
                }
            }
        }
        false
    }
}

/// An [`Exit::Branch`].
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) condition: Condition,
    pub(super) then: Block,
    pub(super) otherwise: Block,
}

impl Branch {
    /// The branch at the end of the block, if it ends in one.
    pub(super) fn ending(function: &Function, block: Block) -> Option<Self> {
        match function.blocks[block].exit {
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

    /// What holds when the branch goes to `target`, which is one of its two. A test of floats
    /// has no opposite, so the answer is of use only for integers.
    pub(super) fn condition_for(self, target: Block) -> Condition {
        let mut condition = self.condition;
        if target != self.then {
            condition.test = condition.test.negated();
        }
        condition
    }

    pub(super) fn other_target(self, target: Block) -> Block {
        if target == self.then {
            self.otherwise
        } else {
            self.then
        }
    }
}

impl From<Branch> for Exit {
    fn from(branch: Branch) -> Self {
        Self::Branch {
            test: branch.condition.test,
            left: branch.condition.left,
            right: branch.condition.right,
            then: branch.then,
            otherwise: branch.otherwise,
        }
    }
}
