//! A function's loops, in the shape that the loop passes expect.
//!
//! ```text
//! preheader       the only way into the loop; it leads nowhere else
//!     |
//!   header <-+    the first block of every iteration
//!    ...     |
//!   latch ---+    the source of the only back edge; it may be the header itself
//! ```
//!
//! The preheader gives a pass a place for code that must run once before the loop. With one latch,
//! each phi in the header has two sources: the first value, and the value for the next iteration.

use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Dominators, LoopId, Loops};
use crate::ir::{Block, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges;

/// A loop with this many levels of loops inside it is left alone. So a pass that walks each loop
/// looks at no block more often than this.
const HEIGHT_LIMIT: u32 = 6;

/// How many instructions from the end of its block a definition is looked for.
const FARTHEST_DEFINITION: usize = 512;

/// The loops as they were when a pass began. It does not learn of the pass's changes.
pub(super) struct Nest {
    pub(super) cfg: Cfg,
    pub(super) dominators: Dominators,
    pub(super) loops: Loops,
    /// How many levels of loops lie inside each loop.
    heights: SecondaryMap<LoopId, u32>,
    /// The block that defines each register, or `None` for a parameter. It means nothing for a
    /// register that several blocks assign.
    pub(super) defined_in: SecondaryMap<Reg, Option<Block>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) from: Block,
    pub(super) to: Block,
}

impl Nest {
    /// Finds the loops, and adds the preheaders and latches that they lack. `None` if there is no
    /// loop.
    pub(super) fn new(function: &mut Function) -> Option<Self> {
        let nest = Self::analyse(function)?;

        let old_block_count = function.blocks.len();
        for (id, _) in nest.loops.iter() {
            nest.ensure_preheader(function, id);
            nest.ensure_one_latch(function, id);
        }

        if function.blocks.len() == old_block_count {
            Some(nest)
        } else {
            Self::analyse(function)
        }
    }

    fn analyse(function: &Function) -> Option<Self> {
        if !may_have_cycle(function) {
            return None;
        }

        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        if loops.iter().len() == 0 {
            return None;
        }

        Some(Self {
            heights: heights(&loops),
            defined_in: defining_blocks(function),
            cfg,
            dominators,
            loops,
        })
    }

    fn ensure_preheader(&self, function: &mut Function, id: LoopId) {
        let header = self.header(id);
        let mut entering = self.cfg.predecessors(header).to_vec();
        entering.retain(|&block| !self.loops.contains(id, block));

        let has_preheader = match entering[..] {
            [only] => matches!(function.blocks[only].exit, Exit::Jump(_)),
            _ => false,
        };
        if !has_preheader {
            edges::funnel(function, &entering, header);
        }
    }

    /// The latch must also be the loop's own block, and not one of an inner loop.
    fn ensure_one_latch(&self, function: &mut Function, id: LoopId) {
        let latches = &self.loops[id].latches;

        let has_one_latch = match latches[..] {
            [only] => self.loops.innermost(only) == Some(id),
            _ => false,
        };
        if !has_one_latch {
            edges::funnel(function, latches, self.header(id));
        }
    }
}

/// The loops that passes may work on.
impl Nest {
    /// All of them, each before the loops inside it.
    pub(super) fn outside_in(&self) -> impl Iterator<Item = LoopId> {
        let ids = self.loops.iter().rev().map(|(id, _)| id);
        ids.filter(|&id| self.heights[id] < HEIGHT_LIMIT)
    }

    /// Those that have no loop inside.
    pub(super) fn innermost(&self) -> impl Iterator<Item = LoopId> {
        self.outside_in().filter(|&id| self.is_innermost(id))
    }

    /// Those around a block, from the inside out.
    pub(super) fn around(&self, block: Block) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.loops.innermost(block), |&id| self.loops[id].parent)
            .take_while(|&id| self.heights[id] < HEIGHT_LIMIT)
    }

    pub(super) fn is_innermost(&self, id: LoopId) -> bool {
        self.heights[id] == 0
    }
}

/// The blocks and edges of one loop.
impl Nest {
    pub(super) fn preheader(&self, id: LoopId) -> Block {
        self.dominators
            .immediate(self.header(id))
            .expect("nothing jumps to the entry")
    }

    pub(super) fn header(&self, id: LoopId) -> Block {
        self.loops[id].header
    }

    pub(super) fn latch(&self, id: LoopId) -> Block {
        self.loops[id].latches[0]
    }

    /// The blocks of the loop that are in no inner loop.
    pub(super) fn own_blocks(&self, id: LoopId) -> impl Iterator<Item = Block> {
        let blocks = self.loops.blocks(id).iter().copied();
        blocks.filter(move |&block| self.loops.innermost(block) == Some(id))
    }

    /// The edges that leave the loop.
    pub(super) fn exits(&self, id: LoopId) -> impl Iterator<Item = Edge> {
        let edges = self.loops.blocks(id).iter().flat_map(|&from| {
            let successors = self.cfg.successors(from).iter();
            successors.map(move |&to| Edge { from, to })
        });
        edges.filter(move |edge| !self.loops.contains(id, edge.to))
    }

    /// Whether every iteration that goes round again has run the block.
    pub(super) fn is_in_every_iteration(&self, id: LoopId, block: Block) -> bool {
        self.dominators.dominates(block, self.latch(id))
    }

    /// The last block that the first iteration is sure to reach, unless a call does not return.
    /// It is the nearest block that dominates both the latch and every way out.
    pub(super) fn last_sure_block(&self, id: LoopId) -> Block {
        let mut sure = self.latch(id);

        for exit in self.exits(id) {
            while !self.dominators.dominates(sure, exit.from) {
                let above = self.dominators.immediate(sure);
                sure = above.expect("the header dominates the loop");
            }
        }
        sure
    }
}

/// The instructions and values of one loop.
impl Nest {
    /// Every operation in the loop, with its block.
    pub(super) fn ops<'a>(
        &'a self,
        function: &'a Function,
        id: LoopId,
    ) -> impl Iterator<Item = (Block, &'a Op)> {
        self.loops.blocks(id).iter().flat_map(|&block| {
            let insts = function.blocks[block].insts.iter();
            insts.map(move |inst| (block, &inst.op))
        })
    }

    /// The number of instructions, with exits and without phis.
    pub(super) fn size(&self, function: &Function, id: LoopId) -> usize {
        let exit_count = self.loops.blocks(id).len();
        let ops = self.ops(function, id).filter(|(_, op)| !op.is_phi());
        exit_count + ops.count()
    }

    /// Inline assembly counts too, since it may be as long as a call, and may not return either.
    pub(super) fn has_calls(&self, function: &Function, id: LoopId) -> bool {
        self.ops(function, id)
            .any(|(_, op)| matches!(op, Op::Call(_) | Op::Asm(_)))
    }

    /// Whether the operand is a constant, or is defined outside the loop.
    pub(super) fn is_invariant(&self, id: LoopId, operand: Operand) -> bool {
        let Operand::Reg(reg) = operand else {
            return true;
        };
        self.defined_in[reg].is_none_or(|block| !self.loops.contains(id, block))
    }

    /// The operation that defines a register, unless it is too far up a long block.
    pub(super) fn definition<'a>(&self, function: &'a Function, reg: Reg) -> Option<&'a Op> {
        let insts = &function.blocks[self.defined_in[reg]?].insts;
        let nearest = insts.iter().rev().take(FARTHEST_DEFINITION);
        nearest.map(|inst| &inst.op).find(|op| op.defs() == [reg])
    }

    /// For each register that an innermost loop defines: whether it is read outside that loop.
    pub(super) fn used_outside(&self, function: &Function) -> SecondaryMap<Reg, bool> {
        let mut used_outside = SecondaryMap::<Reg, bool>::new();

        for (block, code) in &function.blocks {
            let loop_of_use = self.loops.innermost(block);
            let mut note_use = |&reg: &Reg| {
                if let Some(defining_block) = self.defined_in[reg] {
                    used_outside[reg] |= self.loops.innermost(defining_block) != loop_of_use;
                }
            };

            for inst in &code.insts {
                inst.op.for_each_use(&mut note_use);
            }
            code.exit.for_each_use(note_use);
        }
        used_outside
    }
}

/// A quick test that spares most functions the analyses: every cycle has an edge that does not
/// lead to a later block.
fn may_have_cycle(function: &Function) -> bool {
    let mut blocks = function.blocks.iter();
    blocks.any(|(from, code)| code.exit.successors().iter().any(|&to| to <= from))
}

fn heights(loops: &Loops) -> SecondaryMap<LoopId, u32> {
    let mut heights = SecondaryMap::<LoopId, u32>::new();

    // Inner loops come first, so each height is final before it is passed on.
    for (id, inner) in loops.iter() {
        if let Some(parent) = inner.parent {
            heights[parent] = heights[parent].max(heights[id] + 1);
        }
    }
    heights
}

fn defining_blocks(function: &Function) -> SecondaryMap<Reg, Option<Block>> {
    let mut defined_in = SecondaryMap::with_capacity(function.regs.len());

    for (block, code) in &function.blocks {
        for &reg in code.insts.iter().flat_map(|inst| inst.op.defs()) {
            defined_in[reg] = Some(block);
        }
    }
    defined_in
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::ir::parse;

    #[test]
    fn a_loop_gets_a_preheader_and_one_latch() {
        let text = "function f(n) {
            B0:
              if n > 0 goto B1 else B3
            B1:
              i = phi(B0: 0, B1: 1, B2: 2)
              if i == n goto B1 else B2
            B2:
              if i < n goto B1 else B3
            B3:
              return
            }";
        let mut function = parse(text).unwrap();
        Nest::new(&mut function).unwrap();

        expect![[r#"
            function f(n) {
            B0:
              if n > 0 goto B4 else B3
            B1:
              i = phi(B4: 0, B5: i.1)
              if i == n goto B5 else B2
            B2:
              if i < n goto B5 else B3
            B3:
              return
            B4:
              goto B1
            B5:
              i.1 = phi(B1: 1, B2: 2)
              goto B1
            }
        "#]]
        .assert_eq(&function.to_string());
    }
}
