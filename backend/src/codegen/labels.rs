//! Tidies the labels, for the reader of the assembly.
//!
//! A label stays only if something jumps to it. Labels that stand together become the last of them,
//! whose block has the code. A label keeps its number, which is that of its block in the IR.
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
//!     beqz    a0, B4
//!     bnez    a1, B4
//!     li      a0, 1
//! B4:
//!     ret
//! ```

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::code::Entry;
use crate::machine::{Block, Imm, Opcode};

pub(super) fn tidy(entries: &mut Vec<Entry>, tables: &mut [Vec<Block>]) {
    clear_unused_tables(entries, tables);
    let targets = jump_targets(entries, tables);
    let survivors = remove_spare_labels(entries, &targets);

    for entry in entries {
        if let Entry::Inst(inst) = entry
            && let Imm::Label(target) = &mut inst.imm
        {
            *target = survivors[&*target];
        }
    }
    for target in tables.iter_mut().flatten() {
        *target = survivors[&*target];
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

/// Keeps one label at each place that is jumped to. Returns the one that stands for each of `targets`.
fn remove_spare_labels(
    entries: &mut Vec<Entry>,
    targets: &EntitySet<Block>,
) -> FxHashMap<Block, Block> {
    let mut survivors = FxHashMap::default();
    let mut next_label = None;
    for entry in entries.iter().rev() {
        let Entry::Label(label) = *entry else {
            next_label = None;
            continue;
        };

        let last_here = *next_label.get_or_insert(label);
        if targets.contains(label) {
            survivors.insert(label, last_here);
            survivors.insert(last_here, last_here);
        }
    }

    entries.retain(|entry| match entry {
        Entry::Inst(_) => true,
        Entry::Label(label) => survivors.get(label) == Some(label),
    });
    survivors
}

#[cfg(test)]
mod tests {
    use super::tidy;
    use crate::codegen::testing::{flattened, print_entries};
    use crate::doc_examples;

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            let mut entries = flattened(text);
            tidy(&mut entries, &mut []);
            print_entries(&entries)
        });
    }
}
