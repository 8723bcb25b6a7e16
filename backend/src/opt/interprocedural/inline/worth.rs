//! The inliner's cost model: whether one call is worth replacing with the callee's body.
//!
//! The *growth* is the size of the body, less that of the call. If a `static` function goes once
//! all its calls are inlined, each call is also credited with a share of that function. So the only
//! call of such a function is inlined at every level.
//!
//! | goal | the most growth |
//! | --- | --- |
//! | `-Os` | none |
//! | `-O2` | 16; 24 with a constant argument, 60 in a loop, and 100 if the callee says `inline` |
//! | `-O3` | 200 in a loop, with a constant argument, or at the only call; elsewhere 30 |

use glassc_hir::Goal;

use crate::ir::{Call, Function};
use crate::opt::facts::cost;
use crate::opt::facts::program::{Callers, FunctionFacts};

/// The most instructions in a callee that has several calls.
const LARGEST_COPIED: usize = 200;
/// The most instructions in a callee that has one.
const LARGEST_MOVED: usize = 2000;

/// The instructions that a function needs beside its body, to make its frame and to return.
const OVERHEAD: usize = 4;

/// No call of a callee with more instructions than this is inlined.
pub(crate) fn largest_callee(callee: &FunctionFacts) -> usize {
    if callee.callers.count == 1 {
        LARGEST_MOVED
    } else {
        LARGEST_COPIED
    }
}

/// How often a call is likely to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heat {
    /// On the way to a call that does not return.
    Fatal,
    Plain,
    /// In a loop, or in a recursive function.
    Repeated,
}

/// A call that could be inlined.
pub(super) struct Prospect<'a> {
    pub(super) call: &'a Call,
    pub(super) body: &'a Function,
    pub(super) callee: &'a FunctionFacts,
    pub(super) heat: Heat,
    /// A constant or a known address lets the copy be simpler than the callee.
    pub(super) has_known_argument: bool,
}

impl Prospect<'_> {
    /// Whether this is the callee's only use, so that its own copy goes.
    pub(super) fn is_moved(&self) -> bool {
        let callers = &self.callee.callers;
        callers.are_all_known && callers.count == 1
    }

    /// Why the call should stay, in the words of a remark.
    pub(super) fn objection(&self, goal: Goal) -> Option<&'static str> {
        if self.growth() <= self.allowance(goal) {
            None
        } else if goal == Goal::Size {
            Some("the code would grow")
        } else if self.heat == Heat::Repeated {
            Some("too large")
        } else {
            Some("too large for a call outside loops")
        }
    }

    fn growth(&self) -> usize {
        let size = cost::of_function(self.body);

        let callers = &self.callee.callers;
        let may_go = callers.are_all_known && (1..Callers::MANY).contains(&callers.count);
        let share = if may_go {
            (size + OVERHEAD) / callers.count
        } else {
            0
        };

        // The body's `return` goes too.
        size.saturating_sub(cost::of_call(self.call) + 1 + share)
    }

    fn allowance(&self, goal: Goal) -> usize {
        let is_repeated = self.heat == Heat::Repeated;

        match goal {
            Goal::Size => 0,
            _ if self.heat == Heat::Fatal => 0,

            Goal::Speed if is_repeated && self.callee.callers.count == 1 => LARGEST_MOVED,
            Goal::Speed if is_repeated || self.has_known_argument => LARGEST_COPIED,
            Goal::Speed if self.callee.is_declared_inline => LARGEST_COPIED,
            Goal::Speed => 30,

            _ if self.callee.is_declared_inline => 100,
            _ if is_repeated => 60,
            _ if self.has_known_argument => 24,
            _ => 16,
        }
    }
}

#[cfg(test)]
mod tests {
    use glassc_hir::Goal;

    use crate::opt::interprocedural::INLINING;
    use crate::opt::testing::changes_for;

    /// Whether `-Os`, `-O2` and `-O3` inline any of `calls` calls in a loop, of so many `stores`.
    fn is_inlined(callee: &str, calls: usize, stores: usize) -> [bool; 3] {
        let calls = format!("call @{callee}(p)\n").repeat(calls);
        let stores = "store [p], 0\n".repeat(stores);
        let text = format!(
            "function f(p: i64) {{\nB0:\ngoto B1\nB1:\n{calls} goto B1\n}}
            function {callee}(p: i64) {{\nB0:\n{stores} return\n}}"
        );
        [Goal::Size, Goal::Balance, Goal::Speed].map(|goal| changes_for(goal, INLINING, &text))
    }

    #[test]
    fn each_goal_has_its_limit() {
        assert_eq!(is_inlined("g", 2, 2), [true, true, true]);
        assert_eq!(is_inlined("g", 2, 20), [false, true, true]);
        assert_eq!(is_inlined("g", 2, 100), [false, false, true]);
    }

    #[test]
    fn the_only_call_of_a_static_function_is_inlined() {
        assert_eq!(is_inlined("private", 1, 100), [true, true, true]);
        assert_eq!(is_inlined("private", 2, 150), [false, false, true]);
        assert_eq!(is_inlined("g", 1, 100), [false, false, true]);
    }
}
