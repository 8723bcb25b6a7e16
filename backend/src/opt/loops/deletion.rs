//! Loop deletion: removes a counted loop that has no effect, and gives its induction variables their final values.

use super::nest::Nest;
use crate::ir::{BinaryOp, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const DELETION: Pass = Pass::new("loop-deletion", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let outlives_loop = nest.outliving(function);
    for id in nest.innermost().filter(|&id| nest.exits(id).count() == 1) {
        let basics = nest.basics(function, id);
        let Some(counter) = nest.counter(function, id, &basics) else {
            continue;
        };
        let (ty, trips) = (
            function.type_of(counter.bound),
            counter.trips(function, &nest),
        );
        let is_known = |reg: Reg| {
            basics
                .iter()
                .any(|it| it.next == reg && (trips.is_some() || function.regs[reg].ty == ty))
        };
        let matters = |op: &Op| {
            op.has_effect()
                || op
                    .defs()
                    .iter()
                    .any(|&reg| outlives_loop[reg] && !is_known(reg))
        };
        let counts_by_one = counter.is_guarded && counter.is_strict() && counter.step.abs() == 1;
        if !(trips.is_some() || counts_by_one) || nest.ops(function, id).any(|(_, op)| matters(op))
        {
            continue;
        }
        let (preheader, latch) = (nest.preheader(id), nest.latch(id));
        let mut code = Emitter::new(function, function.blocks[latch].exit_origin);
        context.remark(code.origin, "loop removed");
        for variable in basics.iter().filter(|it| outlives_loop[it.next]) {
            let trips = trips
                .map(|trips| Operand::int(code.function.regs[variable.next].ty, trips))
                .unwrap_or_else(|| {
                    let distance =
                        code.binary(BinaryOp::Sub, counter.bound, counter.variable.start);
                    code.immediate(BinaryOp::Mul, distance, counter.step)
                });
            let right = code.binary(BinaryOp::Mul, trips, variable.step);
            code.push(Op::Binary {
                dst: variable.next,
                op: variable.op,
                left: variable.start,
                right,
            });
        }
        code.append_to(preheader);
        edges::copy_sources(function, counter.exit, latch, preheader);
        function.blocks[preheader].exit = Exit::Jump(counter.exit);
    }
    edges::prune(function);
}
