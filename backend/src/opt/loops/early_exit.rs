//! Early exit: leaves a loop as soon as all its remaining iterations would be idle.
//!
//! That is so if the body is skipped once the counter has passed some invariant, as in the upper half of a triangular
//! loop. What was conditional then runs in every iteration, where the later passes can reach it.

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Block, Exit, Function, Op, Reg, Test};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const EARLY_EXIT: Pass = Pass::new("early-exit", run);

/// The most instructions in the header and the latch together.
const LARGEST_PATH: usize = 32;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let outlives_loop = nest.outliving(function);
    let found: Vec<_> = nest
        .innermost()
        .filter_map(|id| {
            Some((
                id,
                idle_edge(function, &nest, id, |reg| outlives_loop[reg])?,
            ))
        })
        .collect();
    for &(id, (from, exit)) in &found {
        let last = edges::copy_target(function, from, nest.latch(id));
        function.blocks[last].exit = Exit::Jump(exit);
        context.remark(
            function.blocks[nest.loops[id].header].exit_origin,
            "ends the loop early",
        );
    }
    if !found.is_empty() {
        ssa::construct(function);
    }
}

/// The block from which idle iterations get to the latch, and the loop's exit.
fn idle_edge(
    function: &Function,
    nest: &Nest,
    id: LoopId,
    outlives_loop: impl Fn(Reg) -> bool,
) -> Option<(Block, Block)> {
    let (header, latch) = (nest.loops[id].header, nest.latch(id));
    let counter = nest
        .counter(function, id, &nest.basics(function, id))
        .filter(|it| it.never_wraps(function))?;
    let Exit::Branch {
        test,
        left,
        right,
        then,
        otherwise,
    } = function.blocks[header].exit
    else {
        return None;
    };
    let (test, bound) = if left == counter.variable.current.into() {
        (test, right)
    } else {
        (test.swapped(), left)
    };
    let is_lasting = |test: Test| {
        test.accepts(Some(counter.step.cmp(&0))) && !test.accepts(Some(0.cmp(&counter.step)))
    };
    let skip = [(test, then), (test.negated(), otherwise)]
        .into_iter()
        .find(|it| is_lasting(it.0))?
        .1;
    let from = if skip == latch { header } else { skip };
    let is_direct = from == header
        || (function.blocks[from].insts.is_empty()
            && function.blocks[from].exit == Exit::Jump(latch));
    let is_counted = [left, right].contains(&counter.variable.current.into())
        && test.is_unsigned() == counter.test.is_unsigned();

    // On the idle path every variable but the counter keeps its value, and nothing else is wanted afterwards.
    let ops = |block: Block| function.blocks[block].insts.iter().map(|inst| &inst.op);
    let source = |phi: &Op, from| {
        if let Op::Phi { sources, .. } = phi {
            edges::source_from(sources, from)
        } else {
            None
        }
    };
    let is_kept = |op: &Op| {
        let in_latch = |value| {
            ops(latch)
                .find(|op| value == op.defs()[0].into())
                .and_then(|phi| source(phi, from))
        };
        source(op, latch).and_then(in_latch) == Some(op.defs()[0].into())
    };
    let is_unchanging = |op: &Op| {
        source(op, from)
            .and_then(|it| it.as_reg())
            .is_some_and(|reg| ops(header).any(|it| it.defs() == [reg] && is_kept(it)))
    };
    let is_idle = || {
        ops(header).chain(ops(latch)).all(|op| !op.has_effect())
            && ops(header).all(|op| {
                (op.defs() == [counter.variable.current] || !op.is_phi() || is_kept(op))
                    && !outlives_loop(op.defs()[0])
            })
            && ops(latch).all(|op| !outlives_loop(op.defs()[0]) || is_unchanging(op))
    };
    let is_small = ops(header).count() + ops(latch).count() <= LARGEST_PATH;
    (header != latch
        && is_direct
        && is_counted
        && nest.is_invariant(id, bound)
        && is_small
        && is_idle())
    .then_some((from, counter.exit))
}
