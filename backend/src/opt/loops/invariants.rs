//! Loop-invariant code motion: computes before a loop what would come out the same in every iteration.
//!
//! An instruction is invariant if the loop assigns none of its operands, and writes nothing that it reads. It may move
//! if it is the only definition of its result, and either is sure to run or can do no harm.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Block, Function, Op};
use crate::opt::facts::alias::{Aliases, Place};
use crate::opt::facts::definitions::Definitions;
use crate::opt::facts::writes::Writes;
use crate::opt::{Context, Pass};

pub(crate) const INVARIANT_ARITHMETIC: Pass = Pass::new("invariant-code-motion", hoist_arithmetic);

pub(crate) const INVARIANT_CODE_MOTION: Pass = Pass::new("invariant-code-motion", hoist_all);

/// Moves arithmetic, in either form of the IR.
fn hoist_arithmetic(function: &mut Function, context: &mut Context<'_>) {
    let Some(mut nest) = Nest::new(function) else {
        return;
    };
    hoist(function, &mut nest, context, |_, nest, id, block, op| {
        is_harmless(op) && is_worth_it(nest, id, block)
    });
}

/// Moves loads, divisions and pure calls as well, in SSA form.
fn hoist_all(function: &mut Function, context: &mut Context<'_>) {
    let Some(mut nest) = Nest::new(function) else {
        return;
    };
    let aliases = Aliases::new(function, context.program);
    let writes = Writes::new(function, &nest.loops, &aliases);
    let mut sure = SecondaryMap::<LoopId, Option<Block>>::new();
    for id in nest.outside_in() {
        let may_stop = nest
            .ops(function, id)
            .any(|(_, op)| matches!(op, Op::Call(call) if aliases.effects(call).may_not_return));
        sure[id] = (!may_stop).then(|| nest.last_sure_block(id));
    }
    hoist(
        function,
        &mut nest,
        context,
        |function, nest, id, block, op| {
            let is_sure = sure[id].is_some_and(|last| nest.dominators.dominates(block, last));
            if aliases.is_plain_read(op) {
                let exists =
                    Place::read_by(op).is_some_and(|place| aliases.surely_exists(function, place));
                (is_sure || exists) && !writes.disturb(id, op, &aliases)
            } else {
                (is_harmless(op) || (is_sure && matches!(op, Op::Binary { .. })))
                    && is_worth_it(nest, id, block)
            }
        },
    );
}

fn is_harmless(op: &Op) -> bool {
    match *op {
        Op::Binary { op, right, .. } => {
            !op.is_division() || right.as_int().is_some_and(|divisor| divisor != 0)
        }
        _ => matches!(
            op,
            Op::Unary { .. } | Op::Compare { .. } | Op::AddressOf { .. }
        ),
    }
}

/// A hoisted value holds a register throughout the loop. Across calls those are scarce, and go only to what every
/// iteration needs.
fn is_worth_it(nest: &Nest, id: LoopId, block: Block) -> bool {
    nest.is_in_every_iteration(id, block) || nest.loops.blocks(id).len() <= MOST_BLOCKS
}

/// In a loop of more blocks than this, one that not every iteration runs is taken to be rare.
const MOST_BLOCKS: usize = 48;

/// `may_leave` tells whether an instruction with invariant operands may go from a block to the loop's preheader.
fn hoist(
    function: &mut Function,
    nest: &mut Nest,
    context: &mut Context<'_>,
    may_leave: impl Fn(&Function, &Nest, LoopId, Block, &Op) -> bool,
) {
    let definitions = Definitions::new(function, &nest.dominators);
    let mut assigned = FxHashSet::default();
    for (id, block) in &function.blocks {
        for &reg in block
            .insts
            .iter()
            .flat_map(|inst| inst.op.defs())
            .filter(|&&reg| definitions.only(reg).is_none())
        {
            nest.homes[reg] = None;
            assigned.extend(nest.around(id).map(|id| (reg, id)));
        }
    }
    let blocks: Vec<_> = nest
        .dominators
        .preorder()
        .iter()
        .copied()
        .filter(|&block| nest.around(block).next().is_some())
        .collect();
    for block in blocks {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let mut place = block;
            for id in nest
                .around(block)
                .filter(|_| matches!(*inst.op.defs(), [dst] if nest.homes[dst].is_some()))
            {
                let mut varies = false;
                inst.op.for_each_use(|&reg| {
                    varies |= !nest.is_invariant(id, reg.into()) || assigned.contains(&(reg, id))
                });
                if varies || !may_leave(function, nest, id, place, &inst.op) {
                    break;
                }
                place = nest.preheader(id);
            }
            if place != block {
                nest.homes[inst.op.defs()[0]] = Some(place);
                // The parts of an address are too small to be worth a word each.
                if !matches!(inst.op, Op::AddressOf { .. } | Op::Unary { .. }) {
                    context.remark(inst.origin, "hoisted out of the loop");
                }
            }
            function.blocks[place].insts.push(inst);
        }
    }
}
