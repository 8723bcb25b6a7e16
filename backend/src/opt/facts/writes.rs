//! What each loop may write to memory.

use cranelift_entity::SecondaryMap;

use crate::analysis::{LoopId, Loops};
use crate::ir::{Function, Op};
use crate::opt::facts::alias::{Aliases, Place};

/// A loop with more writes than this counts as writing everything.
const MOST_WRITES: usize = 64;

pub(crate) struct Writes(SecondaryMap<LoopId, Vec<Op>>);

impl Writes {
    pub(in crate::opt) fn new(function: &Function, loops: &Loops, aliases: &Aliases<'_>) -> Self {
        let mut all = SecondaryMap::<LoopId, Vec<Op>>::new();
        for (block, code) in &function.blocks {
            let Some(id) = loops.innermost(block) else {
                continue;
            };
            let room = MOST_WRITES + 1 - all[id].len();
            all[id].extend(
                code.insts
                    .iter()
                    .map(|inst| &inst.op)
                    .filter(|op| aliases.writes_memory(op))
                    .take(room)
                    .cloned(),
            );
        }
        for (id, parent) in loops.iter().filter_map(|(id, it)| Some((id, it.parent?))) {
            let inner: Vec<_> = all[id]
                .iter()
                .take(MOST_WRITES + 1 - all[parent].len())
                .cloned()
                .collect();
            all[parent].extend(inner);
        }
        Self(all)
    }

    /// Whether the loop may change the result of a load or a pure call.
    pub(in crate::opt) fn disturb(&self, id: LoopId, read: &Op, aliases: &Aliases<'_>) -> bool {
        let is_constant = Place::read_by(read).is_some_and(|place| aliases.is_read_only(place));
        !is_constant
            && (self.0[id].len() > MOST_WRITES
                || self.0[id].iter().any(|write| aliases.disturbs(write, read)))
    }
}
