//! Lets a load extend its value in the way that its only user wants.
//!
//! ```before
//! B0:
//!     lw      %index, 0(a0)
//!     slli    %raised, %index, 32
//!     srli    a0, %raised, 30
//!     lb      %byte, 0(a1)
//!     andi    a1, %byte, 255
//!     ret     {a0, a1}
//! ```
//! ```after
//! B0:
//!     lwu     %0, 0(a0)
//!     mv      %1, %0
//!     slli    a0, %1, 2
//!     lbu     %2, 0(a1)
//!     mv      a1, %2
//!     ret     {a0, a1}
//! ```
//!
//! The load stays where it is and reads the same bytes, so it may be `volatile`.

use super::links::{low_ones, repurpose, set_immediate, set_move};
use super::{Links, Position};
use crate::machine::Opcode::{self, *};
use crate::machine::{Function, Reg};

pub(crate) fn run(function: &mut Function) {
    let links = Links::new(function);

    for position in Position::all(function) {
        let inst = function[position];
        if let Some(bits) = links.mask(function, &inst).and_then(low_ones) {
            if extend_load(function, &links, inst.rs1, bits, Srli) {
                set_move(&mut function[position]);
            }
        } else if matches!(inst.op, Srli | Srai) {
            replace_shifts(function, &links, position);
        }
    }
}

/// The pair of shifts that extends a loaded value may also scale it. That part stays.
fn replace_shifts(function: &mut Function, links: &Links, position: Position) {
    let second = function[position];
    let Some(first_position) = links.link(second.rs1) else {
        return;
    };
    let first = function[first_position];
    let (Slli, Some(up), Some(down)) = (first.op, first.number(), second.number()) else {
        return;
    };

    let bits = i64::from(function.word().bits()) - up;
    if up == 0 || down > up || !extend_load(function, links, first.rs1, bits, second.op) {
        return;
    }

    set_move(&mut function[first_position]);
    repurpose(function, first.rd);
    match up - down {
        0 => set_move(&mut function[position]),
        scale => set_immediate(&mut function[position], Slli, scale),
    }
}

/// If `reg` is a link from a load of so many `bits`, makes that fill the rest as `shift` does.
fn extend_load(function: &mut Function, links: &Links, reg: Reg, bits: i64, shift: Opcode) -> bool {
    let Some(position) = links.link(reg) else {
        return false;
    };

    function[position].op = match (function[position].op, bits, shift) {
        (Lb | Lbu, 8, Srai) => Lb,
        (Lb | Lbu, 8, _) => Lbu,
        (Lh | Lhu, 16, Srai) => Lh,
        (Lh | Lhu, 16, _) => Lhu,
        (Lw, 32, Srli) => Lwu,
        _ => return false,
    };
    repurpose(function, reg);
    true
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
    fn a_load_with_another_user_stays() {
        check_unchanged(
            run,
            "B0:
                lb %byte, 0(a0)
                andi a0, %byte, 255
                mv a1, %byte
                ret {a0, a1}",
        );
    }

    #[test]
    fn a_load_is_not_narrowed() {
        check_unchanged(
            run,
            "B0:
                lw %word, 0(a0)
                andi a0, %word, 255
                ret {a0}",
        );
    }
}
