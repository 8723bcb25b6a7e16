//! Finds a loop's counter: the induction variable that the latch compares with an invariant bound.
//!
//! ```text
//! B0:
//!   if 0 < n goto B1 else B3      the guard, which rotation leaves before the loop
//! B1:
//!   goto B2
//! B2:
//!   i = phi(B1: 0, B2: next)      the start is 0
//!   next = add i, 1               the step is 1
//!   if next < n goto B2 else B3   the test is `<`, the bound is `n`, and the exit is B3
//! ```
//!
//! Integers wrap, so such a loop need not end: `i <= n` always holds if `n` is the largest `int`.
//! A pass must ask [`Counter::never_wraps`] or [`Counter::trip_count`] before it counts on an end.

use std::cmp::Ordering;

use super::branch::{Branch, Condition};
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Block, Const, Function, Op, Operand, Reg, Test, Type};
use crate::opt::facts::interval::Interval;
use crate::opt::rewrite::emitter::Emitter;

/// A counter's step is smaller than this, so that a few steps together still fit in an `int`.
const STEP_LIMIT: u64 = 1 << 24;

/// The latch goes round again while `variable.next test bound`, and otherwise leads to `exit`.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) variable: BasicVariable,
    /// The variable's step, which is a constant and not 0.
    pub(super) step: i64,
    /// `!=`, or an order that the steps will make false: `<` or `<=` if the counter rises.
    pub(super) test: Test,
    pub(super) bound: Operand,
    pub(super) exit: Block,
    /// Whether the start is known to pass the test.
    pub(super) is_guarded: bool,
}

impl Counter {
    /// `variables` are the loop's basic induction variables.
    pub(super) fn find(
        function: &Function,
        nest: &Nest,
        id: LoopId,
        variables: &[BasicVariable],
    ) -> Option<Self> {
        let header = nest.header(id);
        let branch = Branch::ending(function, nest.latch(id))?;
        let mut repeats = branch.condition_for(header);
        if !nest.is_invariant(id, repeats.right) {
            repeats = repeats.swapped();
        }

        let Condition { test, left, right } = repeats;
        let is_compared = |variable: &&BasicVariable| left == variable.next.into();
        let variable = *variables.iter().find(is_compared)?;
        let step = variable.step.as_int()?;
        if !(1..STEP_LIMIT).contains(&step.unsigned_abs()) {
            return None;
        }

        let nears_bound = test == Test::Ne || holds_only_before_bound(test, step);
        if !nears_bound || !nest.is_invariant(id, right) {
            return None;
        }

        // The exit may be a block that was added after the loops were found, of which
        // `Loops::contains` knows nothing. No such block is inside this loop.
        let exit = branch.other_target(header);
        if nest.loops.blocks(id).contains(&exit) {
            return None;
        }

        let guard = Condition {
            left: variable.start,
            ..repeats
        };
        Some(Self {
            variable,
            step,
            test,
            bound: right,
            exit,
            is_guarded: guard.holds_on_entry_to(header, function, nest),
        })
    }

    /// Whether the loop ends when the counter equals the bound, as with `<` and unlike `<=`.
    pub(super) fn is_strict(&self) -> bool {
        !self.test.accepts(Some(Ordering::Equal))
    }

    /// An order that implies the test.
    pub(super) fn order(&self) -> Test {
        match self.test {
            Test::Ne if self.step > 0 => Test::Lt,
            Test::Ne => Test::Gt,
            order => order,
        }
    }

    /// Whether the counter is sure to fail the test before it wraps.
    pub(super) fn never_wraps(&self, function: &Function) -> bool {
        if self.test == Test::Ne {
            return false;
        }

        // Each later step is taken from a value that has passed the test.
        let lands_on_bound = self.is_strict() && self.step.abs() == 1;
        let later_steps_are_safe = lands_on_bound || self.can_step(self.bound, function);

        self.first_step_is_safe(function) && later_steps_are_safe
    }

    /// Whether `value` is a constant from which one step does not wrap.
    fn can_step(&self, value: Operand, function: &Function) -> bool {
        let Some(value) = value.as_int() else {
            return false;
        };

        let Interval { mut low, mut high } = Interval::all(function.type_of(self.bound));
        if self.test.is_unsigned() {
            low = 0;
        }
        if self.step > 0 {
            high -= self.step;
        } else {
            low -= self.step;
        }
        (low..=high).contains(&value)
    }

    /// How many times the latch is reached, if that is a constant.
    pub(super) fn trip_count(&self, function: &Function, nest: &Nest) -> Option<i64> {
        let distance = self.distance(function, nest)?;
        let whole_steps = distance.checked_div(self.step)?;
        let lands_on_bound = distance % self.step == 0;

        let moves_away = distance.signum() == -self.step.signum();
        let jumps_over = self.test == Test::Ne && !lands_on_bound;
        if moves_away || jumps_over {
            return None;
        }

        let trips = if lands_on_bound && self.is_strict() {
            whole_steps
        } else {
            whole_steps.checked_add(1)?
        };
        (trips > 0).then_some(trips)
    }

    /// The same in the counter's type, as code for the preheader, if it takes no division. The
    /// number is unsigned, and 0 stands for once round the whole type.
    pub(super) fn emit_trip_count(&self, code: &mut Emitter<'_>, nest: &Nest) -> Option<Operand> {
        let start = self.variable.start;
        if let Some(trips) = self.trip_count(code.function, nest) {
            return Some(Operand::int(code.function.type_of(start), trips));
        }

        let meets_bound = self.test == Test::Ne || (self.is_guarded && self.is_strict());
        match self.step {
            1 if meets_bound => Some(code.binary(BinaryOp::Sub, self.bound, start)),
            -1 if meets_bound => Some(code.binary(BinaryOp::Sub, start, self.bound)),
            _ => None,
        }
    }

    /// Whether the step that is taken before the latch has tested anything cannot wrap.
    pub(super) fn first_step_is_safe(&self, function: &Function) -> bool {
        self.is_guarded || self.can_step(self.variable.start, function)
    }

    /// `bound - start`, if that is a constant and the counter really has that far to go.
    fn distance(&self, function: &Function, nest: &Nest) -> Option<i64> {
        match (self.variable.start, self.bound) {
            (Operand::Const(start), Operand::Const(bound)) => {
                if self.test == Test::Ne {
                    let difference = bound.bits.wrapping_sub(start.bits);
                    Some(Const::new(bound.ty, difference).bits)
                } else if self.is_guarded && self.never_wraps(function) {
                    bound.bits.checked_sub(start.bits)
                } else {
                    None
                }
            }
            (Operand::Reg(_), Operand::Reg(bound)) => self.offset_to(bound, function, nest),
            _ => None,
        }
    }

    /// The distance where the bound is `offset start, distance`, as in `p < a + 16`.
    fn offset_to(&self, bound: Reg, function: &Function, nest: &Nest) -> Option<i64> {
        // An order must agree with the offset. A pointer does not wrap round the address space,
        // but an integer may, and on rv32 a buffer may span the address where the sign changes.
        let sign_is_no_matter = self.test.is_unsigned() || function.regs[bound].ty == Type::I64;
        let order_agrees = self.variable.is_pointer() && sign_is_no_matter;
        if self.test != Test::Ne && !order_agrees {
            return None;
        }

        match *nest.definition(function, bound)? {
            Op::Binary {
                op: BinaryOp::Offset,
                left,
                right,
                ..
            } if left == self.variable.start => right.as_int(),
            _ => None,
        }
    }
}

/// Whether `variable test bound` holds while the variable is on its way to the bound, and fails
/// for good once it is past: `<` and `<=` for a positive step, `>` and `>=` for a negative one.
pub(super) fn holds_only_before_bound(test: Test, step: i64) -> bool {
    let past = step.cmp(&0);
    test.accepts(Some(past.reverse())) && !test.accepts(Some(past))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::parse;

    /// The trip count of `i = start; do i += step; while (i condition);`.
    fn trip_count(start: i32, step: i32, condition: &str) -> Option<i64> {
        let text = format!(
            "function f() {{
            B0:
              goto B1
            B1:
              i = phi(B0: {start}, B1: next)
              next = add i, {step}
              if next {condition} goto B1 else B2
            B2:
              return
            }}"
        );
        let mut function = parse(&text).unwrap();

        let nest = Nest::new(&mut function).unwrap();
        let id = nest.innermost().next().unwrap();
        let variables = BasicVariable::find_all(&function, &nest, id);
        Counter::find(&function, &nest, id, &variables)?.trip_count(&function, &nest)
    }

    #[test]
    fn trips_are_counted_for_each_test() {
        assert_eq!(trip_count(0, 3, "< 9"), Some(3));
        assert_eq!(trip_count(0, 3, "< 10"), Some(4));
        assert_eq!(trip_count(0, 3, "<= 9"), Some(4));
        assert_eq!(trip_count(0, 3, "!= 9"), Some(3));
        assert_eq!(trip_count(9, -3, ">= 0"), Some(4));
    }

    #[test]
    fn a_counter_that_misses_its_bound_has_no_trip_count() {
        assert_eq!(trip_count(0, 3, "!= 10"), None);
        assert_eq!(trip_count(0, -3, "!= 9"), None);
        assert_eq!(trip_count(0, -3, "< 9"), None);
        assert_eq!(trip_count(0, 1, "<= 2147483647"), None);
        assert_eq!(trip_count(9, -3, ">=u 0"), None);
    }
}
