//! Shrink-wrapping (Chow, 1988): the prologue runs only on the paths that need a frame.
//!
//! This helps most with the base case of a recursive function. Below, `B0` and `B2` run without a
//! frame, and `B3` is a copy of `B2` for the path that has one.
//!
//! ```before
//! B0:
//!     beqz    a0, B2 else B1
//! B1:
//!     call    g {a0}
//!     j       B2
//! B2:
//!     ret     {a0}
//! ```
//! ```after
//! slot0: Saved(ra), 8 bytes
//! B0:
//!     beqz    a0, B2 else B1
//! B1:
//!     addi    sp, sp, -16
//!     sd      ra, 8(sp)
//!     call    g {a0}
//!     j       B3
//! B2:
//!     ret     {a0}
//! B3:
//!     ld      ra, 8(sp)
//!     addi    sp, sp, 16
//!     ret     {a0}
//! ```
//!
//! The prologue goes in the deepest block of the dominator tree that meets three conditions:
//!
//! - It dominates every block that needs the frame.
//! - It is in no loop, so the prologue runs once.
//! - It dominates every block that it leads to, so that no block runs both with and without a
//!   frame. A short return is an exception, since it can be copied.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::{Cfg, Dominators};
use crate::machine::{Block, Function, Inst};

/// A long function gains nothing from saving a few cycles.
const MOST_INSTRUCTIONS: usize = 2000;
const LONGEST_COPIED_RETURN: usize = 8;

/// Finds the blocks that run with a frame, and copies the returns that they share with other paths.
/// The prologue's block comes first. `None` if shrink-wrapping would not help.
pub(super) fn isolate(
    function: &mut Function,
    needs_frame: impl Fn(&Inst) -> bool,
) -> Option<Vec<Block>> {
    if function.has_frame_pointer || function.length() > MOST_INSTRUCTIONS {
        return None;
    }

    let cfg = function.cfg();
    let dominators = Dominators::new(&cfg);
    let reachable = cfg.reverse_postorder().iter().copied();

    let needs = |&block: &Block| function.blocks[block].insts.iter().any(&needs_frame);
    let deepest = common_dominator(&dominators, reachable.clone().filter(needs))?;
    let mut region = find_region(function, &cfg, &dominators, deepest)?;

    let mut exits = reachable.filter(|&block| function.blocks[block].exit().leaves_function());
    if exits.all(|block| dominators.dominates(region[0], block)) {
        return None;
    }

    copy_shared_returns(function, &dominators, &mut region);
    Some(region)
}

/// The deepest block that dominates all of `blocks`, if there are any.
fn common_dominator(
    dominators: &Dominators,
    mut blocks: impl Iterator<Item = Block>,
) -> Option<Block> {
    let mut common = blocks.next()?;
    for block in blocks {
        while !dominators.dominates(common, block) {
            common = dominators.immediate(common)?;
        }
    }
    Some(common)
}

/// Climbs the dominator tree from `start` to a block that can take the prologue. Returns that block
/// and all that it leads to, or `None` on reaching the entry.
fn find_region(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    mut start: Block,
) -> Option<Vec<Block>> {
    let is_short_return = |block: Block| {
        let code = &function.blocks[block];
        code.successors.is_empty() && code.insts.len() <= LONGEST_COPIED_RETURN
    };

    while let Some(parent) = dominators.immediate(start) {
        let region = reachable_from(cfg, start);
        let is_in_loop = cfg
            .predecessors(start)
            .iter()
            .any(|block| region.contains(block));
        let can_be_isolated =
            |&block: &Block| dominators.dominates(start, block) || is_short_return(block);

        if !is_in_loop && region.iter().all(can_be_isolated) {
            return Some(region);
        }
        start = parent;
    }
    None
}

/// In breadth-first order, so `start` is the first.
fn reachable_from(cfg: &Cfg, start: Block) -> Vec<Block> {
    let mut seen = EntitySet::new();
    seen.insert(start);
    let mut found = vec![start];

    let mut next = 0;
    while let Some(&block) = found.get(next) {
        for &successor in cfg.successors(block) {
            if seen.insert(successor) {
                found.push(successor);
            }
        }
        next += 1;
    }
    found
}

/// Gives `region` its own copy of each block that can also be reached from outside it.
fn copy_shared_returns(function: &mut Function, dominators: &Dominators, region: &mut [Block]) {
    let start = region[0];
    let mut copies = SecondaryMap::<Block, Option<Block>>::new();
    for block in region.iter_mut() {
        if !dominators.dominates(start, *block) {
            let copy = function.blocks.push(function.blocks[*block].clone());
            copies[*block] = Some(copy);
            *block = copy;
        }
    }

    for &block in region.iter() {
        function.redirect(block, |target| copies[target].unwrap_or(target));
    }
}

#[cfg(test)]
mod tests {
    use super::isolate;
    use crate::codegen::testing::{check_example, parse};
    use crate::{Level, frame};

    fn is_wrapped(text: &str) -> bool {
        isolate(&mut parse(text), frame::needs_frame).is_some()
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), |function| {
            frame::build(
                function,
                glassc_hir::CodeOptions::of(function.target),
                Level::O2,
            );
        });
    }

    #[test]
    fn the_prologue_never_goes_in_a_loop() {
        assert!(!is_wrapped(
            "B0:
                beqz a0, B2 else B1
            B1:
                call g {a0}
                bnez a0, B1 else B2
            B2:
                ret"
        ));
    }

    #[test]
    fn only_a_short_return_is_copied() {
        let with_return_of = |length: usize| {
            format!(
                "B0:
                    beqz a0, B2 else B1
                B1:
                    call g
                    j B2
                B2:
                    addi a0, a0, 1 * {} times
                    ret",
                length - 1
            )
        };
        assert!(is_wrapped(&with_return_of(8)));
        assert!(!is_wrapped(&with_return_of(9)));
    }
}
