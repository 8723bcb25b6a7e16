//! Which blocks are worth copying for one of the edges that lead to them.

use crate::analysis::Cfg;
use crate::ir::{Block, Exit, Function};

/// Each copy of a block has all of its phis' sources, so the work is the square of this.
const MOST_EDGES: usize = 16;

/// Whether several edges meet in `block`, which has at most `size` instructions and then branches.
pub(crate) fn is_small_join(function: &Function, cfg: &Cfg, block: Block, size: usize) -> bool {
    let code = &function.blocks[block];
    let predecessors = cfg.predecessors(block);

    let is_join = (2..=MOST_EDGES).contains(&predecessors.len());
    let is_small_branch = code.insts.len() <= size && matches!(code.exit, Exit::Branch { .. });

    // A copy of a loop's header could give the loop a second entry.
    let is_back_edge = |&from: &Block| cfg.position(from) >= cfg.position(block);
    is_join && is_small_branch && !predecessors.iter().any(is_back_edge)
}
