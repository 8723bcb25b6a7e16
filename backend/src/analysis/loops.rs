//! Natural loops and how they nest (Dragon book, section 9.6).
//!
//! A back edge leads to a block that dominates its source. That block is the loop's header, and
//! the loop is every block that reaches a back edge without passing the header.
//!
//! ```text
//! B0 → B1 → B2 → B3 → B4      with the back edges B2 → B2 and B3 → B1
//! ```
//!
//! has the loop `{B2}` inside the loop `{B1, B2, B3}`. Inner loops are found first, and then
//! stepped over with union-find, as in Tarjan's interval analysis. A cycle with two entries has no
//! header and is not a loop.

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
        let mut nest = Self {
            loops: PrimaryMap::new(),
            innermost: vec![None; cfg.block_count()],
            members: Vec::new(),
        };
        let mut collapsed = Collapsed(cfg.blocks().collect());

        // In postorder, an inner loop's header comes before the outer one's.
        for &header in cfg.reverse_postorder().iter().rev() {
            let is_latch = |&from: &B| dominators.dominates(header, from);
            let predecessors = cfg.predecessors(header).iter().copied();
            let latches: Vec<B> = predecessors.filter(is_latch).collect();

            if !latches.is_empty() {
                nest.add_loop(cfg, header, latches, &mut collapsed);
            }
        }

        nest.place_members(cfg);
        nest
    }

    /// Walks back from the latches to the header. For now, `members` only counts the blocks.
    fn add_loop(&mut self, cfg: &Cfg<B>, header: B, latches: Vec<B>, collapsed: &mut Collapsed<B>) {
        let id = self.loops.next_key();
        self.innermost[header.index()] = Some(id);

        let mut size = 1;
        let mut stack = latches.clone();
        while let Some(block) = stack.pop() {
            let block = collapsed.find(block);
            if block == header {
                continue;
            }
            collapsed.join(block, header);

            // A block that is in a loop already is that loop's header, and stands for all of it.
            if let Some(inner) = self.innermost(block) {
                self.loops[inner].parent = Some(id);
                size += self.loops[inner].members.len();
            } else {
                self.innermost[block.index()] = Some(id);
                size += 1;
            }

            let predecessors = cfg.predecessors(block).iter();
            stack.extend(predecessors.filter(|&&from| cfg.is_reachable(from)));
        }

        self.loops.push(Loop {
            header,
            latches,
            parent: None,
            depth: 1,
            members: 0..size,
        });
    }

    /// Fills `members`. Each loop gets a part of its parent's range when its header comes up.
    fn place_members(&mut self, cfg: &Cfg<B>) {
        let mut next_free = vec![0; self.loops.len()];

        for &block in cfg.reverse_postorder() {
            let Some(id) = self.innermost(block) else {
                continue;
            };
            if self.loops[id].header == block {
                next_free[id.index()] = self.reserve_range(id, &mut next_free);
            }

            self.members[next_free[id.index()]] = block;
            next_free[id.index()] += 1;
        }
    }

    /// Sets the loop's range and depth, and returns where the range starts.
    fn reserve_range(&mut self, id: LoopId, next_free: &mut [usize]) -> usize {
        let size = self.loops[id].members.len();

        let start;
        if let Some(parent) = self.loops[id].parent {
            start = next_free[parent.index()];
            next_free[parent.index()] += size;
            self.loops[id].depth = self.loops[parent].depth + 1;
        } else {
            start = self.members.len();
            self.members.resize(start + size, self.loops[id].header);
        }

        self.loops[id].members = start..start + size;
        start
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

    /// The loop's blocks, those of inner loops included. Each comes after its dominators, so the
    /// header is first.
    pub fn blocks(&self, id: LoopId) -> &[B] {
        &self.members[self.loops[id].members.clone()]
    }

    pub fn contains(&self, id: LoopId, block: B) -> bool {
        let Some(inner) = self.innermost(block) else {
            return false;
        };
        self.loops[id]
            .members
            .contains(&self.loops[inner].members.start)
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

/// Union-find: for each block, the header of a loop around it, or else the block itself.
struct Collapsed<B>(Vec<B>);

impl<B: EntityRef> Collapsed<B> {
    /// The header of the outermost loop that has been found around `block`.
    fn find(&mut self, mut block: B) -> B {
        while self.0[block.index()] != block {
            // Halve the path on the way, so that the next search is shorter.
            let grandparent = self.0[self.0[block.index()].index()];
            self.0[block.index()] = grandparent;
            block = grandparent;
        }
        block
    }

    fn join(&mut self, block: B, header: B) {
        self.0[block.index()] = header;
    }
}
