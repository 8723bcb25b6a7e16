//! The code of one round, with the registers that are live after each instruction.
//!
//! ```text
//!      B2: (loop depth 1)
//!   6      mulw    p, p, x     {x, n, m, p}
//! ```

use glassc_backend::machine::{Block, Reg};
use glassc_backend::regalloc::{LiveSet, Round};

use super::ranges::LiveRanges;
use crate::views::Output;
use crate::views::columns::Table;
use crate::views::machine::allocation::Allocation;

/// Numbers the instructions, and returns the live ranges in those numbers.
pub(super) fn write(allocation: &Allocation<'_>, round: &Round, output: &mut Output) -> LiveRanges {
    let function = &round.function;
    let origins = &allocation.origins;

    let mut table = Table::new();
    let mut ranges = LiveRanges::new(function.reg_count());
    let mut live = LiveSet::new(function);

    for block in function.blocks_in_order() {
        let mut label = format!("{block}:");
        let depth = function.blocks[block].depth;
        if depth > 0 {
            label += &format!(" (loop depth {depth})");
        }
        table.push([String::new(), label, String::new()], None);

        let insts = &function.blocks[block].insts;
        let texts = allocation.instructions(function, block);
        let live_sets = live_after_each(round, block, &mut live);
        for ((inst, text), live_after) in insts.iter().zip(texts).zip(live_sets) {
            let position = ranges.add_instruction(&live_after);
            let set = format!("{{{}}}", allocation.list(live_after));

            let cells = [format!("{position:3}"), text, set];
            table.push_linked(cells, origins.line(String::new(), inst.origin));
        }
    }

    table.write(output);
    ranges
}

/// Walks the block backward from its live-out set. `live` is reused from block to block.
fn live_after_each(round: &Round, block: Block, live: &mut LiveSet) -> Vec<Vec<Reg>> {
    live.reset(round.liveness.live_out[block].iter().copied());

    let mut sets = Vec::new();
    for inst in round.function.blocks[block].insts.iter().rev() {
        sets.push(live.members().to_vec());
        live.step_back(inst);
    }
    sets.reverse();
    sets
}
