//! Code hoisting (Muchnick, section 13.5): what both arms of a branch compute is computed once,
//! before the branch. Textbooks call such an expression *very busy*.
//!
//! ```before
//! function f(p: i64, c) -> i32 {
//! B0:
//!   if c != 0 goto B1 else B2
//! B1:
//!   x = load [p]
//!   more = add x, 1
//!   return more
//! B2:
//!   y = load [p]
//!   less = sub y, 1
//!   return less
//! }
//! ```
//! ```after
//! function f(p: i64, c) -> i32 {
//! B0:
//!   x = load [p]
//!   if c != 0 goto B1 else B2
//! B1:
//!   more = add x, 1
//!   return more
//! B2:
//!   y = x
//!   less = sub y, 1
//!   return less
//! }
//! ```

use rustc_hash::FxHashMap;

use super::condition::Branch;
use crate::analysis::{Cfg, Expression};
use crate::ir::{Block, Function, Inst, Op, Operand, Reg};
use crate::opt::facts::alias::Aliases;
use crate::opt::{Context, Pass};

pub(crate) const HOISTING: Pass = Pass::new("hoisting", run);

/// How far into an arm the pass looks.
const DEEPEST: usize = 24;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let aliases = Aliases::new(function, context.program);

    // Backwards, so that code can rise through several branches.
    for &block in cfg.reverse_postorder().iter().rev() {
        let Some(branch) = Branch::of(&function.blocks[block].exit) else {
            continue;
        };

        let arms = [branch.then, branch.otherwise];
        if arms[0] != arms[1] && arms.iter().all(|&arm| cfg.predecessors(arm).len() == 1) {
            hoist_from(arms, block, function, &aliases, context);
        }
    }
}

fn hoist_from(
    [first, second]: [Block; 2],
    block: Block,
    function: &mut Function,
    aliases: &Aliases<'_>,
    context: &mut Context<'_>,
) {
    // The second arm's registers are not renamed, but become copies of the first arm's.
    let mut twins = FxHashMap::<Reg, Reg>::default();
    let mut position = 0;

    while position < movable_prefix(function, first) {
        let Some(twin) = find_twin(function, [first, second], position, &twins, aliases) else {
            position += 1;
            continue;
        };

        let inst = function.blocks[first].insts.remove(position);
        let duplicate = &mut function.blocks[second].insts[twin].op;
        let (dst, src) = (duplicate.defs()[0], inst.op.defs()[0]);
        *duplicate = Op::Copy {
            dst,
            src: src.into(),
        };
        twins.insert(dst, src);

        if matches!(inst.op, Op::Load { .. }) {
            context.remark(inst.origin, "loaded once, before the branch");
        }
        function.blocks[block].insts.push(inst);
    }
}

/// What follows this may not run, or must be seen to run after it.
pub(super) fn is_barrier(op: &Op) -> bool {
    match *op {
        Op::Store { volatile, .. } => volatile,
        _ => op.has_effect(),
    }
}

/// How many instructions the arm is sure to run, before anything that can be seen from outside.
fn movable_prefix(function: &Function, arm: Block) -> usize {
    let insts = function.blocks[arm].insts.iter().take(DEEPEST);
    insts.take_while(|inst| !is_barrier(&inst.op)).count()
}

/// The position in the second arm of the same computation as at `position` in the first.
fn find_twin(
    function: &Function,
    [first, second]: [Block; 2],
    position: usize,
    twins: &FxHashMap<Reg, Reg>,
    aliases: &Aliases<'_>,
) -> Option<usize> {
    let (before, rest) = function.blocks[first].insts.split_at(position);
    let op = &rest[0].op;
    let expression = Expression::of(function, op)?;

    // The address of an object is cheaper to make again than to keep.
    if matches!(op, Op::AddressOf { .. }) || is_disturbed(op, before, aliases) {
        return None;
    }

    // Equal operands are defined in neither arm, so they are known before the branch.
    let candidates = &function.blocks[second].insts[..movable_prefix(function, second)];
    let twin = candidates.iter().position(|inst| {
        let mut renamed = inst.op.clone();
        renamed.substitute(|reg| Operand::Reg(*twins.get(&reg).unwrap_or(&reg)));
        Expression::of(function, &renamed) == Some(expression)
    })?;
    (!is_disturbed(op, &candidates[..twin], aliases)).then_some(twin)
}

fn is_disturbed(op: &Op, before: &[Inst], aliases: &Aliases<'_>) -> bool {
    matches!(op, Op::Load { .. }) && before.iter().any(|inst| aliases.disturbs(&inst.op, op))
}

#[cfg(test)]
mod tests {
    use super::HOISTING;
    use crate::opt::testing::check_prevented;

    const TWO_LOADS: &str = "
        function f(p: i64, q: i64, c) -> i32 {
        B0:
          if c != 0 goto B1 else B2
        B1:
          store [p + 4], 0
          x = load [p]
          return x
        B2:
          store [p + 8], 0
          y = load [p]
          return y
        }";

    #[test]
    fn a_load_does_not_pass_a_store_that_may_change_it() {
        check_prevented(HOISTING, TWO_LOADS, "[p + 4]", "[q]");
        check_prevented(HOISTING, TWO_LOADS, "[p + 8]", "[q]");
    }

    #[test]
    fn nothing_passes_a_call() {
        check_prevented(HOISTING, TWO_LOADS, "store [p + 8], 0", "call @g()");
    }

    #[test]
    fn a_volatile_load_stays() {
        check_prevented(HOISTING, TWO_LOADS, "load", "load volatile");
    }
}
