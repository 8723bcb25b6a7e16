//! Copy propagation: after `x = y`, reads `y` in place of `x` for as long as the copy is available.
//!
//! The copy itself stays for dead-code elimination to find.

use crate::analysis::{Cfg, available_copies, try_solve};
use crate::ir::{Function, Op, Operand, Reg};
use crate::opt::{Context, Pass};

pub(crate) const COPY_PROPAGATION: Pass = Pass::new("copy-propagation", run);

/// How many copies of copies are followed.
const LONGEST_CHAIN: usize = 8;

fn run(function: &mut Function, context: &mut Context<'_>) {
    if !function.insts().any(|inst| {
        matches!(
            inst.op,
            Op::Copy {
                src: Operand::Reg(_),
                ..
            }
        )
    }) {
        return;
    }
    let (cfg, copies) = (Cfg::new(function), available_copies(function));
    let Some(solution) = try_solve(&cfg, &copies, context.checkpoint) else {
        return;
    };
    let mut is_copy = vec![false; function.regs.len()];
    copies
        .facts()
        .iter()
        .for_each(|copy| is_copy[copy.dst.as_u32() as usize] = true);
    for &id in cfg.reverse_postorder() {
        let block = &mut function.blocks[id];
        copies.replay(&solution, id, |point, available| {
            let source = |reg: &Reg| {
                is_copy[reg.as_u32() as usize]
                    .then(|| copies.source_of(*reg, available))
                    .flatten()
            };
            let original = |reg| {
                std::iter::successors(Some(reg), source)
                    .take(LONGEST_CHAIN)
                    .last()
                    .unwrap_or(reg)
                    .into()
            };
            match block.insts.get_mut(point.index) {
                Some(inst) => inst.op.substitute(original),
                None => block.exit.substitute(original),
            }
        });
    }
}
