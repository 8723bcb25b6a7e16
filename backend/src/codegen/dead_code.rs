//! Dead-code elimination before register allocation, by counting uses.
//!
//! An instruction goes if it has no effect and nothing reads its result. That lowers the counts of
//! its operands, so the walk is backward. `combine` leaves many such instructions behind.
//!
//! ```before
//! B0:
//!     mv      %p, a0
//!     addi    %q, %p, 8
//!     addi    %r, %q, 4
//!     lw      a0, 12(%p)
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     mv      %p, a0
//!     lw      a0, 12(%p)
//!     ret     {a0}
//! ```

use crate::analysis::Cfg;
use crate::machine::{Function, Imm, Inst, Opcode, SlotRole};

pub(super) fn remove_unused_definitions(function: &mut Function) {
    let mut use_counts = function.use_counts();

    for block in function.blocks.values_mut().rev() {
        block.insts.reverse();
        block.insts.retain(|inst| {
            // Any other load may be `volatile`.
            let loads_argument = inst
                .slot()
                .is_some_and(|slot| function.slots[slot].role == SlotRole::Incoming);
            let is_unused = inst.rd.is_virtual() && use_counts[inst.rd.index()] == 0;

            let is_dead = is_unused && (inst.op.is_pure() || loads_argument);
            if is_dead {
                for reg in inst.uses().virtuals() {
                    use_counts[reg.index()] -= 1;
                }
            }
            !is_dead
        });
        block.insts.reverse();
    }
}

/// Empties the blocks that cannot run, since the allocator gives their operands no registers.
pub(super) fn clear_unreachable_blocks(function: &mut Function, cfg: &Cfg) {
    for (block, code) in &mut function.blocks {
        if !cfg.is_reachable(block) {
            code.insts = vec![Inst::bare(Opcode::Unreachable, Imm::None, function.origin)];
            code.successors.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::remove_unused_definitions;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), remove_unused_definitions);
    }

    #[test]
    fn an_unused_load_stays() {
        check_unchanged(
            remove_unused_definitions,
            "B0:
                lw %unused, 0(a0)
                ret",
        );
    }
}
