//! Turns a branch whose outcome is known into a jump.

use super::{algebra, edges};
use crate::ir::{Block, Exit, Function};

/// Where an exit leads, if that does not depend on any register.
pub(crate) fn known_target(function: &Function, exit: &Exit) -> Option<Block> {
    match *exit {
        Exit::Branch {
            then, otherwise, ..
        } if then == otherwise => Some(then),
        Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } => {
            let is_taken = algebra::decided(test, left, right, function.type_of(left))?;
            Some(if is_taken { then } else { otherwise })
        }
        Exit::Table { index, ref targets } => {
            let index = usize::try_from(index.as_int()?).ok()?;
            targets.get(index).copied()
        }
        _ => None,
    }
}

/// Replaces the block's exit by a jump, if its target is known.
pub(crate) fn fold(function: &mut Function, block: Block) {
    if let Some(target) = known_target(function, &function.blocks[block].exit) {
        function.blocks[block].exit = Exit::Jump(target);
    }
}

/// Folds every exit, and drops the blocks that nothing reaches any more.
pub(crate) fn remove_unreachable(function: &mut Function) {
    for block in function.blocks.keys() {
        fold(function, block);
    }
    edges::prune(function);
}
