//! Turns ordered blocks into one list of labels and instructions (Appel, section 8.2).
//!
//! In a block, a branch has two targets. A real branch has one, and otherwise falls through to the
//! next line. So a branch to the next block is inverted, and a jump to the next block is left out.
//!
//! ```before
//! B0:
//!     blt     a0, a1, B1 else B2
//! B1:
//!     mv      a0, a1
//!     j       B2
//! B2:
//!     ret
//! ```
//! ```after
//! B0:
//!     bge     a0, a1, B2
//! B1:
//!     mv      a0, a1
//! B2:
//!     ret
//! ```

use cranelift_entity::PrimaryMap;

use super::code::Entry;
use crate::machine::{BasicBlock, Block, Function, Imm, Inst, Opcode};

/// Takes the blocks out of `function`.
pub(super) fn flatten(function: &mut Function, order: &[Block]) -> Vec<Entry> {
    let blocks = std::mem::take(&mut function.blocks);
    let mut entries = Vec::new();

    for (position, &block) in order.iter().enumerate() {
        let insts = &blocks[block].insts;
        let body = &insts[..insts.len() - 1];
        entries.push(Entry::Label(block));
        entries.extend(body.iter().copied().filter(is_written).map(Entry::Inst));

        let next = order.get(position + 1).copied();
        push_exit(&blocks, block, next, &mut entries);
    }
    entries
}

/// The marks around inline assembly have done their work by now.
fn is_written(inst: &Inst) -> bool {
    !matches!(inst.op, Opcode::AsmIn | Opcode::AsmOut)
}

/// Writes the exit of `block`, given the block that comes `next`.
fn push_exit(
    blocks: &PrimaryMap<Block, BasicBlock>,
    block: Block,
    next: Option<Block>,
    entries: &mut Vec<Entry>,
) {
    let code = &blocks[block];
    let exit = *code.exit();

    match code.successors[..] {
        [target] if exit.op == Opcode::J => push_jump(target, next, exit, entries),
        [mut taken, mut not_taken] if exit.op.is_branch() => {
            // If neither target is next, the one in the deeper loop gets the branch, and the other
            // pays for a jump as well.
            let is_deeper = blocks[not_taken].depth > blocks[taken].depth;
            let mut op = exit.op;
            if next == Some(taken) || (next != Some(not_taken) && is_deeper) {
                op = op.inverted();
                std::mem::swap(&mut taken, &mut not_taken);
            }

            let imm = Imm::Label(taken);
            entries.push(Entry::Inst(Inst { op, imm, ..exit }));
            push_jump(not_taken, next, exit, entries);
        }
        // It needs no instruction, but a label must stand before something.
        _ if exit.op == Opcode::Unreachable => {
            if code.insts.len() == 1 {
                let op = Opcode::Ebreak;
                entries.push(Entry::Inst(Inst { op, ..exit }));
            }
        }
        _ => entries.push(Entry::Inst(exit)),
    }
}

fn push_jump(target: Block, next: Option<Block>, exit: Inst, entries: &mut Vec<Entry>) {
    if next != Some(target) {
        let jump = Inst::bare(Opcode::J, Imm::Label(target), exit.origin);
        entries.push(Entry::Inst(jump));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::codegen::testing::{flattened, print_entries};
    use crate::doc_examples;

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| print_entries(&flattened(text)));
    }

    #[test]
    fn a_branch_needs_a_jump_if_neither_target_is_next() {
        let entries = flattened(
            "B0:
                blt a0, a1, B2 else B3
            B1:
                unreachable
            B2:
                ret
            B3:
                ret",
        );
        expect![[r#"
            B0:
                blt     a0, a1, B2
                j       B3
            B1:
                ebreak
            B2:
                ret
            B3:
                ret
        "#]]
        .assert_eq(&print_entries(&entries));
    }
}
