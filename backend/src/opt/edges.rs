//! Changes to the flow graph that keep the phis in step.

use smallvec::SmallVec;

use crate::analysis::Cfg;
use crate::ir::{BasicBlock, Block, Exit, Function, Inst, Op};

/// Makes the edges from the sorted blocks `from` meet in a new block, which goes on to `to`.
pub(super) fn funnel(function: &mut Function, from: &[Block], to: Block) -> Block {
    let origin = function.blocks[from[0]].exit_origin;
    let middle = function.blocks.push(BasicBlock::empty(Exit::Jump(to), origin));
    from.iter().for_each(|&block| function.blocks[block].exit.redirect(to, middle));
    for index in 0..function.blocks[to].phi_count() {
        let Inst { op: Op::Phi { dst, sources }, origin } = &mut function.blocks[to].insts[index] else { continue };
        let moved: Vec<_> = sources.extract_if(.., |(block, _)| from.binary_search(block).is_ok()).collect();
        let (variable, origin, mut value) = (*dst, *origin, moved[0].1);
        if moved.iter().any(|it| it.1 != value) {
            let dst = function.version_of(variable);
            function.blocks[middle].insts.push(Inst { op: Op::Phi { dst, sources: moved }, origin });
            value = dst.into();
        }
        if let Op::Phi { sources, .. } = &mut function.blocks[to].insts[index].op {
            sources.push((middle, value));
        }
    }
    middle
}

pub(super) fn distinct_successors(exit: &Exit) -> SmallVec<[Block; 2]> {
    let mut successors = exit.successors();
    successors.sort_unstable();
    successors.dedup();
    successors
}

/// Drops the blocks that cannot be reached, and the phis' sources on edges that are gone.
pub(super) fn prune(function: &mut Function) {
    function.remove_unreachable_blocks();
    if function.blocks.values().any(|block| block.phi_count() > 0) {
        let cfg = Cfg::new(function);
        for (id, block) in &mut function.blocks {
            let predecessors = cfg.predecessors(id);
            for (_, sources) in block.phis_mut().filter(|(_, sources)| sources.len() != predecessors.len()) {
                sources.retain(|(from, _)| predecessors.binary_search(from).is_ok());
            }
        }
    }
}
