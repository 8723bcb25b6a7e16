//! The dominator tree and dominance frontiers.
//!
//! `a` dominates `b` if every path from the entry to `b` passes through `a`.
//!
//! ```text
//!  flow graph     dominator tree     frontiers
//!      B0               B0
//!     ╱  ╲            ╱ │  ╲         B1: B3
//!   B1    B2        B1  B2  B3       B2: B3
//!     ╲  ╱
//!      B3
//! ```
//!
//! The tree is numbered in preorder, so that "does `a` dominate `b`?" is a test of a range.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::Cfg;
use super::lengauer_tarjan::immediate_dominators;
use super::lists::Lists;
use crate::ir::Block;

#[derive(Clone, Debug)]
pub struct Dominators<B = Block> {
    parents: Vec<Option<B>>,
    children: Lists<B>,
    preorder: Vec<B>,
    /// The part of `preorder` that each block dominates; empty if it is unreachable.
    subtrees: Vec<Range<u32>>,
    depths: Vec<u32>,
}

impl<B: EntityRef> Dominators<B> {
    pub fn new(cfg: &Cfg<B>) -> Self {
        let count = cfg.block_count();
        let parents = immediate_dominators(cfg);

        let edge_to = |&block: &B| Some((parents[block.index()]?, block));
        let children = Lists::new(count, cfg.reverse_postorder().iter().filter_map(edge_to));

        let mut tree = Self {
            parents,
            children,
            preorder: Vec::new(),
            subtrees: vec![0..0; count],
            depths: vec![0; count],
        };
        tree.number_in_preorder(cfg);
        tree
    }

    fn number_in_preorder(&mut self, cfg: &Cfg<B>) {
        let sizes = self.subtree_sizes(cfg);
        let mut stack = Vec::from_iter(cfg.reverse_postorder().first().copied());

        while let Some(block) = stack.pop() {
            let start = self.preorder.len() as u32;
            self.subtrees[block.index()] = start..start + sizes[block.index()];
            self.preorder.push(block);

            if let Some(parent) = self.immediate(block) {
                self.depths[block.index()] = self.depths[parent.index()] + 1;
            }
            stack.extend(self.children(block).iter().rev());
        }
    }

    /// How many blocks each one dominates. In postorder a block comes after all of those.
    fn subtree_sizes(&self, cfg: &Cfg<B>) -> Vec<u32> {
        let mut sizes = vec![1; cfg.block_count()];

        for &block in cfg.reverse_postorder().iter().rev() {
            if let Some(parent) = self.immediate(block) {
                sizes[parent.index()] += sizes[block.index()];
            }
        }
        sizes
    }

    /// `None` for the entry and for an unreachable block.
    pub fn immediate(&self, block: B) -> Option<B> {
        self.parents[block.index()]
    }

    /// The blocks whose immediate dominator this is, in reverse postorder.
    pub fn children(&self, block: B) -> &[B] {
        self.children.of(block)
    }

    /// The reachable blocks, each followed by all that it dominates.
    pub fn preorder(&self) -> &[B] {
        &self.preorder
    }

    /// How many other blocks dominate this one.
    pub fn depth(&self, block: B) -> usize {
        self.depths[block.index()] as usize
    }

    /// A reachable block dominates itself. An unreachable one neither dominates nor is dominated.
    pub fn dominates(&self, a: B, b: B) -> bool {
        let inner = &self.subtrees[b.index()];
        !inner.is_empty() && self.subtrees[a.index()].contains(&inner.start)
    }

    /// For each block's index, the blocks where its dominance ends: it dominates a predecessor of
    /// theirs, but does not strictly dominate them.
    ///
    /// This is Cooper, Harvey and Kennedy's method ("A simple, fast dominance algorithm", 2001).
    pub fn frontiers(&self, cfg: &Cfg<B>) -> Vec<Vec<B>> {
        let mut frontiers = vec![Vec::new(); cfg.block_count()];

        for join in cfg.blocks() {
            for &predecessor in cfg.predecessors(join) {
                if cfg.is_reachable(predecessor) {
                    self.add_to_frontiers(join, predecessor, &mut frontiers);
                }
            }
        }
        frontiers
    }

    /// `join` is in the frontier of each block from its predecessor up to its immediate dominator.
    fn add_to_frontiers(&self, join: B, predecessor: B, frontiers: &mut [Vec<B>]) {
        let mut runner = Some(predecessor);

        while runner != self.immediate(join)
            && let Some(block) = runner
        {
            let frontier = &mut frontiers[block.index()];

            // The walk from another predecessor has been here, and has done the rest.
            if frontier.last() == Some(&join) {
                return;
            }
            frontier.push(join);
            runner = self.immediate(block);
        }
    }
}
