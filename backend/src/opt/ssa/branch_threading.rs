//! Branch threading: an edge that decides the next branch gets its own copy of that block, which
//! jumps straight to the branch's target. This is jump threading in SSA form.
//!
//! An edge decides a branch by the constants that it gives to phis, or by the tests that led to it.
//! The first undoes flags, such as the result of an inlined test. The second saves a test of
//! `node != NULL` after a search.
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
use rustc_hash::FxHashMap;

use super::condition::{Branch, Condition};
use super::construct;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::{algebra, duplication, edges, joins};
use crate::opt::{Context, Pass};

pub(crate) const BRANCH_THREADING: Pass = Pass::new("branch-threading", run);

/// How many dominators of an edge are searched for a test.
const FARTHEST_TEST: usize = 8;

fn run(function: &mut Function, context: &mut Context<'_>) {
    joins::merge_chains(function);
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let blocks_before = function.blocks.len();

    for &block in cfg.reverse_postorder().iter().rev() {
        for &from in cfg.predecessors(block) {
            let largest = function.blocks[block].phi_count() + largest_copy(context.goal());
            if !duplication::is_small_join(function, &cfg, block, largest) {
                break;
            }

            let edge = Edge { from, to: block };
            if let Some(target) = edge.decided_target(function, &cfg, &dominators) {
                let copy = edges::copy_target(function, from, block);
                function.blocks[copy].exit = Exit::Jump(target);
            }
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

#[derive(Clone, Copy)]
struct Edge {
    from: Block,
    to: Block,
}

impl Edge {
    /// Where the branch of `to` leads when control comes along this edge, if that is certain.
    fn decided_target(
        self,
        function: &Function,
        cfg: &Cfg,
        dominators: &Dominators,
    ) -> Option<Block> {
        let branch = Branch::of(&function.blocks[self.to].exit)?;
        let values = self.values(function);
        let on_edge = |operand: Operand| match operand {
            Operand::Reg(reg) => values.get(&reg).copied().unwrap_or(operand),
            Operand::Const(_) => operand,
        };

        let Condition { test, left, right } = branch.condition;
        let asked = Condition::new(on_edge(left), test, on_edge(right));
        let ty = function.type_of(left);
        let holds = algebra::decided(test, asked.left, asked.right, ty).or_else(|| {
            let mut tests = self.tests_on_the_way(function, cfg, dominators);
            let is_alike = |known: &Condition| function.type_of(known.left) == ty;
            tests.find_map(|known| is_alike(&known).then(|| known.decides(asked, ty))?)
        })?;

        Some(if holds { branch.then } else { branch.otherwise })
    }

    /// What this edge gives to the phis of `to`, and the constants that follow from that.
    fn values(self, function: &Function) -> FxHashMap<Reg, Operand> {
        let mut values = FxHashMap::default();

        for inst in &function.blocks[self.to].insts {
            let value = match inst.op {
                Op::Phi { ref sources, .. } => edges::source_from(sources, self.from),
                Op::Unary { dst, .. } | Op::Binary { dst, .. } | Op::Compare { dst, .. } => {
                    let mut op = inst.op.clone();
                    op.substitute(|reg| values.get(&reg).copied().unwrap_or(reg.into()));
                    algebra::folded(&op, function.regs[dst].ty).map(Operand::Const)
                }
                _ => None,
            };
            values.extend(value.map(|value| (inst.op.defs()[0], value)));
        }
        values
    }

    /// What is known of integers from the nearest branches that every path to this edge has taken.
    fn tests_on_the_way(
        self,
        function: &Function,
        cfg: &Cfg,
        dominators: &Dominators,
    ) -> impl Iterator<Item = Condition> {
        let above = std::iter::successors(Some(self.from), |&block| dominators.immediate(block));
        let only_edges = above
            .take(FARTHEST_TEST)
            .filter_map(|to| match *cfg.predecessors(to) {
                [from] => Some(Self { from, to }),
                _ => None,
            });

        let edges = std::iter::once(self).chain(only_edges);
        edges.filter_map(|edge| edge.condition(function))
    }

    fn condition(self, function: &Function) -> Option<Condition> {
        let branch = Branch::of(&function.blocks[self.from].exit)?;

        let is_one_arm = (branch.then == self.to) != (branch.otherwise == self.to);
        let is_float = function.type_of(branch.condition.left).is_float();
        (is_one_arm && !is_float).then(|| branch.leading_to(self.to).condition)
    }
}

#[cfg(test)]
mod tests {
    use super::BRANCH_THREADING;
    use crate::opt::testing::{check_prevented, check_unchanged};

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

    #[test]
    fn an_earlier_test_decides_only_what_it_implies() {
        let text = "
            function f(n, m) -> i32 {
            B0:
              if n < 5 goto B2 else B1
            B1:
              call @g()
              goto B2
            B2:
              x = phi(B0: n, B1: m)
              if x == 7 goto B3 else B4
            B3:
              return 1
            B4:
              return 0
            }";
        check_prevented(BRANCH_THREADING, text, "x == 7", "x == 4");
        check_prevented(BRANCH_THREADING, text, "x == 7", "x <u 7");
    }
}
