//! Drops the extensions and masks that cannot change their operands, given the operands' ranges.
//!
//! Below, the sum of two bytes has at most 9 bits. So the mask and the pair of shifts both do
//! nothing, and the addition needs no `w` form. `add` is short with any registers, and `addw` is not.
//!
//! ```before
//! B0:
//!     lbu     %x, 0(a0)
//!     lbu     %y, 1(a0)
//!     addw    %sum, %x, %y
//!     andi    %masked, %sum, 1023
//!     slli    %raised, %masked, 32
//!     srli    a0, %raised, 30
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     lbu     %x, 0(a0)
//!     lbu     %y, 1(a0)
//!     add     %sum, %x, %y
//!     mv      %masked, %sum
//!     mv      %4, %masked
//!     slli    a0, %4, 2
//!     ret     {a0}
//! ```
//!
//! Every register keeps its value, but for the links. The stage relies on each
//! 32-bit integer being sign-extended, so it runs before those that end that rule.

use super::links::{low_ones, repurpose, set_immediate, set_move};
use super::ranges::{self, Range};
use super::{Links, Position};
use crate::analysis::Cfg;
use crate::machine::Opcode::*;
use crate::machine::{Function, Reg};

pub(crate) fn run(function: &mut Function, cfg: &Cfg) {
    let links = Links::new(function);
    let mut ranges = ranges::analyse(function, &links, cfg.reverse_postorder());
    let positions = Position::all(function);

    for &position in &positions {
        drop_mask(function, &links, &ranges, position);
        drop_w_form(function, &ranges, position);
    }

    // These change what a link holds, and so its range.
    for &position in &positions {
        join_shifts(function, &links, &mut ranges, position);
        widen_difference(function, &links, &mut ranges, position);
    }
}

fn drop_mask(function: &mut Function, links: &Links, ranges: &[Range], position: Position) {
    let inst = function[position];
    let kept = match links.mask(function, &inst).and_then(low_ones) {
        Some(bits) => Range::unsigned(bits),
        None if inst.op == SextW => Range::signed(32),
        None => return,
    };

    if ranges[inst.rs1.index()].is_within(kept) {
        set_move(&mut function[position]);
    }
}

/// The plain instructions have more short forms than those for 32 bits.
fn drop_w_form(function: &mut Function, ranges: &[Range], position: Position) {
    let inst = &mut function[position];
    let left = ranges[inst.rs1.index()];
    let right = ranges[inst.rs2.index()];
    let count = inst.number().unwrap_or(0);

    let word = Range::signed(32);
    let cannot_wrap = |min, max| Range { min, max }.is_within(word);
    inst.op = match inst.op {
        Sraiw if left.is_within(word) => Srai,
        Srliw if left.is_within(Range::unsigned(31)) => Srli,
        Slliw if cannot_wrap(left.min << count, left.max << count) => Slli,
        Addw if cannot_wrap(left.min + right.min, left.max + right.max) => Add,
        op => op,
    };
}

/// A shift left that loses no bit, and a shift right after it, are one shift or none.
fn join_shifts(function: &mut Function, links: &Links, ranges: &mut [Range], position: Position) {
    let second = function[position];
    let Some(first_position) = links.link(second.rs1) else {
        return;
    };
    let first = function[first_position];
    let (Slli, Some(up), Some(down)) = (first.op, first.number(), second.number()) else {
        return;
    };

    let kept_bits = i64::from(function.word().bits()) - up;
    let kept = match second.op {
        Srli => Range::unsigned(kept_bits),
        Srai => Range::signed(kept_bits),
        _ => return,
    };
    if !ranges[first.rs1.index()].is_within(kept) {
        return;
    }

    set_move(&mut function[first_position]);
    repurpose(function, first.rd);
    ranges[first.rd.index()] = ranges[first.rs1.index()];

    match up - down {
        0 => set_move(&mut function[position]),
        left @ 1.. => set_immediate(&mut function[position], Slli, left),
        left => set_immediate(&mut function[position], second.op, -left),
    }
}

/// A difference that is only tested for zero may have all 64 bits. `combine` can then drop it.
fn widen_difference(
    function: &mut Function,
    links: &Links,
    ranges: &mut [Range],
    position: Position,
) {
    let test = function[position];
    let tests_for_zero = matches!(test.op, Beq | Bne) && test.rs2 == Reg::ZERO;
    let Some(def) = links.link(test.rs1).filter(|_| tests_for_zero) else {
        return;
    };

    let difference = function[def];
    let is_word = |reg: Reg| ranges[reg.index()].is_within(Range::signed(32));
    if difference.op == Subw && is_word(difference.rs1) && is_word(difference.rs2) {
        function[def].op = Sub;
        repurpose(function, difference.rd);
        ranges[difference.rd.index()] = Range::signed(64);
    }
}

#[cfg(test)]
mod tests {
    use crate::codegen::testing::{check_example, check_unchanged};
    use crate::machine::Function;

    fn run(function: &mut Function) {
        super::run(function, &function.cfg());
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), run);
    }

    #[test]
    fn a_counter_may_outgrow_its_first_value() {
        check_unchanged(
            run,
            "B0:
                li %i, 0
                j B1
            B1:
                andi a0, %i, 255
                addi %i, %i, 1
                j B1",
        );
    }

    #[test]
    fn a_negative_number_needs_its_zero_extension() {
        check_unchanged(
            run,
            "B0:
                lb %x, 0(a0)
                slli %raised, %x, 32
                srli a0, %raised, 32
                srliw a1, %x, 1
                ret {a0, a1}",
        );
    }
}
