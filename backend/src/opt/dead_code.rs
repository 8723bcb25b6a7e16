//! Dead-code elimination: removes the instructions whose results nothing needs.
//!
//! Mark and sweep finds the registers that no effect depends on, such as a counter that only counts. That is all there
//! is to find in SSA form. Where a register is assigned many times, liveness tells which assignments are never read.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Context;
use crate::analysis::{Cfg, Point, live_variables, try_solve};
use crate::ir::{Function, Op, Reg};

pub(super) fn with_liveness(function: &mut Function, context: &mut Context<'_>) {
    sweep(function);
    let (cfg, liveness) = (Cfg::new(function), live_variables(function));
    let Some(solution) = try_solve(&cfg, &liveness, context.checkpoint) else { return };
    let size = function.size();
    for (block, code) in &mut function.blocks {
        let (mut live, mut index) = (solution.at_exit(block).clone(), code.insts.len());
        liveness.step(Point { block, index }, &mut live);
        code.insts.reverse();
        code.insts.retain(|inst| {
            index -= 1;
            let is_needed = inst.op.has_effect() || inst.op.defs().iter().any(|reg| live.contains(reg.index()));
            if is_needed {
                liveness.step(Point { block, index }, &mut live);
            }
            is_needed && !matches!(inst.op, Op::Copy { dst, src } if src == dst.into())
        });
        code.insts.reverse();
    }
    if function.size() < size {
        sweep(function);
    }
}

pub(super) fn sweep(function: &mut Function) {
    // Each register's definitions, as a list that is linked through `definitions`.
    let mut latest = SecondaryMap::<Reg, Option<u32>>::with_capacity(function.regs.len());
    let (mut definitions, mut wanted) = (Vec::with_capacity(function.regs.len()), Vec::new());
    for block in function.blocks.values() {
        for inst in &block.insts {
            if inst.op.has_effect() {
                inst.op.for_each_use(|&reg| wanted.push(reg));
            } else {
                definitions.push((&inst.op, latest[inst.op.defs()[0]].replace(definitions.len() as u32)));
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
            is_read || inst.op.has_effect()
        });
    }
}
