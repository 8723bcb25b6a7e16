//! Orders the blocks in traces (Appel, section 8.2): where it can, a block is followed by one of
//! its successors, so that it needs no jump.
//!
//! A block is ready once all its predecessors are placed, not counting back edges. The next block
//! is the ready one in the deepest loop. That keeps a loop together, with its exits after it.
//!
//! From `-O1`, a loop's test is then moved to its end. Below, each iteration then runs `B2` and
//! `B1` with one branch and no jump.
//!
//! ```before
//! B0:
//!     j       B1
//! B1:
//!     beqz    a0, B3 else B2
//! B2:
//!     ld      a0, 0(a0)
//!     j       B1
//! B3:
//!     ret
//! ```
//! ```after
//! B0:
//!     j       B1
//! B2:
//!     ld      a0, 0(a0)
//!     j       B1
//! B1:
//!     beqz    a0, B3 else B2
//! B3:
//!     ret
//! ```

use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;

use crate::Level;
use crate::machine::{Block, Function, Opcode};

/// Unreachable blocks are left out.
pub(super) fn order(function: &Function, level: Level) -> Vec<Block> {
    let mut order = traces(function);
    if level >= Level::O1 {
        rotate_loops(function, &mut order);
    }
    order
}

/// A block that may be placed next. The greatest is taken, comparing the fields in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ready {
    /// A block that ends in a trap, or in a call such as `abort()`, is cold and goes last.
    continues: bool,
    depth: u32,
    /// The latest to get ready is a successor of the block that was just placed.
    arrival: usize,
    block: Block,
}

impl Ready {
    fn new(function: &Function, block: Block, arrival: usize) -> Self {
        let code = &function.blocks[block];
        Self {
            continues: !matches!(code.exit().op, Opcode::Unreachable | Opcode::Ebreak),
            depth: code.depth,
            arrival,
            block,
        }
    }
}

fn traces(function: &Function) -> Vec<Block> {
    let cfg = function.cfg();
    let is_forward = |from, to| cfg.is_reachable(from) && cfg.position(from) < cfg.position(to);

    let mut unplaced_predecessors = SecondaryMap::<Block, usize>::new();
    for &block in cfg.reverse_postorder() {
        let predecessors = cfg.predecessors(block).iter();
        unplaced_predecessors[block] = predecessors
            .filter(|&&from| is_forward(from, block))
            .count();
    }

    let mut order = Vec::new();
    let mut arrivals = 0;
    let mut ready = BinaryHeap::from([Ready::new(function, Function::ENTRY, arrivals)]);
    while let Some(Ready { block, .. }) = ready.pop() {
        order.push(block);

        // In reverse, so that the first successor arrives last and wins a tie.
        for &successor in function.blocks[block].successors.iter().rev() {
            if !is_forward(block, successor) {
                continue;
            }
            unplaced_predecessors[successor] -= 1;
            if unplaced_predecessors[successor] == 0 {
                arrivals += 1;
                ready.push(Ready::new(function, successor, arrivals));
            }
        }
    }
    order
}

/// Where a loop ends with a jump to its top, turns it so that a branch out of it comes last. The
/// jump is then taken once, on the way in.
fn rotate_loops(function: &Function, order: &mut [Block]) {
    // The positions are 1, 4, 7 and so on. That leaves a free one on each side of every block.
    let mut positions = SecondaryMap::<Block, usize>::new();
    for (index, &block) in order.iter().enumerate() {
        positions[block] = 3 * index + 1;
    }

    let mut new_positions = positions.clone();
    for window in order.windows(3) {
        let &[before_last, last, after] = window else {
            continue;
        };
        let &[top] = &function.blocks[last].successors[..] else {
            continue;
        };
        let jumps_back = positions[top] < positions[last];
        let ends_loop = function.blocks[after].depth < function.blocks[last].depth;
        if !jumps_back || !ends_loop {
            continue;
        }

        let branches_out = |block: Block| {
            let code = &function.blocks[block];
            code.exit().op.is_branch() && code.successors.contains(&after)
        };
        if branches_out(before_last) {
            new_positions[last] = positions[top] - 1;
        } else if branches_out(top) {
            new_positions[top] = positions[last] + 1;
        }
    }
    order.sort_by_key(|&block| new_positions[block]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{parse, print_blocks};
    use crate::doc_examples;

    fn order_of(text: &str, level: Level) -> Vec<u32> {
        let order = order(&parse(text), level);
        order.into_iter().map(Block::as_u32).collect()
    }

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            let function = parse(text);
            print_blocks(&function, &order(&function, Level::O1))
        });
    }

    #[test]
    fn a_trap_goes_last_and_an_unreachable_block_nowhere() {
        let text = "B0:
                beqz a0, B1 else B3
            B1:
                ebreak
            B2:
                j B3
            B3:
                ret";
        assert_eq!(order_of(text, Level::O0), [0, 3, 1]);
    }

    #[test]
    fn without_optimisation_a_loop_keeps_its_test_at_the_top() {
        let text = "B0:
                j B1
            B1:
                beqz a0, B2 else B3
            B2:
                ret
            B3:
                ld a0, 0(a0)
                j B1";
        assert_eq!(order_of(text, Level::O0), [0, 1, 3, 2]);
    }
}
