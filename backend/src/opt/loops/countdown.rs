//! Loop reversal, for a counter that nothing but its own test reads: it counts down to zero
//! instead. The bound then needs no register, and the test has a short encoding.
//!
//! ```before
//! function f() {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 1, B1: next)
//!   call @tick()
//!   next = add i, 1
//!   if next <= 64 goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f() {
//! B0:
//!   goto B1
//! B1:
//!   %2 = phi(B0: 64, B1: %3)
//!   i = phi(B0: 1, B1: next)
//!   call @tick()
//!   next = add i, 1
//!   %3 = add %2, -1
//!   if %3 != 0 goto B1 else B2
//! B2:
//!   return
//! }
//! ```

use super::counter::Counter;
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Exit, Function, Inst, Op, Operand, Test};
use crate::opt::facts::uses::count_uses;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const COUNTDOWN: Pass = Pass::new("countdown", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let use_counts = count_uses(function);

    for id in nest.outside_in() {
        let variables = BasicVariable::find_all(function, &nest, id);
        let Some(counter) = Counter::find(function, &nest, id, &variables) else {
            continue;
        };
        let variable = counter.variable;
        if variable.is_pointer() || !variable.only_counts(&use_counts) {
            continue;
        }

        let origin = function.blocks[nest.latch(id)].exit_origin;
        let mut code = Emitter::new(function, origin);
        if counter.bound.as_int() != Some(0)
            && let Some(trips) = counter.emit_trip_count(&mut code, &nest)
        {
            code.append_to(nest.preheader(id));
            count_down(function, &nest, id, &counter, trips);
            context.remark(origin, "counts down to zero");
        }
    }
}

/// The old counter is left for dead-code elimination.
fn count_down(function: &mut Function, nest: &Nest, id: LoopId, counter: &Counter, trips: Operand) {
    let (header, latch) = (nest.header(id), nest.latch(id));
    let origin = function.blocks[latch].exit_origin;
    let ty = function.type_of(trips);
    let left = function.temporary(ty);

    let mut code = Emitter::new(function, origin);
    let fewer = code.immediate(BinaryOp::Add, left.into(), -1);
    code.append_to(latch);

    let op = Op::Phi {
        dst: left,
        sources: vec![(nest.preheader(id), trips), (latch, fewer)],
    };
    function.blocks[header].insts.insert(0, Inst { op, origin });
    function.blocks[latch].exit = Exit::Branch {
        test: Test::Ne,
        left: fewer,
        right: Operand::int(ty, 0),
        then: header,
        otherwise: counter.exit,
    };
}

#[cfg(test)]
mod tests {
    use super::COUNTDOWN;
    use crate::opt::testing::check_prevented;

    const REPEAT: &str = "
        function f(n) {
        B0:
          if 0 < n goto B1 else B3
        B1:
          goto B2
        B2:
          i = phi(B1: 0, B2: next)
          call @tick()
          next = add i, 1
          if next < n goto B2 else B3
        B3:
          return
        }";

    #[test]
    fn a_counter_that_the_body_reads_stays() {
        check_prevented(COUNTDOWN, REPEAT, "@tick()", "@tick(i)");
    }

    #[test]
    fn the_number_of_trips_must_be_known() {
        check_prevented(COUNTDOWN, REPEAT, "0 < n", "0 != n");
        check_prevented(COUNTDOWN, REPEAT, "< n", "<= n");
    }
}
