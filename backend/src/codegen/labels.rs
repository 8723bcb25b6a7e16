//! Tidies the labels, for the reader of the assembly.
//!
//! A label stays only if something jumps to it. Labels that stand together become one, and the
//! numbers count up from 1.
//!
//! ```before
//! B0:
//!     beqz    a0, B3 else B1
//! B1:
//!     bnez    a1, B4 else B2
//! B2:
//!     li      a0, 1
//!     j       B3
//! B3:
//!     j       B4
//! B4:
//!     ret
//! ```
//! ```after
//!     beqz    a0, B1
//!     bnez    a1, B1
//!     li      a0, 1
//! B1:
//!     ret
//! ```

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use super::code::Entry;
use crate::machine::{Block, Imm, Opcode};

pub(super) fn number(entries: &mut Vec<Entry>, tables: &mut [Vec<Block>]) {
    clear_unused_tables(entries, tables);
    let targets = jump_targets(entries, tables);
    let numbers = remove_spare_labels(entries, &targets);

    let renumber = |label: &mut Block| *label = Block::new(numbers[*label]);
    for entry in entries {
        match entry {
            Entry::Label(label) => renumber(label),
            Entry::Inst(inst) => {
                if let Imm::Label(target) = &mut inst.imm {
                    renumber(target);
                }
            }
        }
    }
    for target in tables.iter_mut().flatten() {
        renumber(target);
    }
}

/// Empties the jump tables of blocks that turned out to be unreachable.
fn clear_unused_tables(entries: &[Entry], tables: &mut [Vec<Block>]) {
    let mut is_used = vec![false; tables.len()];
    for entry in entries {
        if let Entry::Inst(inst) = entry
            && inst.op == Opcode::Jr
            && let Imm::Table(table) = inst.imm
        {
            is_used[table as usize] = true;
        }
    }

    for (table, is_used) in tables.iter_mut().zip(is_used) {
        if !is_used {
            table.clear();
        }
    }
}

fn jump_targets(entries: &[Entry], tables: &[Vec<Block>]) -> EntitySet<Block> {
    let mut targets = EntitySet::new();
    for entry in entries {
        if let Entry::Inst(inst) = entry
            && let Imm::Label(target) = inst.imm
        {
            targets.insert(target);
        }
    }
    for &target in tables.iter().flatten() {
        targets.insert(target);
    }
    targets
}

/// Keeps one label at each place that is jumped to. Returns the new number of each of `targets`.
fn remove_spare_labels(
    entries: &mut Vec<Entry>,
    targets: &EntitySet<Block>,
) -> SecondaryMap<Block, usize> {
    let mut numbers = SecondaryMap::new();
    let mut count = 0;
    let mut follows_label = false;

    entries.retain(|entry| match *entry {
        Entry::Inst(_) => {
            follows_label = false;
            true
        }
        Entry::Label(label) if !targets.contains(label) => false,
        Entry::Label(label) if follows_label => {
            numbers[label] = count;
            false
        }
        Entry::Label(label) => {
            count += 1;
            numbers[label] = count;
            follows_label = true;
            true
        }
    });
    numbers
}

#[cfg(test)]
mod tests {
    use super::number;
    use crate::codegen::testing::{flattened, print_entries};
    use crate::doc_examples;

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            let mut entries = flattened(text);
            number(&mut entries, &mut []);
            print_entries(&entries)
        });
    }
}
