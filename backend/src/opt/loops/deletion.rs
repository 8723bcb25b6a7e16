//! Loop deletion: removes a loop that is sure to end and has no effect. It is the pass that LLVM
//! calls `loop-deletion`, together with what GCC calls final value replacement.
//!
//! The code after the loop may still read an induction variable. Its final value is
//! `start + trips * step`.
//!
//! ```before
//! function f(a) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   sum = phi(B0: 7, B1: total)
//!   total = add sum, a
//!   next = add i, 1
//!   if next < 100 goto B1 else B2
//! B2:
//!   return total
//! }
//! ```
//! ```after
//! function f(a) -> i32 {
//! B0:
//!   %5 = mul a, 100
//!   total = add 7, %5
//!   goto B1
//! B1:
//!   return total
//! }
//! ```

use cranelift_entity::SecondaryMap;

use super::counter::Counter;
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const DELETION: Pass = Pass::new("loop-deletion", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let used_outside = nest.used_outside(function);

    for id in nest.innermost() {
        if let Some(finite) = FiniteLoop::new(function, &nest, id)
            && finite.is_needless(function, &used_outside)
        {
            context.remark(function.blocks[nest.latch(id)].exit_origin, "loop removed");
            finite.bypass(function, &used_outside);
        }
    }

    edges::prune(function);
}

/// A loop whose number of iterations can be computed before it starts.
struct FiniteLoop<'a> {
    nest: &'a Nest,
    id: LoopId,
    variables: Vec<BasicVariable>,
    counter: Counter,
    trips: Trips,
}

#[derive(Clone, Copy)]
enum Trips {
    Constant(i64),
    /// The counter goes by ones, so the number is the distance from its start to its bound.
    Distance,
}

impl<'a> FiniteLoop<'a> {
    fn new(function: &Function, nest: &'a Nest, id: LoopId) -> Option<Self> {
        if nest.exits(id).count() != 1 {
            return None;
        }

        let variables = BasicVariable::find_all(function, nest, id);
        let counter = Counter::find(function, nest, id, &variables)?;
        let counts_by_one = counter.is_guarded && counter.is_strict() && counter.step.abs() == 1;
        let trips = match counter.trip_count(function, nest) {
            Some(count) => Trips::Constant(count),
            None if counts_by_one => Trips::Distance,
            None => return None,
        };

        Some(Self {
            nest,
            id,
            variables,
            counter,
            trips,
        })
    }

    /// Whether the loop has no effect, and leaves only values that can be computed without it.
    fn is_needless(&self, function: &Function, used_outside: &SecondaryMap<Reg, bool>) -> bool {
        let is_dispensable = |&reg: &Reg| !used_outside[reg] || self.has_formula(function, reg);

        let mut ops = self.nest.ops(function, self.id);
        ops.all(|(_, op)| !op.has_effect() && op.defs().iter().all(is_dispensable))
    }

    /// Whether [`Self::emit_final_value`] can compute the register.
    fn has_formula(&self, function: &Function, reg: Reg) -> bool {
        let types_agree = match self.trips {
            Trips::Constant(_) => true,
            Trips::Distance => function.regs[reg].ty == function.type_of(self.counter.bound),
        };
        types_agree && self.variables.iter().any(|variable| variable.next == reg)
    }

    /// Makes the preheader compute the final values, and jump straight to the exit.
    fn bypass(&self, function: &mut Function, used_outside: &SecondaryMap<Reg, bool>) {
        let preheader = self.nest.preheader(self.id);
        let latch = self.nest.latch(self.id);

        let mut code = Emitter::new(function, function.blocks[latch].exit_origin);
        for variable in &self.variables {
            if used_outside[variable.next] {
                self.emit_final_value(&mut code, variable);
            }
        }
        code.append_to(preheader);

        edges::copy_sources(function, self.counter.exit, latch, preheader);
        function.blocks[preheader].exit = Exit::Jump(self.counter.exit);
    }

    /// Emits `next = start + trips * step`.
    fn emit_final_value(&self, code: &mut Emitter<'_>, variable: &BasicVariable) {
        let counter = &self.counter;
        let trips = match self.trips {
            Trips::Constant(count) => Operand::int(code.function.regs[variable.next].ty, count),
            Trips::Distance => {
                let distance = code.binary(BinaryOp::Sub, counter.bound, counter.variable.start);
                code.immediate(BinaryOp::Mul, distance, counter.step)
            }
        };

        let growth = code.binary(BinaryOp::Mul, trips, variable.step);
        code.push(Op::Binary {
            dst: variable.next,
            op: variable.op,
            left: variable.start,
            right: growth,
        });
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const GUARDED_LOOP: &str = "function f(a, n) -> i32 {
        B0:
          if a < n goto B1 else B4
        B1:
          goto B2
        B2:
          i = phi(B1: a, B2: next)
          sum = phi(B1: 7, B2: total)
          unused = load [@g]
          total = add sum, 3
          next = add i, 1
          if next < n goto B2 else B3
        B3:
          return total
        B4:
          return 0
        }";

    #[test]
    fn the_trip_count_need_not_be_a_constant() {
        check(
            DELETION,
            GUARDED_LOOP,
            expect![[r#"
            function f(a, n) -> i32 {
            B0:
              if a < n goto B1 else B3
            B1:
              %7 = sub n, a
              %8 = mul %7, 3
              total = add 7, %8
              goto B2
            B2:
              return total
            B3:
              return 0
            }
        "#]],
        );
    }

    #[test]
    fn a_loop_with_an_effect_stays() {
        check_unchanged(DELETION, &GUARDED_LOOP.replace("load", "load volatile"));
    }

    #[test]
    fn a_loop_whose_result_has_no_formula_stays() {
        check_unchanged(DELETION, &GUARDED_LOOP.replace("add sum", "mul sum"));
    }

    #[test]
    fn a_loop_that_may_not_end_stays() {
        check_unchanged(DELETION, &GUARDED_LOOP.replace("< n", "<= n"));
    }

    #[test]
    fn a_loop_that_may_start_past_its_bound_stays() {
        check_unchanged(DELETION, &GUARDED_LOOP.replace("a < n", "a < 5"));
    }
}
