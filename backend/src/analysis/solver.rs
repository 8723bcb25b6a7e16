//! The one dataflow solver: Kildall's iterative algorithm (Dragon book, section 9.3).
//!
//! ```text
//! forward:   in[b]  = meet of out[p] over predecessors p     out[b] = transfer(b, in[b])
//! backward:  out[b] = meet of in[s] over successors s        in[b]  = transfer(b, out[b])
//! ```
//!
//! Every block starts at the top of the lattice, and is evaluated again whenever a neighbour's
//! result has changed. That finds the greatest fixed point. The worklist is swept in reverse
//! postorder, so that a function without loops needs one round.
//!
//! Only the facts at the edges of blocks are kept. A client replays a block to get the rest.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use cranelift_entity::EntityRef;

use super::Cfg;
use super::worklist::{Task, Worklist};
use crate::Checkpoint;
use crate::ir::Block;

/// [`try_solve`] stops after the work of this many sweeps over the function.
/// Ordinary code needs three or four.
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

    /// The identity of [`Self::meet`]. A block that no fact reaches keeps it.
    fn top(&self) -> Self::Fact;

    /// What holds at the function's entry, or going backward, at its exits.
    fn boundary(&self) -> Self::Fact;

    fn meet(&self, fact: &mut Self::Fact, other: &Self::Fact);

    /// Carries a fact through a block, in the analysis's direction.
    fn transfer(&self, block: B, fact: &mut Self::Fact);

    /// Carries a fact along an edge. Control goes from `from` to `to`, even in a backward analysis.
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

/// Like [`solve`], but gives up where the work would outgrow the function, as it does in loops that
/// nest hundreds deep.
pub fn try_solve<B: EntityRef, A: Analysis<B>>(
    cfg: &Cfg<B>,
    analysis: &A,
    checkpoint: Checkpoint<'_>,
) -> Option<Solution<A::Fact, B>> {
    let cost = |block| {
        let edges = cfg.predecessors(block).len() + cfg.successors(block).len();
        analysis.cost(block) + edges
    };
    let one_sweep: usize = cfg.blocks().map(cost).sum();
    let budget = FREE_WORK + SWEEPS * one_sweep;

    let mut spent = 0;
    solve_watched(cfg, analysis, |visit| {
        checkpoint();
        spent += cost(visit.block);
        if spent > budget {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })
}

/// Shows each step to `watch`, and gives `None` if that breaks off.
pub fn solve_watched<B: EntityRef, A: Analysis<B>>(
    cfg: &Cfg<B>,
    analysis: &A,
    mut watch: impl FnMut(Visit<'_, A::Fact, B>) -> ControlFlow<()>,
) -> Option<Solution<A::Fact, B>> {
    let mut solver = Solver::new(cfg, analysis);

    while let Some(task) = solver.worklist.pop() {
        let changed = solver.evaluate(task);
        watch(solver.visit(task, changed)).continue_value()?;
    }
    Some(solver.into_solution())
}

/// The solver speaks of inputs and outputs, so that one algorithm serves both directions.
/// Going forward, a block's input is its `in`. Going backward, it is its `out`.
struct Solver<'a, B, A: Analysis<B>> {
    cfg: &'a Cfg<B>,
    analysis: &'a A,
    direction: Direction,
    top: A::Fact,

    inputs: Vec<A::Fact>,
    outputs: Vec<A::Fact>,
    is_visited: Vec<bool>,
    worklist: Worklist<B>,
    /// The facts on the edges into one block. It is kept only to reuse its memory.
    arriving: Vec<A::Fact>,
}

impl<'a, B: EntityRef, A: Analysis<B>> Solver<'a, B, A> {
    fn new(cfg: &'a Cfg<B>, analysis: &'a A) -> Self {
        let direction = analysis.direction();
        let order = match direction {
            Direction::Forward => cfg.reverse_postorder().to_vec(),
            Direction::Backward => cfg.backward_order(),
        };

        let top = analysis.top();
        Self {
            cfg,
            analysis,
            direction,
            inputs: vec![top.clone(); cfg.block_count()],
            outputs: vec![top.clone(); cfg.block_count()],
            top,
            is_visited: vec![false; cfg.block_count()],
            worklist: Worklist::new(order, cfg.block_count()),
            arriving: Vec::new(),
        }
    }

    /// Evaluates a block's two equations, and says whether its input is new.
    fn evaluate(&mut self, task: Task<B>) -> bool {
        let index = task.block.index();
        let input = self.input_of(task.block);

        let is_first_visit = !self.is_visited[index];
        self.is_visited[index] = true;
        if !is_first_visit && input == self.inputs[index] {
            return false;
        }

        let mut output = input.clone();
        self.analysis.transfer(task.block, &mut output);

        // Going forward, the edges of a block count only once it has been visited.
        let is_forward = self.direction == Direction::Forward;
        if (is_first_visit && is_forward) || output != self.outputs[index] {
            for &dependent in self.dependents_of(task.block) {
                self.worklist.push(dependent, task);
            }
        }

        self.inputs[index] = input;
        self.outputs[index] = output;
        true
    }

    /// The meet of the facts on all the edges along which facts flow into `block`.
    fn input_of(&mut self, block: B) -> A::Fact {
        match self.direction {
            Direction::Forward => self.gather_from_predecessors(block),
            Direction::Backward => self.gather_from_successors(block),
        }
        meet_all(self.analysis, &mut self.arriving).unwrap_or_else(|| self.top.clone())
    }

    fn gather_from_predecessors(&mut self, block: B) {
        let is_entry = block.index() == 0;
        if is_entry {
            self.arriving.push(self.analysis.boundary());
        }

        // A block that has not been visited may be unreachable, and then its edges carry nothing.
        for &predecessor in self.cfg.predecessors(block) {
            if self.is_visited[predecessor.index()] {
                let mut fact = self.outputs[predecessor.index()].clone();
                self.analysis.transfer_edge(predecessor, block, &mut fact);
                self.arriving.push(fact);
            }
        }
    }

    fn gather_from_successors(&mut self, block: B) {
        let successors = self.cfg.successors(block);
        if successors.is_empty() {
            self.arriving.push(self.analysis.boundary());
        }

        for &successor in successors {
            let mut fact = self.outputs[successor.index()].clone();
            self.analysis.transfer_edge(block, successor, &mut fact);
            self.arriving.push(fact);
        }
    }

    /// The blocks whose input depends on the output of `block`.
    fn dependents_of(&self, block: B) -> &'a [B] {
        match self.direction {
            Direction::Forward => self.cfg.successors(block),
            Direction::Backward => self.cfg.predecessors(block),
        }
    }

    fn visit(&self, Task { round, block }: Task<B>, changed: bool) -> Visit<'_, A::Fact, B> {
        let input = &self.inputs[block.index()];
        let output = &self.outputs[block.index()];
        let (at_entry, at_exit) = match self.direction {
            Direction::Forward => (input, output),
            Direction::Backward => (output, input),
        };
        Visit {
            round,
            block,
            at_entry,
            at_exit,
            changed,
        }
    }

    fn into_solution(self) -> Solution<A::Fact, B> {
        let (ins, outs) = match self.direction {
            Direction::Forward => (self.inputs, self.outputs),
            Direction::Backward => (self.outputs, self.inputs),
        };
        Solution {
            ins,
            outs,
            blocks: PhantomData,
        }
    }
}

/// The meet of `facts`, which it leaves empty.
///
/// A meet costs what its two facts differ by, and neighbours differ least. So at a join of
/// thousands of edges it pays to meet them pair by pair, as in a tournament.
fn meet_all<B, A: Analysis<B>>(analysis: &A, facts: &mut Vec<A::Fact>) -> Option<A::Fact> {
    let mut stride = 1;
    while stride < facts.len() {
        for group in facts.chunks_mut(2 * stride) {
            if group.len() > stride {
                let (left, right) = group.split_at_mut(stride);
                analysis.meet(&mut left[0], &right[0]);
            }
        }
        stride *= 2;
    }
    facts.drain(..).next()
}
