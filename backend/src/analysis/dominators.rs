//! Dominators and dominance frontiers.
//!
//! `a` dominates `b` if every path from the entry to `b` passes through `a`. The tree comes from Lengauer and Tarjan's
//! algorithm with path compression, and the frontiers from Cooper, Harvey and Kennedy's walk up that tree.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::cfg::{Cfg, Lists, Step};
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
        let edges = cfg
            .reverse_postorder()
            .iter()
            .filter_map(|&block| Some((parents[block.index()]?, block)));
        let children = Lists::new(count, edges);

        let mut sizes = vec![1; count];
        for &block in cfg.reverse_postorder().iter().rev() {
            sizes[block.index()] += children
                .of(block)
                .iter()
                .map(|child| sizes[child.index()])
                .sum::<u32>();
        }
        let (mut preorder, mut subtrees, mut depths) =
            (Vec::new(), vec![0..0; count], vec![0; count]);
        let mut stack = Vec::from_iter(cfg.reverse_postorder().first().copied());
        while let Some(block) = stack.pop() {
            let start = preorder.len() as u32;
            subtrees[block.index()] = start..start + sizes[block.index()];
            depths[block.index()] =
                parents[block.index()].map_or(0, |parent| depths[parent.index()] + 1);
            preorder.push(block);
            stack.extend(children.of(block).iter().rev());
        }
        Self {
            parents,
            children,
            preorder,
            subtrees,
            depths,
        }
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

    /// For each block's index, the blocks where its dominance ends: it dominates a predecessor of theirs, but does not
    /// strictly dominate them.
    pub fn frontiers(&self, cfg: &Cfg<B>) -> Vec<Vec<B>> {
        let mut frontiers = vec![Vec::new(); cfg.block_count()];
        for join in cfg.blocks() {
            for &predecessor in cfg
                .predecessors(join)
                .iter()
                .filter(|&&block| cfg.is_reachable(block))
            {
                let mut runner = Some(predecessor);
                while let Some(block) = runner.filter(|_| runner != self.immediate(join)) {
                    let frontier = &mut frontiers[block.index()];
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    frontier.push(join);
                    runner = self.immediate(block);
                }
            }
        }
        frontiers
    }
}

fn immediate_dominators<B: EntityRef>(cfg: &Cfg<B>) -> Vec<Option<B>> {
    // From here on a vertex is its number in the depth-first search.
    let (mut blocks, mut parent) = (Vec::new(), Vec::new());
    let mut number = vec![None; cfg.block_count()];
    cfg.successor_lists()
        .depth_first(cfg.reverse_postorder().first().copied(), |step| {
            if let Step::Enter {
                block,
                parent: from,
            } = step
            {
                parent.push(from.and_then(|from| number[from.index()]).unwrap_or(0));
                number[block.index()] = Some(blocks.len());
                blocks.push(block);
            }
        });

    let count = blocks.len();
    let mut forest = Forest {
        semi: (0..count).collect(),
        best: (0..count).collect(),
        ancestor: vec![None; count],
        path: vec![],
    };
    let mut buckets = vec![smallvec::SmallVec::<[usize; 2]>::new(); count];
    let mut idom = vec![0; count];
    for w in (1..count).rev() {
        for v in cfg
            .predecessors(blocks[w])
            .iter()
            .filter_map(|block| number[block.index()])
        {
            let u = forest.eval(v);
            forest.semi[w] = forest.semi[w].min(forest.semi[u]);
        }
        buckets[forest.semi[w]].push(w);
        forest.ancestor[w] = Some(parent[w]);
        for v in std::mem::take(&mut buckets[parent[w]]) {
            let u = forest.eval(v);
            idom[v] = if forest.semi[u] < forest.semi[v] {
                u
            } else {
                parent[w]
            };
        }
    }
    let mut result = vec![None; cfg.block_count()];
    for w in 1..count {
        if idom[w] != forest.semi[w] {
            idom[w] = idom[idom[w]];
        }
        result[blocks[w].index()] = Some(blocks[idom[w]]);
    }
    result
}

/// The part of the search tree that has been handled.
struct Forest {
    semi: Vec<usize>,
    /// The vertex with the least semidominator from this one up to, but without, its `ancestor`.
    best: Vec<usize>,
    ancestor: Vec<Option<usize>>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The vertex with the least semidominator on the way from `v` to its root.
    fn eval(&mut self, v: usize) -> usize {
        let mut below = v;
        while let Some(above) = self.ancestor[below].filter(|&above| self.ancestor[above].is_some())
        {
            self.path.push((below, above));
            below = above;
        }
        while let Some((below, above)) = self.path.pop() {
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[v]
    }
}
