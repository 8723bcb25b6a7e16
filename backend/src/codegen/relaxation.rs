//! Branch relaxation: lengthens the branches and jumps that might not reach their targets.
//!
//! A branch reaches 4 KiB each way, and `j` 1 MiB. A branch to a target that is farther away is
//! inverted, to skip over a jump. A jump beyond 1 MiB builds its address in a register.
//! In the example, `* 2000 times` stands for 2000 copies of the line.
//!
//! ```before
//! B0:
//!     beq     a0, a1, B2 else B1
//! B1:
//!     addi    a0, a0, 1 * 2000 times
//!     j       B2
//! B2:
//!     ret
//! ```
//! ```after
//! B0:
//!     bne     a0, a1, B3
//!     j       B2
//! B3:
//! B1:
//!     addi    a0, a0, 1 * 2000 times
//! B2:
//!     ret
//! ```
//!
//! Lengthening one branch moves other targets away, so assemblers repeat the work until nothing
//! changes. Here every instruction is measured at its longest, and one pass is enough.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::code::Entry;
use crate::machine::{Block, Imm, Inst, Opcode, Reg};

const BRANCH_REACH: u64 = 1 << 12;
const JUMP_REACH: u64 = 1 << 20;

const WORD_BYTES: u64 = 4;
/// A branch at its longest: the inverted branch, and a `jump` of two words.
const LONGEST_BRANCH_BYTES: u64 = 3 * WORD_BYTES;

/// A far jump may change the register `scratch`.
pub(super) fn relax(entries: Vec<Entry>, scratch: Reg) -> Vec<Entry> {
    if every_branch_reaches(&entries) {
        return entries;
    }

    let label_addresses = label_addresses(&entries);
    let mut next_label = label_addresses.keys().count();
    let mut relaxed = Vec::with_capacity(entries.len());
    let mut address = 0;

    for entry in entries {
        if let Entry::Inst(inst) = entry
            && let Imm::Label(target) = inst.imm
        {
            let distance = label_addresses[target].abs_diff(address) + LONGEST_BRANCH_BYTES;
            let jump = Entry::Inst(jump_for(inst, distance, scratch));

            if inst.op == Opcode::J {
                relaxed.push(jump);
            } else if distance < BRANCH_REACH {
                relaxed.push(entry);
            } else {
                let past_jump = Block::new(next_label);
                next_label += 1;

                let op = inst.op.inverted();
                let imm = Imm::Label(past_jump);
                let skip = Entry::Inst(Inst { op, imm, ..inst });
                relaxed.extend([skip, jump, Entry::Label(past_jump)]);
            }
        } else {
            relaxed.push(entry);
        }
        address += most_bytes(&entry, LONGEST_BRANCH_BYTES);
    }
    relaxed
}

/// Whether the function is so short that its last line is within reach of its first.
fn every_branch_reaches(entries: &[Entry]) -> bool {
    let before_last = entries.iter().rev().skip(1);
    let last_address: u64 = before_last.map(|entry| most_bytes(entry, WORD_BYTES)).sum();
    last_address + WORD_BYTES < BRANCH_REACH
}

fn label_addresses(entries: &[Entry]) -> SecondaryMap<Block, u64> {
    let mut addresses = SecondaryMap::new();
    let mut address = 0;
    for entry in entries {
        if let Entry::Label(label) = *entry {
            addresses[label] = address;
        }
        address += most_bytes(entry, LONGEST_BRANCH_BYTES);
    }
    addresses
}

/// The size of an entry, if a branch or a jump takes `branch_bytes`.
fn most_bytes(entry: &Entry, branch_bytes: u64) -> u64 {
    match entry {
        Entry::Label(_) => 0,
        Entry::Inst(inst) if matches!(inst.imm, Imm::Label(_)) => branch_bytes,
        Entry::Inst(inst) => u64::from(inst.most_words()) * WORD_BYTES,
    }
}

/// The shortest jump to the target of `inst`, which is `distance` bytes away.
fn jump_for(inst: Inst, distance: u64, scratch: Reg) -> Inst {
    if distance < JUMP_REACH {
        Inst::bare(Opcode::J, inst.imm, inst.origin)
    } else {
        let operands = [scratch, Reg::ZERO, Reg::ZERO];
        Inst::new(Opcode::Jump, operands, inst.imm, inst.origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{flattened, print_entries};
    use crate::doc_examples;

    fn branch_over(instructions: usize) -> Vec<Entry> {
        flattened(&format!(
            "B0:
                beq a0, a1, B2 else B1
            B1:
                addi a0, a0, 1 * {instructions} times
                j B2
            B2:
                ret"
        ))
    }

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            print_entries(&relax(flattened(text), Reg::T1))
        });
    }

    #[test]
    fn a_branch_within_reach_stays() {
        assert!(relax(branch_over(1000), Reg::T1) == branch_over(1000));
    }

    #[test]
    fn a_jump_beyond_a_megabyte_uses_the_scratch_register() {
        let entries = relax(branch_over(1 << 18), Reg::T1);
        let jump = print_entries(&entries[2..3]);
        assert_eq!(jump.trim(), "jump    B2, t1");
    }
}
