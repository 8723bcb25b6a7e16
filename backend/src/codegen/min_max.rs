//! If-conversion for Zbb: a branch that only chooses the smaller or the larger of its own operands
//! becomes `min` or `max`.
//!
//! ```before
//! B0:
//!     mv      %x, a0
//!     mv      %y, a1
//!     blt     %x, %y, B1 else B2
//! B1:
//!     mv      %larger, %y
//!     j       B3
//! B2:
//!     mv      %larger, %x
//!     j       B3
//! B3:
//!     mv      a0, %larger
//!     ret     {a0}
//! ```
//! ```after
//! B0:
//!     mv      %x, a0
//!     mv      %y, a1
//!     j       B1
//! B1:
//!     max     %larger, %x, %y
//!     j       B3
//! B2:
//!     mv      %larger, %x
//!     j       B3
//! B3:
//!     mv      a0, %larger
//!     ret     {a0}
//! ```
//!
//! One arm may be missing, as in `if (x < y) x = y;`. The arm that is not needed any more is left
//! for `dead_code` to find.

use crate::machine::Opcode::*;
use crate::machine::{BasicBlock, Block, Function, Imm, Inst, Reg};

pub(super) fn run(function: &mut Function) {
    let mut entry_counts = vec![0; function.blocks.len()];
    for block in function.blocks.values() {
        for successor in &block.successors {
            entry_counts[successor.as_u32() as usize] += 1;
        }
    }

    for block in function.blocks.keys() {
        let &[taken, not_taken] = &function.blocks[block].successors[..] else {
            continue;
        };

        for (arm, other) in [(taken, not_taken), (not_taken, taken)] {
            if entry_counts[arm.as_u32() as usize] == 1
                && let Some(choice) = choice(function, block, arm, other)
            {
                function.blocks[arm].insts[0] = choice;
                function.blocks[block].end_with_jump(arm);
                break;
            }
        }
    }
}

/// What a register holds, as far as one block shows.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Register(Reg),
    Constant(i64),
}

/// The instruction that can stand first in `arm`, so that `block` need never go to `other`.
fn choice(function: &Function, block: Block, arm: Block, other: Block) -> Option<Inst> {
    let head = &function.blocks[block];
    let branch = *head.exit();
    let (min, max) = match branch.op {
        Blt | Bge => (Min, Max),
        Bltu | Bgeu => (Minu, Maxu),
        _ => return None,
    };

    // The operands in their order, on the way to `arm`. If they are equal, either will do.
    let is_taken = head.successors[0] == arm;
    let (mut lesser, mut greater) = (branch.rs1, branch.rs2);
    if matches!(branch.op, Blt | Bltu) != is_taken {
        std::mem::swap(&mut lesser, &mut greater);
    }

    let copy = function.blocks[arm].insts[0];
    let chosen = copied_value(copy, head)?;
    let otherwise = other_value(function, head, arm, other)?;

    let operands = (value_at_end(lesser, head), value_at_end(greater, head));
    let op = if operands == (chosen, otherwise) {
        min
    } else if operands == (otherwise, chosen) {
        max
    } else {
        return None;
    };
    let regs = [copy.rd, branch.rs1, branch.rs2];
    Some(Inst::new(op, regs, Imm::None, branch.origin))
}

/// What the way through `other` puts in the register that `arm` writes first, if the two ways
/// differ in nothing else.
fn other_value(function: &Function, head: &BasicBlock, arm: Block, other: Block) -> Option<Value> {
    let own_code = &function.blocks[arm];
    let other_code = &function.blocks[other];
    let destination = own_code.insts[0].rd;

    if own_code.insts.len() == 2 && own_code.exit().op == J && own_code.successors[..] == [other] {
        return Some(value_at_end(destination, head));
    }

    let does_the_same = |(left, right): (&Inst, &Inst)| {
        (left.op, left.operands(), left.imm) == (right.op, right.operands(), right.imm)
    };
    let mut rests = own_code.insts.iter().zip(&other_code.insts).skip(1);
    let is_twin = other_code.insts[0].rd == destination
        && own_code.successors == other_code.successors
        && own_code.insts.len() == other_code.insts.len()
        && rests.all(does_the_same);
    copied_value(other_code.insts[0], head).filter(|_| is_twin)
}

/// What a move or an `li` copies, if it stands right after `head`.
fn copied_value(inst: Inst, head: &BasicBlock) -> Option<Value> {
    match (inst.op, inst.imm) {
        (Mv, _) => Some(value_at_end(inst.rs1, head)),
        (Li, Imm::Int(value)) => Some(Value::Constant(value)),
        _ => None,
    }
}

fn value_at_end(reg: Reg, block: &BasicBlock) -> Value {
    if reg == Reg::ZERO {
        return Value::Constant(0);
    }

    let last_definition = block.insts.iter().rfind(|inst| inst.rd == reg);
    match last_definition.map(|def| (def.op, def.imm)) {
        Some((Li, Imm::Int(value))) if reg.is_virtual() => Value::Constant(value),
        _ => Value::Register(reg),
    }
}

#[cfg(test)]
mod tests {
    use super::run;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn example() {
        check_example(file!(), run);
    }

    #[test]
    fn an_arm_that_does_more_stays() {
        check_unchanged(
            run,
            "B0:
                mv      %x, a0
                mv      %y, a1
                blt     %x, %y, B1 else B2
            B1:
                mv      %x, %y
                sd      %x, 0(%y)
                j       B2
            B2:
                mv      a0, %x
                ret     {a0}",
        );
    }
}
