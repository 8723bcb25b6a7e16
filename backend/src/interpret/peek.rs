//! The one fault that a run survives: a look at the element just outside an array.
//!
//! `while (a[j] > x && j >= 0)` tests its bounds too late, but only compares the stray element. Programs that courses
//! and contests accept do this, so it is reported as a warning. Any other use of such an element is an error.

use cranelift_entity::SecondaryMap;

use super::code::{Instruction, Transfer};
use super::execute::Process;
use super::fault::{Cause, Fault, Step, Stop};
use super::value::Value;
use crate::ir::{Exit, Function, Op, Origin, Reg};

/// The origins of the loads into temporaries that only comparisons read.
pub(super) fn peeks(function: &Function) -> impl Iterator<Item = Origin> {
    let mut is_kept = SecondaryMap::<Reg, bool>::new();
    for inst in function
        .insts()
        .filter(|inst| !matches!(inst.op, Op::Compare { .. }))
    {
        inst.op.for_each_use(|&reg| is_kept[reg] = true);
    }
    for block in function
        .blocks
        .values()
        .filter(|block| !matches!(block.exit, Exit::Branch { .. }))
    {
        block.exit.for_each_use(|&reg| is_kept[reg] = true);
    }
    function.insts().filter_map(move |inst| match inst.op {
        Op::Load { dst, .. } if !is_kept[dst] && function.regs[dst].variable.is_none() => {
            Some(inst.origin)
        }
        _ => None,
    })
}

impl Process<'_> {
    /// Turns the fault of the last instruction into a warning, if it is a peek. What lies outside an object is zero.
    #[cold]
    pub(super) fn forgive_peek(&mut self, stop: Stop) -> Step {
        let Cause::Fault(fault) = &*stop.0 else {
            return Err(stop);
        };
        let is_adjacent = match *fault {
            Fault::Index { index, length } => index == -1 || index as u64 == length,
            Fault::OutOfBounds {
                size,
                offset,
                bytes,
                ..
            } => offset == -(bytes as i64) || offset as u64 == size,
            _ => false,
        };
        if !is_adjacent || !self.program.peeks.contains(&self.site_before(self.pc)) {
            return Err(stop);
        }
        match self.program.code[self.pc as usize - 1] {
            Instruction::CheckIndex { .. } => {}
            Instruction::Load32(Transfer(dst, ..)) | Instruction::Load(_, Transfer(dst, ..)) => {
                self.registers[self.frames[self.frames.len() - 1].base + dst.0 as usize] =
                    Value::number(0);
            }
            _ => return Err(stop),
        }
        self.warn(Fault::Peek(Box::new(fault.clone())));
        Ok(())
    }
}
