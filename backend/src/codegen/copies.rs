//! Copy propagation: an instruction reads the source of a move in place of its destination.
//!
//! A dropped extension leaves a move, which hides the real definition from the next stage.
//!
//! ```before
//! B0:
//!     lbu     %byte, 0(a0)
//!     mv      %word, %byte
//!     j       B1
//! B1:
//!     add     a0, %word, %word
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     lbu     %byte, 0(a0)
//!     mv      %word, %byte
//!     j       B1
//! B1:
//!     add     a0, %byte, %byte
//!     ret     {a0}
//! ```
//!
//! Both registers must have one definition. That of the source must dominate the move, and the move
//! the use. The source then cannot change between the move and the use.

use super::bits::{Links, Position};
use crate::analysis::Dominators;
use crate::machine::{Function, Opcode, Reg};

/// The moves stay, for `dead_code` to find.
pub(super) fn propagate(function: &mut Function, dominators: &Dominators) {
    let links = Links::new(function);
    let mut originals: Vec<_> = function.regs().collect();

    for &block in dominators.preorder() {
        for (index, inst) in function.blocks[block].insts.iter_mut().enumerate() {
            let is_set = |reg: Reg| {
                let here = Position { block, index };
                let definition = links.definition(reg);
                definition.is_some_and(|it| it != here && it.dominates(here, dominators))
            };

            for operand in [&mut inst.rs1, &mut inst.rs2] {
                if is_set(*operand) {
                    *operand = originals[operand.index()];
                }
            }
            if inst.op == Opcode::Mv && links.definition(inst.rd).is_some() && is_set(inst.rs1) {
                originals[inst.rd.index()] = inst.rs1;
            }
        }
    }

    // The views go on calling the value by its variable's name.
    for copy in function.virtual_regs() {
        let original = originals[copy.index()];
        if function[original].variable.is_none() {
            function[original].variable = function[copy].variable.clone();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn propagate(function: &mut Function) {
        super::propagate(function, &Dominators::new(&function.cfg()));
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), propagate);
    }

    #[test]
    fn a_copy_may_be_from_an_earlier_iteration() {
        check_unchanged(
            propagate,
            "B0:
                j B1
            B1:
                lw %new, 0(a0)
                beqz %new, B3 else B2
            B2:
                mv %last, %new
                j B3
            B3:
                sw %last, 4(a0)
                j B1",
        );
    }

    #[test]
    fn the_copy_of_a_counter_keeps_the_old_value() {
        check_unchanged(
            propagate,
            "B0:
                mv %i, a0
                mv %old, %i
                addi %i, %i, 1
                add a0, %old, %i
                ret {a0}",
        );
    }
}
