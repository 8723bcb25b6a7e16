//! The order of the blocks, in traces: each block is followed by a successor where it can be.
//!
//! A block is ready once all its forward predecessors are placed. The next one is the ready block in the deepest
//! loop, and among those the latest to get ready. That keeps a loop together, and its ways out after it.

use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;

use crate::Level;
use crate::machine::{Block, Format, Function, Opcode};

/// Unreachable blocks are left out.
pub(super) fn order(function: &mut Function, level: Level) -> Vec<Block> {
    bypass_empty_blocks(function);
    let cfg = function.cfg();
    let is_forward = |from, to| cfg.is_reachable(from) && cfg.position(from) < cfg.position(to);
    let mut awaited = SecondaryMap::<Block, usize>::new();
    for &block in cfg.reverse_postorder() {
        awaited[block] = cfg
            .predecessors(block)
            .iter()
            .filter(|from| is_forward(**from, block))
            .count();
    }
    let (mut order, mut ready, mut clock) = (
        Vec::new(),
        BinaryHeap::from([(true, 0, 0, Function::ENTRY)]),
        0,
    );
    while let Some((.., block)) = ready.pop() {
        order.push(block);
        for &target in function.blocks[block]
            .successors
            .iter()
            .rev()
            .filter(|target| is_forward(block, **target))
        {
            awaited[target] -= 1;
            if awaited[target] == 0 {
                let never_returns = matches!(
                    function.blocks[target].exit().op,
                    Opcode::Unreachable | Opcode::Ebreak
                );
                clock += 1;
                ready.push((!never_returns, function.blocks[target].depth, clock, target));
            }
        }
    }
    if level >= Level::O1 {
        rotate_loops(function, &mut order);
    }
    order
}

/// Allocation leaves blocks that only jump, where it has removed their moves.
fn bypass_empty_blocks(function: &mut Function) {
    let is_empty = |function: &Function, block: Block| matches!(function.blocks[block].insts[..], [only] if only.op == Opcode::J);
    let mut destinations = SecondaryMap::<Block, Option<Block>>::new();
    let mut destination = |function: &Function, mut block: Block| {
        let mut path = Vec::new();
        // A block is its own destination while it is on the path, which ends an empty endless loop.
        while destinations[block].is_none() && is_empty(function, block) {
            destinations[block] = Some(block);
            path.push(block);
            block = function.blocks[block].successors[0];
        }
        let end = destinations[block].unwrap_or(block);
        path.into_iter()
            .for_each(|block| destinations[block] = Some(end));
        end
    };
    // Later blocks go first, since a branch that loses its point may leave its own block empty.
    let order = function.blocks_in_order();
    for &block in order.iter().rev() {
        let mut targets: Vec<_> = function.blocks[block]
            .successors
            .iter()
            .map(|it| (*it, destination(function, *it)))
            .collect();
        targets.sort_unstable();
        function.redirect(block, |old| {
            targets[targets.partition_point(|it| it.0 < old)].1
        });
        let block = &mut function.blocks[block];
        if block.exit().op.format() != Format::Branch {
            block.successors.sort_unstable();
            block.successors.dedup();
        } else if block.successors[0] == block.successors[1] {
            block.end_with_jump(block.successors[0]);
        }
    }
}

/// Where a loop ends with a jump to its top, turns it so that a branch out of it comes last. The jump is then taken
/// once, on the way in.
fn rotate_loops(function: &Function, order: &mut [Block]) {
    let mut positions = SecondaryMap::<Block, usize>::new();
    order
        .iter()
        .enumerate()
        .for_each(|(position, block)| positions[*block] = 3 * position + 1);
    let mut places = positions.clone();
    for window in order.windows(3) {
        let &[before, last, after] = window else {
            continue;
        };
        let &[top] = &function.blocks[last].successors[..] else {
            continue;
        };
        let leaves = |block: Block| {
            let block = &function.blocks[block];
            block.exit().op.format() == Format::Branch && block.successors.contains(&after)
        };
        if positions[top] >= positions[last]
            || function.blocks[after].depth >= function.blocks[last].depth
        {
            continue;
        }
        if leaves(before) {
            places[last] = positions[top] - 1;
        } else if leaves(top) {
            places[top] = positions[last] + 1;
        }
    }
    order.sort_by_key(|block| places[*block]);
}
