//! List scheduling for a core that issues one instruction a cycle, in order.
//!
//! Within a stretch that has no call, the next instruction is the one that can start soonest, and among those the
//! earliest in the source. So code moves only to fill a stall. Loads and stores keep their order among themselves,
//! which is all that `volatile` and aliasing ask.

use crate::Checkpoint;
use crate::machine::{Format, Function, Inst, Reg, RegSet};

/// A longer stretch is scheduled in pieces, which keeps the pass linear. A piece's dependences fit in one word.
const WINDOW: usize = 32;

pub(super) fn run(function: &mut Function, checkpoint: Checkpoint<'_>) {
    for block in function.blocks.values_mut() {
        checkpoint();
        let exit = block.insts.len() - 1;
        let is_barrier = |inst: &Inst| inst.op.is_call() || inst.rd == Reg::SP;
        block.insts[..exit]
            .split_mut(is_barrier)
            .flat_map(|stretch| stretch.chunks_mut(WINDOW))
            .for_each(schedule);
    }
}

fn schedule(insts: &mut [Inst]) {
    if insts.len() < 3 || insts.iter().all(|inst| inst.op.latency() == 1) {
        return;
    }
    let effects = |inst: &Inst| {
        (
            inst.reads(),
            inst.writes(),
            matches!(inst.op.format(), Format::Load | Format::Store),
        )
    };
    let effects: Vec<(RegSet, RegSet, bool)> = insts.iter().map(effects).collect();
    let mut awaited = [0u32; WINDOW];
    for (later, &(reads, writes, is_access)) in effects.iter().enumerate() {
        for (earlier, &(read, written, was_access)) in effects[..later].iter().enumerate() {
            let depends = !((reads | writes) & written).is_empty()
                || !(writes & read).is_empty()
                || (is_access && was_access);
            awaited[later] |= u32::from(depends) << earlier;
        }
    }
    let (old, mut done, mut cycle, mut ready_at) = (insts.to_vec(), 0u32, 0, [0; Reg::PHYSICAL]);
    for place in insts {
        let start = |index: usize| {
            effects[index]
                .0
                .iter()
                .map(|reg| ready_at[reg.index()])
                .fold(cycle, u32::max)
        };
        let candidates =
            (0..old.len()).filter(|index| done & 1 << index == 0 && awaited[*index] & !done == 0);
        let next = candidates
            .min_by_key(|index| start(*index))
            .expect("the first that is left waits for nothing");
        cycle = start(next);
        effects[next]
            .1
            .iter()
            .for_each(|reg| ready_at[reg.index()] = cycle + old[next].op.latency());
        (*place, done, cycle) = (old[next], done | 1 << next, cycle + 1);
    }
}
