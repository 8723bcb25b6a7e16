//! Removes jumps to jumps (Dragon book, section 8.7).
//!
//! The allocator leaves blocks that only jump, where it has coalesced all their moves. Each edge
//! to such a block is led to the end of the chain. The empty blocks are then unreachable, and
//! `layout` leaves them out.
//!
//! ```before
//! B0:
//!     beqz    a0, B1 else B2
//! B1:
//!     j       B3
//! B2:
//!     li      a0, 1
//!     j       B3
//! B3:
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     beqz    a0, B3 else B2
//! B1:
//!     j       B3
//! B2:
//!     li      a0, 1
//!     j       B3
//! B3:
//!     ret     {a0}
//! ```

use cranelift_entity::SecondaryMap;

use crate::machine::{BasicBlock, Block, Function, Opcode};

/// For an empty block that has been visited, the end of its chain of jumps.
type Destinations = SecondaryMap<Block, Option<Block>>;

pub(super) fn bypass(function: &mut Function) {
    let mut destinations = Destinations::new();

    // Later blocks go first: a branch whose targets become equal may leave its own block empty.
    for block in function.blocks_in_order().into_iter().rev() {
        for &successor in &function.blocks[block].successors {
            follow_jumps(function, successor, &mut destinations);
        }
        function.redirect(block, |target| destinations[target].unwrap_or(target));
        merge_equal_successors(&mut function.blocks[block]);
    }
}

/// Finds the destination of each empty block on the chain that begins at `start`.
fn follow_jumps(function: &Function, start: Block, destinations: &mut Destinations) {
    let mut chain = Vec::new();
    let mut block = start;
    while destinations[block].is_none() && only_jumps(&function.blocks[block]) {
        // For the moment the block is its own destination, so that an empty loop ends the search.
        destinations[block] = Some(block);
        chain.push(block);
        block = function.blocks[block].successors[0];
    }

    let end = destinations[block].unwrap_or(block);
    for block in chain {
        destinations[block] = Some(end);
    }
}

fn only_jumps(block: &BasicBlock) -> bool {
    matches!(block.insts[..], [only] if only.op == Opcode::J)
}

fn merge_equal_successors(block: &mut BasicBlock) {
    if !block.exit().op.is_branch() {
        block.successors.sort_unstable();
        block.successors.dedup();
    } else if block.successors[0] == block.successors[1] {
        block.end_with_jump(block.successors[0]);
    }
}

#[cfg(test)]
mod tests {
    use super::bypass;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), bypass);
    }

    #[test]
    fn an_empty_endless_loop_stays() {
        check_unchanged(
            bypass,
            "B0:
                j B1
            B1:
                j B1",
        );
    }
}
