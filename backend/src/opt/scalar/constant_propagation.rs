//! Constant propagation (Kildall, 1973): puts a register's value in its place wherever every path
//! gives it the same one. Instructions whose operands are then all known are folded on the way.
//! The analysis is the one that the `constants` view shows.
//!
//! ```before
//! function f(c) -> i32 {
//! B0:
//!   if c != 0 goto B1 else B2
//! B1:
//!   same = 4
//!   differs = 1
//!   goto B3
//! B2:
//!   same = 4
//!   differs = 2
//!   goto B3
//! B3:
//!   twice = mul same, 2
//!   sum = add differs, twice
//!   return sum
//! }
//! ```
//! ```after
//! function f(c) -> i32 {
//! B0:
//!   if c != 0 goto B1 else B2
//! B1:
//!   same = 4
//!   differs = 1
//!   goto B3
//! B2:
//!   same = 4
//!   differs = 2
//!   goto B3
//! B3:
//!   twice = 8
//!   sum = add differs, 8
//!   return sum
//! }
//! ```

use crate::analysis::{Cfg, ConstantPropagation, Constants, try_solve};
use crate::ir::{Block, Function, Inst, Op, Operand, Reg};
use crate::opt::{Context, Pass};

pub(crate) const CONSTANT_PROPAGATION: Pass = Pass::new("constant-propagation", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    if !function.insts().any(assigns_a_constant) {
        return;
    }

    let cfg = Cfg::new(function);
    let analysis = ConstantPropagation::new(function);
    let Some(solution) = try_solve(&cfg, &analysis, context.checkpoint) else {
        return;
    };

    for block in cfg.blocks() {
        // A block that no path reaches has no facts.
        if let Some(known) = solution.at_entry(block) {
            propagate(function, block, known.clone());
        }
    }
}

fn assigns_a_constant(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Op::Copy {
            src: Operand::Const(_),
            ..
        }
    )
}

/// Rewrites a block at whose entry the constants are `known`.
fn propagate(function: &mut Function, block: Block, mut known: Constants) {
    let mut insts = std::mem::take(&mut function.blocks[block].insts);

    for inst in &mut insts {
        if let Some(value) = known.evaluate(function, &inst.op) {
            let dst = inst.op.defs()[0];
            inst.op = Op::Copy {
                dst,
                src: value.into(),
            };
        } else {
            inst.op.substitute(|reg| value_or_register(&known, reg));
        }
        known.step(function, &inst.op);
    }

    let block = &mut function.blocks[block];
    block.insts = insts;
    block.exit.substitute(|reg| value_or_register(&known, reg));
}

fn value_or_register(known: &Constants, reg: Reg) -> Operand {
    match known.value(reg.into()) {
        Some(value) => Operand::Const(value),
        None => Operand::Reg(reg),
    }
}

#[cfg(test)]
mod tests {
    use super::CONSTANT_PROPAGATION;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_variable_that_a_loop_changes_is_not_constant() {
        check_unchanged(
            CONSTANT_PROPAGATION,
            "function f(n) -> i32 {
            B0:
              i = 0
              goto B1
            B1:
              i = add i, 1
              if i < n goto B1 else B2
            B2:
              return i
            }",
        );
    }
}
