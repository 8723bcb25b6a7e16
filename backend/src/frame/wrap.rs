//! Shrink-wrapping: the prologue runs only on the paths that need a frame.
//!
//! It goes in a block that dominates every need, lies in no loop, and dominates all that it leads to. A short return
//! that other paths share is copied to make that so. This serves the early way out of a recursive function above all.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::{Cfg, Dominators};
use crate::machine::{Block, Function, Imm, Inst, Reg};
use crate::regalloc::{LiveSet, Liveness};

/// A long function gains nothing from saving a few cycles.
const MOST_INSTRUCTIONS: usize = 2000;
const LONGEST_COPIED_RETURN: usize = 8;

/// The blocks that run with a frame, the prologue's first. `None` if every way out needs one.
pub(super) fn isolate(
    function: &mut Function,
    needs_frame: impl Fn(&Inst) -> bool,
) -> Option<Vec<Block>> {
    if function.has_frame_pointer || function.insts().count() > MOST_INSTRUCTIONS {
        return None;
    }
    let cfg = function.cfg();
    let dominators = Dominators::new(&cfg);
    let reachable = || cfg.reverse_postorder().iter().copied();
    let mut needy =
        reachable().filter(|block| function.blocks[*block].insts.iter().any(&needs_frame));
    let mut start = needy.next()?;
    for block in needy {
        while !dominators.dominates(start, block) {
            start = dominators.immediate(start)?;
        }
    }
    let is_short_return = |block: Block| {
        function.blocks[block].successors.is_empty()
            && function.blocks[block].insts.len() <= LONGEST_COPIED_RETURN
    };
    let mut region = loop {
        let above = dominators.immediate(start)?;
        let region = reached_from(&cfg, start);
        let loops_back = cfg
            .predecessors(start)
            .iter()
            .any(|block| region.contains(block));
        if !loops_back
            && region
                .iter()
                .all(|&block| dominators.dominates(start, block) || is_short_return(block))
        {
            break region;
        }
        start = above;
    };
    reachable().find(|&block| {
        function.blocks[block].exit().leaves_function() && !dominators.dominates(start, block)
    })?;

    let mut copies = SecondaryMap::<Block, Option<Block>>::new();
    for block in region
        .iter_mut()
        .filter(|block| !dominators.dominates(start, **block))
    {
        let copy = function.blocks.push(function.blocks[*block].clone());
        copies[std::mem::replace(block, copy)] = Some(copy);
    }
    region
        .iter()
        .for_each(|block| function.redirect(*block, |target| copies[target].unwrap_or(target)));
    Some(region)
}

fn reached_from(cfg: &Cfg, start: Block) -> Vec<Block> {
    let (mut seen, mut found, mut next) = (EntitySet::new(), vec![start], 0);
    seen.insert(start);
    while let Some(&block) = found.get(next) {
        found.extend(
            cfg.successors(block)
                .iter()
                .filter(|target| seen.insert(**target)),
        );
        next += 1;
    }
    found
}

/// Before allocation, gives each value that lives across a call a new register from where the frame will start.
/// Otherwise a parameter would move to a callee-saved register at the entry, and pull the prologue there.
pub(crate) fn split_live_ranges(function: &mut Function) {
    let Some(region) = isolate(function, |inst| inst.op.is_call() || inst.rs1 == Reg::SP) else {
        return;
    };
    let liveness = Liveness::new(function, &function.cfg());
    let (mut live, mut crosses_call) = (LiveSet::new(function), vec![false; function.reg_count()]);
    for &block in region.iter().rev() {
        live.reset(liveness.live_out[block].iter().copied());
        for inst in function.blocks[block].insts.iter().rev() {
            live.step_back(inst);
            if inst.op.is_call() {
                live.members()
                    .iter()
                    .for_each(|reg| crosses_call[reg.index()] = true);
            }
        }
    }
    let mut renamed: Vec<_> = (0..function.reg_count()).map(Reg::new).collect();
    let mut moves = Vec::new();
    for &old in live
        .members()
        .iter()
        .filter(|reg| crosses_call[reg.index()])
    {
        let ty = function[old].ty;
        renamed[old.index()] = function.new_virtual(ty, function[old].variable.clone());
        moves.push(Inst {
            imm: Imm::Split,
            ..Inst::copy(ty, renamed[old.index()], old, function.origin)
        });
    }
    for &block in &region {
        for inst in &mut function.blocks[block].insts {
            [inst.rd, inst.rs1, inst.rs2] =
                [inst.rd, inst.rs1, inst.rs2].map(|reg| renamed[reg.index()]);
        }
    }
    function.blocks[region[0]].insts.splice(0..0, moves);
}
