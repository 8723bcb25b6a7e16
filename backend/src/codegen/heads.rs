//! Moves instructions up, from the arms of a branch to the block that branches.
//!
//! An instruction that starts both arms is needed only once. And an arm of one instruction can run
//! on both paths, if the other path does not mind. The arm is then empty, and its jump is saved:
//!
//! ```before
//! B0:
//!     blt     a1, a2, B1 else B2
//! B1:
//!     li      a0, 7
//!     j       B3
//! B2:
//!     mul     a0, a1, a2
//!     j       B3
//! B3:
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     li      a0, 7
//!     blt     a1, a2, B1 else B2
//! B1:
//!     j       B3
//! B2:
//!     mul     a0, a1, a2
//!     j       B3
//! B3:
//!     ret     {a0}
//! ```

use cranelift_entity::SecondaryMap;
use glassc_hir::Goal;

use super::tails::Effect;
use crate::machine::liveness::{physical_live_before, physical_live_out};
use crate::machine::size::SHORT_BYTES;
use crate::machine::{Block, Class, Function, Inst, Opcode, Reg, RegSet, frequency, gain};

pub(super) fn run(function: &mut Function, goal: Goal) {
    let cfg = function.cfg();
    let frequencies = frequency::estimate(function, &cfg);
    let mut live_out = physical_live_out(function);

    let mut predecessor_counts = SecondaryMap::<Block, usize>::new();
    for &block in cfg.reverse_postorder() {
        for &successor in cfg.successors(block) {
            predecessor_counts[successor] += 1;
        }
    }

    // Forwards. What is moved into a block comes from below, and is dead at that block's start.
    for &block in cfg.reverse_postorder() {
        let code = &function.blocks[block];
        let (true, &[first, second]) = (code.exit().op.is_branch(), &code.successors[..]) else {
            continue;
        };

        let is_arm = |successor: Block| predecessor_counts[successor] == 1;
        if is_arm(first) && is_arm(second) {
            live_out[block] |= merge_heads(function, block, [first, second]);
        }

        for (arm, other) in [(second, first), (first, second)] {
            let to_arm = frequency::probability(function, block, arm);
            let cycles = frequencies[block] * (to_arm - (1.0 - to_arm));
            let gains = gain(goal, SHORT_BYTES.into(), cycles) > 0.0;

            if gains && is_arm(arm) && can_speculate(function, block, arm, other, &live_out) {
                let inst = function.blocks[arm].insts.remove(0);
                live_out[block] |= inst.defs().physical;
                push_before_exit(function, block, inst);
                break;
            }
        }
    }
}

/// Moves the instructions that start both `arms` to `block`. Returns the registers that they write.
fn merge_heads(function: &mut Function, block: Block, arms: [Block; 2]) -> RegSet {
    let branch = *function.blocks[block].exit();
    let [first, second] = arms.map(|arm| &function.blocks[arm].insts);

    let is_movable = |(a, b): &(&Inst, &Inst)| {
        let is_plain = a.op.is_pure() || a.op.accesses_memory();
        is_plain && Effect::of(a).is_some() && Effect::of(a) == Effect::of(b) && spares(a, &branch)
    };
    let count = first.iter().zip(second).take_while(is_movable).count();

    let mut written = RegSet::EMPTY;
    function.blocks[arms[1]].insts.drain(..count);
    let moved: Vec<_> = function.blocks[arms[0]].insts.drain(..count).collect();
    for inst in moved {
        written |= inst.defs().physical;
        push_before_exit(function, block, inst);
    }
    written
}

/// Whether `arm` is one cheap instruction, which may also run on the way from `block` to `other`.
fn can_speculate(
    function: &Function,
    block: Block,
    arm: Block,
    other: Block,
    live_out: &SecondaryMap<Block, RegSet>,
) -> bool {
    let [inst, exit] = &function.blocks[arm].insts[..] else {
        return false;
    };

    // A float operation may raise a flag that the program reads.
    let is_integer = |reg: Reg| reg.class() == Class::Int;
    let is_cheap = inst.op.is_pure() && inst.op.latency() == 1 && inst.most_words() == 1;
    let is_harmless = inst.op.is_move() || inst.operands().into_iter().all(is_integer);
    if exit.op != Opcode::J || !is_cheap || !is_harmless {
        return false;
    }

    let insts = function.blocks[other].insts.iter().rev();
    let needed = insts.fold(live_out[other], |live, it| physical_live_before(it, live));
    spares(inst, function.blocks[block].exit()) && (RegSet::ALLOCATABLE - needed).contains(inst.rd)
}

/// Whether `inst` leaves the operands of `branch` as they are.
fn spares(inst: &Inst, branch: &Inst) -> bool {
    (inst.defs().physical & branch.uses().physical).is_empty()
}

fn push_before_exit(function: &mut Function, block: Block, inst: Inst) {
    let insts = &mut function.blocks[block].insts;
    insts.insert(insts.len() - 1, inst);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn move_up(function: &mut Function) {
        run(function, Goal::Size);
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), move_up);
    }

    #[test]
    fn a_register_that_the_branch_or_the_other_arm_reads_is_kept() {
        check_unchanged(
            move_up,
            "B0:
                beqz a1, B1 else B2
            B1:
                li a0, 7
                j B3
            B2:
                addi a1, a0, 1
                j B3
            B3:
                ret {a0, a1}",
        );
    }
}
