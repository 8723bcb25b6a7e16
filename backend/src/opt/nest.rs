//! A function's loops in the shape that the loop passes expect: each is entered from a preheader that leads nowhere
//! else, and has one latch, the source of its only back edge.

use cranelift_entity::SecondaryMap;

use super::edges;
use crate::analysis::{Cfg, Dominators, LoopId, Loops};
use crate::ir::{Block, Exit, Function};

/// A loop with more levels of loops inside it is left alone, so no block is looked at more often than this.
const TALLEST: u32 = 6;

pub(super) struct Nest {
    pub(super) cfg: Cfg,
    pub(super) dominators: Dominators,
    pub(super) loops: Loops,
    /// How many levels of loops lie inside each.
    heights: SecondaryMap<LoopId, u32>,
}

impl Nest {
    /// Adds the blocks that the shape lacks. `None` if there is no loop.
    pub(super) fn new(function: &mut Function) -> Option<Self> {
        let (nest, blocks) = (Self::as_it_is(function)?, function.blocks.len());
        for (id, it) in nest.loops.iter() {
            let outside = |block: &Block| !nest.loops.contains(id, *block);
            let entering: Vec<_> = nest.cfg.predecessors(it.header).iter().copied().filter(outside).collect();
            if !matches!(entering[..], [only] if matches!(function.blocks[only].exit, Exit::Jump(_))) {
                edges::funnel(function, &entering, it.header);
            }
            if !matches!(it.latches[..], [only] if nest.loops.innermost(only) == Some(id)) {
                edges::funnel(function, &it.latches, it.header);
            }
        }
        if function.blocks.len() == blocks { Some(nest) } else { Self::as_it_is(function) }
    }

    fn as_it_is(function: &Function) -> Option<Self> {
        let leads_back =
            |(id, block): (Block, &crate::ir::BasicBlock)| block.exit.successors().iter().any(|&to| to <= id);
        let cfg = function.blocks.iter().any(leads_back).then(|| Cfg::new(function))?;
        let dominators = Dominators::new(&cfg);
        let (loops, mut heights) = (Loops::new(&cfg, &dominators), SecondaryMap::<LoopId, u32>::new());
        for (id, it) in loops.iter() {
            it.parent.into_iter().for_each(|parent| heights[parent] = heights[parent].max(heights[id] + 1));
        }
        let has_loops = loops.iter().len() > 0;
        has_loops.then_some(Self { cfg, dominators, loops, heights })
    }

    /// The loops around a block that passes may work on, from the inside out.
    pub(super) fn around(&self, block: Block) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loops.innermost(block), |&id| self.loops[id].parent)
            .take_while(|&id| self.heights[id] < TALLEST)
    }

    pub(super) fn latch(&self, id: LoopId) -> Block {
        self.loops[id].latches[0]
    }

    pub(super) fn preheader(&self, id: LoopId) -> Block {
        self.dominators.immediate(self.loops[id].header).expect("nothing jumps to the entry")
    }

    /// Whether every iteration that goes round again has run the block.
    pub(super) fn is_in_every_iteration(&self, id: LoopId, block: Block) -> bool {
        self.dominators.dominates(block, self.latch(id))
    }
}
