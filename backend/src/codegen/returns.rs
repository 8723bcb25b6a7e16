//! The returns of the functions that do not end with `ret`.
//!
//! An interrupt handler returns with the instruction of its privilege, such as `mret`. A naked
//! function has no instruction for it. As in gcc, it runs on past its last line:
//!
//! ```before
//! B0:
//!     beqz    a0, B2 else B1
//! B1:
//!     ret
//! B2:
//!     li      a0, 1
//!     ret
//! ```
//! ```after
//! B0:
//!     beqz    a0, B2
//! B1:
//!     j       B3
//! B2:
//!     li      a0, 1
//! B3:
//! ```

use cranelift_entity::EntityRef;
use glassc_hir::{LinkAttributes, Privilege};

use super::code::Entry;
use crate::machine::{Block, Function, Imm, Inst, Opcode};

pub(super) fn rewrite(
    entries: &mut Vec<Entry>,
    function: &mut Function,
    attributes: &LinkAttributes,
) {
    if attributes.is_naked {
        run_past_the_end(entries);
    } else if let Some(mode) = attributes.interrupt {
        from_interrupt(entries, function, mode);
    }
}

fn from_interrupt(entries: &mut [Entry], function: &mut Function, mode: Privilege) {
    let text = match mode {
        Privilege::User => "uret",
        Privilege::Supervisor => "sret",
        Privilege::Machine => "mret",
    };

    for inst in returns(entries) {
        *inst = function.literal(text, inst.origin);
    }
}

fn run_past_the_end(entries: &mut Vec<Entry>) {
    entries.pop_if(|last| matches!(last, Entry::Inst(inst) if inst.op == Opcode::Ret));

    let labels = entries.iter().filter_map(|entry| match entry {
        Entry::Label(label) => Some(label.index()),
        Entry::Inst(_) => None,
    });
    let end = Block::new(labels.max().map_or(0, |last| last + 1));

    for inst in returns(entries) {
        *inst = Inst::bare(Opcode::J, Imm::Label(end), inst.origin);
    }
    entries.push(Entry::Label(end));
}

fn returns(entries: &mut [Entry]) -> impl Iterator<Item = &mut Inst> {
    entries.iter_mut().filter_map(|entry| match entry {
        Entry::Inst(inst) if inst.op == Opcode::Ret => Some(inst),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use crate::codegen::testing::{flattened, print_entries};
    use crate::doc_examples;

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            let mut entries = flattened(text);
            super::run_past_the_end(&mut entries);
            print_entries(&entries)
        });
    }
}
