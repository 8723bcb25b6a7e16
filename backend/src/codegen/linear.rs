//! From blocks in their order to one list of labels and instructions.
//!
//! A jump to the next block is left out, and a branch is inverted to fall through. A branch that might not reach its
//! target skips over a jump that does. Only what is jumped to gets a label, and labels count up from 1.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::machine::{Block, Format, Function, Imm, Inst, Opcode, Reg};

const BRANCH_REACH: u64 = 1 << 12;
const JUMP_REACH: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Label(Block),
    Inst(Inst),
}

pub(super) fn flatten(function: &mut Function, order: &[Block], scratch: Reg) -> Vec<Entry> {
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut entries = Vec::new();
    for (position, &id) in order.iter().enumerate() {
        let mut insts = std::mem::take(&mut blocks[id].insts);
        let (exit, next) = (
            insts.pop().expect("a block ends with its exit"),
            order.get(position + 1).copied(),
        );
        let jump = |target| {
            (next != Some(target)).then(|| Inst::bare(Opcode::J, Imm::Label(target), exit.origin))
        };
        match blocks[id].successors[..] {
            [target] if exit.op == Opcode::J => insts.extend(jump(target)),
            [then, otherwise] if exit.op.format() == Format::Branch => {
                let inverts = next == Some(then)
                    || (next != Some(otherwise) && blocks[otherwise].depth > blocks[then].depth);
                let (op, taken, other) = if inverts {
                    (exit.op.inverted(), otherwise, then)
                } else {
                    (exit.op, then, otherwise)
                };
                insts.push(Inst {
                    op,
                    imm: Imm::Label(taken),
                    ..exit
                });
                insts.extend(jump(other));
            }
            // A label must stand before something.
            _ if exit.op == Opcode::Unreachable => insts.extend(insts.is_empty().then_some(Inst {
                op: Opcode::Ebreak,
                ..exit
            })),
            _ => insts.push(exit),
        }
        entries.push(Entry::Label(id));
        entries.extend(insts.into_iter().map(Entry::Inst));
    }
    let mut entries = relax(entries, blocks.len(), scratch);
    number_labels(&mut entries, &mut function.tables);
    entries
}

/// Distances are measured with every instruction at its longest, so one pass is enough.
fn relax(entries: Vec<Entry>, mut next_label: usize, scratch: Reg) -> Vec<Entry> {
    let measure = |branch_bytes: u64| {
        let size = move |entry: &Entry| match entry {
            Entry::Label(_) => 0,
            Entry::Inst(Inst {
                imm: Imm::Label(_), ..
            }) => branch_bytes,
            Entry::Inst(inst) => u64::from(inst.most_words()) * 4,
        };
        entries.iter().scan(0, move |end, entry| {
            Some(std::mem::replace(end, *end + size(entry)))
        })
    };
    if measure(4).last() < Some(BRANCH_REACH - 4) {
        return entries;
    }
    let starts: Vec<_> = measure(12).collect();
    let mut labels = SecondaryMap::<Block, u64>::new();
    for (entry, start) in entries.iter().zip(&starts) {
        if let Entry::Label(label) = entry {
            labels[*label] = *start;
        }
    }
    let mut out = Vec::with_capacity(entries.len());
    for (entry, start) in entries.into_iter().zip(starts) {
        let Entry::Inst(
            inst @ Inst {
                imm: Imm::Label(target),
                ..
            },
        ) = entry
        else {
            out.push(entry);
            continue;
        };
        let distance = labels[target].abs_diff(start) + 12;
        let (op, rd) = if distance < JUMP_REACH {
            (Opcode::J, Reg::ZERO)
        } else {
            (Opcode::Jump, scratch)
        };
        let jump = Entry::Inst(Inst::new(
            op,
            [rd, Reg::ZERO, Reg::ZERO],
            inst.imm,
            inst.origin,
        ));
        if inst.op == Opcode::J {
            out.push(jump);
        } else if distance < BRANCH_REACH {
            out.push(entry);
        } else {
            let past = Block::new(next_label);
            next_label += 1;
            out.extend([
                Entry::Inst(Inst {
                    op: inst.op.inverted(),
                    imm: Imm::Label(past),
                    ..inst
                }),
                jump,
                Entry::Label(past),
            ]);
        }
    }
    out
}

fn number_labels(entries: &mut Vec<Entry>, tables: &mut [Vec<Block>]) {
    let (mut is_target, mut is_used) = (
        SecondaryMap::<Block, bool>::new(),
        vec![false; tables.len()],
    );
    for entry in entries.iter() {
        match entry {
            Entry::Inst(Inst {
                imm: Imm::Label(target),
                ..
            }) => is_target[*target] = true,
            Entry::Inst(Inst {
                op: Opcode::Jr,
                imm: Imm::Table(table),
                ..
            }) => is_used[*table as usize] = true,
            _ => {}
        }
    }
    tables
        .iter_mut()
        .zip(is_used)
        .filter(|(_, is_used)| !is_used)
        .for_each(|(table, _)| table.clear());
    tables
        .iter()
        .flatten()
        .for_each(|target| is_target[*target] = true);

    let (mut numbers, mut count, mut follows_label) =
        (SecondaryMap::<Block, usize>::new(), 0, false);
    entries.retain(|entry| match *entry {
        Entry::Label(label) if !is_target[label] => false,
        Entry::Label(label) => {
            count += usize::from(!follows_label);
            numbers[label] = count;
            !std::mem::replace(&mut follows_label, true)
        }
        Entry::Inst(_) => {
            follows_label = false;
            true
        }
    });
    let mentions = entries.iter_mut().filter_map(|entry| match entry {
        Entry::Label(label)
        | Entry::Inst(Inst {
            imm: Imm::Label(label),
            ..
        }) => Some(label),
        Entry::Inst(_) => None,
    });
    mentions
        .chain(tables.iter_mut().flatten())
        .for_each(|label| *label = Block::new(numbers[*label]));
}
