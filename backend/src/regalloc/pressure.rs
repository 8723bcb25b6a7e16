//! Spills long, cold ranges before any graph is built, where far more values are live than there are registers.
//!
//! The interference graph has an edge for each definition and each value that is live there. Keeping the live values
//! under a constant keeps the graph, and so the allocator, linear in the size of the function.

use super::liveness::{LiveSet, Liveness};
use crate::analysis::Cfg;
use crate::machine::{Function, Reg};

/// A function with fewer virtual registers is left to the colouring.
const SMALL: usize = 400;
/// Both classes together have 59 registers.
const MOST_LIVE: usize = 64;

pub(super) fn excess(function: &Function, cfg: &Cfg, costs: &[u64]) -> Vec<Reg> {
    if function.virtuals.len() < SMALL {
        return Vec::new();
    }
    let mut spans = vec![(u32::MAX, 0); function.reg_count()];
    let insts = cfg
        .reverse_postorder()
        .iter()
        .flat_map(|block| &function.blocks[*block].insts);
    for (inst, position) in insts.zip(0..) {
        for reg in [inst.rd, inst.rs1, inst.rs2] {
            spans[reg.index()] = (spans[reg.index()].0.min(position), position);
        }
    }
    // How long a register is occupied for each cycle that it saves.
    let idleness = |(&(first, last), cost): (&(u32, u32), &u64)| {
        (u64::from(last.saturating_sub(first)) << 24) / (cost + 1)
    };
    let idleness: Vec<u64> = spans.iter().zip(costs).map(idleness).collect();

    let (liveness, mut spilled) =
        Liveness::within(function, cfg, MOST_LIVE, |reg| idleness[reg.index()]);
    let mut is_spilled = vec![false; function.reg_count()];
    spilled
        .iter()
        .for_each(|reg| is_spilled[reg.index()] = true);
    let mut live = LiveSet::new(function);
    for &block in cfg.reverse_postorder() {
        live.reset(
            liveness.live_out[block]
                .iter()
                .copied()
                .filter(|reg| !is_spilled[reg.index()]),
        );
        for inst in function.blocks[block].insts.iter().rev() {
            live.remove(inst.rd);
            [inst.rs1, inst.rs2]
                .into_iter()
                .filter(|reg| !is_spilled[reg.index()])
                .for_each(|reg| live.insert(reg));
            while live.members().len() > MOST_LIVE {
                let idlest = live
                    .members()
                    .iter()
                    .copied()
                    .max_by_key(|reg| idleness[reg.index()]);
                let idlest = idlest.expect("the set is not empty");
                live.remove(idlest);
                is_spilled[idlest.index()] = true;
                spilled.push(idlest);
            }
        }
    }
    spilled
}
