//! Takes a field of bits out of a register without building a mask for it.
//!
//! `andi` has room for 11 ones. A longer mask takes up to three instructions and a register. But a
//! shift left drops the bits above a field, and a shift right drops those below it:
//!
//! ```before
//! B0:
//!     srli    %shifted, a0, 4
//!     li      %mask, 65535
//!     and     a0, %shifted, %mask
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     slli    %0, a0, 44
//!     li      %mask, 65535
//!     srli    a0, %0, 48
//!     ret     {a0}
//! ```
//!
//! A byte that indexes a table is shifted once, not twice:
//!
//! ```before
//! B0:
//!     srliw   %shifted, a0, 16
//!     andi    %byte, %shifted, 255
//!     slli    a0, %byte, 2
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     srliw   %0, a0, 14
//!     andi    %1, %0, 1020
//!     mv      a0, %1
//!     ret     {a0}
//! ```

use rustc_hash::FxHashMap;

use super::links::{low_ones, repurpose, set_immediate, set_move};
use super::{Links, Position};
use crate::machine::Opcode::*;
use crate::machine::size::fits_short_immediate;
use crate::machine::{Function, Imm, Inst, Reg, fits_immediate};

/// A mask with more uses is built once and kept in a register.
const MOST_USES_OF_A_MASK: u32 = 2;

pub(crate) fn run(function: &mut Function) {
    let links = Links::new(function);
    let positions = Position::all(function);

    for rule in [scale_index, mask_then_shift, shift_then_mask, test_bits] {
        for &position in &positions {
            rule(function, &links, position);
        }
    }
    replace_lone_masks(function, &links);
}

/// An `and` with a constant, whose result is a link.
struct Masking {
    position: Position,
    mask: i64,
}

impl Masking {
    fn of(function: &Function, links: &Links, reg: Reg) -> Option<Self> {
        let position = links.link(reg)?;
        let mask = links.mask(function, &function[position])?;
        Some(Self { position, mask })
    }
}

/// `(x >> a & mask) << b` is `x >> (a - b) & (mask << b)`.
fn scale_index(function: &mut Function, links: &Links, position: Position) -> Option<()> {
    let scaling = function[position];
    let up = scaling.number().filter(|_| scaling.op == Slli)?;
    let Masking { position: at, mask } = Masking::of(function, links, scaling.rs1)?;

    let shift_position = links.link(function[at].rs1)?;
    let shift = function[shift_position];
    let is_right_shift = matches!(shift.op, Srli | Srliw | Srai | Sraiw);
    let down = shift.number().filter(|_| is_right_shift)?;
    if down <= up || up > 10 || !(0..2048 >> up).contains(&mask) {
        return None;
    }

    set_immediate(&mut function[shift_position], shift.op, down - up);
    set_immediate(&mut function[at], Andi, mask << up);
    set_move(&mut function[position]);
    repurpose(function, shift.rd);
    repurpose(function, scaling.rs1);
    Some(())
}

/// `(x & mask) << a`
fn mask_then_shift(function: &mut Function, links: &Links, position: Position) -> Option<()> {
    let shift = function[position];
    let word_bits = i64::from(function.word().bits());
    let room = match shift.op {
        Slli => word_bits,
        Slliw => 32,
        _ => return None,
    };

    let Masking { position: at, mask } = Masking::of(function, links, shift.rs1)?;
    let width = low_ones(mask)?;
    let up = shift.number()?;
    if fits_immediate(mask) || width + up >= room {
        return None;
    }

    set_immediate(&mut function[at], Slli, word_bits - width);
    set_immediate(&mut function[position], Srli, word_bits - width - up);
    repurpose(function, shift.rs1);
    Some(())
}

/// `x >> a & mask`
fn shift_then_mask(function: &mut Function, links: &Links, position: Position) -> Option<()> {
    let masking = function[position];
    let mask = links.mask(function, &masking)?;
    let width = low_ones(mask)?;

    let shift_position = links.link(masking.rs1)?;
    let shift = function[shift_position];
    let word_bits = i64::from(function.word().bits());
    let room = match shift.op {
        Srli | Srai => word_bits,
        Srliw | Sraiw => 32,
        _ => return None,
    };

    let top = shift.number()? + width;
    if fits_short_immediate(mask) || top > room || top == word_bits {
        return None;
    }

    set_immediate(&mut function[shift_position], Slli, word_bits - top);
    set_immediate(&mut function[position], Srli, word_bits - width);
    repurpose(function, shift.rd);
    Some(())
}

/// A branch on `x & mask` only needs the other bits shifted out, or its one bit shifted to the sign.
fn test_bits(function: &mut Function, links: &Links, position: Position) -> Option<()> {
    let branch = function[position];
    if !matches!(branch.op, Beq | Bne) || branch.rs2 != Reg::ZERO {
        return None;
    }
    let Masking { position: at, mask } = Masking::of(function, links, branch.rs1)?;
    if fits_immediate(mask) {
        return None;
    }

    let word_bits = i64::from(function.word().bits());
    let lowest = i64::from(mask.trailing_zeros());
    if let Some(width) = low_ones(mask) {
        set_immediate(&mut function[at], Slli, word_bits - width);
    } else if mask >> lowest == -1 {
        set_immediate(&mut function[at], Srli, lowest);
    } else if mask >> lowest == 1 {
        set_immediate(&mut function[at], Slli, word_bits - 1 - lowest);
        function[position].op = if branch.op == Bne { Blt } else { Bge };
    } else {
        return None;
    }
    repurpose(function, branch.rs1);
    Some(())
}

/// Turns `x & mask` into two shifts. In a loop the mask is built beforehand, and `and` is quicker.
fn replace_lone_masks(function: &mut Function, links: &Links) {
    let mut uses = FxHashMap::<i64, Vec<Position>>::default();
    for position in Position::all(function) {
        let mask = links.mask(function, &function[position]);
        if let Some(width) = mask.filter(|&it| !fits_immediate(it)).and_then(low_ones) {
            uses.entry(width).or_default().push(position);
        }
    }

    let mut replaced = Vec::new();
    for (width, positions) in uses {
        let is_outside_loops = |it: &Position| function.blocks[it.block].depth == 0;
        if positions.len() <= MOST_USES_OF_A_MASK as usize && positions.iter().all(is_outside_loops)
        {
            replaced.extend(positions.into_iter().map(|position| (position, width)));
        }
    }

    // Backwards, so that an insertion moves no position that is still to come.
    replaced.sort_unstable();
    for (position, width) in replaced.into_iter().rev() {
        let count = i64::from(function.word().bits()) - width;
        let raised = function.new_virtual(function.word(), None);
        let masking = &mut function[position];

        let operands = [raised, masking.rs1, Reg::ZERO];
        let raise = Inst::new(Slli, operands, Imm::Int(count), masking.origin);
        masking.rs1 = raised;
        set_immediate(masking, Srli, count);
        let insts = &mut function.blocks[position.block].insts;
        insts.insert(position.index, raise);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::run;
    use crate::codegen::testing::{check_example, check_unchanged, parse, print};

    #[test]
    fn the_examples_are_true() {
        check_example(file!(), run);
    }

    #[test]
    fn a_high_bit_is_tested_as_the_sign() {
        let mut function = parse(
            "B0:
                li %mask, 4096
                and %bit, a0, %mask
                bnez %bit, B0 else B1
            B1:
                ret",
        );
        run(&mut function);
        expect![[r#"
            B0:
                li      %mask, 4096
                slli    %1, a0, 51
                bltz    %1, B0 else B1
            B1:
                ret
        "#]]
        .assert_eq(&print(&function));
    }

    #[test]
    fn a_field_that_reaches_past_bit_31_keeps_its_w_shift() {
        check_unchanged(
            run,
            "B0:
                sraiw %shifted, a0, 28
                andi a0, %shifted, 255
                ret {a0}",
        );
    }
}
