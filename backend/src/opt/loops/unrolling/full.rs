//! Full unrolling: replaces a short loop by one copy of its body for each iteration (Muchnick,
//! *Advanced Compiler Design and Implementation*, chapter 17).
//!
//! The tests go, and later passes find that the counter is a constant in each copy.
//!
//! ```before
//! function f() {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   call @putint(i)
//!   next = add i, 1
//!   if next < 2 goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f() {
//! B0:
//!   goto B2
//! B1:
//!   return
//! B2:
//!   i = phi(B0: 0)
//!   call @putint(i)
//!   next = add i, 1
//!   goto B3
//! B3:
//!   i.1 = phi(B2: next)
//!   call @putint(i.1)
//!   next.1 = add i.1, 1
//!   goto B1
//! }
//! ```

use glassc_hir::Goal;

use super::budget::{self, Budget, CountedLoop};
use super::chain::Chain;
use crate::ir::{Exit, Function};
use crate::opt::{Context, Pass};

pub(crate) const FULL_UNROLLING: Pass = Pass::new("full-unrolling", run);

const MOST_TRIPS: i64 = 32;
/// At `-O3`, the most instructions in all the copies together.
const LARGEST_RESULT: usize = 640;
/// At `-O2`, the most instructions by which the copies may outgrow the loop.
const MODEST_GROWTH: usize = 12;
/// The instructions of a loop that its copies do not need: the counter's step, and the test.
const LOOP_CONTROL: usize = 2;

fn run(function: &mut Function, context: &mut Context<'_>) {
    budget::offer_loops(function, context, unroll);
}

fn unroll(
    function: &mut Function,
    context: &mut Context<'_>,
    counted: &CountedLoop<'_>,
    budget: &mut Budget,
) {
    let CountedLoop { nest, id, counter } = *counted;
    let Some(trips @ ..=MOST_TRIPS) = counter.trip_count(function, nest) else {
        return;
    };

    let size = trips as usize * nest.size(function, id);
    if size > largest_result(function, counted, trips as usize, context.goal())
        || !budget.allows(size)
    {
        return;
    }
    budget.spend(size);

    let origin = function.blocks[nest.latch(id)].exit_origin;
    context.remark(origin, "unrolled fully");

    let chain = Chain::new(function, nest, id, trips);
    function.blocks[nest.preheader(id)].exit = Exit::Jump(chain.first_header);
    function.blocks[chain.last_latch].exit = Exit::Jump(counter.exit);
}

/// The most instructions in all the copies together, before they lose their loop control.
fn largest_result(
    function: &Function,
    counted: &CountedLoop<'_>,
    trips: usize,
    goal: Goal,
) -> usize {
    let same_size = counted.nest.size(function, counted.id) + trips * LOOP_CONTROL;

    match goal {
        Goal::Speed => LARGEST_RESULT,
        Goal::Size => same_size,
        _ => same_size + MODEST_GROWTH,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const SEARCH: &str = "function f(n) -> i32 {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B2: next)
          if i == n goto B3 else B2
        B2:
          next = add i, 2
          if next != 4 goto B1 else B3
        B3:
          found = phi(B1: i, B2: -1)
          return found
        }";

    #[test]
    fn each_copy_keeps_its_other_exits() {
        check(
            FULL_UNROLLING,
            SEARCH,
            expect![[r#"
            function f(n) -> i32 {
            B0:
              goto B2
            B1:
              found = phi(B2: i, B4: i.1, B5: -1)
              return found
            B2:
              i = phi(B0: 0)
              if i == n goto B1 else B3
            B3:
              next = add i, 2
              goto B4
            B4:
              i.1 = phi(B3: next)
              if i.1 == n goto B1 else B5
            B5:
              next.1 = add i.1, 2
              goto B1
            }
        "#]],
        );
    }

    #[test]
    fn the_trip_count_must_be_known() {
        check_unchanged(FULL_UNROLLING, &SEARCH.replace("!= 4", "!= n"));
        check_unchanged(FULL_UNROLLING, &SEARCH.replace("!= 4", "!= 5"));
    }

    #[test]
    fn thirty_three_trips_are_too_many() {
        check_unchanged(FULL_UNROLLING, &SEARCH.replace("!= 4", "!= 66"));
    }

    #[test]
    fn a_large_body_is_not_copied() {
        let calls = "call @g()\n".repeat(LARGEST_RESULT / 2);
        let text = SEARCH.replace("next = add", &format!("{calls} next = add"));
        check_unchanged(FULL_UNROLLING, &text);
    }
}
