//! Counts how often each register is read. For `y = add x, x`, that is twice for `x`.

use cranelift_entity::SecondaryMap;

use crate::ir::{Function, Reg};

pub(crate) fn count_uses(function: &Function) -> SecondaryMap<Reg, u32> {
    let mut uses = SecondaryMap::with_capacity(function.regs.len());

    for block in function.blocks.values() {
        for inst in &block.insts {
            inst.op.for_each_use(|&reg| uses[reg] += 1);
        }
        block.exit.for_each_use(|&reg| uses[reg] += 1);
    }
    uses
}
