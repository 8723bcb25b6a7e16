//! The control-flow graph: each block's successors and predecessors, and the reverse postorder.
//!
//! In reverse postorder a block comes before its successors, except along an edge that closes a cycle.

use cranelift_entity::EntityRef;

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
        mut successors: impl FnMut(B) -> I,
    ) -> Self {
        let mut edges = Vec::with_capacity(2 * blocks);
        let mut last_source = vec![usize::MAX; blocks];
        for from in 0..blocks {
            for to in successors(B::new(from)) {
                if std::mem::replace(&mut last_source[to.index()], from) != from {
                    edges.push((B::new(from), to));
                }
            }
        }
        let successors = Lists::new(blocks, edges.iter().copied());
        let predecessors = Lists::new(blocks, edges.iter().map(|&(from, to)| (to, from)));
        let order = successors.reverse_postorder((blocks > 0).then(|| B::new(0)));
        let mut positions = vec![None; blocks];
        for (position, block) in (0..).zip(&order) {
            positions[block.index()] = Some(position);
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

/// A list of blocks for each block, all in one allocation.
#[derive(Clone, Debug)]
pub(super) struct Lists<B> {
    starts: Vec<u32>,
    items: Vec<B>,
}

pub(super) enum Step<B> {
    Enter { block: B, parent: Option<B> },
    Leave(B),
}

impl<B: EntityRef> Lists<B> {
    /// Each pair puts its second block on the list of its first. Lists keep the order of the pairs.
    pub(super) fn new(
        blocks: usize,
        pairs: impl DoubleEndedIterator<Item = (B, B)> + Clone,
    ) -> Self {
        let mut starts = vec![0u32; blocks + 1];
        pairs
            .clone()
            .for_each(|(owner, _)| starts[owner.index()] += 1);
        for index in 1..=blocks {
            starts[index] += starts[index - 1];
        }
        let mut items = vec![B::new(0); starts[blocks] as usize];
        for (owner, item) in pairs.rev() {
            starts[owner.index()] -= 1;
            items[starts[owner.index()] as usize] = item;
        }
        Self { starts, items }
    }

    pub(super) fn of(&self, block: B) -> &[B] {
        &self.items[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// Follows each list from its end.
    pub(super) fn depth_first(
        &self,
        roots: impl IntoIterator<Item = B>,
        mut visit: impl FnMut(Step<B>),
    ) {
        let mut seen = vec![false; self.starts.len() - 1];
        let mut stack = Vec::new();
        for root in roots {
            let mut next = Some(root);
            loop {
                if let Some(block) = next.filter(|block| !seen[block.index()]) {
                    seen[block.index()] = true;
                    visit(Step::Enter {
                        block,
                        parent: stack.last().map(|&(parent, _)| parent),
                    });
                    stack.push((block, self.of(block).iter()));
                }
                let Some((block, rest)) = stack.last_mut() else {
                    break;
                };
                next = rest.next_back().copied();
                if next.is_none() {
                    visit(Step::Leave(*block));
                    stack.pop();
                }
            }
        }
    }

    fn reverse_postorder(&self, roots: impl IntoIterator<Item = B>) -> Vec<B> {
        let mut order = Vec::with_capacity(self.starts.len());
        self.depth_first(roots, |step| {
            if let Step::Leave(block) = step {
                order.push(block);
            }
        });
        order.reverse();
        order
    }
}
