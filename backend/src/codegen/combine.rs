//! Munches across IR instructions: an instruction absorbs the one that defined its operand, earlier in the block.
//!
//! The code is not in SSA form, so a definition counts only while none of its own operands has been written since.
//! Definitions that nothing reads any more are then removed.

use crate::machine::Opcode::*;
use crate::machine::{Format, Function, Imm, Inst, Reg, fits_immediate};

pub(super) fn run(function: &mut Function) {
    let (_, uses) = function.count_mentions();
    let mut written_at = vec![0; function.reg_count()];
    let mut start = 1;
    for block in function.blocks.values_mut() {
        for index in 0..block.insts.len() {
            let definition = |reg: Reg| {
                let time = written_at[reg.index()];
                let def = (reg.is_virtual() && time >= start).then(|| block.insts[time - start])?;
                let is_intact = |source: Reg| {
                    source == Reg::ZERO
                        || (source.is_virtual() && written_at[source.index()] < time)
                };
                // Reading the operands here makes them live longer, which pays only if the definition dies.
                let pays = uses[reg.index()] == 1 || def.is_constant();
                (pays && (def.is_constant() || (is_intact(def.rs1) && is_intact(def.rs2))))
                    .then_some(def)
            };
            let mut inst = block.insts[index];
            while let Some(better) = absorb(inst, definition) {
                inst = better;
            }
            block.insts[index] = inst;
            written_at[inst.rd.index()] = start + index;
        }
        start += block.insts.len();
    }
    remove_unread(function);
}

fn absorb(inst: Inst, definition: impl Fn(Reg) -> Option<Inst>) -> Option<Inst> {
    if definition(inst.rs2).is_some_and(|def| (def.op, def.imm) == (Li, Imm::Int(0))) {
        return Some(Inst {
            rs2: Reg::ZERO,
            ..inst
        });
    }
    let def = definition(inst.rs1)?;
    let with = |op, imm| {
        Some(Inst {
            op,
            rs1: def.rs1,
            imm,
            ..inst
        })
    };
    let takes_offset = matches!(inst.op.format(), Format::Load | Format::Store) || inst.op == Addi;
    match (def.op, def.imm, inst.op, inst.imm) {
        (Mv, _, op, imm) if def.rs1.is_virtual() && op != Mv => with(op, imm),
        (Addi, Imm::Int(a), op, Imm::Int(b)) if takes_offset && fits_immediate(a + b) => {
            with(op, Imm::Int(a + b))
        }
        (Addi, Imm::Slot(slot, a), op, Imm::Int(b)) if takes_offset => {
            with(op, Imm::Slot(slot, a.checked_add(b as i32)?))
        }
        (Addiw, Imm::Int(a), Addiw, Imm::Int(b)) if fits_immediate(a + b) => {
            with(Addiw, Imm::Int(a + b))
        }
        (Srai, Imm::Int(a @ 32..), Sraiw, Imm::Int(b)) | (Srai, Imm::Int(a), Srai, Imm::Int(b))
            if a + b < 64 =>
        {
            with(Srai, Imm::Int(a + b))
        }
        // A zero extension that is then scaled.
        (Srli, Imm::Int(32), Slli, Imm::Int(b @ ..32)) => {
            definition(def.rs1).filter(|inner| (inner.op, inner.imm) == (Slli, Imm::Int(32)))?;
            with(Srli, Imm::Int(32 - b))
        }
        (_, _, Beq | Bne, _) if inst.rs2 == Reg::ZERO => {
            let taken_if_set = match def.op {
                Slt => Blt,
                Sltu => Bltu,
                Snez | Xor => Bne,
                Seqz => Beq,
                Xori if def.imm == Imm::Int(1) && definition(def.rs1).is_some_and(gives_truth) => {
                    Beq
                }
                _ => return None,
            };
            let op = if inst.op == Bne {
                taken_if_set
            } else {
                taken_if_set.inverted()
            };
            Some(Inst {
                op,
                rs1: def.rs1,
                rs2: def.rs2,
                ..inst
            })
        }
        _ => None,
    }
}

fn gives_truth(inst: Inst) -> bool {
    matches!(
        inst.op,
        Slt | Sltu | Slti | Sltiu | Seqz | Snez | FeqS | FeqD
    )
}

fn remove_unread(function: &mut Function) {
    let (_, mut uses) = function.count_mentions();
    let is_argument: Vec<_> = function
        .slots
        .values()
        .map(|slot| slot.role == crate::machine::SlotRole::Incoming)
        .collect();
    for block in function.blocks.values_mut().rev() {
        block.insts.reverse();
        block.insts.retain(|inst| {
            let reads_argument =
                matches!(inst.imm, Imm::Slot(slot, _) if is_argument[slot.as_u32() as usize]);
            let is_dead = inst.rd.is_virtual()
                && uses[inst.rd.index()] == 0
                && (inst.op.is_pure() || reads_argument);
            if is_dead {
                uses[inst.rs1.index()] -= 1;
                uses[inst.rs2.index()] -= 1;
            }
            !is_dead
        });
        block.insts.reverse();
    }
}
