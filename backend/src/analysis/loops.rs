//! Natural loops and how they nest.
//!
//! A back edge leads to a block that dominates its source. The loop of such a header is every block that reaches one of
//! its back edges without passing the header. Inner loops are found first and then stepped over with union-find, as in
//! Tarjan's interval analysis. A cycle with two entries has no header and is not a loop.

use std::ops::{Index, Range};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::{Cfg, Dominators};
use crate::ir::Block;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LoopId(u32);
entity_impl!(LoopId, "loop");

#[derive(Clone, Debug)]
pub struct Loop<B = Block> {
    pub header: B,
    /// The sources of the back edges.
    pub latches: Vec<B>,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    members: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Loops<B = Block> {
    loops: PrimaryMap<LoopId, Loop<B>>,
    innermost: Vec<Option<LoopId>>,
    /// The blocks of all loops, in an order that keeps each loop's together.
    members: Vec<B>,
}

impl<B: EntityRef> Loops<B> {
    pub fn new(cfg: &Cfg<B>, dominators: &Dominators<B>) -> Self {
        let mut loops = PrimaryMap::<LoopId, Loop<B>>::new();
        let mut innermost = vec![None; cfg.block_count()];
        // The header of a loop around each block, or else the block itself.
        let mut outer: Vec<B> = cfg.blocks().collect();
        for &header in cfg.reverse_postorder().iter().rev() {
            let from_within = |&from: &B| dominators.dominates(header, from);
            let latches: Vec<B> = cfg
                .predecessors(header)
                .iter()
                .copied()
                .filter(from_within)
                .collect();
            if latches.is_empty() {
                continue;
            }
            let (id, mut size, mut stack) = (loops.next_key(), 1, latches.clone());
            innermost[header.index()] = Some(id);
            while let Some(mut block) = stack.pop() {
                while outer[block.index()] != block {
                    outer[block.index()] = outer[outer[block.index()].index()];
                    block = outer[block.index()];
                }
                if block == header {
                    continue;
                }
                outer[block.index()] = header;
                if let Some(inner) = innermost[block.index()] {
                    loops[inner].parent = Some(id);
                    size += loops[inner].members.len();
                } else {
                    innermost[block.index()] = Some(id);
                    size += 1;
                }
                stack.extend(
                    cfg.predecessors(block)
                        .iter()
                        .filter(|&&from| cfg.is_reachable(from)),
                );
            }
            loops.push(Loop {
                header,
                latches,
                parent: None,
                depth: 1,
                members: 0..size,
            });
        }
        let mut nest = Self {
            loops,
            innermost,
            members: Vec::new(),
        };
        nest.place_members(cfg);
        nest
    }

    /// Gives each loop a part of its parent's range, as its header comes up.
    fn place_members(&mut self, cfg: &Cfg<B>) {
        let mut next = vec![0; self.loops.len()];
        for &block in cfg.reverse_postorder() {
            let Some(id) = self.innermost(block) else {
                continue;
            };
            if self.loops[id].header == block {
                let size = self.loops[id].members.len();
                let start = if let Some(parent) = self.loops[id].parent {
                    self.loops[id].depth = self.loops[parent].depth + 1;
                    next[parent.index()] += size;
                    next[parent.index()] - size
                } else {
                    self.members.resize(self.members.len() + size, block);
                    self.members.len() - size
                };
                self.loops[id].members = start..start + size;
                next[id.index()] = start;
            }
            self.members[next[id.index()]] = block;
            next[id.index()] += 1;
        }
    }

    /// Inner loops come before the loops around them.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop<B>)> + ExactSizeIterator {
        self.loops.iter()
    }

    pub fn innermost(&self, block: B) -> Option<LoopId> {
        self.innermost[block.index()]
    }

    /// How many loops contain the block.
    pub fn depth(&self, block: B) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id].depth)
    }

    pub fn with_header(&self, block: B) -> Option<LoopId> {
        self.innermost(block)
            .filter(|&id| self.loops[id].header == block)
    }

    /// The loop's blocks, those of inner loops included. Each comes after its dominators, so the header is first.
    pub fn blocks(&self, id: LoopId) -> &[B] {
        &self.members[self.loops[id].members.clone()]
    }

    pub fn contains(&self, id: LoopId, block: B) -> bool {
        self.innermost(block).is_some_and(|inner| {
            self.loops[id]
                .members
                .contains(&self.loops[inner].members.start)
        })
    }

    pub fn is_back_edge(&self, from: B, to: B) -> bool {
        self.with_header(to)
            .is_some_and(|id| self.contains(id, from))
    }
}

impl<B> Index<LoopId> for Loops<B> {
    type Output = Loop<B>;

    fn index(&self, id: LoopId) -> &Loop<B> {
        &self.loops[id]
    }
}
