//! What each loop may write to memory.
//!
//! A load gives the same value in every iteration only if no write in the loop can reach it. In
//! `while (...) a[i] = n;` the one write is to `a`, so it does not disturb a load of `n`.

use cranelift_entity::SecondaryMap;

use crate::analysis::{LoopId, Loops};
use crate::ir::{Function, Op};
use crate::opt::facts::alias::{Aliases, Place};

/// A loop with more writes than this counts as writing everything.
const MOST_WRITES: usize = 64;

pub(crate) struct Writes {
    /// The stores and the calls that write, with those of inner loops. A list stops growing when
    /// it is longer than [`MOST_WRITES`].
    of_loop: SecondaryMap<LoopId, Vec<Op>>,
}

impl Writes {
    pub(in crate::opt) fn new(function: &Function, loops: &Loops, aliases: &Aliases<'_>) -> Self {
        let mut of_loop = SecondaryMap::<LoopId, Vec<Op>>::new();

        for (block, code) in &function.blocks {
            let Some(id) = loops.innermost(block) else {
                continue;
            };
            let ops = code.insts.iter().map(|inst| &inst.op);
            add_writes(&mut of_loop[id], ops.filter(|op| aliases.writes_memory(op)));
        }

        // Inner loops come first, so each list is complete before it is passed on.
        for (id, inner) in loops.iter() {
            if let Some(parent) = inner.parent {
                let mut writes = std::mem::take(&mut of_loop[parent]);
                add_writes(&mut writes, of_loop[id].iter());
                of_loop[parent] = writes;
            }
        }
        Self { of_loop }
    }

    /// Whether the loop may change the result of `read`, which is a load or a pure call.
    pub(in crate::opt) fn disturb(&self, id: LoopId, read: &Op, aliases: &Aliases<'_>) -> bool {
        if Place::read_by(read).is_some_and(|place| aliases.is_read_only(place)) {
            return false;
        }

        let writes = &self.of_loop[id];
        writes.len() > MOST_WRITES || writes.iter().any(|write| aliases.disturbs(write, read))
    }
}

fn add_writes<'a>(writes: &mut Vec<Op>, more: impl Iterator<Item = &'a Op>) {
    let room = MOST_WRITES + 1 - writes.len();
    writes.extend(more.take(room).cloned());
}
