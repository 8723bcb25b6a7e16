//! Merges the two tests of `low <= x && x <= high` into one (Warren, *Hacker's Delight*, section
//! 4-1). If `x` is below `low`, then `x - low` wraps round to a large unsigned number.
//!
//! ```before
//! function is_digit(c) {
//! B0:
//!   if c >= 48 goto B1 else B3
//! B1:
//!   if c <= 57 goto B2 else B3
//! B2:
//!   call @digit()
//!   goto B3
//! B3:
//!   return
//! }
//! ```
//! ```after
//! function is_digit(c) {
//! B0:
//!   goto B1
//! B1:
//!   %1 = sub c, 48
//!   if %1 <=u 9 goto B2 else B3
//! B2:
//!   call @digit()
//!   goto B3
//! B3:
//!   return
//! }
//! ```
//!
//! `0 <= i && i < n` is merged too, if `n` is known not to be negative.

use cranelift_entity::EntitySet;

use super::analysis::Ranges;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{BinaryOp, Block, Exit, Function, Test};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::ssa::arms::Arm;
use crate::opt::ssa::condition::{Branch, Condition};
use crate::opt::{Context, Pass};

pub(crate) const RANGE_TESTS: Pass = Pass::new("range-tests", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let find = |block| RangeTest::ending(function, &cfg, block);
    if !function.blocks.keys().any(|block| find(block).is_some()) {
        return;
    }

    let dominators = Dominators::new(&cfg);
    let mut ranges = Ranges::solve(function, &cfg, &dominators);
    let mut merged = Vec::new();
    let mut taken = EntitySet::new();
    for &block in dominators.preorder() {
        ranges.enter(function, block);
        for inst in &function.blocks[block].insts {
            ranges.define(function, &inst.op);
        }

        // In a row of three tests, the middle one joins only one of its neighbours.
        if !taken.contains(block)
            && let Some(test) = cfg.successors(block).iter().find_map(|&next| find(next))
            && test.is_never_empty(function, &ranges)
        {
            taken.insert(test.second);
            merged.push(test);
        }
    }

    for test in merged {
        context.remark(
            function.blocks[test.first].exit_origin,
            "two tests became one",
        );
        test.merge(function);
    }
    edges::prune(function);
}

/// Two branches in a row that lead on only if a value lies in a range, and otherwise to one place.
struct RangeTest {
    first: Block,
    second: Block,
    /// Where the second branch leads for a value in the range.
    inside: Block,
    outside: Block,
    /// The least value in the range.
    low: i64,
    /// `value < high` or `value <= high`.
    upper: Condition,
}

impl RangeTest {
    /// `second` is the block of the second branch.
    fn ending(function: &Function, cfg: &Cfg, second: Block) -> Option<Self> {
        let &[first] = cfg.predecessors(second) else {
            return None;
        };
        if !function.blocks[second].insts.is_empty() {
            return None;
        }

        let one = Branch::of(&function.blocks[first].exit)?;
        let other = Branch::of(&function.blocks[second].exit)?;
        let value = one.condition.left;
        if function.type_of(value).is_float() || one.then == one.otherwise {
            return None;
        }

        let one = one.leading_to(second);
        let failure = Arm::follow(function, first, one.otherwise);
        let fails_alike =
            |other: &Branch| Arm::follow(function, second, other.otherwise) == failure;
        let other = [other, other.leading_to(other.otherwise)]
            .into_iter()
            .find(fails_alike)?;

        let (one, two) = (one.condition, other.condition);
        if two.left != value || one.test.is_unsigned() != two.test.is_unsigned() {
            return None;
        }
        let (low, upper) = match (least_value(one), least_value(two)) {
            (Some(low), None) => (low, two),
            (None, Some(low)) => (low, one),
            _ => return None,
        };

        use Test::{Le, LeUnsigned, Lt, LtUnsigned};
        let is_upper_bound = matches!(upper.test, Lt | Le | LtUnsigned | LeUnsigned);
        let needs_no_subtraction = low == 0 || upper.right.as_int().is_some();
        (is_upper_bound && needs_no_subtraction).then_some(Self {
            first,
            second,
            inside: other.then,
            outside: other.otherwise,
            low,
            upper,
        })
    }

    /// Whether `low <= high`, as signed numbers and, if that is the test, as unsigned ones.
    /// `ranges` must not have learnt from the first branch, which will be gone.
    fn is_never_empty(&self, function: &Function, ranges: &Ranges<'_>) -> bool {
        let high = ranges.of(function, self.upper.right);
        self.low <= high.low && (self.low >= 0 || !self.upper.test.is_unsigned())
    }

    /// The first branch goes, and the second does the work of both.
    fn merge(&self, function: &mut Function) {
        let mut code = Emitter::new(function, function.blocks[self.second].exit_origin);
        let left = code.immediate(BinaryOp::Sub, self.upper.left, self.low);
        let right = code.immediate(BinaryOp::Sub, self.upper.right, self.low);
        code.append_to(self.second);

        let test = match self.upper.test {
            Test::Lt | Test::LtUnsigned => Test::LtUnsigned,
            _ => Test::LeUnsigned,
        };
        function.blocks[self.first].exit = Exit::Jump(self.second);
        function.blocks[self.second].exit = Exit::Branch {
            test,
            left,
            right,
            then: self.inside,
            otherwise: self.outside,
        };
    }
}

/// The least value that passes `x > constant` or `x >= constant`.
fn least_value(condition: Condition) -> Option<i64> {
    let bound = condition.right.as_int()?;

    match condition.test {
        Test::Ge | Test::GeUnsigned => Some(bound),
        // As an unsigned number, -1 has nothing above it.
        Test::GtUnsigned if bound < 0 => None,
        Test::Gt | Test::GtUnsigned => bound.checked_add(1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RANGE_TESTS;
    use crate::opt::testing::check_prevented;

    const BOUNDS_CHECK: &str = "
        function f(i, length) -> i32 {
        B0:
          n = and length, 255
          if i < 0 goto B3 else B1
        B1:
          if i >= n goto B3 else B2
        B2:
          goto B3
        B3:
          result = phi(B0: -1, B1: -1, B2: i)
          return result
        }";

    #[test]
    fn a_bound_that_may_be_negative_keeps_both_tests() {
        check_prevented(RANGE_TESTS, BOUNDS_CHECK, "255", "-2");
    }

    #[test]
    fn both_tests_must_fail_in_the_same_way() {
        check_prevented(RANGE_TESTS, BOUNDS_CHECK, "B1: -1", "B1: -2");
    }

    #[test]
    fn both_tests_must_agree_on_the_sign() {
        check_prevented(RANGE_TESTS, BOUNDS_CHECK, ">= n", ">=u n");
    }
}
