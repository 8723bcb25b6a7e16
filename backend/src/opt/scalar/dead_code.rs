//! Dead-code elimination (Dragon book, section 9.1): removes an assignment whose register is not
//! live after it. The analysis is the one that the `live` view shows.
//!
//! ```before
//! function f(a, b) -> i32 {
//! B0:
//!   x = mul a, b
//!   unused = add x, 1
//!   x = sub a, b
//!   return x
//! }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   x = sub a, b
//!   return x
//! }
//! ```

use cranelift_entity::EntityRef;

use crate::analysis::{BitSet, Cfg, GenKill, Point, live_variables, try_solve};
use crate::ir::{Block, Function, Inst, Op, Reg};
use crate::opt::rewrite::sweep::sweep;
use crate::opt::{Context, Pass};

pub(crate) const DEAD_CODE: Pass = Pass::new("dead-code", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    // This finds the registers that are useless everywhere, and leaves liveness less to do.
    sweep(function, |op| !op.has_effect());

    let cfg = Cfg::new(function);
    let liveness = live_variables(function);
    let Some(solution) = try_solve(&cfg, &liveness, context.checkpoint) else {
        return;
    };

    let size_before = function.size();
    for (block, code) in &mut function.blocks {
        let live_out = solution.at_exit(block).clone();
        remove_dead_assignments(block, &mut code.insts, &liveness, live_out);
    }

    // What those assignments read in other blocks may be useless now.
    if function.size() < size_before {
        sweep(function, |op| !op.has_effect());
    }
}

/// Walks up a block from its end, keeping `live` up to date.
fn remove_dead_assignments(
    block: Block,
    insts: &mut Vec<Inst>,
    liveness: &GenKill<Reg>,
    mut live: BitSet,
) {
    let mut index = insts.len();
    liveness.step(Point { block, index }, &mut live);

    insts.reverse();
    insts.retain(|inst| {
        index -= 1;
        let is_live = |reg: &Reg| live.contains(reg.index());
        let is_needed = inst.op.has_effect() || inst.op.defs().iter().any(is_live);

        // A dead instruction reads nothing, so the one before it may be dead too.
        if is_needed {
            liveness.step(Point { block, index }, &mut live);
        }
        is_needed && !is_copy_to_itself(&inst.op)
    });
    insts.reverse();
}

fn is_copy_to_itself(op: &Op) -> bool {
    matches!(*op, Op::Copy { dst, src } if src == dst.into())
}

#[cfg(test)]
mod tests {
    use super::DEAD_CODE;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn an_instruction_with_an_effect_stays() {
        check_unchanged(
            DEAD_CODE,
            "function f(device: i64) {
            B0:
              status = load volatile [device]
              store [device + 4], 1
              call @wait()
              return
            }",
        );
    }

    #[test]
    fn a_value_for_the_next_iteration_is_live() {
        check_unchanged(
            DEAD_CODE,
            "function f(x) {
            B0:
              goto B1
            B1:
              call @print(x)
              x = add x, 1
              goto B1
            }",
        );
    }
}
