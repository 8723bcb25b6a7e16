//! Constant propagation: puts a register's value in its place wherever every path gives it the same one.
//!
//! Instructions whose operands are then all known are folded on the way.

use crate::analysis::{Cfg, ConstantPropagation, try_solve};
use crate::ir::{Function, Op, Operand};
use crate::opt::{Context, Pass};

pub(crate) const CONSTANT_PROPAGATION: Pass = Pass::new("constant-propagation", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    if !function.insts().any(|inst| {
        matches!(
            inst.op,
            Op::Copy {
                src: Operand::Const(_),
                ..
            }
        )
    }) {
        return;
    }
    let cfg = Cfg::new(function);
    let Some(solution) = try_solve(
        &cfg,
        &ConstantPropagation::new(function),
        context.checkpoint,
    ) else {
        return;
    };
    for block in cfg.blocks() {
        let Some(mut known) = solution.at_entry(block).clone() else {
            continue;
        };
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        for inst in &mut insts {
            match known.evaluate(function, &inst.op) {
                Some(value) => {
                    inst.op = Op::Copy {
                        dst: inst.op.defs()[0],
                        src: value.into(),
                    }
                }
                None => inst
                    .op
                    .substitute(|reg| known.value(reg.into()).map_or(reg.into(), Operand::Const)),
            }
            known.step(function, &inst.op);
        }
        let block = &mut function.blocks[block];
        block.insts = insts;
        block
            .exit
            .substitute(|reg| known.value(reg.into()).map_or(reg.into(), Operand::Const));
    }
}
