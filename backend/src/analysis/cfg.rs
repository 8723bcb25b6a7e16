//! The control-flow graph: each block's successors and predecessors, and the reverse postorder.
//!
//! In reverse postorder a block comes before its successors, except along an edge that closes a
//! cycle. For `if (c) B1 else B2; B3` that is `B0 B1 B2 B3`.

use cranelift_entity::EntityRef;

use super::lists::Lists;
use crate::ir::{Block, Function};

/// Blocks are numbered from 0, which is the entry. Parallel edges count once.
#[derive(Clone, Debug)]
pub struct Cfg<B = Block> {
    successors: Lists<B>,
    predecessors: Lists<B>,
    order: Vec<B>,
    positions: Vec<Option<u32>>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        Self::from_successors(function.blocks.len(), |block| {
            function.blocks[block].exit.successors()
        })
    }
}

impl<B: EntityRef> Cfg<B> {
    pub fn from_successors<I: IntoIterator<Item = B>>(
        blocks: usize,
        successors: impl FnMut(B) -> I,
    ) -> Self {
        let edges = distinct_edges(blocks, successors);
        let successors = Lists::new(blocks, edges.iter().copied());
        let predecessors = Lists::new(blocks, edges.iter().map(|&(from, to)| (to, from)));

        let entry = (blocks > 0).then(|| B::new(0));
        let order = successors.reverse_postorder(entry);

        let mut positions = vec![None; blocks];
        for (position, block) in order.iter().enumerate() {
            positions[block.index()] = Some(position as u32);
        }

        Self {
            successors,
            predecessors,
            order,
            positions,
        }
    }

    pub fn block_count(&self) -> usize {
        self.positions.len()
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = B> + Clone + use<B> {
        (0..self.block_count()).map(B::new)
    }

    pub fn successors(&self, block: B) -> &[B] {
        self.successors.of(block)
    }

    /// In the order of their numbers, the unreachable ones included.
    pub fn predecessors(&self, block: B) -> &[B] {
        self.predecessors.of(block)
    }

    /// The reachable blocks. A branch's first target comes before its second where the edges allow.
    pub fn reverse_postorder(&self) -> &[B] {
        &self.order
    }

    /// The block's place in the reverse postorder.
    pub fn position(&self, block: B) -> Option<usize> {
        self.positions[block.index()].map(|position| position as usize)
    }

    pub fn is_reachable(&self, block: B) -> bool {
        self.positions[block.index()].is_some()
    }

    /// Every block, in reverse postorder of the graph with its edges turned round.
    pub(super) fn backward_order(&self) -> Vec<B> {
        let exits = self
            .blocks()
            .filter(|&block| self.successors(block).is_empty());
        // An endless loop leads to no exit, so any block may have to start a search.
        self.predecessors
            .reverse_postorder(exits.chain(self.blocks().rev()))
    }

    pub(super) fn successor_lists(&self) -> &Lists<B> {
        &self.successors
    }
}

/// Each edge once, as the blocks that it leads from and to.
fn distinct_edges<B: EntityRef, I: IntoIterator<Item = B>>(
    blocks: usize,
    mut successors: impl FnMut(B) -> I,
) -> Vec<(B, B)> {
    let mut edges = Vec::with_capacity(2 * blocks);
    let mut last_predecessor = vec![None; blocks];

    for from in (0..blocks).map(B::new) {
        for to in successors(from) {
            if last_predecessor[to.index()] != Some(from) {
                last_predecessor[to.index()] = Some(from);
                edges.push((from, to));
            }
        }
    }
    edges
}
