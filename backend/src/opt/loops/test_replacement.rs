//! Linear-function test replacement: if a counter does nothing but end its loop, a pointer that
//! moves in step with it takes over (Muchnick, *Advanced Compiler Design and Implementation*,
//! chapter 14). Dead-code elimination then removes the counter.
//!
//! ```before
//! function f(a: i64) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   p: i64 = phi(B0: a, B1: q)
//!   store [p], 0
//!   q: i64 = offset p, 4L
//!   next = add i, 1
//!   if next < 100 goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f(a: i64) {
//! B0:
//!   %5: i64 = offset a, 400L
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   p: i64 = phi(B0: a, B1: q)
//!   store [p], 0
//!   q: i64 = offset p, 4L
//!   next = add i, 1
//!   if q < %5 goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//!
//! A buffer may lie at either end of the address space. So the pointer's end may wrap, and then no
//! order holds between the two. There are three safe tests, which [`Ending`] names.

use cranelift_entity::SecondaryMap;

use super::counter::Counter;
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::LoopId;
use crate::ir::{Base, BinaryOp, Exit, Function, Op, Operand, Reg, Test, Type, UnaryOp};
use crate::opt::facts::uses::count_uses;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const TEST_REPLACEMENT: Pass = Pass::new("test-replacement", run);

/// A pointer's step is smaller than this. So 2³² steps move it by less than 2⁴⁸ bytes.
const STRIDE_LIMIT: u64 = 1 << 16;

/// Fewer trips than this move it by less than 2³¹ bytes.
const FEW_TRIPS: i64 = 1 << 15;

/// How the pointer is compared with its end.
#[derive(Clone, Copy)]
enum Ending {
    /// A signed order, for an `int` counter on rv64. The end is within 2⁴⁸ bytes of memory that
    /// the loop accesses, and no memory is that near the addresses where the sign changes.
    Order,
    /// `!=`, with the very value that the pointer has after the last iteration. The loop must be
    /// sure to get there. That shows that the pointer does not go round the address space and meet
    /// the value early.
    Exact,
    /// `!=`, after a constant number of trips that is too small to go round the address space.
    Counted(i64),
}

/// How a pointer can take over from a counter.
struct Replacement {
    counter: Counter,
    pointer: BasicVariable,
    /// The bytes that the pointer moves for each unit of the counter.
    scale: i64,
    ending: Ending,
}

fn run(function: &mut Function, _: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let use_counts = count_uses(function);

    for id in nest.outside_in() {
        if let Some(replacement) = Replacement::find(function, &nest, id, &use_counts) {
            replacement.apply(function, &nest, id);
        }
    }
}

impl Replacement {
    fn find(
        function: &Function,
        nest: &Nest,
        id: LoopId,
        use_counts: &SecondaryMap<Reg, u32>,
    ) -> Option<Self> {
        let variables = BasicVariable::find_all(function, nest, id);
        let counter = Counter::find(function, nest, id, &variables)?;

        let variable = counter.variable;
        if variable.is_pointer() || !variable.only_counts(use_counts) {
            return None;
        }

        let trips = counter.trip_count(function, nest);
        let counted = trips
            .filter(|&trips| trips < FEW_TRIPS)
            .map(Ending::Counted);
        let in_memory = ending(function, nest, id, &counter);

        variables.into_iter().find_map(|pointer| {
            let scale = scale(&pointer, &counter)?;
            let is_accessed = is_always_accessed(function, nest, id, pointer.current);
            Some(Self {
                counter,
                pointer,
                scale,
                ending: in_memory.filter(|_| is_accessed).or(counted)?,
            })
        })
    }

    /// Computes the end in the preheader, and makes the latch compare the pointer with it.
    fn apply(&self, function: &mut Function, nest: &Nest, id: LoopId) {
        let latch = nest.latch(id);

        let mut code = Emitter::new(function, function.blocks[latch].exit_origin);
        let distance = match self.ending {
            Ending::Order => wide_distance(&mut code, &self.counter),
            Ending::Exact => distance_travelled(&mut code, &self.counter),
            Ending::Counted(trips) => {
                Operand::int(Type::word(code.function.target), trips * self.counter.step)
            }
        };
        let bytes = code.immediate(BinaryOp::Mul, distance, self.scale);
        let end = code.binary(BinaryOp::Offset, self.pointer.start, bytes);
        code.append_to(nest.preheader(id));

        let test = match self.ending {
            Ending::Order => order(&self.counter, self.scale),
            Ending::Exact | Ending::Counted(_) => Test::Ne,
        };
        function.blocks[latch].exit = Exit::Branch {
            test,
            left: self.pointer.next.into(),
            right: end,
            then: nest.header(id),
            otherwise: self.counter.exit,
        };
    }
}

/// The bytes that a pointer moves for each unit of the counter, if that is a whole number.
fn scale(pointer: &BasicVariable, counter: &Counter) -> Option<i64> {
    let stride = pointer.step.as_int()?;
    let is_small = (1..STRIDE_LIMIT).contains(&stride.unsigned_abs());

    if pointer.is_pointer() && is_small && stride % counter.step == 0 {
        Some(stride / counter.step)
    } else {
        None
    }
}

/// Whether every iteration loads or stores at the pointer, which shows that it stays in memory.
fn is_always_accessed(function: &Function, nest: &Nest, id: LoopId, pointer: Reg) -> bool {
    nest.ops(function, id).any(|(block, op)| match op {
        Op::Load { address, .. } | Op::Store { address, .. } => {
            address.base == Base::Reg(pointer) && nest.is_in_every_iteration(id, block)
        }
        _ => false,
    })
}

/// A safe way to end the loop, if there is one.
fn ending(function: &Function, nest: &Nest, id: LoopId, counter: &Counter) -> Option<Ending> {
    let runs_to_end = nest.exits(id).count() == 1 && !nest.has_calls(function, id);

    // A counter that steps by one misses its bound only in a loop that never ends. The pointer of
    // such a loop would run out of memory.
    let stops = counter.never_wraps(function)
        || (runs_to_end
            && counter.first_step_is_safe(function)
            && counter.step.abs() == 1
            && counter.test != Test::Ne);
    if !stops {
        return None;
    }

    let ty = function.type_of(counter.bound);
    let word = Type::word(function.target);
    if ty.bytes() < word.bytes() {
        Some(Ending::Order)
    } else {
        (ty == word && runs_to_end && counter.is_guarded).then_some(Ending::Exact)
    }
}

/// The test that holds while the pointer has not passed its end.
fn order(counter: &Counter, scale: i64) -> Test {
    let rising = if counter.is_strict() {
        Test::Lt
    } else {
        Test::Le
    };

    if scale * counter.step > 0 {
        rising
    } else {
        rising.swapped()
    }
}

/// `bound - start`, in 64 bits.
fn wide_distance(code: &mut Emitter<'_>, counter: &Counter) -> Operand {
    let widen = if counter.test.is_unsigned() {
        UnaryOp::ZeroExtend
    } else {
        UnaryOp::SignExtend
    };

    let start = code.unary(widen, counter.variable.start, Type::I64);
    let bound = code.unary(widen, counter.bound, Type::I64);
    code.binary(BinaryOp::Sub, bound, start)
}

/// How far the counter has moved when it fails the test, given that its start passes.
fn distance_travelled(code: &mut Emitter<'_>, counter: &Counter) -> Operand {
    let start = counter.variable.start;
    let step = counter.step;

    if step.abs() == 1 {
        let distance = code.binary(BinaryOp::Sub, counter.bound, start);
        let overshoot = if counter.is_strict() { 0 } else { step };
        return code.immediate(BinaryOp::Add, distance, overshoot);
    }

    // The first trip is sure. One more follows for each whole step that still passes the test.
    let span = if step > 0 {
        code.binary(BinaryOp::Sub, counter.bound, start)
    } else {
        code.binary(BinaryOp::Sub, start, counter.bound)
    };
    let passing = code.immediate(BinaryOp::Sub, span, counter.is_strict().into());
    let repeats = code.immediate(BinaryOp::DivUnsigned, passing, step.abs());
    let trips = code.immediate(BinaryOp::Add, repeats, 1);
    code.immediate(BinaryOp::Mul, trips, step)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const WIDE_COUNTER: &str = "function f(a: i64, n: i64) {
        B0:
          if 0L < n goto B1 else B4
        B1:
          goto B2
        B2:
          i: i64 = phi(B1: 0L, B3: next)
          p: i64 = phi(B1: a, B3: q)
          store [p], 0L
          goto B3
        B3:
          q: i64 = offset p, 8L
          next: i64 = add i, 1L
          if next < n goto B2 else B4
        B4:
          return
        }";

    #[track_caller]
    fn check_counter_stays(old: &str, new: &str) {
        check_unchanged(TEST_REPLACEMENT, &WIDE_COUNTER.replace(old, new));
    }

    #[test]
    fn a_counter_as_wide_as_the_pointer_gives_an_exact_end() {
        check(
            TEST_REPLACEMENT,
            WIDE_COUNTER,
            expect![[r#"
            function f(a: i64, n: i64) {
            B0:
              if 0L < n goto B1 else B4
            B1:
              %6: i64 = mul n, 8L
              %7: i64 = offset a, %6
              goto B2
            B2:
              i: i64 = phi(B1: 0L, B3: next)
              p: i64 = phi(B1: a, B3: q)
              store [p], 0L
              goto B3
            B3:
              q: i64 = offset p, 8L
              next: i64 = add i, 1L
              if q != %7 goto B2 else B4
            B4:
              return
            }
        "#]],
        );
    }

    #[test]
    fn a_counter_with_another_use_stays() {
        check_counter_stays("[p], 0L", "[p], i");
    }

    #[test]
    fn the_pointer_must_be_accessed() {
        check_counter_stays("[p], 0L", "[@g], p");
    }

    #[test]
    fn the_loop_must_be_sure_to_reach_an_exact_end() {
        check_counter_stays("goto B3", "if p == 64L goto B4 else B3");
        check_counter_stays("goto B3", "call @g()\n goto B3");
        check_counter_stays("0L < n", "0L < a");
    }
}
