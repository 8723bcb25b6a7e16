//! Records in each block how many loops contain it.
//!
//! Spill costs, the order in which moves are coalesced, and the layout all take a block in a
//! deeper loop to run more often.

use crate::analysis::Loops;
use crate::machine::Function;

pub(super) fn record(function: &mut Function, loops: &Loops) {
    for (block, code) in &mut function.blocks {
        code.depth = loops.depth(block);
    }
}
