//! Makes copies of a loop's blocks that run one after another.
//!
//! ```text
//! header' ... latch' -> header'' ... latch'' -> header''' ... latch''' -> the original header
//!                                                                      \> the exit
//! ```
//!
//! Only the last latch keeps its test. Nothing leads to the first header yet, but its phis have a
//! source for the preheader and one for the last latch, so the caller may add either edge.

use crate::analysis::LoopId;
use crate::ir::{Block, Exit, Function};
use crate::opt::loops::nest::Nest;
use crate::opt::rewrite::edges;

/// The ends of one copy, or of a run of copies.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub(super) first_header: Block,
    pub(super) last_latch: Block,
}

impl Chain {
    /// Adds `count` copies of the loop to the function.
    pub(super) fn new(function: &mut Function, nest: &Nest, id: LoopId, count: i64) -> Self {
        let mut copies = Vec::new();
        for _ in 0..count {
            let copy_of = edges::copy_blocks(function, nest.loops.blocks(id));
            copies.push(Self {
                first_header: copy_of[&nest.header(id)],
                last_latch: copy_of[&nest.latch(id)],
            });
        }

        // So far each copy is a loop of its own.
        for pair in copies.windows(2) {
            function.blocks[pair[0].last_latch].exit = Exit::Jump(pair[1].first_header);
            pair[1].take_values_from(pair[0].last_latch, function);
        }

        let first = copies[0];
        let last = copies[copies.len() - 1];
        first.take_values_from(last.last_latch, function);
        let last_test = &mut function.blocks[last.last_latch].exit;
        last_test.redirect(last.first_header, nest.header(id));

        Self {
            first_header: first.first_header,
            last_latch: last.last_latch,
        }
    }

    /// Makes the header's phis expect from `latch` what they expect from the copy's own latch.
    fn take_values_from(self, latch: Block, function: &mut Function) {
        for (_, sources) in function.blocks[self.first_header].phis_mut() {
            for (from, _) in sources {
                if *from == self.last_latch {
                    *from = latch;
                }
            }
        }
    }
}
