//! List scheduling (Dragon book, section 10.3) for a core that issues one instruction a cycle, in
//! order.
//!
//! The next instruction is the one that can start soonest. On a tie it is the one that came first,
//! so code moves only to fill a stall. Below, the second load runs while the first is on its way.
//!
//! ```before
//! B0:
//!     lw      t0, 0(a0)
//!     addi    t0, t0, 1
//!     lw      t1, 0(a1)
//!     add     a0, t0, t1
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     lw      t0, 0(a0)
//!     lw      t1, 0(a1)
//!     addi    t0, t0, 1
//!     add     a0, t0, t1
//!     ret     {a0}
//! ```
//!
//! Nothing moves past a call or a change of `sp`. Loads and stores keep their order among
//! themselves, which is all that `volatile` and aliasing ask.

use crate::Checkpoint;
use crate::machine::{Function, Inst, Reg, RegSet};

/// A set of instructions of one window, with a bit for each position.
type Positions = u32;

/// A longer run of instructions is scheduled in windows of this size, which keeps the pass linear.
const WINDOW: usize = Positions::BITS as usize;

pub(super) fn run(function: &mut Function, checkpoint: Checkpoint<'_>) {
    for block in function.blocks.values_mut() {
        checkpoint();

        let exit = block.insts.len() - 1;
        for region in block.insts[..exit].split_mut(is_barrier) {
            for window in region.chunks_mut(WINDOW) {
                schedule(window);
            }
        }
    }
}

fn is_barrier(inst: &Inst) -> bool {
    inst.op.is_call() || inst.op.is_asm() || inst.rd == Reg::SP
}

fn schedule(window: &mut [Inst]) {
    // It takes a slow instruction, its user, and a third to put between them.
    if window.len() < 3 || window.iter().all(|inst| inst.op.latency() == 1) {
        return;
    }

    let nodes = dependence_graph(window);
    let mut scheduled: Positions = 0;
    let mut pipeline = Pipeline {
        cycle: 0,
        ready_at: [0; Reg::PHYSICAL],
    };

    for place in window {
        let is_ready = |&position: &usize| {
            let is_scheduled = scheduled & (1 << position) != 0;
            !is_scheduled && nodes[position].predecessors & !scheduled == 0
        };
        let next = (0..nodes.len())
            .filter(is_ready)
            .min_by_key(|&position| pipeline.earliest_start(&nodes[position]))
            .expect("the first instruction that is left waits for nothing");

        pipeline.issue(&nodes[next]);
        scheduled |= 1 << next;
        *place = nodes[next].inst;
    }
}

/// An instruction in the dependence graph.
struct Node {
    inst: Inst,
    uses: RegSet,
    defs: RegSet,
    /// The instructions that must come before it.
    predecessors: Positions,
}

fn dependence_graph(window: &[Inst]) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(window.len());
    for &inst in window {
        let mut node = Node {
            inst,
            uses: inst.uses().physical,
            defs: inst.defs().physical,
            predecessors: 0,
        };

        for (position, earlier) in nodes.iter().enumerate() {
            if node.depends_on(earlier) {
                node.predecessors |= 1 << position;
            }
        }
        nodes.push(node);
    }
    nodes
}

impl Node {
    fn depends_on(&self, earlier: &Self) -> bool {
        let read_after_write = self.uses & earlier.defs;
        let write_after_write = self.defs & earlier.defs;
        let write_after_read = self.defs & earlier.uses;

        !(read_after_write | write_after_write | write_after_read).is_empty()
            || (self.inst.op.accesses_memory() && earlier.inst.op.accesses_memory())
    }
}

/// The state of the core after the instructions that are scheduled so far.
struct Pipeline {
    /// The first cycle in which another instruction can be issued.
    cycle: u32,
    /// The cycle from which each register can be read.
    ready_at: [u32; Reg::PHYSICAL],
}

impl Pipeline {
    fn earliest_start(&self, node: &Node) -> u32 {
        let operands_ready = node.uses.iter().map(|reg| self.ready_at[reg.index()]);
        operands_ready.fold(self.cycle, u32::max)
    }

    fn issue(&mut self, node: &Node) {
        let start = self.earliest_start(node);
        for reg in node.defs.iter() {
            self.ready_at[reg.index()] = start + node.inst.op.latency();
        }
        self.cycle = start + 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn schedule_all(function: &mut Function) {
        run(function, &|| ());
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), schedule_all);
    }

    #[test]
    fn a_load_does_not_pass_a_store() {
        check_unchanged(
            schedule_all,
            "B0:
                mul t0, a2, a3
                sw t0, 0(a0)
                lw a1, 0(a1)
                ret {a1}",
        );
    }

    #[test]
    fn a_write_does_not_pass_a_read_of_its_register() {
        check_unchanged(
            schedule_all,
            "B0:
                mul t0, a2, a3
                add a0, t0, a1
                li a1, 0
                ret {a0, a1}",
        );
    }
}
