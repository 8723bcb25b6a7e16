//! Loop-invariant code motion: computes before a loop what would come out the same in every iteration.
//!
//! An instruction is invariant if the loop assigns none of its operands. It may move if it is the only definition of
//! its result and can do no harm where it would not have run.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::Context;
use super::definitions::Definitions;
use super::nest::Nest;
use crate::ir::{Block, Function, Op, Reg};

pub(super) fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else { return };
    let definitions = Definitions::new(function, &nest.dominators);
    let mut homes = SecondaryMap::<Reg, Option<Block>>::with_capacity(function.regs.len());
    let mut assigned = FxHashSet::default();
    for (id, block) in &function.blocks {
        for &reg in block.insts.iter().flat_map(|inst| inst.op.defs()) {
            homes[reg] = definitions.only(reg);
            assigned.extend(nest.around(id).filter(|_| homes[reg].is_none()).map(|id| (reg, id)));
        }
    }
    for &block in nest.dominators.preorder().iter().filter(|&&block| nest.around(block).next().is_some()) {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let mut place = block;
            let is_harmless = match inst.op {
                Op::Binary { op, .. } => !op.is_division(),
                _ => matches!(inst.op, Op::Unary { .. } | Op::Compare { .. } | Op::AddressOf { .. }),
            };
            for id in nest.around(block).filter(|_| is_harmless && homes[inst.op.defs()[0]].is_some()) {
                let mut varies = false;
                inst.op.for_each_use(|&reg| {
                    varies |=
                        homes[reg].map_or_else(|| assigned.contains(&(reg, id)), |home| nest.loops.contains(id, home));
                });
                if varies || (matches!(inst.op, Op::Compare { .. }) && !nest.is_in_every_iteration(id, place)) {
                    break;
                }
                place = nest.preheader(id);
            }
            if place != block {
                homes[inst.op.defs()[0]] = Some(place);
                context.remark(inst.origin, "hoisted out of the loop");
            }
            function.blocks[place].insts.push(inst);
        }
    }
}
