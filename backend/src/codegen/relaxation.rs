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
//! changes. Here every branch is first taken to be at its longest. Those that reach even so are
//! short, which brings other targets nearer. So the result is right after any number of rounds.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::code::Entry;
use crate::machine::{Block, Function, Imm, Inst, Opcode, Reg};

const BRANCH_REACH: u64 = 1 << 12;
const JUMP_REACH: u64 = 1 << 20;

const ROUNDS: usize = 2;

const WORD_BYTES: u64 = 4;
/// A branch at its longest: the inverted branch, and a `jump` of two words.
const LONGEST_BRANCH_BYTES: u64 = 3 * WORD_BYTES;

/// No stage that rearranges blocks adds more than this to one, with its branches at their longest.
const MOST_ADDED_BYTES: u64 = 256;

/// Whether the function may come to need a `jump`. It errs towards yes.
pub(super) fn may_jump_far(function: &Function) -> bool {
    let words: u64 = function.insts().map(|it| u64::from(it.most_words())).sum();
    words * WORD_BYTES + function.blocks.len() as u64 * MOST_ADDED_BYTES >= JUMP_REACH
}

/// A far jump may change the register `scratch`.
pub(super) fn relax(entries: Vec<Entry>, scratch: Reg) -> Vec<Entry> {
    let mut sizes: Vec<_> = entries.iter().map(most_bytes).collect();
    if sizes.iter().sum::<u64>() < BRANCH_REACH {
        return entries;
    }

    for _ in 0..ROUNDS {
        for (position, inst, distance) in distances(&entries, &sizes) {
            sizes[position] = match distance {
                JUMP_REACH.. => LONGEST_BRANCH_BYTES,
                _ if distance < BRANCH_REACH || inst.op == Opcode::J => WORD_BYTES,
                _ => 2 * WORD_BYTES,
            };
        }
    }

    let labels = entries.iter().filter_map(|entry| match entry {
        Entry::Label(label) => Some(label.index() + 1),
        Entry::Inst(_) => None,
    });
    let mut next_label = labels.max().unwrap_or(0);
    let mut branches = distances(&entries, &sizes).into_iter().peekable();
    let mut relaxed = Vec::with_capacity(entries.len());

    for (position, entry) in entries.into_iter().enumerate() {
        match branches.next_if(|&(next, ..)| next == position) {
            Some((_, inst, distance)) if inst.op == Opcode::J => {
                relaxed.push(Entry::Inst(jump_for(inst, distance, scratch)));
            }
            Some((_, inst, distance @ BRANCH_REACH..)) => {
                let past_jump = Block::new(next_label);
                next_label += 1;

                let op = inst.op.inverted();
                let imm = Imm::Label(past_jump);
                let skip = Entry::Inst(Inst { op, imm, ..inst });
                let jump = Entry::Inst(jump_for(inst, distance, scratch));
                relaxed.extend([skip, jump, Entry::Label(past_jump)]);
            }
            _ => relaxed.push(entry),
        }
    }
    relaxed
}

/// Each branch and jump: its position, itself, and the most bytes that it may have to go.
fn distances(entries: &[Entry], sizes: &[u64]) -> Vec<(usize, Inst, u64)> {
    let mut label_addresses = SecondaryMap::<Block, u64>::new();
    let mut branches = Vec::new();
    let mut address = 0;

    for (position, entry) in entries.iter().enumerate() {
        match *entry {
            Entry::Label(label) => label_addresses[label] = address,
            Entry::Inst(inst) => {
                if let Imm::Label(target) = inst.imm {
                    branches.push((position, inst, address, target));
                }
            }
        }
        address += sizes[position];
    }

    let measure = |(position, inst, address, target): (usize, Inst, u64, Block)| {
        let distance = label_addresses[target].abs_diff(address);
        (position, inst, distance + LONGEST_BRANCH_BYTES)
    };
    branches.into_iter().map(measure).collect()
}

fn most_bytes(entry: &Entry) -> u64 {
    match entry {
        Entry::Label(_) => 0,
        Entry::Inst(inst) if matches!(inst.imm, Imm::Label(_)) => LONGEST_BRANCH_BYTES,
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
