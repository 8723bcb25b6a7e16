//! Delays the step of a loop's variable until something in its block needs the new value.
//!
//! ```before
//! function f(n) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   next = add i, 1
//!   call @print(i)
//!   if next < n goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f(n) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   call @print(i)
//!   next = add i, 1
//!   if next < n goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//!
//! The old and the new value are then not live at the same time. So they can share a register, and
//! the loop needs no copy. This runs as the last part of the `sinking` pass.

use std::mem;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{BasicBlock, BinaryOp, Block, Function, Inst, Op, Operand, Reg};
use crate::opt::rewrite::edges::PhiMove;

pub(super) fn delay_steps(function: &mut Function, moves: &SecondaryMap<Block, Vec<PhiMove>>) {
    for (block, code) in &mut function.blocks {
        if !moves[block].is_empty() {
            delay_steps_in(code, &moves[block]);
        }
    }
}

fn delay_steps_in(block: &mut BasicBlock, moves: &[PhiMove]) {
    let phi_fed_by: FxHashMap<Operand, Reg> = moves
        .iter()
        .map(|phi_move| (phi_move.source, phi_move.dst))
        .collect();

    let mut waiting = Waiting::default();
    for inst in mem::take(&mut block.insts) {
        if !inst.op.is_phi() {
            inst.op.for_each_use(|&reg| {
                if let Some(step) = waiting.take(reg) {
                    block.insts.push(step);
                }
            });
        }

        if is_step(&inst.op, &phi_fed_by) {
            waiting.add(inst);
        } else {
            block.insts.push(inst);
        }
    }

    block.insts.extend(waiting.steps.into_iter().flatten());
}

/// Whether the instruction adds a constant to a phi, and the result goes back to that phi.
fn is_step(op: &Op, phi_fed_by: &FxHashMap<Operand, Reg>) -> bool {
    match *op {
        Op::Binary {
            dst,
            op: BinaryOp::Add | BinaryOp::Offset,
            left: Operand::Reg(old),
            right: Operand::Const(_),
        } => phi_fed_by.get(&dst.into()) == Some(&old),
        _ => false,
    }
}

/// The steps that have been taken out of the block.
#[derive(Default)]
struct Waiting {
    /// In their first order. One that has been put back leaves `None`.
    steps: Vec<Option<Inst>>,
    /// The index in `steps` of the step that defines each register.
    indices: FxHashMap<Reg, usize>,
}

impl Waiting {
    fn add(&mut self, step: Inst) {
        self.indices.insert(step.op.defs()[0], self.steps.len());
        self.steps.push(Some(step));
    }

    fn take(&mut self, reg: Reg) -> Option<Inst> {
        let &index = self.indices.get(&reg)?;
        self.steps[index].take()
    }
}

#[cfg(test)]
mod tests {
    use super::delay_steps;
    use crate::opt::Pass;
    use crate::opt::rewrite::edges;
    use crate::opt::testing::{check_example, check_prevented};

    const DELAYED_STEPS: Pass = Pass::new("delayed-steps", |function, _| {
        let moves = edges::phi_moves(function);
        delay_steps(function, &moves);
    });

    const LOOP: &str = "
        function f(n) {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B1: next)
          next = add i, 1
          call @print(i)
          if next < n goto B1 else B2
        B2:
          return
        }";

    #[test]
    fn the_example_is_true() {
        check_example(DELAYED_STEPS);
    }

    #[test]
    fn a_step_stays_before_its_first_use() {
        check_prevented(DELAYED_STEPS, LOOP, "@print(i)", "@print(i, next)");
    }

    #[test]
    fn an_addition_to_another_register_is_no_step() {
        check_prevented(DELAYED_STEPS, LOOP, "add i, 1", "add n, 1");
    }
}
