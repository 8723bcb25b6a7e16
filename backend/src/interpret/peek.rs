//! The one fault that a run survives: a peek at the element just outside an array.
//!
//! `while (a[j] > x && j >= 0)` tests its bounds too late, but only compares the stray element.
//! Programs that courses and contests accept do this, so it is reported as a warning. Any other use
//! of such an element is an error.

use cranelift_entity::SecondaryMap;

use super::code::Instruction;
use super::fault::{Cause, Fault, Step, Stop};
use super::interpreter::Interpreter;
use super::value::Value;
use crate::ir::{Exit, Function, Op, Origin, Reg};

/// The origins of the loads into temporaries that only comparisons read.
pub(super) fn peeks(function: &Function) -> impl Iterator<Item = Origin> {
    let mut has_other_use = SecondaryMap::<Reg, bool>::new();
    for inst in function.insts() {
        if !matches!(inst.op, Op::Compare { .. }) {
            inst.op.for_each_use(|&reg| has_other_use[reg] = true);
        }
    }
    for block in function.blocks.values() {
        if !matches!(block.exit, Exit::Branch { .. }) {
            block.exit.for_each_use(|&reg| has_other_use[reg] = true);
        }
    }

    function.insts().filter_map(move |inst| match inst.op {
        Op::Load { dst, .. } if !has_other_use[dst] && function.regs[dst].variable.is_none() => {
            Some(inst.origin)
        }
        _ => None,
    })
}

impl Interpreter<'_> {
    /// Turns the fault of the last instruction into a warning, if it is a peek.
    #[cold]
    pub(super) fn forgive_peek(&mut self, stop: Stop) -> Step {
        let Cause::Fault(fault) = &*stop.0 else {
            return Err(stop);
        };
        if !is_just_outside(fault) || !self.program.peeks.contains(&self.site_before(self.pc)) {
            return Err(stop);
        }

        match self.program.code[self.pc as usize - 1] {
            Instruction::CheckIndex { .. } => {}
            // What lies outside an object is read as zero.
            Instruction::Load32(transfer) | Instruction::Load(_, transfer) => {
                self.set_register(transfer.value, Value::number(0));
            }
            _ => return Err(stop),
        }

        self.add_warning(Fault::Peek(Box::new(fault.clone())));
        Ok(())
    }
}

/// Whether the fault is about the element just before an array, or just after it.
fn is_just_outside(fault: &Fault) -> bool {
    match *fault {
        Fault::Index { index, length } => index == -1 || index as u64 == length,
        Fault::OutOfBounds {
            size,
            offset,
            bytes,
            ..
        } => offset == -(bytes as i64) || offset as u64 == size,
        _ => false,
    }
}
