//! Builds each group's base, and makes the members' users reach their values from it.

use super::candidates::Candidate;
use super::plan::Group;
use crate::codegen::bits::Position;
use crate::machine::{Function, Imm, Inst, Opcode, Reg, Type};

/// A register that is read in place of another, and what its users must add to their offsets.
#[derive(Clone, Copy)]
struct Replacement {
    base: Reg,
    distance: i64,
}

/// The members that nothing reads any more stay, for `dead_code` to find.
pub(super) fn rewrite(function: &mut Function, groups: &[Group]) {
    let mut replacements = vec![None; function.reg_count()];
    let mut bases = Vec::new();

    for group in groups {
        let inst = build_base(function, group);
        let base = inst.rd;
        bases.push((group.position, inst));

        for member in &group.members {
            let distance = member.value - group.base;
            if member.folds() || (distance == 0 && member.is_only_definition) {
                replacements[member.inst.rd.index()] = Some(Replacement { base, distance });
                continue;
            }

            let Inst { rd, origin, .. } = member.inst;
            function[member.position] = match distance {
                0 => Inst::copy(function.word(), rd, base, origin),
                _ => Inst::new(
                    Opcode::Addi,
                    [rd, base, Reg::ZERO],
                    Imm::Int(distance),
                    origin,
                ),
            };
        }
    }

    let replacement = |reg: Reg| replacements.get(reg.index()).copied().flatten();
    for inst in function.insts_mut() {
        if let Some(Replacement { base, .. }) = replacement(inst.rs2) {
            inst.rs2 = base;
        }
        if let Some(Replacement { base, distance }) = replacement(inst.rs1) {
            inst.rs1 = base;
            if let Imm::Int(offset) = &mut inst.imm {
                *offset += distance;
            }
        }
    }
    insert_all(function, bases);
}

/// An instruction like that of the lowest member, which puts the base in a new register.
fn build_base(function: &mut Function, group: &Group) -> Inst {
    let nearest = group.members.iter().min_by_key(|member| member.lowest);
    let Candidate { inst, value, .. } = *nearest.expect("a group has members");

    let imm = match inst.imm {
        Imm::Global(global, offset) => Imm::Global(global, offset + (group.base - value) as i32),
        _ => Imm::Int(group.base),
    };
    let ty = match imm {
        Imm::Int(number) if i32::try_from(number).is_ok() => Type::I32,
        _ => function.word(),
    };
    Inst {
        rd: function.new_virtual(ty, None),
        imm,
        origin: function[group.position].origin,
        ..inst
    }
}

/// Puts each instruction before the one that stands at its position.
fn insert_all(function: &mut Function, mut insts: Vec<(Position, Inst)>) {
    insts.sort_by_key(|&(position, _)| position);

    for in_block in insts.chunk_by(|a, b| a.0.block == b.0.block) {
        let code = &mut function.blocks[in_block[0].0.block];
        let mut pending = in_block.iter().peekable();

        for (index, old) in std::mem::take(&mut code.insts).into_iter().enumerate() {
            while let Some(&(_, new)) = pending.next_if(|(it, _)| it.index == index) {
                code.insts.push(new);
            }
            code.insts.push(old);
        }
    }
}
