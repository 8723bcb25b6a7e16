//! The inner loop, which executes instructions within one frame.
//!
//! Nearly all the time of a run is spent here. So the loop is one flat `match`, its helpers are
//! always inlined, and what is rare is left to the caller as a [`Pause`].

use std::ops::{Index, IndexMut};

use super::arithmetic::{binary, compare, holds, unary};
use super::code::{CallSite, Fork, Instruction, Operands, Pc, Register, Transfer};
use super::fault::{Fault, Step};
use super::interpreter::Interpreter;
use super::memory::{Kind, Memory};
use super::strict;
use super::value::Value;
use crate::ir::Type::{I32, I64};
use crate::ir::{Access, BinaryOp, Type};

/// Why the inner loop hands control back.
pub(super) enum Pause<'p> {
    OutOfSteps,
    Call(&'p CallSite),
    Return([Value; 2]),
    /// An index is in bounds, but depends on an unset value.
    UnsetIndex,
    /// A jump depends on an unset value. It has been counted, but not made.
    UnsetCondition {
        target: Pc,
    },
}

impl<'p> Interpreter<'p> {
    /// Runs until a pause or a fault. Each jump uses up a step.
    #[inline(always)]
    pub(super) fn execute_in_frame(&mut self, steps: &mut u64) -> Step<Pause<'p>> {
        // A local variable can stay in a register of the host, and a field cannot.
        let mut pc = self.pc;
        let pause = self.execute_from(&mut pc, steps);
        self.pc = pc;
        pause
    }

    #[inline(always)]
    fn execute_from(&mut self, pc: &mut Pc, steps: &mut u64) -> Step<Pause<'p>> {
        let code = self.program.code.as_slice();
        let frame = &self.frames[self.frames.len() - 1];
        let mut regs = Registers(&mut self.registers[frame.base..]);
        let memory = &mut self.memory;

        loop {
            // Runs to the end of a block.
            let jump = loop {
                let instruction = &code[*pc as usize];
                *pc += 1;

                match *instruction {
                    // Arithmetic
                    Instruction::Copy { dst, src } => regs[dst] = regs[src],
                    Instruction::Add32(operands) => regs.binary(BinaryOp::Add, I32, operands)?,
                    Instruction::Sub32(operands) => regs.binary(BinaryOp::Sub, I32, operands)?,
                    Instruction::Mul32(operands) => regs.binary(BinaryOp::Mul, I32, operands)?,
                    Instruction::Div32(operands) => regs.binary(BinaryOp::Div, I32, operands)?,
                    Instruction::Rem32(operands) => regs.binary(BinaryOp::Rem, I32, operands)?,
                    Instruction::Mul64(operands) => regs.binary(BinaryOp::Mul, I64, operands)?,
                    Instruction::Offset32(operands) => {
                        regs.binary(BinaryOp::Offset, I32, operands)?
                    }
                    Instruction::Offset64(operands) => {
                        regs.binary(BinaryOp::Offset, I64, operands)?
                    }
                    Instruction::Binary(op, ty, operands) => regs.binary(op, ty, operands)?,
                    Instruction::Unary {
                        op,
                        from,
                        to,
                        dst,
                        src,
                    } => regs[dst] = unary(op, from, to, regs[src]),
                    Instruction::Compare(test, ty, Operands { dst, left, right }) => {
                        regs[dst] = compare(test, ty, regs[left], regs[right]);
                    }

                    // Memory
                    Instruction::AddressOf(transfer) => {
                        regs[transfer.value] = regs.address(transfer);
                    }
                    Instruction::Load32(transfer) => {
                        regs[transfer.value] = memory.load(regs.address(transfer), 4)?.fitted(I32);
                    }
                    Instruction::Load(access, transfer) => {
                        regs[transfer.value] = load(memory, access, regs.address(transfer))?;
                    }
                    Instruction::Store32(transfer) => {
                        memory.store(regs.address(transfer), 4, regs[transfer.value])?;
                    }
                    Instruction::Store { bytes, transfer } => {
                        memory.store(regs.address(transfer), bytes.into(), regs[transfer.value])?;
                    }
                    Instruction::Clear { pointer, size } => memory.fill(regs[pointer], 0, size)?,
                    Instruction::CopyMemory { to, from, size } => {
                        memory.copy(regs[to], regs[from], size)?;
                    }
                    Instruction::Alloca {
                        dst,
                        size,
                        below,
                        name,
                    } => {
                        if let Some(below) = below {
                            memory.pop_to(memory.depth_at(regs[below].bits).max(frame.stack_depth));
                        }
                        let kind = Kind::Local(&frame.routine.dynamic_arrays[name as usize]);
                        regs[dst] = memory.push(kind, regs[size].bits as u64)?;
                    }
                    Instruction::VariadicArea(dst) => regs[dst] = frame.variadic_area,

                    // Checks
                    Instruction::CheckIndex { index, length } => {
                        let Value {
                            bits: index, unset, ..
                        } = regs[index];
                        if index as u64 >= length {
                            return Err(Fault::Index { index, length }.into());
                        }
                        if unset != 0 {
                            return Ok(Pause::UnsetIndex);
                        }
                    }
                    Instruction::Check(check, ty, Operands { dst, left, right }) => {
                        regs[dst] = strict::check(memory, check, ty, regs[left], regs[right])?;
                    }
                    Instruction::Forget(register) => regs[register] = Value::UNSET,
                    Instruction::ForgetSlot(register) => memory.forget(regs[register]),

                    // Control
                    Instruction::Jump(target) => break Jump { target, unset: 0 },
                    Instruction::BranchEq(ref fork) => {
                        break regs.branch(fork, |left, right| left.bits == right.bits);
                    }
                    Instruction::BranchLt(ref fork) => {
                        break regs.branch(fork, |left, right| left.bits < right.bits);
                    }
                    Instruction::Branch(test, ty, ref fork) => {
                        break regs.branch(fork, |left, right| holds(test, ty, left, right));
                    }
                    Instruction::Table(index, ref targets) => break table(regs[index], targets)?,
                    Instruction::Call(ref call) => return Ok(Pause::Call(call)),
                    Instruction::Return(results) => {
                        return Ok(Pause::Return(regs.results(results)));
                    }
                    Instruction::Unreachable => return Err(Fault::Unreachable.into()),
                    Instruction::Trap => return Err(Fault::Abort.into()),
                    Instruction::Asm => return Err(Fault::InlineAssembly.into()),
                }
            };

            let Jump { target, unset } = jump;
            self.counts[target as usize] += 1;
            if unset != 0 {
                return Ok(Pause::UnsetCondition { target });
            }

            *pc = target;
            if *steps == 0 {
                return Ok(Pause::OutOfSteps);
            }
            *steps -= 1;
        }
    }
}

/// The way out of a block.
struct Jump {
    target: Pc,
    /// The unset bytes of the values that chose the target.
    unset: u32,
}

/// The registers of one frame.
struct Registers<'a>(&'a mut [Value]);

impl Index<Register> for Registers<'_> {
    type Output = Value;

    #[inline(always)]
    fn index(&self, register: Register) -> &Value {
        &self.0[register.index()]
    }
}

impl IndexMut<Register> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Value {
        &mut self.0[register.index()]
    }
}

impl Registers<'_> {
    #[inline(always)]
    fn binary(&mut self, op: BinaryOp, ty: Type, operands: Operands) -> Step {
        self[operands.dst] = binary(op, ty, self[operands.left], self[operands.right])?;
        Ok(())
    }

    #[inline(always)]
    fn address(&self, transfer: Transfer) -> Value {
        self[transfer.base].plus(transfer.offset.into())
    }

    #[inline(always)]
    fn branch(&self, fork: &Fork, test: impl Fn(Value, Value) -> bool) -> Jump {
        let left = self[fork.left];
        let right = self[fork.right];
        let target = if test(left, right) {
            fork.then
        } else {
            fork.otherwise
        };
        Jump {
            target,
            unset: left.unset | right.unset,
        }
    }

    #[inline(always)]
    fn results(&self, registers: [Option<Register>; 2]) -> [Value; 2] {
        registers.map(|register| match register {
            Some(register) => self[register],
            None => Value::UNSET,
        })
    }
}

#[inline(always)]
fn table(index: Value, targets: &[Pc]) -> Step<Jump> {
    match targets.get(index.bits as usize) {
        Some(&target) => Ok(Jump {
            target,
            unset: index.unset,
        }),
        None => Err(Fault::Unreachable.into()),
    }
}

#[inline(always)]
fn load(memory: &Memory<'_>, access: Access, pointer: Value) -> Step<Value> {
    let sign_extended = |value: Value, width: u32| Value {
        bits: value.bits << (64 - width) >> (64 - width),
        ..value
    };

    Ok(match access {
        Access::U8 => memory.load(pointer, 1)?,
        Access::U16 => memory.load(pointer, 2)?,
        Access::I8 => sign_extended(memory.load(pointer, 1)?, 8),
        Access::I16 => sign_extended(memory.load(pointer, 2)?, 16),
        Access::Whole(ty @ (Type::I32 | Type::F32)) => memory.load(pointer, 4)?.fitted(ty),
        Access::Whole(_) => memory.load(pointer, 8)?,
    })
}
