//! The code model `medlow`: a symbol is reached by its absolute address, and not by its distance
//! from the instruction. So the code may run at another address than the linker gave it.
//!
//! ```before
//! B0:
//!     lla     a0, table
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     lui     a0, %hi(table)
//!     addi    a0, a0, %lo(table)
//!     ret     {a0}
//! ```
//!
//! In the same way `lw a0, counter` becomes `lui a0, %hi(counter)` and `lw a0, %lo(counter)(a0)`.

use crate::machine::{Format, Function, Imm, Inst, Opcode, Reg};

pub(super) fn run(function: &mut Function) {
    for block in function.blocks.values_mut() {
        let old = std::mem::take(&mut block.insts);
        for inst in old {
            match in_two_parts(inst) {
                Some(parts) => block.insts.extend(parts),
                None => block.insts.push(inst),
            }
        }
    }
}

/// A `lui` with the upper 20 bits of the address, and an instruction that adds the lower 12.
fn in_two_parts(inst: Inst) -> Option<[Inst; 2]> {
    let Imm::Global(..) = inst.imm else {
        return None;
    };
    let base = inst.address_temporary().unwrap_or(inst.rd);

    let mut lower = Inst { rs1: base, ..inst };
    match inst.op.format() {
        Format::Load => lower.rs2 = Reg::ZERO,
        Format::Store => lower.rd = Reg::ZERO,
        _ if matches!(inst.op, Opcode::Lla | Opcode::La) => lower.op = Opcode::Addi,
        _ => return None,
    }

    let regs = [base, Reg::ZERO, Reg::ZERO];
    Some([Inst::new(Opcode::Lui, regs, inst.imm, inst.origin), lower])
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::codegen::testing::check_example(file!(), super::run);
    }
}
