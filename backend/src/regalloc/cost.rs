//! Spill costs (Chaitin, 1982): an estimate of the cycles that spilling each register would add.
//!
//! Each definition would need a store, and each use a load. Each loop around them counts ten times.
//! So a value that is set before a loop and read once inside it costs 1 + 10 × 2 = 21.
//!
//! At `-O2`, a block that only some iterations of its loop run counts less.

use crate::machine::{Block, Function, Inst, frequency};

const STORE_COST: u64 = 1;
const LOAD_COST: u64 = 2;
/// The length of a long `li` is only an upper bound, so no more than this is counted.
const MOST_REMATERIALISATION_COST: u32 = 4;

/// The cost of each register, by its index.
pub(super) fn spill_costs(function: &Function) -> Vec<u64> {
    costs_given(function, |block| function.blocks[block].frequency())
}

/// The same, but the arms of a branch share the frequency of their block. Each counts at least once.
pub(super) fn spill_costs_by_branches(function: &Function) -> Vec<u64> {
    let frequencies = frequency::estimate(function, &function.cfg());
    costs_given(function, |block| frequencies[block].round().max(1.0) as u64)
}

fn costs_given(function: &Function, frequency_of: impl Fn(Block) -> u64) -> Vec<u64> {
    // A constant is not stored. It is built again in place of each load.
    let def_counts = function.def_counts();
    let is_rematerialised = |inst: &Inst| inst.is_constant() && def_counts[inst.rd.index()] == 1;

    let mut cost_of_use = vec![LOAD_COST; function.reg_count()];
    for inst in function.insts() {
        if is_rematerialised(inst) {
            cost_of_use[inst.rd.index()] =
                inst.most_words().min(MOST_REMATERIALISATION_COST).into();
        }
    }

    let mut costs = vec![0; function.reg_count()];
    for (block, code) in &function.blocks {
        let frequency = frequency_of(block);
        for inst in &code.insts {
            if !is_rematerialised(inst) {
                costs[inst.rd.index()] += STORE_COST * frequency;
            }

            // One load serves both operands if they are the same.
            costs[inst.rs1.index()] += cost_of_use[inst.rs1.index()] * frequency;
            if inst.rs2 != inst.rs1 {
                costs[inst.rs2.index()] += cost_of_use[inst.rs2.index()] * frequency;
            }
        }
    }
    costs
}

#[cfg(test)]
mod tests {
    use super::{spill_costs, spill_costs_by_branches};
    use crate::codegen::testing::parse;
    use crate::machine::Reg;

    #[test]
    fn a_loop_counts_ten_times_and_a_constant_needs_no_store() {
        let function = parse(
            "B0:
                mv %value, a0
                li %constant, 5
                j B1
            B1:
                blt %value, %constant, B1 else B2
            B2:
                ret",
        );
        assert_eq!(spill_costs(&function)[Reg::PHYSICAL..], [21, 10]);
    }

    #[test]
    fn an_arm_of_a_branch_counts_half() {
        let function = parse(
            "B0:
                mv %x, a0
                j B1
            B1:
                beqz a1, B2 else B3
            B2:
                sw %x, 0(a2)
                j B3
            B3:
                j B1",
        );
        assert_eq!(spill_costs(&function)[Reg::PHYSICAL..], [21]);
        assert_eq!(spill_costs_by_branches(&function)[Reg::PHYSICAL..], [11]);
    }
}
