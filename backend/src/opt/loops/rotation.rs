//! Loop rotation: turns `while (c) body` into `if (c) do body while (c)`. It is also called loop
//! inversion (Muchnick, *Advanced Compiler Design and Implementation*, chapter 18).
//!
//! An iteration then takes one branch and no jump. And the body is sure to run once the loop is
//! entered, which lets later passes move code out of it.
//!
//! The preheader gets its own copy of the header, here B4. The old header is then reached only
//! from the body, so it has become the latch.
//!
//! ```before
//! function f(n) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B2: next)
//!   if i < n goto B2 else B3
//! B2:
//!   next = add i, 1
//!   goto B1
//! B3:
//!   return
//! }
//! ```
//! ```after
//! function f(n) {
//! B0:
//!   goto B4
//! B1:
//!   i.2 = phi(B2: next)
//!   if i.2 < n goto B2 else B3
//! B2:
//!   i.1 = phi(B1: i.2, B4: i)
//!   next = add i.1, 1
//!   goto B1
//! B3:
//!   return
//! B4:
//!   i = phi(B0: 0)
//!   if i < n goto B2 else B3
//! }
//! ```

use glassc_hir::Goal;

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Exit, Function};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const ROTATION: Pass = Pass::new("loop-rotation", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };

    let mut has_changed = false;
    for id in nest.outside_in() {
        if is_tested_at_top(&nest, id) && has_small_test(function, &nest, id, context.goal()) {
            edges::copy_target(function, nest.preheader(id), nest.header(id));
            has_changed = true;
        }
    }

    if has_changed {
        ssa::construct(function);
    }
}

fn is_tested_at_top(nest: &Nest, id: LoopId) -> bool {
    let leaves_loop = |block| {
        let successors = nest.cfg.successors(block);
        successors.iter().any(|&to| !nest.loops.contains(id, to))
    };
    leaves_loop(nest.header(id)) && !leaves_loop(nest.latch(id))
}

fn has_small_test(function: &Function, nest: &Nest, id: LoopId, goal: Goal) -> bool {
    let header = &function.blocks[nest.header(id)];
    let size = header.insts.len() - header.phi_count();
    matches!(header.exit, Exit::Branch { .. }) && size <= largest_header(goal)
}

/// The most instructions, beside phis, in a header that is copied.
fn largest_header(goal: Goal) -> usize {
    match goal {
        Goal::Speed => 24,
        // The copy of the test takes the place of the jump back.
        Goal::Size => 1,
        _ => 10,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const WHILE_LOOP: &str = "function f() {
        B0:
          goto B1
        B1:
          c = call @getch()
          if c != 0 goto B2 else B3
        B2:
          call @putch(c)
          goto B1
        B3:
          return
        }";

    #[test]
    fn the_whole_header_is_copied() {
        check(
            ROTATION,
            WHILE_LOOP,
            expect![[r#"
            function f() {
            B0:
              goto B4
            B1:
              c.2 = call @getch()
              if c.2 != 0 goto B2 else B3
            B2:
              c.1 = phi(B1: c.2, B4: c)
              call @putch(c.1)
              goto B1
            B3:
              return
            B4:
              c = call @getch()
              if c != 0 goto B2 else B3
            }
        "#]],
        );
    }

    #[test]
    fn a_loop_that_is_tested_at_its_bottom_too_stays() {
        let text = WHILE_LOOP.replace("(c)\n          goto B1", "(c)\nif c != 10 goto B1 else B3");
        check_unchanged(ROTATION, &text);
    }

    #[test]
    fn a_large_header_is_not_copied() {
        let calls = "call @g()\n".repeat(largest_header(Goal::Speed));
        let text = WHILE_LOOP.replace("B1:", &format!("B1:\n{calls}"));
        check_unchanged(ROTATION, &text);
    }
}
