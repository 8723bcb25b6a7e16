//! Loop unswitching: a branch that goes the same way in every iteration moves before the loop, and
//! chooses between two copies of it (Allen and Cocke, "A catalogue of optimizing transformations",
//! 1972).
//!
//! ```before
//! function f(verbose) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B3: next)
//!   if verbose != 0 goto B2 else B3
//! B2:
//!   store [@last], i
//!   goto B3
//! B3:
//!   next = add i, 1
//!   if next < 100 goto B1 else B4
//! B4:
//!   return
//! }
//! ```
//! ```after
//! function f(verbose) {
//! B0:
//!   if verbose != 0 goto B1 else B5
//! B1:
//!   i.1 = phi(B0: 0, B3: next.2)
//!   goto B2
//! B2:
//!   store [@last], i.1
//!   goto B3
//! B3:
//!   next.2 = add i.1, 1
//!   if next.2 < 100 goto B1 else B4
//! B4:
//!   return
//! B5:
//!   i.2 = phi(B0: 0, B6: next.4)
//!   goto B6
//! B6:
//!   next.4 = add i.2, 1
//!   if next.4 < 100 goto B5 else B4
//! }
//! ```

use super::branch::Branch;
use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{Block, Exit, Function};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const UNSWITCHING: Pass = Pass::new("unswitching", run);

/// The most instructions in a loop that is copied.
const LARGEST_LOOP: usize = 64;

/// A branch whose condition is invariant, and the block that it ends.
struct Switch {
    block: Block,
    branch: Branch,
}

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };

    let mut has_changed = false;
    for id in nest.innermost() {
        if let Some(switch) = find_switch(function, &nest, id)
            && is_worth_copying(function, &nest, id)
        {
            let origin = function.blocks[switch.block].exit_origin;
            context.remark(origin, "tested once, before the loop");

            unswitch(function, &nest, id, switch);
            has_changed = true;
        }
    }

    if has_changed {
        ssa::construct(function);
    }
}

fn find_switch(function: &Function, nest: &Nest, id: LoopId) -> Option<Switch> {
    for &block in nest.loops.blocks(id) {
        if let Some(branch) = Branch::ending(function, block)
            && nest.is_invariant(id, branch.condition.left)
            && nest.is_invariant(id, branch.condition.right)
        {
            return Some(Switch { block, branch });
        }
    }
    None
}

/// Beside the cost of a call, one branch less is little gain.
fn is_worth_copying(function: &Function, nest: &Nest, id: LoopId) -> bool {
    nest.size(function, id) <= LARGEST_LOOP && !nest.has_calls(function, id)
}

fn unswitch(function: &mut Function, nest: &Nest, id: LoopId, switch: Switch) {
    let Switch { block, branch } = switch;
    let copies = edges::copy_blocks(function, nest.loops.blocks(id));

    // The original always takes the true edge, and the copy the false one, which may leave it.
    let false_target = *copies.get(&branch.otherwise).unwrap_or(&branch.otherwise);
    function.blocks[block].exit = Exit::Jump(branch.then);
    function.blocks[copies[&block]].exit = Exit::Jump(false_target);

    let header = nest.header(id);
    let choice = Branch {
        condition: branch.condition,
        then: header,
        otherwise: copies[&header],
    };
    let preheader = nest.preheader(id);
    function.blocks[preheader].exit = choice.into();
    function.blocks[preheader].exit_origin = function.blocks[block].exit_origin;
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const LOOP_WITH_BREAK: &str = "function f(a) {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B2: next)
          store [@g], i
          if a != 0 goto B2 else B3
        B2:
          next = add i, 1
          if next < 100 goto B1 else B3
        B3:
          return
        }";

    #[test]
    fn the_branch_may_leave_the_loop() {
        check(
            UNSWITCHING,
            LOOP_WITH_BREAK,
            expect![[r#"
            function f(a) {
            B0:
              if a != 0 goto B1 else B4
            B1:
              i.1 = phi(B0: 0, B2: next)
              store [@g], i.1
              goto B2
            B2:
              next = add i.1, 1
              if next < 100 goto B1 else B3
            B3:
              return
            B4:
              i.2 = phi(B0: 0)
              store [@g], i.2
              goto B3
            }
        "#]],
        );
    }

    #[test]
    fn a_branch_that_varies_stays() {
        check_unchanged(UNSWITCHING, &LOOP_WITH_BREAK.replace("a != 0", "a != i"));
    }

    #[test]
    fn a_loop_with_a_call_is_not_copied() {
        let text = LOOP_WITH_BREAK.replace("store [@g], i", "call @g(i)");
        check_unchanged(UNSWITCHING, &text);
    }

    #[test]
    fn a_large_loop_is_not_copied() {
        let store = "store [@g], i\n";
        let text = LOOP_WITH_BREAK.replace(store, &store.repeat(LARGEST_LOOP));
        check_unchanged(UNSWITCHING, &text);
    }
}
