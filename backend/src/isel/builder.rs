//! Appends instructions to the current block.
//!
//! The `set` methods write to a register that the caller names. The `compute` methods make a new
//! register for the result, and return it. Here the sum is a `set` and the constant a `compute`:
//!
//! ```before
//! function f(p: i64) -> i64 {
//! B0:
//!   q: i64 = address [p + 5000]
//!   return q
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   li      v0, 5000
//!   add     q, p, v0
//!   mv      a0, q
//!   ret
//! ```

use super::{Selector, ZERO};
use crate::machine::{Imm, Inst, Opcode, Reg, Type, fits_immediate};

impl Selector<'_> {
    pub(super) fn push(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    /// `regs` are `rd`, `rs1` and `rs2`.
    pub(super) fn emit(&mut self, op: Opcode, regs: [Reg; 3], imm: Imm) {
        self.push(Inst::new(op, regs, imm, self.origin));
    }

    /// Emits an instruction without operands.
    pub(super) fn emit_bare(&mut self, op: Opcode) {
        self.emit(op, [ZERO; 3], Imm::None);
    }

    pub(super) fn set(&mut self, op: Opcode, rd: Reg, rs1: Reg, rs2: Reg) {
        self.emit(op, [rd, rs1, rs2], Imm::None);
    }

    pub(super) fn set_immediate(&mut self, op: Opcode, rd: Reg, rs1: Reg, value: i64) {
        self.emit(op, [rd, rs1, ZERO], Imm::Int(value));
    }

    pub(super) fn move_reg(&mut self, ty: Type, to: Reg, from: Reg) {
        self.push(Inst::copy(ty, to, from, self.origin));
    }

    pub(super) fn compute(&mut self, op: Opcode, rs1: Reg, rs2: Reg) -> Reg {
        let rd = self.temporary(self.word);
        self.set(op, rd, rs1, rs2);
        rd
    }

    pub(super) fn compute_immediate(&mut self, op: Opcode, rs1: Reg, value: i64) -> Reg {
        let rd = self.temporary(self.word);
        self.set_immediate(op, rd, rs1, value);
        rd
    }

    /// `rd = rs1 + value`, for a value of any size.
    pub(super) fn add_constant(&mut self, rd: Reg, rs1: Reg, value: i64) {
        if value == 0 {
            self.move_reg(self.word, rd, rs1);
        } else if fits_immediate(value) {
            self.set_immediate(Opcode::Addi, rd, rs1, value);
        } else {
            let value = self.integer(value);
            self.set(Opcode::Add, rd, rs1, value);
        }
    }

    pub(super) fn temporary(&mut self, ty: Type) -> Reg {
        self.function.new_virtual(ty, None)
    }
}

#[cfg(test)]
mod tests {
    use crate::isel::testing::check_example;

    #[test]
    fn example() {
        check_example(file!());
    }
}
