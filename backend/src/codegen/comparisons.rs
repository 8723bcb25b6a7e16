//! Turns comparisons into tests against zero, since only `beqz` and `bnez` have short forms.
//!
//! ```before
//! B0:
//!     lbu     %c, 0(a0)
//!     li      %newline, 10
//!     beq     %c, %newline, B1 else B2
//! B1:
//!     bltu    zero, a1, B2 else B3
//! B2:
//!     ret
//! B3:
//!     ebreak
//! ```
//! ```after
//! B0:
//!     lbu     %c, 0(a0)
//!     addi    %1, %c, -10
//!     beqz    %1, B1 else B2
//! B1:
//!     bnez    a1, B2 else B3
//! B2:
//!     ret
//! B3:
//!     ebreak
//! ```
//!
//! The subtraction takes the place of the `li`, so a constant that is shared, or that is built
//! before a loop, stays.

use super::bits::{Links, Position};
use crate::machine::Opcode::{self, *};
use crate::machine::size::fits_short_immediate;
use crate::machine::{Function, Imm, Inst, Reg, fits_immediate};

pub(super) fn run(function: &mut Function) {
    let links = Links::new(function);

    for position in Position::all(function) {
        let inst = &mut function[position];
        match (inst.op, inst.rs1) {
            (Bltu, Reg::ZERO) => test_second_operand(inst, Bne),
            (Bgeu, Reg::ZERO) => test_second_operand(inst, Beq),
            (Beq | Bne, Reg::ZERO) => test_second_operand(inst, inst.op),
            (Beq | Bne, _) => subtract_constant(function, &links, position),
            (Seqz | Snez, _) => subtract_in_place_of_xor(function, &links, position),
            _ => {}
        }
    }
}

fn test_second_operand(branch: &mut Inst, op: Opcode) {
    branch.op = op;
    branch.rs1 = std::mem::replace(&mut branch.rs2, Reg::ZERO);
}

fn subtract_constant(function: &mut Function, links: &Links, position: Position) {
    let branch = function[position];
    let (Some(def), Some(value)) = (links.link(branch.rs2), links.constant(function, branch.rs2))
    else {
        return;
    };
    let is_just_before = def.block == position.block && def.index + 1 == position.index;
    if !is_just_before || !fits_immediate(value.wrapping_neg()) {
        return;
    }

    // A short `addi` overwrites its operand. A long one is only as good as a long `li`.
    if links.is_used_once(branch.rs1) || !fits_short_immediate(value) {
        let difference = branch.rs2;
        let operands = [difference, branch.rs1, Reg::ZERO];
        function[def] = Inst::new(Addi, operands, Imm::Int(-value), branch.origin);
        function[difference].ty = function.word();
        function[difference].variable = None;
        test_second_operand(&mut function[position], branch.op);
    }
}

/// `addi` has a short form, and `xori` has none.
fn subtract_in_place_of_xor(function: &mut Function, links: &Links, position: Position) {
    let difference = function[position].rs1;

    if let Some(def) = links.link(difference)
        && let (Xori, Some(value)) = (function[def].op, function[def].number())
        && fits_short_immediate(-value)
    {
        function[def].op = Addi;
        function[def].imm = Imm::Int(-value);
        function[difference].ty = function.word();
        function[difference].variable = None;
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
    fn a_constant_from_before_the_loop_stays() {
        check_unchanged(
            run,
            "B0:
                li %newline, 10
                j B1
            B1:
                lbu %c, 0(a0)
                bne %c, %newline, B1 else B2
            B2:
                ret",
        );
    }
}
