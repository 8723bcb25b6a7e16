//! Early exit: leaves a loop as soon as all its remaining iterations would do nothing. It is a
//! case of loop splitting (GCC's `-fsplit-loops`) in which the second loop is empty.
//!
//! ```text
//! for (i = 0; i < 100; i++)           for (i = 0; i < 100; i++)
//!     if (i < k) body;                    if (i < k) body; else break;
//! ```
//!
//! Once `i < k` has failed, it fails in every later iteration. Loops over half a matrix are often
//! written so. After the change, the body runs in every iteration that goes round again, and later
//! passes can move code out of it.
//!
//! The edge that skips the body gets its own copy of the latch, here B5, which leaves the loop.
//!
//! ```before
//! function f(k) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B3: next)
//!   if i < k goto B2 else B3
//! B2:
//!   call @putint(i)
//!   goto B3
//! B3:
//!   next = add i, 1
//!   if next < 100 goto B1 else B4
//! B4:
//!   return
//! }
//! ```
//! ```after
//! function f(k) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B3: next.2)
//!   if i < k goto B2 else B5
//! B2:
//!   call @putint(i)
//!   goto B3
//! B3:
//!   next.2 = add i, 1
//!   if next.2 < 100 goto B1 else B4
//! B4:
//!   return
//! B5:
//!   next.3 = add i, 1
//!   goto B4
//! }
//! ```

use cranelift_entity::SecondaryMap;

use super::branch::Branch;
use super::counter::{Counter, holds_only_before_bound};
use super::nest::Nest;
use super::variables::BasicVariable;
use crate::analysis::LoopId;
use crate::ir::{Block, Exit, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const EARLY_EXIT: Pass = Pass::new("early-exit", run);

/// The most instructions in the header and the latch together.
const LARGEST_PATH: usize = 32;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let used_outside = nest.used_outside(function);

    let idle_paths: Vec<_> = nest
        .innermost()
        .filter_map(|id| SkipPath::find(function, &nest, id))
        .filter(|path| path.is_idle(function, &used_outside))
        .collect();

    for path in &idle_paths {
        let last_latch = edges::copy_target(function, path.before_latch, path.latch);
        function.blocks[last_latch].exit = Exit::Jump(path.counter.exit);

        let origin = function.blocks[path.header].exit_origin;
        context.remark(origin, "ends the loop early");
    }

    if !idle_paths.is_empty() {
        ssa::construct(function);
    }
}

/// A way from the header straight to the latch. Once one iteration takes it, all the rest do.
struct SkipPath {
    header: Block,
    /// The header itself, or an empty block between it and the latch.
    before_latch: Block,
    latch: Block,
    counter: Counter,
}

impl SkipPath {
    fn find(function: &Function, nest: &Nest, id: LoopId) -> Option<Self> {
        let header = nest.header(id);
        let latch = nest.latch(id);
        let size = function.blocks[header].insts.len() + function.blocks[latch].insts.len();
        if header == latch || size > LARGEST_PATH {
            return None;
        }

        // A counter that wraps could come back to the values that run the body.
        let variables = BasicVariable::find_all(function, nest, id);
        let counter = Counter::find(function, nest, id, &variables)?;
        if !counter.never_wraps(function) {
            return None;
        }

        let target = final_target(function, nest, id, &counter)?;
        let code = &function.blocks[target];
        let before_latch = if target == latch {
            header
        } else if code.insts.is_empty() && code.exit == Exit::Jump(latch) {
            target
        } else {
            return None;
        };

        Some(Self {
            header,
            before_latch,
            latch,
            counter,
        })
    }

    /// Whether going round once more on this path changes nothing that anyone can see.
    fn is_idle(&self, function: &Function, used_outside: &SecondaryMap<Reg, bool>) -> bool {
        let mut all_ops = ops(function, self.header).chain(ops(function, self.latch));
        if all_ops.any(|op| op.has_effect() || op.defs().len() > 1) {
            return false;
        }

        // Only the counter may change from one iteration to the next.
        for op in ops(function, self.header) {
            let reg = op.defs()[0];
            let may_change = op.is_phi() && !self.keeps_value(function, reg);
            if used_outside[reg] || (may_change && reg != self.counter.variable.current) {
                return false;
            }
        }

        // The code after the loop may read only what does not change.
        ops(function, self.latch).all(|op| {
            let reg = op.defs()[0];
            !used_outside[reg] || self.passes_on_kept_value(function, reg)
        })
    }

    /// Whether `reg` is a phi of the header that gets its own value back on this path, like `sum`:
    ///
    /// ```text
    /// header:  sum = phi(preheader: 0, latch: merged)
    /// latch:   merged = phi(body: larger, before_latch: sum)
    /// ```
    fn keeps_value(&self, function: &Function, reg: Reg) -> bool {
        let Some(Operand::Reg(merged)) = phi_source(function, self.header, reg, self.latch) else {
            return false;
        };
        phi_source(function, self.latch, merged, self.before_latch) == Some(reg.into())
    }

    /// Whether `reg` is a phi of the latch that takes a kept value on this path, like `merged`.
    fn passes_on_kept_value(&self, function: &Function, reg: Reg) -> bool {
        match phi_source(function, self.latch, reg, self.before_latch) {
            Some(Operand::Reg(source)) => self.keeps_value(function, source),
            _ => false,
        }
    }
}

/// If the header compares the counter with an invariant: where it goes once the counter is past.
fn final_target(function: &Function, nest: &Nest, id: LoopId, counter: &Counter) -> Option<Block> {
    let branch = Branch::ending(function, nest.header(id))?;
    let current = Operand::from(counter.variable.current);

    let mut condition = branch.condition;
    if condition.left != current {
        condition = condition.swapped();
    }
    if condition.left != current || !nest.is_invariant(id, condition.right) {
        return None;
    }

    // The counter is known not to wrap only in the order of its own test.
    if condition.test.is_unsigned() != counter.test.is_unsigned() {
        return None;
    }

    if holds_only_before_bound(condition.test, counter.step) {
        Some(branch.otherwise)
    } else if holds_only_before_bound(condition.test.negated(), counter.step) {
        Some(branch.then)
    } else {
        None
    }
}

/// If a phi of `block` defines `reg`: the value that it takes on the edge from `from`.
fn phi_source(function: &Function, block: Block, reg: Reg, from: Block) -> Option<Operand> {
    match ops(function, block).find(|op| op.defs() == [reg])? {
        Op::Phi { sources, .. } => edges::source_from(sources, from),
        _ => None,
    }
}

fn ops(function: &Function, block: Block) -> impl Iterator<Item = &Op> {
    function.blocks[block].insts.iter().map(|inst| &inst.op)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const PARTIAL_SUM: &str = "function f(k) -> i32 {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B3: next)
          sum = phi(B0: 0, B3: merged)
          if i < k goto B2 else B3
        B2:
          larger = add sum, i
          goto B3
        B3:
          merged = phi(B1: sum, B2: larger)
          next = add i, 1
          if next < 100 goto B1 else B4
        B4:
          return merged
        }";

    #[track_caller]
    fn check_runs_to_its_end(old: &str, new: &str) {
        check_unchanged(EARLY_EXIT, &PARTIAL_SUM.replace(old, new));
    }

    #[test]
    fn a_result_that_skipping_keeps_may_be_used_afterwards() {
        check(
            EARLY_EXIT,
            PARTIAL_SUM,
            expect![[r#"
            function f(k) -> i32 {
            B0:
              goto B1
            B1:
              i = phi(B0: 0, B3: next.2)
              sum = phi(B0: 0, B3: merged.2)
              if i < k goto B2 else B5
            B2:
              larger = add sum, i
              goto B3
            B3:
              merged.2 = phi(B2: larger)
              next.2 = add i, 1
              if next.2 < 100 goto B1 else B4
            B4:
              merged.4 = phi(B3: merged.2, B5: merged.3)
              return merged.4
            B5:
              merged.3 = phi(B1: sum)
              next.3 = add i, 1
              goto B4
            }
        "#]],
        );
    }

    #[test]
    fn the_body_must_not_run_again_later() {
        check_runs_to_its_end("i < k", "i > k");
        check_runs_to_its_end("i < k", "i != k");
        check_runs_to_its_end("i < k", "i < sum");
        check_runs_to_its_end("i < k", "i <u k");
    }

    #[test]
    fn the_counter_must_not_wrap() {
        check_runs_to_its_end("next < 100", "next <= k");
    }

    #[test]
    fn the_counter_must_not_be_used_afterwards() {
        check_runs_to_its_end("return merged", "return next");
        check_runs_to_its_end("return merged", "return i");
    }

    #[test]
    fn skipping_must_change_nothing() {
        check_runs_to_its_end("phi(B1: sum", "phi(B1: i");
        check_runs_to_its_end("next = add", "store [@g], i\n next = add");
    }
}
