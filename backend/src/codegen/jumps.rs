//! Replaces a jump with a copy of the short block that it leads to. It runs once the order of the
//! blocks is known, since only then is it clear which jumps are real.
//!
//! ```before
//! B0:
//!     beqz    a0, B2 else B1
//! B1:
//!     li      a0, 1
//!     j       B3
//! B2:
//!     mul     a0, a1, a1
//!     j       B3
//! B3:
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     beqz    a0, B2 else B1
//! B1:
//!     li      a0, 1
//!     ret     {a0}
//! B2:
//!     mul     a0, a1, a1
//!     j       B3
//! B3:
//!     ret     {a0}
//! ```
//!
//! The copy should need no jump of its own. So it returns, or it branches and can fall through. The
//! test of a loop is copied too, since it then needs a jump only on the way out.

use glassc_hir::Goal;

use super::tails::Effect;
use crate::machine::size::SHORT_BYTES;
use crate::machine::{Block, Function, Opcode, frequency, gain};

/// The most instructions in a block that is copied. No loop is worth more.
const LONGEST_COPY: usize = 6;
/// A jump counts as running at most this often, however deep its loop.
const HIGHEST_FREQUENCY: f64 = 2.0;

/// Takes the blocks that nothing leads to any more out of `order`.
pub(super) fn run(function: &mut Function, order: &mut Vec<Block>, goal: Goal) {
    let frequencies = frequency::estimate(function, &function.cfg());

    for (position, &block) in order.iter().enumerate() {
        let next = order.get(position + 1);
        let code = &function.blocks[block];
        let (Opcode::J, &[target]) = (code.exit().op, &code.successors[..]) else {
            continue;
        };

        let copied = &function.blocks[target];
        let is_copyable = copied.insts.len() <= LONGEST_COPY
            && copied.insts.iter().all(|inst| Effect::of(inst).is_some());
        if next == Some(&target) || !is_copyable {
            continue;
        }

        let frequency = frequencies[block].min(HIGHEST_FREQUENCY);
        if let Some(saving) = Saving::of_copy(function, target, next)
            && gain(goal, saving.bytes, saving.jumps * frequency) > 0.0
        {
            let copied = copied.clone();
            let code = &mut function.blocks[block];
            code.insts.pop();
            code.insts.extend(copied.insts);
            code.successors = copied.successors;
        }
    }

    let cfg = function.cfg();
    order.retain(|&block| cfg.is_reachable(block));
}

/// What one copy saves. The bytes are usually negative.
struct Saving {
    bytes: f64,
    /// For each time that it runs.
    jumps: f64,
}

impl Saving {
    /// For a copy of `target` that stands before `next`.
    fn of_copy(function: &Function, target: Block, next: Option<&Block>) -> Option<Self> {
        let code = &function.blocks[target];
        let sizes = code.insts.iter().map(|inst| inst.bytes(function.target));
        let bytes = -f64::from(sizes.sum::<u32>());

        let is_branch = code.exit().op.is_branch();
        let falls_through = is_branch && next.is_some_and(|next| code.successors.contains(next));
        if falls_through || code.exit().leaves_function() {
            let bytes = bytes + f64::from(SHORT_BYTES);
            return Some(Self { bytes, jumps: 1.0 });
        }

        let depth = |&block: &Block| function.blocks[block].depth;
        let stays = *code.successors.iter().max_by_key(|&block| depth(block))?;
        let may_leave = code.successors.iter().any(|to| depth(to) < depth(&stays));
        let jumps = frequency::probability(function, target, stays);
        (is_branch && may_leave).then_some(Self { bytes, jumps })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged, parse};

    fn copy_for_size(function: &mut Function) {
        run(function, &mut function.blocks.keys().collect(), Goal::Size);
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), copy_for_size);
    }

    #[test]
    fn for_size_only_a_bare_return_is_copied() {
        check_unchanged(
            copy_for_size,
            "B0:
                beqz a0, B2 else B1
            B1:
                li a0, 1
                j B3
            B2:
                j B3
            B3:
                addi a0, a0, 1
                ret {a0}",
        );
    }

    #[test]
    fn the_test_of_a_loop_is_copied_into_an_arm() {
        let mut function = parse(
            "B0:
                j B1
            B1:
                beqz a1, B3 else B2
            B2:
                addi a0, a0, -1
                j B4
            B3:
                srli a0, a0, 1
                j B4
            B4:
                bnez a0, B1 else B5
            B5:
                ret",
        );
        let mut order: Vec<_> = function.blocks.keys().collect();
        let (arm, latch) = (order[2], order[4]);

        run(&mut function, &mut order, Goal::Balance);
        assert_eq!(
            function.blocks[arm].successors,
            function.blocks[latch].successors
        );
    }
}
