//! Partial unrolling: makes a loop take several iterations between one test and the next
//! (Muchnick, *Advanced Compiler Design and Implementation*, chapter 17).
//!
//! The number of copies of the body is the *factor*. If it divides the trip count, the copies
//! replace the loop. Here 15 iterations become 3 rounds of 5:
//!
//! ```before
//! function f() {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   store volatile [@port], i
//!   next = add i, 1
//!   if next < 15 goto B1 else B2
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
//!   i = phi(B0: 0, B6: next.4)
//!   store volatile [@port], i
//!   next = add i, 1
//!   goto B3
//! B3:
//!   i.1 = phi(B2: next)
//!   store volatile [@port], i.1
//!   next.1 = add i.1, 1
//!   goto B4
//! B4:
//!   i.2 = phi(B3: next.1)
//!   store volatile [@port], i.2
//!   next.2 = add i.2, 1
//!   goto B5
//! B5:
//!   i.3 = phi(B4: next.2)
//!   store volatile [@port], i.3
//!   next.3 = add i.3, 1
//!   goto B6
//! B6:
//!   i.4 = phi(B5: next.3)
//!   store volatile [@port], i.4
//!   next.4 = add i.4, 1
//!   if next.4 < 15 goto B2 else B1
//! }
//! ```
//!
//! Otherwise the copies run while enough iterations are left, and the original loop does the
//! remainder. With a factor of 4:
//!
//! ```text
//! while (i < n - 3) { body; i++; body; i++; body; i++; body; i++; }
//! while (i < n) { body; i++; }
//! ```

use glassc_hir::Goal;

use super::budget::{self, Budget, CountedLoop};
use super::chain::Chain;
use crate::ir::{BasicBlock, Block, Exit, Function, Test};
use crate::opt::loops::counter::Counter;
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const UNROLLING: Pass = Pass::new("unrolling", run);

/// A body of up to `largest_body` instructions is copied about `factor` times.
struct SizeClass {
    largest_body: usize,
    factor: i64,
}

const SIZE_CLASSES: [SizeClass; 3] = [
    SizeClass {
        largest_body: 24,
        factor: 8,
    },
    SizeClass {
        largest_body: 64,
        factor: 4,
    },
    SizeClass {
        largest_body: 96,
        factor: 2,
    },
];

/// At `-O2`, the most instructions in a body that is copied.
const LARGEST_DOUBLED: usize = 12;

/// An `int` nearer to zero than this is many steps away from wrapping.
const NEAR_ZERO: u64 = 1 << 30;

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
    let size = nest.size(function, id);
    let trips = counter.trip_count(function, nest);
    let usual_factor = match context.goal() {
        Goal::Speed => usual_factor(size, budget),
        _ => modest_factor(size, trips),
    };
    let Some(usual_factor) = usual_factor else {
        return;
    };

    if nest.has_calls(function, id) || trips.is_some_and(|trips| trips < usual_factor) {
        return;
    }

    let exact_factor = trips.and_then(|trips| divisor_near(usual_factor, trips));
    let factor = exact_factor.unwrap_or(usual_factor);
    budget.spend(size * factor as usize);

    let origin = function.blocks[nest.latch(id)].exit_origin;
    context.remark(origin, format!("unrolled {factor} times"));

    let chain = Chain::new(function, nest, id, factor);
    if exact_factor.is_some() {
        replace_loop(function, counted, chain);
    } else {
        put_before_loop(function, counted, chain, factor);
    }
}

/// The largest factor that suits a body of this size.
fn usual_factor(size: usize, budget: &Budget) -> Option<i64> {
    let suits = |class: &&SizeClass| {
        size <= class.largest_body && budget.allows(size * class.factor as usize)
    };
    Some(SIZE_CLASSES.iter().find(suits)?.factor)
}

/// Below `-O3`, a small loop is only doubled, and only if that leaves no remainder.
fn modest_factor(size: usize, trips: Option<i64>) -> Option<i64> {
    (size <= LARGEST_DOUBLED && trips? % 2 == 0).then_some(2)
}

/// The largest divisor of `trips` that is near `factor`. For 8, that is one from 5 to 10.
fn divisor_near(factor: i64, trips: i64) -> Option<i64> {
    let least = factor / 2 + 1;
    let most = factor + factor / 4;
    (least..=most).rfind(|divisor| trips % divisor == 0)
}

/// Makes the chain a loop, in place of the original.
fn replace_loop(function: &mut Function, counted: &CountedLoop<'_>, chain: Chain) {
    let CountedLoop { nest, id, .. } = *counted;

    function.blocks[nest.preheader(id)].exit = Exit::Jump(chain.first_header);
    let last_test = &mut function.blocks[chain.last_latch].exit;
    last_test.redirect(nest.header(id), chain.first_header);
}

/// Runs the chain while the counter is at least `factor - 1` steps inside its bound, and then the
/// original loop.
fn put_before_loop(function: &mut Function, counted: &CountedLoop<'_>, chain: Chain, factor: i64) {
    let CountedLoop { nest, id, counter } = *counted;
    let preheader = nest.preheader(id);
    let header = nest.header(id);
    let latch = nest.latch(id);
    let variable = counter.variable;

    let mut code = Emitter::new(function, function.blocks[latch].exit_origin);
    let limit = code.immediate(variable.op, counter.bound, -counter.step * (factor - 1));
    code.append_to(preheader);

    let branch = |left, right, then, otherwise| Exit::Branch {
        test: counter.order(),
        left,
        right,
        then,
        otherwise,
    };

    // After the chain, the original test tells whether any iterations are left.
    let original_test = function.blocks[latch].exit.clone();
    let remainder = add_branch(function, latch, original_test, [header, counter.exit]);
    function.blocks[chain.last_latch].exit =
        branch(variable.next.into(), limit, chain.first_header, remainder);

    // The limit is inside the bound unless it has wrapped, as `end - 7` does for a buffer at
    // address 0. Then the original loop does all the work.
    let entry = if limit_may_wrap(&counter) {
        let check = branch(limit, counter.bound, chain.first_header, header);
        add_branch(function, preheader, check, [chain.first_header, header])
    } else {
        chain.first_header
    };
    function.blocks[preheader].exit = branch(variable.start, limit, entry, header);
}

/// Makes a block of nothing but `exit`. It gives the phis of `targets` the same values as the
/// block `like` does.
fn add_branch(function: &mut Function, like: Block, exit: Exit, targets: [Block; 2]) -> Block {
    let origin = function.blocks[like].exit_origin;
    let block = function.blocks.push(BasicBlock::empty(exit, origin));

    for target in targets {
        edges::copy_sources(function, target, like, block);
    }
    block
}

/// Whether going a few steps back from the bound may wrap. It cannot if the bound lies beyond a
/// small signed start.
fn limit_may_wrap(counter: &Counter) -> bool {
    let start = counter.variable.start.as_int();
    let is_near_zero = start.is_some_and(|start| start.unsigned_abs() < NEAR_ZERO);
    let is_signed_order = counter.test != Test::Ne && !counter.test.is_unsigned();

    !(is_near_zero && counter.is_guarded && is_signed_order)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{changes_for, check, check_unchanged};

    const FILL: &str = "function f(n) {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B1: next)
          store [@g], i
          next = add i, 1
          if next < n goto B1 else B2
        B2:
          return
        }";

    #[test]
    fn the_original_loop_does_the_remainder() {
        check(
            UNROLLING,
            FILL,
            expect![[r#"
            function f(n) {
            B0:
              %3 = add n, -7
              if 0 < %3 goto B12 else B1
            B1:
              i.8 = phi(B0: 0, B1: next.11, B11: next.9, B12: 0)
              store [@g], i.8
              next.11 = add i.8, 1
              if next.11 < n goto B1 else B2
            B2:
              return
            B3:
              i = phi(B10: next.9, B12: 0)
              store [@g], i
              next.2 = add i, 1
              goto B4
            B4:
              i.1 = phi(B3: next.2)
              store [@g], i.1
              next.3 = add i.1, 1
              goto B5
            B5:
              i.2 = phi(B4: next.3)
              store [@g], i.2
              next.4 = add i.2, 1
              goto B6
            B6:
              i.3 = phi(B5: next.4)
              store [@g], i.3
              next.5 = add i.3, 1
              goto B7
            B7:
              i.4 = phi(B6: next.5)
              store [@g], i.4
              next.6 = add i.4, 1
              goto B8
            B8:
              i.5 = phi(B7: next.6)
              store [@g], i.5
              next.7 = add i.5, 1
              goto B9
            B9:
              i.6 = phi(B8: next.7)
              store [@g], i.6
              next.8 = add i.6, 1
              goto B10
            B10:
              i.7 = phi(B9: next.8)
              store [@g], i.7
              next.9 = add i.7, 1
              if next.9 < %3 goto B3 else B11
            B11:
              if next.9 < n goto B1 else B2
            B12:
              if %3 < n goto B3 else B1
            }
        "#]],
        );
    }

    #[test]
    fn a_loop_without_a_counter_stays() {
        check_unchanged(UNROLLING, &FILL.replace("add i, 1", "add i, n"));
    }

    #[test]
    fn a_loop_with_fewer_trips_than_the_factor_stays() {
        check_unchanged(UNROLLING, &FILL.replace("< n", "< 7"));
    }

    #[test]
    fn a_loop_with_a_call_stays() {
        check_unchanged(UNROLLING, &FILL.replace("store [@g], i", "call @g(i)"));
    }

    #[test]
    fn a_large_body_is_not_copied() {
        let store = "store [@g], i\n";
        check_unchanged(UNROLLING, &FILL.replace(store, &store.repeat(95)));
    }

    #[test]
    fn below_o3_only_a_fixed_and_even_count_is_unrolled() {
        let is_doubled = |bound| {
            let text = FILL.replace("< n", &format!("< {bound}"));
            changes_for(Goal::Balance, UNROLLING, &text)
        };
        assert_eq!(["100", "99", "n"].map(is_doubled), [true, false, false]);
    }
}
