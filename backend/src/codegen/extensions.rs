//! Removes needless sign extensions on RV64, as LLVM's `RISCVOptWInstrs` does.
//!
//! A `sext.w` becomes a move, which the allocator can coalesce, in two cases:
//!
//! - Its operand is sign-extended already. Below, `lw` has extended `%x`.
//! - Only the low 32 bits of its result are read. Below, `sw` ignores the rest of `%b`.
//!
//! ```before
//! B0:
//!     lw      %x, 0(a0)
//!     sext.w  %a, %x
//!     sd      %a, 0(a1)
//!     ld      %y, 8(a0)
//!     sext.w  %b, %y
//!     sw      %b, 8(a1)
//!     ret
//! ```
//! ```after
//! B0:
//!     lw      %x, 0(a0)
//!     mv      %a, %x
//!     sd      %a, 0(a1)
//!     ld      %y, 8(a0)
//!     mv      %b, %y
//!     sw      %b, 8(a1)
//!     ret
//! ```

use crate::machine::Opcode::*;
use crate::machine::{Format, Function, Imm, Inst, Reg, Type};

pub(super) fn run(function: &mut Function) {
    if !function.insts().any(|inst| inst.op == SextW) {
        return;
    }

    let is_extended = extended_registers(function);
    let is_read_whole = registers_read_whole(function);

    for inst in function.insts_mut() {
        if inst.op == SextW && (is_extended[inst.rs1.index()] || !is_read_whole[inst.rd.index()]) {
            inst.op = Mv;
        }
    }
}

/// For each register, whether some instruction may read its upper 32 bits.
fn registers_read_whole(function: &Function) -> Vec<bool> {
    let mut is_read_whole = vec![false; function.reg_count()];
    for inst in function.insts() {
        // An extension that becomes a move passes all its operand's bits on.
        if !inst.op.is_word_sized() || inst.op == SextW {
            is_read_whole[inst.rs1.index()] = true;
        }
        if !inst.op.is_word_sized() && !matches!(inst.op, Sb | Sh | Sw) {
            is_read_whole[inst.rs2.index()] = true;
        }
    }
    is_read_whole
}

/// For each register, whether it always holds a sign-extended 32-bit value.
///
/// The analysis is optimistic: a register counts as extended until a definition shows otherwise.
fn extended_registers(function: &Function) -> Vec<bool> {
    // Registers that turned out not to be extended. Of the physical ones, only `zero` is.
    let mut worklist: Vec<Reg> = (1..Reg::PHYSICAL).map(Reg::new).collect();
    // For each register, those that are extended only if it is.
    let mut dependents = vec![Vec::new(); function.reg_count()];

    for inst in function.insts() {
        // An `I32` is always kept extended.
        if !inst.rd.is_virtual() || function[inst.rd].ty == Type::I32 {
            continue;
        }
        if keeps_extension(inst) {
            dependents[inst.rs1.index()].push(inst.rd);
            dependents[inst.rs2.index()].push(inst.rd);
        } else if !always_extends(inst) {
            worklist.push(inst.rd);
        }
    }

    let mut is_extended = vec![true; function.reg_count()];
    while let Some(reg) = worklist.pop() {
        is_extended[reg.index()] = false;
        worklist.append(&mut dependents[reg.index()]);
    }
    is_extended
}

/// Whether the result is sign-extended if the operands are.
fn keeps_extension(inst: &Inst) -> bool {
    matches!(inst.op, Mv | Not | And | Or | Xor | Ori | Xori)
}

/// Whether the result is sign-extended whatever the operands are.
fn always_extends(inst: &Inst) -> bool {
    match (inst.op, inst.imm) {
        (Li, Imm::Int(value)) => i32::try_from(value).is_ok(),
        (Andi, Imm::Int(mask)) => mask >= 0,
        (Srai, Imm::Int(count)) => count >= 32,
        (Srli, Imm::Int(count)) => count > 32,
        (op, _) => op.is_word_sized() || (op.format() == Format::Load && op != Ld),
    }
}

#[cfg(test)]
mod tests {
    use super::run;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), run);
    }

    #[test]
    fn one_wide_definition_keeps_the_extension() {
        check_unchanged(
            run,
            "B0:
                lw %x, 0(a0)
                beqz %x, B1 else B2
            B1:
                ld %wide, 8(a0)
                or %x, %x, %wide
                j B2
            B2:
                sext.w %y, %x
                mv a0, %y
                ret {a0}",
        );
    }

    #[test]
    fn a_zero_extension_is_not_a_sign_extension() {
        check_unchanged(
            run,
            "B0:
                srli %x, a0, 32
                sext.w %y, %x
                mv a0, %y
                ret {a0}",
        );
    }
}
