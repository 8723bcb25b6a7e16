//! Changes to the flow graph that keep the phis in step.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::{BasicBlock, Block, Exit, Function, Inst, Op, Operand, Reg};

/// Makes the edges from the sorted blocks `from` meet in a new block, which goes on to `to`.
pub(crate) fn funnel(function: &mut Function, from: &[Block], to: Block) -> Block {
    let origin = function.blocks[from[0]].exit_origin;
    let middle = function
        .blocks
        .push(BasicBlock::empty(Exit::Jump(to), origin));
    from.iter()
        .for_each(|&block| function.blocks[block].exit.redirect(to, middle));
    for index in 0..function.blocks[to].phi_count() {
        let Inst {
            op: Op::Phi { dst, sources },
            origin,
        } = &mut function.blocks[to].insts[index]
        else {
            continue;
        };
        let moved: Vec<_> = sources
            .extract_if(.., |(block, _)| from.binary_search(block).is_ok())
            .collect();
        let (variable, origin, mut value) = (*dst, *origin, moved[0].1);
        if moved.iter().any(|it| it.1 != value) {
            let dst = function.version_of(variable);
            function.blocks[middle].insts.push(Inst {
                op: Op::Phi {
                    dst,
                    sources: moved,
                },
                origin,
            });
            value = dst.into();
        }
        if let Op::Phi { sources, .. } = &mut function.blocks[to].insts[index].op {
            sources.push((middle, value));
        }
    }
    middle
}

/// What one phi does on one edge.
#[derive(Clone, Copy)]
pub(crate) struct PhiMove {
    pub(crate) to: Block,
    pub(crate) dst: Reg,
    pub(crate) source: Operand,
    /// The phi's place in its block, and the source's place in the phi.
    pub(crate) phi: usize,
    pub(crate) position: usize,
}

/// The moves on the edges that leave each block. Those of one edge are together.
pub(crate) fn phi_moves(function: &Function) -> SecondaryMap<Block, Vec<PhiMove>> {
    let mut moves = SecondaryMap::<Block, Vec<PhiMove>>::new();
    for (to, block) in &function.blocks {
        for (phi, inst) in block.insts.iter().enumerate() {
            let Op::Phi { dst, ref sources } = inst.op else {
                break;
            };
            for (position, &(from, source)) in sources.iter().enumerate() {
                moves[from].push(PhiMove {
                    to,
                    dst,
                    source,
                    phi,
                    position,
                });
            }
        }
    }
    moves
}

/// What a phi takes on the edge from `from`.
pub(crate) fn source_from(sources: &[(Block, Operand)], from: Block) -> Option<Operand> {
    sources.iter().find(|it| it.0 == from).map(|it| it.1)
}

/// Has the phis of `to` take from `new` what they take from `old`.
pub(crate) fn copy_sources(function: &mut Function, to: Block, old: Block, new: Block) {
    for (_, sources) in function.blocks[to].phis_mut() {
        sources.extend(source_from(sources, old).map(|source| (new, source)));
    }
}

/// Copies blocks, which then lead to one another's copies. The copies assign the same registers as the originals, so
/// SSA form has to be constructed again.
pub(crate) fn copy_blocks(function: &mut Function, blocks: &[Block]) -> FxHashMap<Block, Block> {
    let copies: FxHashMap<_, _> = blocks
        .iter()
        .map(|&it| (it, function.blocks.push(function.blocks[it].clone())))
        .collect();
    let renamed = |block: &mut Block| *block = copies.get(block).copied().unwrap_or(*block);
    for &block in blocks {
        let copy = &mut function.blocks[copies[&block]];
        let mut outside: Vec<_> = copy
            .exit
            .successors()
            .into_iter()
            .filter(|to| !copies.contains_key(to))
            .collect();
        copy.exit.for_each_successor_mut(renamed);
        copy.phis_mut()
            .flat_map(|(_, sources)| sources)
            .for_each(|(from, _)| renamed(from));
        outside.sort_unstable();
        outside.dedup();
        outside
            .into_iter()
            .for_each(|to| copy_sources(function, to, block, copies[&block]));
    }
    copies
}

/// Gives the edge from `from` a copy of its target, which must not lead to itself.
pub(crate) fn copy_target(function: &mut Function, from: Block, to: Block) -> Block {
    let copy = copy_blocks(function, &[to])[&to];
    function.blocks[from].exit.redirect(to, copy);
    copy
}

/// Drops the blocks that cannot be reached, and the phis' sources on edges that are gone.
pub(crate) fn prune(function: &mut Function) {
    function.remove_unreachable_blocks();
    if function.blocks.values().any(|block| block.phi_count() > 0) {
        let cfg = Cfg::new(function);
        for (id, block) in &mut function.blocks {
            let predecessors = cfg.predecessors(id);
            for (_, sources) in block.phis_mut() {
                sources.retain(|(from, _)| predecessors.binary_search(from).is_ok());
            }
        }
    }
}
