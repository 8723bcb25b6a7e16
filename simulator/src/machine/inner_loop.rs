//! The inner loop. It runs instructions for as long as nothing is unusual, and leaves the first one
//! that is to [`Machine::step`], untouched.
//!
//! So the checks cost little here: one test of the registers that an instruction reads, one of the
//! register that it writes, and one of the flags of the bytes that it touches.

use super::instruction::{Instruction, Load, Op, Width};
use super::registers::Register;
use super::{Machine, position};

impl Machine {
    pub(super) fn run_ordinary(&mut self, code: &[Instruction], budget: u64) {
        let mut counts = std::mem::take(&mut self.counts);
        let counts_of_code = &mut counts[..code.len()];

        let mut pc = self.pc;
        let mut left = budget;
        while left > 0
            && let Some(instruction) = code.get(position(pc))
            && (instruction.reads & self.registers.suspect).is_empty()
            && let Some(next) = self.execute_ordinary(instruction, pc)
        {
            counts_of_code[position(pc)] += 1;
            left = left.wrapping_sub(1);
            pc = next;
        }

        self.pc = pc;
        self.executed += budget - left;
        self.counts = counts;
    }

    /// The address of the next instruction, or `None` if nothing was done.
    #[inline(always)]
    fn execute_ordinary(&mut self, instruction: &Instruction, pc: u64) -> Option<u64> {
        let a = self.registers.bits(instruction.rs1);
        let b = self.registers.bits(instruction.rs2);
        let immediate = instruction.immediate as u64;

        match instruction.op {
            Op::Compute(op) => {
                let result = op.apply(a, b.wrapping_add(immediate));
                self.registers.write_result(instruction, pc, result);
            }
            Op::MoveStack(op) => {
                let old_sp = self.sp();
                let result = op.apply(a, b.wrapping_add(immediate));
                self.registers.write_result(instruction, pc, result);
                self.release_stack(old_sp);
            }
            Op::Float(op, precision) => {
                let operands = [a, b, self.registers.bits(instruction.rs3)];
                let result = self
                    .floats
                    .execute(op, precision, immediate as u8, operands)?;
                self.registers.write_result(instruction, pc, result);
            }
            Op::Load(load) => {
                let result = self.load_ordinary(load, a.wrapping_add(immediate))?;
                self.registers.write_result(instruction, pc, result);
            }
            Op::Store(width) => self.store_ordinary(width, a.wrapping_add(immediate), b)?,

            Op::Branch(condition) if condition.holds(a, b) => {
                self.last_jump = pc;
                return Some(pc.wrapping_add(immediate));
            }
            Op::Branch(_) => {}
            Op::Jump => return self.jump_ordinary(instruction, pc, pc.wrapping_add(immediate)),
            Op::JumpRegister if !self.is_return_in_disguise(a.wrapping_add(immediate) & !1) => {
                return self.jump_ordinary(instruction, pc, a.wrapping_add(immediate) & !1);
            }
            Op::Return if self.may_return(a) => {
                self.leave();
                self.last_jump = pc;
                return Some(a);
            }
            _ => return None,
        }
        Some(pc.wrapping_add(4))
    }

    #[inline(always)]
    fn load_ordinary(&self, load: Load, address: u64) -> Option<u64> {
        if self.is_below_sp(address) {
            return None;
        }

        let bits = match load {
            Load::Byte | Load::UnsignedByte => self.memory.load_ordinary::<1>(address),
            Load::Half | Load::UnsignedHalf => self.memory.load_ordinary::<2>(address),
            Load::Word | Load::UnsignedWord | Load::Float => {
                self.memory.load_ordinary::<4>(address)
            }
            Load::Double => self.memory.load_ordinary::<8>(address),
        };
        Some(load.extend(bits?))
    }

    #[inline(always)]
    fn store_ordinary(&mut self, width: Width, address: u64, bits: u64) -> Option<()> {
        match width {
            Width::Byte => self.memory.store_ordinary::<1>(address, bits),
            Width::Half => self.memory.store_ordinary::<2>(address, bits),
            Width::Word => self.memory.store_ordinary::<4>(address, bits),
            Width::Double => self.memory.store_ordinary::<8>(address, bits),
        }
    }

    #[inline(always)]
    fn jump_ordinary(&mut self, instruction: &Instruction, pc: u64, target: u64) -> Option<u64> {
        if instruction.rd == Register::RA {
            if !self.may_call() {
                return None;
            }
            self.enter(pc, pc + 4);
        }

        self.registers.write_result(instruction, pc, pc + 4);
        self.last_jump = pc;
        Some(target)
    }
}
