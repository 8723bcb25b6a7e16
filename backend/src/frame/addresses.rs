//! Turns each mention of a slot into an offset from `sp` or from the frame pointer.
//!
//! An offset has 12 bits. A larger one is split, and its upper part is added in a register first.
//!
//! ```before
//! slot0: Local, 8000 bytes
//! slot1: Local, 4000 bytes
//! B0:
//!     sd      a0, slot1(sp)
//!     sd      a0, slot0(sp)
//!     addi    a0, sp, slot0
//!     ret     {a0}
//! ```
//! ```after
//! slot0: Local, 8000 bytes
//! slot1: Local, 4000 bytes
//! B0:
//!     sd      a0, 0(sp)
//!     li      t0, 4096
//!     add     t0, sp, t0
//!     sd      a0, -96(t0)
//!     li      a0, 4000
//!     add     a0, sp, a0
//!     ret     {a0}
//! ```

use super::Frame;
use crate::machine::{
    Class, Format, Function, Imm, Inst, Opcode, Origin, Reg, fits_immediate, split_immediate,
};

pub(super) fn resolve(function: &mut Function, frame: &Frame) {
    for block in function.blocks.keys() {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut new = Vec::with_capacity(old.len());

        for inst in old {
            match inst.imm {
                Imm::Slot(slot, within_slot) => {
                    let address = frame.address(function, slot);
                    let (base, start) = address.expect("a slot that is used has been placed");
                    frame.push_at(inst, base, start + i64::from(within_slot), &mut new);
                }
                // An outgoing argument has no slot, but its offset may be too large as well.
                Imm::Int(offset) if inst.rs1 == Reg::SP && inst.op.format() == Format::Store => {
                    frame.push_at(inst, Reg::SP, offset, &mut new);
                }
                _ => new.push(inst),
            }
        }
        function.blocks[block].insts = new;
    }
}

impl Frame {
    /// Writes a load, a store or an `addi` with the address `offset(base)`.
    fn push_at(&self, inst: Inst, base: Reg, offset: i64, out: &mut Vec<Inst>) {
        let at = |rs1, offset| {
            let imm = Imm::Int(offset);
            Inst { rs1, imm, ..inst }
        };

        if inst.op == Opcode::Addi {
            self.push_add(inst.rd, base, offset, inst.origin, out);
            let last = out.last_mut().expect("an address takes an instruction");
            last.virtuals = inst.virtuals;
        } else if fits_immediate(offset) {
            out.push(at(base, offset));
        } else {
            // An integer load can build the address in the register that it is about to write.
            let is_integer_load = inst.rd != Reg::ZERO && inst.rd.class() == Class::Int;
            let temporary = if is_integer_load {
                inst.rd
            } else {
                self.scratch
            };

            let (high, low) = split_immediate(offset);
            self.push_add(temporary, base, high, inst.origin, out);
            out.push(at(temporary, low));
        }
    }

    /// Writes `rd = base + value` in as few instructions as it takes, which may be none.
    pub(super) fn push_add(
        &self,
        rd: Reg,
        base: Reg,
        value: i64,
        origin: Origin,
        out: &mut Vec<Inst>,
    ) {
        let mut push = |op, operands, imm| out.push(Inst::new(op, operands, imm, origin));

        if !fits_immediate(value) {
            let temporary = if rd == Reg::SP { self.scratch } else { rd };
            push(
                Opcode::Li,
                [temporary, Reg::ZERO, Reg::ZERO],
                Imm::Int(value),
            );
            push(Opcode::Add, [rd, base, temporary], Imm::None);
        } else if value != 0 {
            push(Opcode::Addi, [rd, base, Reg::ZERO], Imm::Int(value));
        } else if rd != base {
            push(Opcode::Mv, [rd, base, Reg::ZERO], Imm::None);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::codegen::testing::check_example;
    use crate::frame::slots;

    #[test]
    fn the_example_is_true() {
        check_example(file!(), |function| {
            let frame = slots::lay_out(function, glassc_hir::CodeOptions::of(function.target));
            super::resolve(function, &frame);
        });
    }
}
