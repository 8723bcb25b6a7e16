//! Tail duplication: the arms of an `if` that ends a loop each get their own copy of the loop's
//! step and test. That saves a jump in each iteration.
//!
//! ```before
//! function f(i, n) {
//! B0:
//!   goto B1
//! B1:
//!   if i < 0 goto B2 else B3
//! B2:
//!   call @negative(i)
//!   goto B4
//! B3:
//!   call @positive(i)
//!   goto B4
//! B4:
//!   i = add i, 1
//!   if i < n goto B1 else B5
//! B5:
//!   return
//! }
//! ```
//! ```after
//! function f(i, n) {
//! B0:
//!   goto B1
//! B1:
//!   if i < 0 goto B2 else B3
//! B2:
//!   call @negative(i)
//!   i = add i, 1
//!   if i < n goto B1 else B5
//! B3:
//!   call @positive(i)
//!   goto B4
//! B4:
//!   i = add i, 1
//!   if i < n goto B1 else B5
//! B5:
//!   return
//! }
//! ```

use crate::analysis::Cfg;
use crate::ir::{Block, Exit, Function};
use crate::opt::rewrite::duplication;
use crate::opt::{Context, Pass};

pub(crate) const TAIL_DUPLICATION: Pass = Pass::new("tail-duplication", run);

/// The most instructions in a block that is copied.
const LARGEST_TAIL: usize = 5;

fn run(function: &mut Function, _: &mut Context<'_>) {
    let cfg = Cfg::new(function);

    for &block in cfg.reverse_postorder() {
        if is_latch(&cfg, block) && duplication::is_small_join(function, &cfg, block, LARGEST_TAIL)
        {
            copy_into_arms(function, &cfg, block);
        }
    }
}

/// Whether an edge leads from `block` back to an earlier one.
fn is_latch(cfg: &Cfg, block: Block) -> bool {
    let is_earlier = |&to: &Block| cfg.position(to) < cfg.position(block);
    cfg.successors(block).iter().any(is_earlier)
}

fn copy_into_arms(function: &mut Function, cfg: &Cfg, latch: Block) {
    let mut arms = cfg.predecessors(latch).to_vec();
    arms.retain(|&arm| function.blocks[arm].exit == Exit::Jump(latch));

    // The last arm falls into the original, and has no jump to save.
    arms.sort_by_key(|&arm| cfg.position(arm));
    arms.pop();

    for arm in arms {
        let tail = function.blocks[latch].clone();
        let arm = &mut function.blocks[arm];
        arm.insts.extend(tail.insts);
        arm.exit = tail.exit;
        arm.exit_origin = tail.exit_origin;
    }
}

#[cfg(test)]
mod tests {
    use super::TAIL_DUPLICATION;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_join_outside_a_loop_is_not_copied() {
        check_unchanged(
            TAIL_DUPLICATION,
            "function f(i, n) {
            B0:
              if i < 0 goto B1 else B2
            B1:
              call @negative(i)
              goto B3
            B2:
              call @positive(i)
              goto B3
            B3:
              if i < n goto B4 else B5
            B4:
              trap
            B5:
              return
            }",
        );
    }
}
