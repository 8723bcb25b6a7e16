//! Branch threading: an edge whose constants decide the next branch gets its own copy of that
//! block, which jumps straight to the branch's target. This is jump threading in SSA form, where
//! the constants arrive through phis. It undoes flags such as the result of an inlined test.
//!
//! ```before
//! function f(n, other) -> i32 {
//! B0:
//!   if n < 0 goto B1 else B2
//! B1:
//!   goto B2
//! B2:
//!   failed = phi(B0: other, B1: 1)
//!   if failed != 0 goto B3 else B4
//! B3:
//!   return -1
//! B4:
//!   return n
//! }
//! ```
//! ```after
//! function f(n, other) -> i32 {
//! B0:
//!   if n < 0 goto B1 else B2
//! B1:
//!   goto B5
//! B2:
//!   failed.1 = phi(B0: other)
//!   if failed.1 != 0 goto B3 else B4
//! B3:
//!   return -1
//! B4:
//!   return n
//! B5:
//!   goto B3
//! }
//! ```

use glassc_hir::Goal;

use super::construct;
use crate::analysis::Cfg;
use crate::ir::{BasicBlock, Block, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::{duplication, edges, exits};
use crate::opt::{Context, Pass};

pub(crate) const BRANCH_THREADING: Pass = Pass::new("branch-threading", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let blocks_before = function.blocks.len();

    for &block in cfg.reverse_postorder().iter().rev() {
        for &from in cfg.predecessors(block) {
            let largest = function.blocks[block].phi_count() + largest_copy(context.goal());
            if !duplication::is_small_join(function, &cfg, block, largest) {
                break;
            }
            thread_edge(function, from, block);
        }
    }

    // The copies assign the same registers as their originals.
    if function.blocks.len() > blocks_before {
        construct(function);
    }
}

/// The most instructions, beside phis, in a block that is copied.
fn largest_copy(goal: Goal) -> usize {
    match goal {
        Goal::Speed => 8,
        Goal::Size => 1,
        _ => 4,
    }
}

fn thread_edge(function: &mut Function, from: Block, to: Block) {
    let code = &function.blocks[to];
    let mut exit = code.exit.clone();
    exit.substitute(|reg| constant_on_edge(code, reg, from).unwrap_or(reg.into()));

    if let Some(target) = exits::known_target(function, &exit) {
        let copy = edges::copy_target(function, from, to);
        function.blocks[copy].exit = Exit::Jump(target);
    }
}

/// The constant that a phi of `block` gives to `reg` on the edge from `from`.
fn constant_on_edge(block: &BasicBlock, reg: Reg, from: Block) -> Option<Operand> {
    let definition = block.insts.iter().find(|inst| inst.op.defs() == [reg])?;
    let Op::Phi { sources, .. } = &definition.op else {
        return None;
    };
    edges::source_from(sources, from).filter(|source| source.as_const().is_some())
}

#[cfg(test)]
mod tests {
    use super::BRANCH_THREADING;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn the_header_of_a_loop_is_not_copied() {
        check_unchanged(
            BRANCH_THREADING,
            "function f() -> i32 {
            B0:
              goto B1
            B1:
              i = phi(B0: 0, B1: next)
              next = add i, 1
              if i < 10 goto B1 else B2
            B2:
              return next
            }",
        );
    }
}
