//! Passes that save a branch or a jump by giving an edge its own copy of a small block.

use crate::analysis::Cfg;
use crate::ir::{Block, Exit, Function, Op};
use crate::opt::rewrite::edges;
use crate::opt::scalar::jumps;
use crate::opt::{Context, Pass, ssa};

pub(crate) const BRANCH_THREADING: Pass = Pass::new("branch-threading", thread_branches);

pub(crate) const TAIL_DUPLICATION: Pass = Pass::new("tail-duplication", copy_latches);

const LARGEST_THREADED: usize = 8;
const LARGEST_TAIL: usize = 5;
/// Each copy of a block has all of its phis' sources, so the work is the square of this.
const MOST_EDGES: usize = 16;

fn is_small_branch(function: &Function, cfg: &Cfg, block: Block, size: usize) -> bool {
    let code = &function.blocks[block];
    let is_header = cfg
        .predecessors(block)
        .iter()
        .any(|&from| cfg.position(from) >= cfg.position(block));
    let is_join = (2..=MOST_EDGES).contains(&cfg.predecessors(block).len());
    is_join && code.insts.len() <= size && matches!(code.exit, Exit::Branch { .. }) && !is_header
}

/// Jump threading in SSA form: an edge whose constants decide the next branch goes straight to that branch's target.
fn thread_branches(function: &mut Function, _: &mut Context<'_>) {
    let (cfg, blocks) = (Cfg::new(function), function.blocks.len());
    for &block in cfg.reverse_postorder().iter().rev() {
        for &from in cfg.predecessors(block) {
            if !is_small_branch(function, &cfg, block, LARGEST_THREADED) {
                break;
            }
            let code = &function.blocks[block];
            let mut exit = code.exit.clone();
            exit.substitute(|reg| {
                match code
                    .insts
                    .iter()
                    .map(|inst| &inst.op)
                    .find(|op| op.defs() == [reg])
                {
                    Some(Op::Phi { sources, .. }) => edges::source_from(sources, from)
                        .filter(|it| it.as_const().is_some())
                        .unwrap_or(reg.into()),
                    _ => reg.into(),
                }
            });
            if let Some(target) = jumps::foregone(function, &exit) {
                let copy = edges::copy_target(function, from, block);
                function.blocks[copy].exit = Exit::Jump(target);
            }
        }
    }
    if function.blocks.len() > blocks {
        ssa::construct(function);
    }
}

/// Tail duplication in three-address form: the arms of an `if` that ends a loop each get the loop's step and test.
fn copy_latches(function: &mut Function, _: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    for &block in cfg.reverse_postorder() {
        let is_latch = cfg
            .successors(block)
            .iter()
            .any(|&to| cfg.position(to) < cfg.position(block));
        if !is_latch || !is_small_branch(function, &cfg, block, LARGEST_TAIL) {
            continue;
        }
        let mut arms: Vec<_> = cfg
            .predecessors(block)
            .iter()
            .filter(|&&from| function.blocks[from].exit == Exit::Jump(block))
            .collect();
        // The last arm falls into the original.
        arms.sort_by_key(|&&from| cfg.position(from));
        arms.pop();
        for &from in arms {
            let mut tail = function.blocks[block].clone();
            tail.insts
                .splice(0..0, std::mem::take(&mut function.blocks[from].insts));
            function.blocks[from] = tail;
        }
    }
}
