//! Removes needless sign extensions on RV64.
//!
//! `sext.w` becomes a move, which the allocator coalesces, if its operand is sign-extended already, or if every use
//! of its result reads only the low 32 bits.

use crate::machine::{Format, Function, Imm, Inst, Opcode, Reg, Type};

pub(super) fn remove(function: &mut Function) {
    if !function.insts().any(|inst| inst.op == Opcode::SextW) {
        return;
    }
    let (is_extended, mut is_read_whole) = (
        extended_registers(function),
        vec![false; function.reg_count()],
    );
    for inst in function.insts() {
        // An extension that is about to become a move passes all its operand's bits on.
        is_read_whole[inst.rs1.index()] |= !inst.op.is_word_sized() || inst.op == Opcode::SextW;
        is_read_whole[inst.rs2.index()] |=
            !inst.op.is_word_sized() && !matches!(inst.op, Opcode::Sb | Opcode::Sh | Opcode::Sw);
    }
    for inst in function
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.insts)
    {
        if inst.op == Opcode::SextW
            && (is_extended[inst.rs1.index()] || !is_read_whole[inst.rd.index()])
        {
            inst.op = Opcode::Mv;
        }
    }
}

/// The greatest fixed point: a register is taken to be sign-extended until one of its definitions shows otherwise.
fn extended_registers(function: &Function) -> Vec<bool> {
    let mut is_extended: Vec<_> = (0..function.reg_count())
        .map(|index| index == 0 || Reg::new(index).is_virtual())
        .collect();
    let (mut dependents, mut refuted) = (vec![Vec::new(); function.reg_count()], Vec::new());
    for inst in function
        .insts()
        .filter(|inst| inst.rd.is_virtual() && function[inst.rd].ty != Type::I32)
    {
        if matches!(
            inst.op,
            Opcode::Mv
                | Opcode::Not
                | Opcode::And
                | Opcode::Or
                | Opcode::Xor
                | Opcode::Ori
                | Opcode::Xori
        ) {
            dependents[inst.rs1.index()].push(inst.rd);
            dependents[inst.rs2.index()].push(inst.rd);
        } else if !always_extends(inst) {
            refuted.push(inst.rd);
        }
    }
    refuted.extend((1..Reg::PHYSICAL).map(Reg::new));
    while let Some(reg) = refuted.pop() {
        is_extended[reg.index()] = false;
        refuted.append(&mut dependents[reg.index()]);
    }
    is_extended
}

fn always_extends(inst: &Inst) -> bool {
    match (inst.op, inst.imm) {
        (Opcode::Li, Imm::Int(value)) => i32::try_from(value).is_ok(),
        (Opcode::Andi, Imm::Int(mask)) => mask >= 0,
        (Opcode::Srai, Imm::Int(count)) => count >= 32,
        (Opcode::Srli, Imm::Int(count)) => count > 32,
        (op, _) => op.is_word_sized() || (op.format() == Format::Load && op != Opcode::Ld),
    }
}
