//! Instruction combining, after Davidson and Fraser: an instruction absorbs the one that defined
//! its operand earlier in the block, if one RISC-V instruction can do the work of both.
//!
//! Selection looks at one IR instruction at a time, so it misses these pairs. The absorbed
//! definitions stay, for `dead_code` to find.
//!
//! ```before
//! B0:
//!     mv      %p, a0
//!     mv      %limit, a1
//!     addi    %field, %p, 8
//!     ld      %x, 4(%field)
//!     slt     %less, %x, %limit
//!     bnez    %less, B1 else B2
//! B1:
//!     ret
//! B2:
//!     ebreak
//! ```
//! ```after
//! B0:
//!     mv      %p, a0
//!     mv      %limit, a1
//!     addi    %field, %p, 8
//!     ld      %x, 12(%p)
//!     slt     %less, %x, %limit
//!     blt     %x, %limit, B1 else B2
//! B1:
//!     ret
//! B2:
//!     ebreak
//! ```

use crate::machine::Opcode::*;
use crate::machine::{Function, Imm, Inst, Reg, fits_immediate};

pub(super) fn run(function: &mut Function) {
    apply(function, absorb);
}

/// Replaces each instruction by what `rule` makes of it, for as long as that is anything.
pub(super) fn apply(
    function: &mut Function,
    rule: impl Fn(Inst, &Definitions<'_>) -> Option<Inst>,
) {
    let use_counts = function.use_counts();
    let mut written_at = vec![0; function.reg_count()];
    let mut block_start = 1;

    for block in function.blocks.values_mut() {
        for index in 0..block.insts.len() {
            let definitions = Definitions {
                insts: &block.insts,
                block_start,
                written_at: &written_at,
                use_counts: &use_counts,
            };
            let mut inst = block.insts[index];
            while let Some(combined) = rule(inst, &definitions) {
                inst = combined;
            }

            block.insts[index] = inst;
            written_at[inst.rd.index()] = block_start + index;
        }
        block_start += block.insts.len();
    }
}

/// The definitions before one point of a block.
///
/// Positions count the instructions of the whole function from 1. So a position below
/// `block_start` is in another block, and nothing has to be cleared between blocks.
pub(super) struct Definitions<'a> {
    insts: &'a [Inst],
    block_start: usize,
    /// The position of each register's latest definition, or 0.
    written_at: &'a [usize],
    use_counts: &'a [u32],
}

impl Definitions<'_> {
    /// The instruction that defined `reg`, if it may be absorbed here.
    pub(super) fn of(&self, reg: Reg) -> Option<Inst> {
        let position = self.written_at[reg.index()];
        if !reg.is_virtual() || position < self.block_start {
            return None;
        }

        let def = self.insts[position - self.block_start];
        if def.is_constant() {
            return Some(def);
        }

        // The code is not in SSA form, so an operand may have been written since.
        let is_unchanged = |operand: Reg| {
            operand == Reg::ZERO
                || (operand.is_virtual() && self.written_at[operand.index()] < position)
        };
        // Reading the operands here makes them live longer. That pays only if the definition dies.
        let dies = self.use_counts[reg.index()] == 1;
        (dies && is_unchanged(def.rs1) && is_unchanged(def.rs2)).then_some(def)
    }
}

/// One instruction that does the work of `inst` and of the definition of one of its operands.
fn absorb(inst: Inst, definitions: &Definitions<'_>) -> Option<Inst> {
    if let Some(def) = definitions.of(inst.rs2)
        && def.op == Li
        && def.imm == Imm::Int(0)
    {
        let rs2 = Reg::ZERO;
        return Some(Inst { rs2, ..inst });
    }

    if inst.op == Add
        && let Some(def) = definitions.of(inst.rs2)
        && def.op == Neg
    {
        let rs2 = def.rs1;
        return Some(Inst {
            op: Sub,
            rs2,
            ..inst
        });
    }

    let def = definitions.of(inst.rs1)?;
    let rs1 = def.rs1;
    if def.op == Mv && rs1.is_virtual() && inst.op != Mv {
        Some(Inst { rs1, ..inst })
    } else if matches!(inst.op, Beq | Bne) && inst.rs2 == Reg::ZERO {
        absorb_comparison(inst, def, definitions)
    } else {
        absorb_immediate(inst, def, definitions)
    }
}

/// Joins two additions of constants, or two shifts by constants.
fn absorb_immediate(inst: Inst, def: Inst, definitions: &Definitions<'_>) -> Option<Inst> {
    let Imm::Int(second) = inst.imm else {
        return None;
    };
    let adds_offset = inst.op.accesses_memory() || inst.op == Addi;
    let combined = |op, imm| {
        let rs1 = def.rs1;
        Some(Inst {
            op,
            rs1,
            imm,
            ..inst
        })
    };

    match (def.op, def.imm, inst.op) {
        (Addi, Imm::Int(first), op) if adds_offset && fits_immediate(first + second) => {
            combined(op, Imm::Int(first + second))
        }
        (Addi, Imm::Slot(slot, first), op) if adds_offset => {
            combined(op, Imm::Slot(slot, first.checked_add(second as i32)?))
        }
        (Addiw, Imm::Int(first), Addiw) if fits_immediate(first + second) => {
            combined(Addiw, Imm::Int(first + second))
        }
        // After a shift by 32 or more the value fits in 32 bits, so `sraiw` acts as `srai`.
        (Srai, Imm::Int(first @ 32..), Sraiw) | (Srai, Imm::Int(first), Srai)
            if first + second < 64 =>
        {
            combined(Srai, Imm::Int(first + second))
        }
        // A zero extension that is then scaled: `(x << 32 >> 32) << n` is `x << 32 >> (32 - n)`.
        (Srli, Imm::Int(32), Slli) if second < 32 && clears_low_half(definitions.of(def.rs1)?) => {
            combined(Srli, Imm::Int(32 - second))
        }
        _ => None,
    }
}

/// Turns a test of a comparison's result against zero into a branch that compares.
fn absorb_comparison(branch: Inst, def: Inst, definitions: &Definitions<'_>) -> Option<Inst> {
    let taken_if_nonzero = match def.op {
        Slt => Blt,
        Sltu => Bltu,
        Snez | Xor | Sub => Bne,
        Seqz => Beq,
        Xori if def.imm == Imm::Int(1) && gives_zero_or_one(definitions.of(def.rs1)?) => Beq,
        _ => return None,
    };

    let op = match branch.op {
        Bne => taken_if_nonzero,
        _ => taken_if_nonzero.inverted(),
    };
    Some(Inst {
        op,
        rs1: def.rs1,
        rs2: def.rs2,
        ..branch
    })
}

fn clears_low_half(inst: Inst) -> bool {
    inst.op == Slli && inst.imm == Imm::Int(32)
}

fn gives_zero_or_one(inst: Inst) -> bool {
    matches!(
        inst.op,
        Slt | Sltu | Slti | Sltiu | Seqz | Snez | FeqS | FeqD
    )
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
    fn a_definition_whose_operand_has_changed_is_not_absorbed() {
        check_unchanged(
            run,
            "B0:
                addi %field, %p, 8
                ld %p, 0(%p)
                sd %p, 0(%field)
                ret",
        );
    }

    #[test]
    fn an_offset_must_fit_in_twelve_bits() {
        check_unchanged(
            run,
            "B0:
                addi %field, %p, 2040
                ld a0, 8(%field)
                ret {a0}",
        );
    }

    #[test]
    fn a_definition_in_another_block_is_not_absorbed() {
        check_unchanged(
            run,
            "B0:
                addi %field, %p, 8
                j B1
            B1:
                ld a0, 0(%field)
                ret {a0}",
        );
    }
}
