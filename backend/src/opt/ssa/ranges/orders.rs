//! How two integers may compare. After `if (a <= b)`, `a` may be less or equal, but not greater.
//! That decides a later `a > b`, though the intervals of `a` and `b` may tell nothing.

use std::cmp::Ordering;

use crate::ir::Test;
use crate::opt::facts::interval::Interval;

/// The set of the orders that are possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Orders {
    less: bool,
    equal: bool,
    greater: bool,
}

impl Orders {
    pub(super) const ANY: Self = Self {
        less: true,
        equal: true,
        greater: true,
    };

    /// The orders for which the test holds.
    pub(super) fn accepted_by(test: Test) -> Self {
        Self {
            less: test.accepts(Some(Ordering::Less)),
            equal: test.accepts(Some(Ordering::Equal)),
            greater: test.accepts(Some(Ordering::Greater)),
        }
    }

    /// How a number from `left` may compare with one from `right`.
    pub(super) fn between(left: Interval, right: Interval) -> Self {
        Self {
            less: left.low < right.high,
            equal: left.low <= right.high && right.low <= left.high,
            greater: left.high > right.low,
        }
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        Self {
            less: self.less && other.less,
            equal: self.equal && other.equal,
            greater: self.greater && other.greater,
        }
    }

    /// The outcome of the test, if it is the same for all these orders.
    pub(super) fn decide(self, test: Test) -> Option<bool> {
        let holding = self.intersection(Self::accepted_by(test));

        if self.is_empty() {
            // The code is unreachable.
            None
        } else if holding == self {
            Some(true)
        } else if holding.is_empty() {
            Some(false)
        } else {
            None
        }
    }

    fn is_empty(self) -> bool {
        !self.less && !self.equal && !self.greater
    }
}
