//! Live-range splitting for the sake of shrink-wrapping. It runs before register allocation.
//!
//! A value that lives across a call needs a callee-saved register. A parameter would move to that
//! register at the entry, and so the prologue would have to run at the entry too. This pass gives
//! such a value a new register from where the frame will start. The move is never coalesced.
//!
//! ```before
//! B0:
//!     mv      %n, a0
//!     beqz    %n, B2 else B1
//! B1:
//!     call    g
//!     mv      a0, %n
//!     ret     {a0}
//! B2:
//!     ret
//! ```
//! ```after
//! B0:
//!     mv      %n, a0
//!     beqz    %n, B2 else B1
//! B1:
//!     mv      %n.2, %n
//!     call    g
//!     mv      a0, %n.2
//!     ret     {a0}
//! B2:
//!     ret
//! ```

use super::wrap;
use crate::machine::liveness::{LiveSet, Liveness};
use crate::machine::{Block, Function, Imm, Inst, Reg};

pub(crate) fn split_live_ranges(function: &mut Function) {
    let needs_frame = |inst: &Inst| inst.op.is_call() || inst.op.is_asm() || inst.rs1 == Reg::SP;
    let Some(region) = wrap::isolate(function, needs_frame) else {
        return;
    };

    let mut new_names: Vec<_> = function.regs().collect();
    let mut moves = Vec::new();
    for old in live_in_and_across_a_call(function, &region) {
        let new = function.new_virtual_like(old);
        new_names[old.index()] = new;
        moves.push(Inst {
            imm: Imm::Split,
            ..Inst::copy(function[old].ty, new, old, function.origin)
        });
    }

    for &block in &region {
        for inst in &mut function.blocks[block].insts {
            inst.rename_operands(|reg| new_names[reg.index()]);
        }
    }
    function.blocks[region[0]].insts.splice(0..0, moves);
}

/// The registers that are live where `region` starts, and also across some call in it.
fn live_in_and_across_a_call(function: &Function, region: &[Block]) -> Vec<Reg> {
    let liveness = Liveness::new(function, &function.cfg());
    let mut live = LiveSet::new(function);
    let mut crosses_call = vec![false; function.reg_count()];

    for &block in region.iter().rev() {
        live.reset(liveness.live_out[block].iter().copied());
        for inst in function.blocks[block].insts.iter().rev() {
            live.step_back(inst);
            if inst.op.is_call() {
                for reg in live.members() {
                    crosses_call[reg.index()] = true;
                }
            }
        }
    }

    // The walk has ended at the start of the region.
    let live_in = live.members().iter().copied();
    live_in.filter(|reg| crosses_call[reg.index()]).collect()
}

#[cfg(test)]
mod tests {
    use super::split_live_ranges;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), split_live_ranges);
    }

    #[test]
    fn a_value_that_dies_at_the_call_is_not_split() {
        check_unchanged(
            split_live_ranges,
            "B0:
                mv %n, a0
                beqz %n, B2 else B1
            B1:
                mv a0, %n
                call g {a0}
                ret
            B2:
                ret",
        );
    }
}
