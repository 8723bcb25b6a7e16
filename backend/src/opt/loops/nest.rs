//! A function's loops in the shape that the loop passes expect: each is entered from a preheader that leads nowhere
//! else, and has one latch, the source of its only back edge.

use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Dominators, LoopId, Loops};
use crate::ir::{Block, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges;

/// A loop with more levels of loops inside it is left alone, so no block is looked at more often than this.
const TALLEST: u32 = 6;
/// How far from the end of its block a definition is looked for.
const FARTHEST_DEFINITION: usize = 512;

pub(super) struct Nest {
    pub(super) cfg: Cfg,
    pub(super) dominators: Dominators,
    pub(super) loops: Loops,
    /// How many levels of loops lie inside each.
    heights: SecondaryMap<LoopId, u32>,
    /// The block that defines each register. It means something only where that is one block.
    pub(super) homes: SecondaryMap<Reg, Option<Block>>,
}

impl Nest {
    /// Adds the blocks that the shape lacks. `None` if there is no loop.
    pub(super) fn new(function: &mut Function) -> Option<Self> {
        let (nest, blocks) = (Self::as_it_is(function)?, function.blocks.len());
        for (id, it) in nest.loops.iter() {
            let outside = |block: &Block| !nest.loops.contains(id, *block);
            let entering: Vec<_> = nest
                .cfg
                .predecessors(it.header)
                .iter()
                .copied()
                .filter(outside)
                .collect();
            if !matches!(entering[..], [only] if matches!(function.blocks[only].exit, Exit::Jump(_)))
            {
                edges::funnel(function, &entering, it.header);
            }
            if !matches!(it.latches[..], [only] if nest.loops.innermost(only) == Some(id)) {
                edges::funnel(function, &it.latches, it.header);
            }
        }
        if function.blocks.len() == blocks {
            Some(nest)
        } else {
            Self::as_it_is(function)
        }
    }

    fn as_it_is(function: &Function) -> Option<Self> {
        let leads_back = |(id, block): (Block, &crate::ir::BasicBlock)| {
            block.exit.successors().iter().any(|&to| to <= id)
        };
        let cfg = function
            .blocks
            .iter()
            .any(leads_back)
            .then(|| Cfg::new(function))?;
        let dominators = Dominators::new(&cfg);
        let (loops, mut heights) = (
            Loops::new(&cfg, &dominators),
            SecondaryMap::<LoopId, u32>::new(),
        );
        for (id, it) in loops.iter() {
            it.parent
                .into_iter()
                .for_each(|parent| heights[parent] = heights[parent].max(heights[id] + 1));
        }
        let (has_loops, mut homes) = (
            loops.iter().len() > 0,
            SecondaryMap::with_capacity(function.regs.len()),
        );
        for (id, block) in &function.blocks {
            block
                .insts
                .iter()
                .flat_map(|inst| inst.op.defs())
                .for_each(|&reg| homes[reg] = Some(id));
        }
        has_loops.then_some(Self {
            cfg,
            dominators,
            loops,
            heights,
            homes,
        })
    }

    /// The loops around a block that passes may work on, from the inside out.
    pub(super) fn around(&self, block: Block) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loops.innermost(block), |&id| self.loops[id].parent)
            .take_while(|&id| self.heights[id] < TALLEST)
    }

    /// The loops that passes may work on, each before those inside it.
    pub(super) fn outside_in(&self) -> impl Iterator<Item = LoopId> {
        self.loops
            .iter()
            .rev()
            .map(|(id, _)| id)
            .filter(|&id| self.heights[id] < TALLEST)
    }

    pub(super) fn is_innermost(&self, id: LoopId) -> bool {
        self.heights[id] == 0
    }

    pub(super) fn innermost(&self) -> impl Iterator<Item = LoopId> {
        self.outside_in().filter(|&id| self.is_innermost(id))
    }

    pub(super) fn ops<'a>(
        &'a self,
        function: &'a Function,
        id: LoopId,
    ) -> impl Iterator<Item = (Block, &'a Op)> {
        self.loops.blocks(id).iter().flat_map(|&block| {
            function.blocks[block]
                .insts
                .iter()
                .map(move |it| (block, &it.op))
        })
    }

    /// The number of instructions, with exits and without phis.
    pub(super) fn size(&self, function: &Function, id: LoopId) -> usize {
        self.loops.blocks(id).len()
            + self
                .ops(function, id)
                .filter(|(_, op)| !op.is_phi())
                .count()
    }

    pub(super) fn has_calls(&self, function: &Function, id: LoopId) -> bool {
        self.ops(function, id)
            .any(|(_, op)| matches!(op, Op::Call(_)))
    }

    /// The edges that leave the loop.
    pub(super) fn exits(&self, id: LoopId) -> impl Iterator<Item = (Block, Block)> {
        let edges = self
            .loops
            .blocks(id)
            .iter()
            .flat_map(|&from| self.cfg.successors(from).iter().map(move |&to| (from, to)));
        edges.filter(move |&(_, to)| !self.loops.contains(id, to))
    }

    /// The last block that the first iteration is sure to reach, unless a call does not return.
    pub(super) fn last_sure_block(&self, id: LoopId) -> Block {
        self.exits(id).fold(self.latch(id), |mut sure, (from, _)| {
            while !self.dominators.dominates(sure, from) {
                sure = self
                    .dominators
                    .immediate(sure)
                    .expect("the header dominates the loop");
            }
            sure
        })
    }

    pub(super) fn is_invariant(&self, id: LoopId, operand: Operand) -> bool {
        operand
            .as_reg()
            .and_then(|reg| self.homes[reg])
            .is_none_or(|home| !self.loops.contains(id, home))
    }

    /// For the registers of innermost loops: whether something outside the loop reads them.
    pub(super) fn outliving(&self, function: &Function) -> SecondaryMap<Reg, bool> {
        let mut outlives = SecondaryMap::<Reg, bool>::new();
        for (id, block) in &function.blocks {
            let is_elsewhere = |home: Block| self.loops.innermost(home) != self.loops.innermost(id);
            let mut note = |&reg: &Reg| outlives[reg] |= self.homes[reg].is_some_and(is_elsewhere);
            block
                .insts
                .iter()
                .for_each(|inst| inst.op.for_each_use(&mut note));
            block.exit.for_each_use(note);
        }
        outlives
    }

    /// The operation that defines a register.
    pub(super) fn definition<'a>(&self, function: &'a Function, reg: Reg) -> Option<&'a Op> {
        function.blocks[self.homes[reg]?]
            .insts
            .iter()
            .rev()
            .take(FARTHEST_DEFINITION)
            .map(|it| &it.op)
            .find(|op| op.defs() == [reg])
    }

    pub(super) fn latch(&self, id: LoopId) -> Block {
        self.loops[id].latches[0]
    }

    pub(super) fn preheader(&self, id: LoopId) -> Block {
        self.dominators
            .immediate(self.loops[id].header)
            .expect("nothing jumps to the entry")
    }

    /// Whether every iteration that goes round again has run the block.
    pub(super) fn is_in_every_iteration(&self, id: LoopId, block: Block) -> bool {
        self.dominators.dominates(block, self.latch(id))
    }
}
