//! What the code generator gives back: a list of labels and instructions, and where values are.

use crate::frame::Frame;
use crate::machine::{Block, Format, Function, Imm, Inst, Opcode, Reg, Slot, SlotRole};
use crate::regalloc::Home;

/// A function that is ready to be printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// Its registers, slots, symbols and jump tables. The blocks have become `entries`.
    pub function: Function,
    pub entries: Vec<Entry>,
    pub frame: Frame,
    /// Where each of [`Function::virtuals`] is kept.
    pub homes: Vec<Home>,
}

/// One line of assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Label(Block),
    Inst(Inst),
}

impl Code {
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Inst(inst) => Some(inst),
            Entry::Label(_) => None,
        })
    }

    /// The slot that a load or a store reaches directly, or whose address an `addi` takes.
    pub(crate) fn slot_at(&self, inst: &Inst) -> Option<Slot> {
        let Imm::Int(offset) = inst.imm else {
            return None;
        };
        if !inst.op.accesses_memory() && inst.op != Opcode::Addi {
            return None;
        }

        // The prologue and the epilogue are added after allocation, so they never had virtual
        // registers. They need their own search: in a large frame they run with `sp` elsewhere.
        if inst.virtuals == [Reg::ZERO; 3] {
            self.save_slot_at(inst, offset)
        } else {
            self.body_slot_at(inst.rs1, offset)
        }
    }

    /// The slot to which `inst` saves a register, or from which it restores one.
    fn save_slot_at(&self, inst: &Inst, offset: i64) -> Option<Slot> {
        let value = match inst.op.format() {
            Format::Store => inst.rs2,
            _ => inst.rd,
        };

        let slots = &self.function.slots;
        slots.keys().find(|&slot| {
            slots[slot].role == SlotRole::Saved(value)
                && inst.rs1 == Reg::SP
                && self.frame.save_offset(&slots[slot]) == Some(offset)
        })
    }

    /// The slot that holds the byte at `offset(base)` while the body runs.
    fn body_slot_at(&self, base: Reg, offset: i64) -> Option<Slot> {
        for (slot, info) in &self.function.slots {
            if !matches!(info.role, SlotRole::Saved(_))
                && let Some((slot_base, start)) = self.frame.address(&self.function, slot)
                && slot_base == base
                && (start..start + info.size as i64).contains(&offset)
            {
                return Some(slot);
            }
        }
        None
    }
}
