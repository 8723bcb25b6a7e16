//! Uses the instructions of Zba and Zbb, each of which does the work of two or three others.
//!
//! This is instruction combining with more patterns, so `combine` finds the definitions. Those that
//! are absorbed stay, for `dead_code` to find.
//!
//! ```before
//! B0:
//!     mv      %array, a0
//!     mv      %i, a1
//!     slli    %offset, %i, 3
//!     add     %p, %array, %offset
//!     ld      %x, 0(%p)
//!     slli    %high, %x, 8
//!     srli    %low, %x, 56
//!     or      a0, %high, %low
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     mv      %array, a0
//!     mv      %i, a1
//!     slli    %offset, %i, 3
//!     sh3add  %p, %i, %array
//!     ld      %x, 0(%p)
//!     slli    %high, %x, 8
//!     srli    %low, %x, 56
//!     rori    a0, %x, 56
//!     ret     {a0}
//! ```

use glassc_hir::{Extension, Machine};

use super::combine::{self, Definitions};
use crate::machine::Opcode::{self, *};
use crate::machine::{Function, Imm, Inst, Reg};

pub(super) fn run(function: &mut Function, machine: &Machine) {
    let word_bits = i64::from(function.word().bits());

    if machine.has(Extension::Zba) {
        combine::apply(function, address_arithmetic);
    }
    if machine.has(Extension::Zbb) {
        combine::apply(function, |inst, definitions| {
            negated_logic(inst, definitions)
                .or_else(|| extension(inst, definitions, word_bits))
                .or_else(|| rotation(inst, definitions, word_bits))
        });
    }
}

/// `inst` with another operation and other operands.
fn becomes(inst: Inst, op: Opcode, [rs1, rs2]: [Reg; 2], imm: Imm) -> Inst {
    Inst::new(op, [inst.rd, rs1, rs2], imm, inst.origin)
}

/// Tries `pattern` with each operand of a commutative instruction: with its definition, and with
/// the other operand.
fn either_way(
    inst: Inst,
    definitions: &Definitions<'_>,
    pattern: impl Fn(Inst, Reg) -> Option<Inst>,
) -> Option<Inst> {
    let orders = [(inst.rs1, inst.rs2), (inst.rs2, inst.rs1)];
    let matched = |(absorbed, other)| pattern(definitions.of(absorbed)?, other);
    orders.into_iter().find_map(matched)
}

/// Zba scales an index by 2, 4 or 8 and adds it. On RV64 it also zero-extends an `unsigned` index.
fn address_arithmetic(inst: Inst, definitions: &Definitions<'_>) -> Option<Inst> {
    if let (Srli, Imm::Int(count @ 1..=32)) = (inst.op, inst.imm) {
        let raised = definitions.of(inst.rs1)?;
        if (raised.op, raised.imm) != (Slli, Imm::Int(32)) {
            return None;
        }

        let operands = [raised.rs1, Reg::ZERO];
        return Some(match count {
            32 => becomes(inst, ZextW, operands, Imm::None),
            _ => becomes(inst, SlliUw, operands, Imm::Int(32 - count)),
        });
    }
    if inst.op != Add {
        return None;
    }

    either_way(inst, definitions, |index, base| {
        let op = match (index.op, index.imm) {
            (Slli, Imm::Int(1)) => Sh1add,
            (Slli, Imm::Int(2)) => Sh2add,
            (Slli, Imm::Int(3)) => Sh3add,
            (ZextW, _) => AddUw,
            (SlliUw, Imm::Int(1)) => Sh1addUw,
            (SlliUw, Imm::Int(2)) => Sh2addUw,
            (SlliUw, Imm::Int(3)) => Sh3addUw,
            _ => return None,
        };
        Some(becomes(inst, op, [index.rs1, base], Imm::None))
    })
}

/// `x & ~y`, `x | ~y`, `x ^ ~y` and `~(x ^ y)`.
fn negated_logic(inst: Inst, definitions: &Definitions<'_>) -> Option<Inst> {
    let is_not = |inst: Inst| inst.op == Not || (inst.op == Xori && inst.imm == Imm::Int(-1));

    let op = match inst.op {
        And => Andn,
        Or => Orn,
        Xor => Xnor,
        _ if is_not(inst) => {
            let xor = definitions.of(inst.rs1).filter(|def| def.op == Xor)?;
            return Some(becomes(inst, Xnor, [xor.rs1, xor.rs2], Imm::None));
        }
        _ => return None,
    };
    either_way(inst, definitions, |def, other| {
        is_not(def).then(|| becomes(inst, op, [other, def.rs1], Imm::None))
    })
}

/// The extension of a `signed char`, a `short` or an `unsigned short`.
fn extension(inst: Inst, definitions: &Definitions<'_>, word_bits: i64) -> Option<Inst> {
    let extends = |op, source| becomes(inst, op, [source, Reg::ZERO], Imm::None);

    if inst.op == And {
        return either_way(inst, definitions, |mask, value| {
            ((mask.op, mask.imm) == (Li, Imm::Int(0xffff))).then(|| extends(ZextH, value))
        });
    }

    let (Srai | Srli, Imm::Int(count)) = (inst.op, inst.imm) else {
        return None;
    };
    let op = match (inst.op, word_bits - count) {
        (Srai, 8) => SextB,
        (Srai, 16) => SextH,
        (Srli, 16) => ZextH,
        _ => return None,
    };
    let raised = definitions.of(inst.rs1)?;
    ((raised.op, raised.imm) == (Slli, inst.imm)).then(|| extends(op, raised.rs1))
}

/// `x << n | x >> (width - n)`.
fn rotation(inst: Inst, definitions: &Definitions<'_>, word_bits: i64) -> Option<Inst> {
    if inst.op != Or {
        return None;
    }

    either_way(inst, definitions, |left, other| {
        let right = definitions
            .of(other)
            .filter(|right| right.rs1 == left.rs1)?;
        let (to_left, to_right, width) = match (left.op, right.op) {
            (Slli, Srli) => (Rori, Rori, word_bits),
            (Slliw, Srliw) => (Roriw, Roriw, 32),
            (Sll, Srl) => (Rol, Ror, word_bits),
            (Sllw, Srlw) => (Rolw, Rorw, 32),
            _ => return None,
        };
        let rotates = |op, shift: Inst| becomes(inst, op, [shift.rs1, shift.rs2], shift.imm);

        if let (Imm::Int(left_count), Imm::Int(right_count)) = (left.imm, right.imm) {
            return (left_count + right_count == width).then(|| rotates(to_right, right));
        }

        let left_count = Count::of(left.rs2, definitions, width);
        let right_count = Count::of(right.rs2, definitions, width);
        if left_count.reg != right_count.reg {
            return None;
        }
        match (left_count.is_negated, right_count.is_negated) {
            (false, true) => Some(rotates(to_left, left)),
            (true, false) => Some(rotates(to_right, right)),
            _ => None,
        }
    })
}

/// The count of a shift, modulo the width: a register, or minus that register.
struct Count {
    reg: Reg,
    is_negated: bool,
}

impl Count {
    /// Looks through the instructions that keep the remainder, or only negate it.
    fn of(reg: Reg, definitions: &Definitions<'_>, width: i64) -> Self {
        let is_multiple_of_width = |reg| match definitions.of(reg).map(|def| (def.op, def.imm)) {
            Some((Li, Imm::Int(value))) => value % width == 0,
            _ => reg == Reg::ZERO,
        };

        let mut count = Self {
            reg,
            is_negated: false,
        };
        while let Some(def) = definitions.of(count.reg) {
            let (operand, negates) = match (def.op, def.imm) {
                (Mv | SextW | ZextW, _) => (def.rs1, false),
                (Andi, Imm::Int(mask)) if !mask & (width - 1) == 0 => (def.rs1, false),
                (Neg | Negw, _) => (def.rs1, true),
                (Sub | Subw, _) if is_multiple_of_width(def.rs1) => (def.rs2, true),
                _ => break,
            };
            count.reg = operand;
            count.is_negated ^= negates;
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn with_both(function: &mut Function) {
        run(function, &Machine::parse("rv64i_zba_zbb", None).unwrap());
    }

    #[test]
    fn example() {
        check_example(file!(), with_both);
    }

    #[test]
    fn shifts_that_leave_a_gap_are_no_rotation() {
        check_unchanged(
            with_both,
            "B0:
                mv      %x, a0
                slli    %high, %x, 8
                srli    %low, %x, 24
                or      a0, %high, %low
                ret     {a0}",
        );
    }
}
