//! Drops the extensions and masks whose work nothing sees. LLVM calls this *demanded bits*.
//!
//! A backward analysis finds how many low bits of each register can reach a store, a branch or a
//! call. Below, `sh` needs 16 bits of `%sum`, and so the addition needs only 16 bits of `%short`.
//!
//! ```before
//! B0:
//!     slli    %raised, a1, 48
//!     srai    %short, %raised, 48
//!     addw    %sum, %short, a2
//!     sh      %sum, 0(a0)
//!     ret
//! ```
//! ```after
//! B0:
//!     mv      %0, a1
//!     mv      %short, %0
//!     add     %sum, %short, a2
//!     sh      %sum, 0(a0)
//!     ret
//! ```
//!
//! Afterwards, the bits of a register above those that are demanded may be anything.

use super::links::{repurpose, set_immediate, set_move};
use super::{Links, Position};
use crate::machine::Opcode::*;
use crate::machine::{Function, Inst, Reg, fits_immediate};

const ALL_BITS: i64 = 64;
/// A shift reads at most this many bits of its count.
const COUNT_BITS: i64 = 6;

pub(crate) fn run(function: &mut Function) {
    let links = Links::new(function);
    let positions = Position::all(function);
    let demanded = analyse(function, &links, &positions);

    for &position in &positions {
        let bits = demanded[function[position].rd.index()];
        if (1..i64::from(function.word().bits())).contains(&bits) {
            drop_shifts(function, &links, position, bits);
        }
    }
    for &position in &positions {
        let bits = demanded[function[position].rd.index()];
        if (1..i64::from(function.word().bits())).contains(&bits) {
            simplify(function, &links, position, bits);
        }
    }
}

/// For each register, how many of its low bits matter. The worklist starts from none.
fn analyse(function: &Function, links: &Links, positions: &[Position]) -> Vec<i64> {
    let initial = |reg: Reg| if reg.is_virtual() { 0 } else { ALL_BITS };
    let mut demanded: Vec<_> = function.regs().map(initial).collect();

    let mut definitions = positions.to_vec();
    definitions.sort_by_key(|&position| function[position].rd);

    let mut worklist = positions.to_vec();
    while let Some(position) = worklist.pop() {
        let inst = &function[position];
        let mask = links.mask(function, inst);
        let needs = operand_bits(inst, mask, demanded[inst.rd.index()]);

        for (reg, bits) in [inst.rs1, inst.rs2].into_iter().zip(needs) {
            if bits > demanded[reg.index()] {
                demanded[reg.index()] = bits;

                let first = definitions.partition_point(|&it| function[it].rd < reg);
                let rest = definitions[first..].iter();
                worklist.extend(rest.take_while(|&&it| function[it].rd == reg));
            }
        }
    }
    demanded
}

/// How many low bits of `rs1` and of `rs2` decide the low `bits` of the result.
fn operand_bits(inst: &Inst, mask: Option<i64>, bits: i64) -> [i64; 2] {
    let width = if inst.op.is_word_sized() {
        32
    } else {
        ALL_BITS
    };
    let bits = bits.min(width);
    let count = inst.number().unwrap_or(0);

    match inst.op {
        And | Andi if let Some(mask) = mask => {
            let mask_bits = ALL_BITS - i64::from(mask.leading_zeros());
            [bits.min(mask_bits), ALL_BITS]
        }
        // A carry only moves upward.
        Add | Addw | Addi | Addiw | Sub | Subw | Neg | Negw | Mul | Mulw => [bits; 2],
        Mv | SextW | Not | And | Or | Ori | Xor | Xori => [bits; 2],

        Slli | Slliw => [(bits - count).max(0), 0],
        Srli | Srliw | Srai | Sraiw => [(bits + count).min(width), 0],
        Sll | Sllw => [bits, COUNT_BITS],
        Srl | Srlw | Sra | Sraw => [width, COUNT_BITS],

        SextB => [bits.min(8), 0],
        SextH | ZextH => [bits.min(16), 0],
        ZextW => [bits.min(32), 0],

        Sb => [ALL_BITS, 8],
        Sh => [ALL_BITS, 16],
        Sw => [ALL_BITS, 32],
        _ => [width; 2],
    }
}

/// Shifting left and back by the same count changes only the upper bits.
fn drop_shifts(function: &mut Function, links: &Links, position: Position, bits: i64) {
    let second = function[position];
    let (Srli | Srai, Some(count)) = (second.op, second.number()) else {
        return;
    };
    let Some(first_position) = links.link(second.rs1) else {
        return;
    };

    let first = function[first_position];
    let is_pair = first.op == Slli && first.imm == second.imm;
    if is_pair && bits + count <= function.word().bits().into() {
        set_move(&mut function[first_position]);
        set_move(&mut function[position]);
        repurpose(function, first.rd);
    }
}

/// Takes the cheapest instruction that gives the same low `bits`.
fn simplify(function: &mut Function, links: &Links, position: Position, bits: i64) {
    let inst = function[position];
    let shortened = |value: i64| value << (ALL_BITS - bits) >> (ALL_BITS - bits);
    let mask = links.mask(function, &inst).map(shortened);
    let constant = links.constant(function, inst.rs2).map(shortened);
    let small = constant.filter(|&value| fits_immediate(value));
    let count = inst.number().unwrap_or(0);

    let place = &mut function[position];
    match inst.op {
        And | Andi if mask == Some(-1) => set_move(place),
        SextB if bits <= 8 => set_move(place),
        SextH | ZextH if bits <= 16 => set_move(place),
        SextW | ZextW if bits <= 32 => set_move(place),

        And | Andi if let Some(mask) = mask.filter(|&mask| fits_immediate(mask)) => {
            set_immediate(place, Andi, mask);
        }
        Or if let Some(value) = small => set_immediate(place, Ori, value),
        Xor if let Some(value) = small => set_immediate(place, Xori, value),
        Add | Addw if let Some(value) = small.filter(|_| bits <= 32) => {
            set_immediate(place, Addi, value);
        }

        // The plain instructions have more short forms.
        Addw if bits <= 32 => place.op = Add,
        Slliw if bits <= 32 => place.op = Slli,
        Srliw if bits + count <= 32 => place.op = Srli,
        Sraiw if bits + count <= 32 => place.op = Srai,
        _ => {}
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
    fn a_shift_right_brings_upper_bits_down() {
        check_unchanged(
            run,
            "B0:
                andi %byte, a1, 255
                srli %half, %byte, 1
                sb %half, 0(a0)
                ret",
        );
    }

    #[test]
    fn a_branch_reads_the_whole_register_round_a_loop() {
        check_unchanged(
            run,
            "B0:
                li %i, 0
                j B1
            B1:
                sb %i, 0(a0)
                addi %next, %i, 1
                andi %i, %next, 255
                bnez %i, B1 else B2
            B2:
                ret",
        );
    }
}
