//! The one dataflow solver: Kildall's iteration, with a worklist that is swept in reverse postorder.
//!
//! ```text
//! forward:   in[b]  = meet of out[p] over predecessors p     out[b] = transfer(b, in[b])
//! backward:  out[b] = meet of in[s] over successors s        in[b]  = transfer(b, out[b])
//! ```
//!
//! It finds the greatest fixed point. Only the facts at block boundaries are kept; a client replays a block for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use cranelift_entity::EntityRef;

use super::Cfg;
use crate::Checkpoint;
use crate::ir::Block;

/// [`try_solve`] stops after the work of this many sweeps over the function. Ordinary code needs three or four.
const SWEEPS: usize = 24;
/// Work that is too little to be worth refusing.
const FREE_WORK: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// A lattice of finite height, and monotone functions on it.
pub trait Analysis<B = Block> {
    type Fact: Clone + PartialEq;

    fn direction(&self) -> Direction;

    /// The fact that [`Self::meet`] leaves any other unchanged with. A block that no fact reaches keeps it.
    fn top(&self) -> Self::Fact;

    /// What holds at the function's entry, or going backward, at its exits.
    fn boundary(&self) -> Self::Fact;

    fn meet(&self, fact: &mut Self::Fact, other: &Self::Fact);

    /// Carries a fact through a block, in the analysis's direction.
    fn transfer(&self, block: B, fact: &mut Self::Fact);

    /// Carries a fact along the edge on which control goes from `from` to `to`, whatever the analysis's direction.
    fn transfer_edge(&self, _from: B, _to: B, _fact: &mut Self::Fact) {}

    /// The work of one [`Self::transfer`], in instructions.
    fn cost(&self, _block: B) -> usize {
        1
    }
}

#[derive(Clone, Debug)]
pub struct Solution<F, B = Block> {
    ins: Vec<F>,
    outs: Vec<F>,
    blocks: PhantomData<B>,
}

impl<F, B: EntityRef> Solution<F, B> {
    /// The textbook's `in`: what holds before the block's first instruction.
    pub fn at_entry(&self, block: B) -> &F {
        &self.ins[block.index()]
    }

    /// The textbook's `out`: what holds after the block's exit.
    pub fn at_exit(&self, block: B) -> &F {
        &self.outs[block.index()]
    }
}

/// One evaluation of a block's two equations.
pub struct Visit<'a, F, B = Block> {
    /// From 1. After the first, a round visits only the blocks that have a changed neighbour.
    pub round: usize,
    pub block: B,
    pub at_entry: &'a F,
    pub at_exit: &'a F,
    pub changed: bool,
}

pub fn solve<B: EntityRef, A: Analysis<B>>(
    cfg: &Cfg<B>,
    analysis: &A,
    checkpoint: Checkpoint<'_>,
) -> Solution<A::Fact, B> {
    let watch = |_: Visit<'_, A::Fact, B>| {
        checkpoint();
        ControlFlow::Continue(())
    };
    solve_watched(cfg, analysis, watch).expect("nothing stops the solver")
}

/// Like [`solve`], but gives up where the work would outgrow the function, as in loops nested hundreds deep.
pub fn try_solve<B: EntityRef, A: Analysis<B>>(
    cfg: &Cfg<B>,
    analysis: &A,
    checkpoint: Checkpoint<'_>,
) -> Option<Solution<A::Fact, B>> {
    let cost =
        |block| analysis.cost(block) + cfg.predecessors(block).len() + cfg.successors(block).len();
    let (budget, mut spent) = (
        FREE_WORK + SWEEPS * cfg.blocks().map(cost).sum::<usize>(),
        0,
    );
    solve_watched(cfg, analysis, |visit| {
        checkpoint();
        spent += cost(visit.block);
        if spent > budget {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })
}

/// Shows each step to `watch`, and gives `None` if that breaks off.
pub fn solve_watched<B: EntityRef, A: Analysis<B>>(
    cfg: &Cfg<B>,
    analysis: &A,
    mut watch: impl FnMut(Visit<'_, A::Fact, B>) -> ControlFlow<()>,
) -> Option<Solution<A::Fact, B>> {
    let forward = analysis.direction() == Direction::Forward;
    let order = if forward {
        cfg.reverse_postorder().to_vec()
    } else {
        cfg.backward_order()
    };
    let mut positions = vec![0; cfg.block_count()];
    order
        .iter()
        .enumerate()
        .for_each(|(position, block)| positions[block.index()] = position);

    let top = analysis.top();
    let mut inputs = vec![top.clone(); cfg.block_count()];
    let mut outputs = inputs.clone();
    let mut visited = vec![false; cfg.block_count()];
    let mut queued = vec![true; cfg.block_count()];
    let mut worklist: BinaryHeap<_> = (0..order.len())
        .map(|position| Reverse((1, position)))
        .collect();
    let mut arriving = Vec::new();

    while let Some(Reverse((round, position))) = worklist.pop() {
        let block = order[position];
        let (before, after) = (cfg.predecessors(block), cfg.successors(block));
        let (sources, dependents) = if forward {
            (before, after)
        } else {
            (after, before)
        };
        if if forward {
            position == 0
        } else {
            sources.is_empty()
        } {
            arriving.push(analysis.boundary());
        }
        for &source in sources
            .iter()
            .filter(|source| visited[source.index()] || !forward)
        {
            let mut fact = outputs[source.index()].clone();
            let (from, to) = if forward {
                (source, block)
            } else {
                (block, source)
            };
            analysis.transfer_edge(from, to, &mut fact);
            arriving.push(fact);
        }
        let input = meet_all(analysis, &mut arriving).unwrap_or_else(|| top.clone());

        let first = !std::mem::replace(&mut visited[block.index()], true);
        let changed = first || input != inputs[block.index()];
        queued[block.index()] = false;
        if changed {
            let mut output = input.clone();
            analysis.transfer(block, &mut output);
            if (first && forward) || output != outputs[block.index()] {
                for dependent in dependents.iter().map(|dependent| dependent.index()) {
                    if !std::mem::replace(&mut queued[dependent], true) {
                        let behind = positions[dependent] <= position;
                        worklist.push(Reverse((round + usize::from(behind), positions[dependent])));
                    }
                }
            }
            (inputs[block.index()], outputs[block.index()]) = (input, output);
        }
        let (input, output) = (&inputs[block.index()], &outputs[block.index()]);
        let (at_entry, at_exit) = if forward {
            (input, output)
        } else {
            (output, input)
        };
        watch(Visit {
            round,
            block,
            at_entry,
            at_exit,
            changed,
        })
        .continue_value()?;
    }
    let (ins, outs) = if forward {
        (inputs, outputs)
    } else {
        (outputs, inputs)
    };
    Some(Solution {
        ins,
        outs,
        blocks: PhantomData,
    })
}

/// Empties `facts`. Neighbours differ least, so at a join of thousands of edges it pays to meet them pair by pair.
fn meet_all<B, A: Analysis<B>>(analysis: &A, facts: &mut Vec<A::Fact>) -> Option<A::Fact> {
    let mut stride = 1;
    while stride < facts.len() {
        for group in facts
            .chunks_mut(2 * stride)
            .filter(|group| group.len() > stride)
        {
            let (left, right) = group.split_at_mut(stride);
            analysis.meet(&mut left[0], &right[0]);
        }
        stride *= 2;
    }
    facts.drain(..).next()
}
