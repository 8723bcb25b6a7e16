//! Dead-code elimination: removes the instructions whose results nothing needs.
//!
//! Mark and sweep finds the registers that no effect depends on, such as a counter that only counts. That is all there
//! is to find in SSA form. Where a register is assigned many times, liveness tells which assignments are never read.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::analysis::{Cfg, Point, live_variables, try_solve};
use crate::ir::{Base, Function, Op, Reg, Slot};
use crate::opt::facts::effects;
use crate::opt::{Context, Pass};

pub(crate) const DEAD_CODE: Pass = Pass::new("dead-code", with_liveness);

pub(crate) const SSA_DEAD_CODE: Pass = Pass::new("dead-code", in_ssa);

fn with_liveness(function: &mut Function, context: &mut Context<'_>) {
    sweep(function, |op| !op.has_effect());
    let (cfg, liveness) = (Cfg::new(function), live_variables(function));
    let Some(solution) = try_solve(&cfg, &liveness, context.checkpoint) else {
        return;
    };
    let size = function.size();
    for (block, code) in &mut function.blocks {
        let (mut live, mut index) = (solution.at_exit(block).clone(), code.insts.len());
        liveness.step(Point { block, index }, &mut live);
        code.insts.reverse();
        code.insts.retain(|inst| {
            index -= 1;
            let is_needed =
                inst.op.has_effect() || inst.op.defs().iter().any(|reg| live.contains(reg.index()));
            if is_needed {
                liveness.step(Point { block, index }, &mut live);
            }
            is_needed && !matches!(inst.op, Op::Copy { dst, src } if src == dst.into())
        });
        code.insts.reverse();
    }
    if function.size() < size {
        sweep(function, |op| !op.has_effect());
    }
}

/// A call of a function that changes nothing is as dead as any other instruction.
fn in_ssa(function: &mut Function, context: &mut Context<'_>) {
    let callees = effects::of_callees(function, context.program);
    sweep(function, |op| match op {
        Op::Call(call) => effects::of_call(&callees, call).is_pure(),
        _ => !op.has_effect(),
    });
    let mut is_used = SecondaryMap::<Slot, bool>::new();
    for inst in function
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.insts)
    {
        inst.op.for_each_address_mut(|address| {
            if let Base::Slot(slot) = address.base {
                is_used[slot] = true;
            }
        });
    }
    for (_, slot) in function
        .slots
        .iter_mut()
        .filter(|(slot, _)| !is_used[*slot])
    {
        (slot.size, slot.variable) = (0, None);
    }
}

/// Removes the instructions that `may_go`, unless one that stays depends on them.
pub(crate) fn sweep(function: &mut Function, may_go: impl Fn(&Op) -> bool) {
    // Each register's definitions, as a list that is linked through `definitions`.
    let mut latest = SecondaryMap::<Reg, Option<u32>>::with_capacity(function.regs.len());
    let (mut definitions, mut wanted) = (Vec::with_capacity(function.regs.len()), Vec::new());
    for block in function.blocks.values() {
        for inst in &block.insts {
            if may_go(&inst.op) {
                for &reg in inst.op.defs() {
                    definitions.push((&inst.op, latest[reg].replace(definitions.len() as u32)));
                }
            } else {
                inst.op.for_each_use(|&reg| wanted.push(reg));
            }
        }
        block.exit.for_each_use(|&reg| wanted.push(reg));
    }
    let mut is_needed = vec![false; function.regs.len()];
    while let Some(reg) = wanted.pop() {
        is_needed[reg.index()] = true;
        while let Some(position) = latest[reg] {
            let (op, earlier) = definitions[position as usize];
            op.for_each_use(|&reg| wanted.push(reg));
            latest[reg] = earlier;
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain_mut(|inst| {
            let is_read = inst.op.defs().iter().any(|reg| is_needed[reg.index()]);
            if let (Op::Call(call), false) = (&mut inst.op, is_read) {
                call.results.clear();
            }
            is_read || !may_go(&inst.op)
        });
    }
}
