//! Lowers the register pressure of a large function, before any graph is built.
//!
//! The interference graph has an edge for each definition and each value that is live there. So
//! 5,000 values that are live together make 12 million edges, though nearly all must be spilled.
//! Keeping the number of live values under a constant keeps the graph, and so the allocator, linear
//! in the size of the function.
//!
//! Where too many values are live, the idlest go: those with long ranges and few uses.

use super::cost::spill_costs;
use crate::analysis::Cfg;
use crate::machine::liveness::{LiveSet, Liveness};
use crate::machine::{Function, Reg};

/// A function with fewer virtual registers is left to the colouring.
const FEWEST_VIRTUALS: usize = 400;
/// A little more than the 59 registers of both classes together.
const MOST_LIVE: usize = 64;
/// Idleness is a quotient of integers. This factor keeps its fraction.
const IDLENESS_SCALE: u64 = 1 << 24;

/// The registers to spill so that at most [`MOST_LIVE`] are live at any point.
pub(super) fn excess(function: &Function, cfg: &Cfg) -> Vec<Reg> {
    if function.virtuals.len() < FEWEST_VIRTUALS {
        return Vec::new();
    }
    let idleness = idleness(function, cfg);
    let idleness_of = |reg: Reg| idleness[reg.index()];

    // First at the ends of blocks, where the analysis itself gives up the idlest registers.
    let limited = Liveness::within(function, cfg, MOST_LIVE, idleness_of);
    let mut spilled = limited.given_up;
    let mut is_spilled = vec![false; function.reg_count()];
    for reg in &spilled {
        is_spilled[reg.index()] = true;
    }

    // Then inside each block.
    let mut live = LiveSet::new(function);
    for &block in cfg.reverse_postorder() {
        let live_out = limited.liveness.live_out[block].iter().copied();
        live.reset(live_out.filter(|reg| !is_spilled[reg.index()]));

        for inst in function.blocks[block].insts.iter().rev() {
            live.step_back(inst);
            for reg in inst.uses().virtuals() {
                if is_spilled[reg.index()] {
                    live.remove(reg);
                }
            }

            while live.members().len() > MOST_LIVE {
                let members = live.members().iter().copied();
                let idlest = members.max_by_key(|&reg| idleness_of(reg));
                let idlest = idlest.expect("the set is not empty");
                live.remove(idlest);
                is_spilled[idlest.index()] = true;
                spilled.push(idlest);
            }
        }
    }
    spilled
}

/// The first and the last instruction that name a register, counted in reverse postorder.
#[derive(Clone, Copy)]
struct Span {
    first: u64,
    last: u64,
}

/// For each register, how long it is occupied for each cycle that it saves.
fn idleness(function: &Function, cfg: &Cfg) -> Vec<u64> {
    let mut spans: Vec<Option<Span>> = vec![None; function.reg_count()];
    let mut position = 0;
    for &block in cfg.reverse_postorder() {
        for inst in &function.blocks[block].insts {
            for reg in inst.operands() {
                let span = &mut spans[reg.index()];
                let first = span.map_or(position, |span| span.first);
                *span = Some(Span {
                    first,
                    last: position,
                });
            }
            position += 1;
        }
    }

    let mut idleness = Vec::with_capacity(spans.len());
    for (span, cost) in spans.into_iter().zip(spill_costs(function)) {
        let length = span.map_or(0, |span| span.last - span.first);
        idleness.push(length * IDLENESS_SCALE / (cost + 1));
    }
    idleness
}
