//! Removes needless reloads after register allocation: a small form of local value numbering.
//!
//! The allocator fetches a spilled value or a rematerialised constant before each use. This pass
//! walks forward through a block, and remembers which of those values each register still holds.
//! A second fetch is dropped, or becomes a move.
//!
//! ```before
//! slot0: Spill, 8 bytes
//! B0:
//!     sd      a0, slot0(sp)
//!     ld      a0, slot0(sp)
//!     ld      a1, slot0(sp)
//!     call    g {a0, a1}
//!     ld      a0, slot0(sp)
//!     ret     {a0}
//! ```
//! ```after
//! slot0: Spill, 8 bytes
//! B0:
//!     sd      a0, slot0(sp)
//!     mv      a1, a0
//!     call    g {a0, a1}
//!     ld      a0, slot0(sp)
//!     ret     {a0}
//! ```

use crate::Checkpoint;
use crate::machine::{Class, Format, Function, Imm, Inst, Opcode, Reg, RegSet, SlotRole, Type};

pub(super) fn run(function: &mut Function, checkpoint: Checkpoint<'_>) {
    for block in function.blocks.values_mut() {
        checkpoint();

        let mut contents = Contents::new();
        block.insts.retain_mut(|inst| {
            // Nothing has the address of a spill slot, so only spill code can change it.
            let is_spill_code = inst
                .slot()
                .is_some_and(|slot| function.slots[slot].role == SlotRole::Spill);
            let is_reload = is_spill_code && inst.op.format() == Format::Load;

            if is_reload || inst.is_constant() {
                let is_slow = is_spill_code || (inst.op == Opcode::Li && inst.most_words() > 1);
                let holders = contents.holders_of(Fetch::of(inst));
                if holders.contains(inst.rd) {
                    return false;
                }

                contents.record(inst.rd, Fetch::of(inst));
                if is_slow && let Some(holder) = holders.first() {
                    *inst = move_from(holder, inst);
                }
            } else if is_spill_code {
                contents.record_store(inst);
            } else {
                contents.known -= inst.defs().physical;
            }
            true
        });
    }
}

/// A move that does what the instruction `fetch` does, given that `holder` has the value.
fn move_from(holder: Reg, fetch: &Inst) -> Inst {
    let ty = match holder.class() {
        Class::Int => Type::I64,
        Class::Float if fetch.op == Opcode::Flw => Type::F32,
        Class::Float => Type::F64,
    };
    Inst {
        virtuals: fetch.virtuals,
        ..Inst::copy(ty, fetch.rd, holder, fetch.origin)
    }
}

/// A value, named by the instruction that would put it in a register.
#[derive(Clone, Copy, PartialEq)]
struct Fetch {
    op: Opcode,
    imm: Imm,
}

impl Fetch {
    fn of(inst: &Inst) -> Self {
        Self {
            op: inst.op,
            imm: inst.imm,
        }
    }
}

/// What the registers hold at one point of a block.
struct Contents {
    known: RegSet,
    /// Only the entries of `known` registers mean anything.
    values: [Fetch; Reg::PHYSICAL],
}

impl Contents {
    fn new() -> Self {
        let nothing = Fetch {
            op: Opcode::Li,
            imm: Imm::None,
        };
        Self {
            known: RegSet::EMPTY,
            values: [nothing; Reg::PHYSICAL],
        }
    }

    fn holders_of(&self, value: Fetch) -> RegSet {
        let holds_value = |reg: &Reg| self.values[reg.index()] == value;
        self.known.iter().filter(holds_value).collect()
    }

    fn record(&mut self, reg: Reg, value: Fetch) {
        self.known |= RegSet::of(reg);
        self.values[reg.index()] = value;
    }

    /// After a store to a spill slot, only the stored register is known to hold the slot's value.
    fn record_store(&mut self, store: &Inst) {
        let imm = store.imm;
        for reg in self.known.iter() {
            if self.values[reg.index()].imm == imm {
                self.known -= RegSet::of(reg);
            }
        }

        for ty in [Type::I32, Type::I64, Type::F32, Type::F64] {
            if store.op == Opcode::store(ty) {
                let op = Opcode::load(ty);
                self.record(store.rs2, Fetch { op, imm });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn remove_reloads(function: &mut Function) {
        run(function, &|| ());
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), remove_reloads);
    }

    #[test]
    fn a_store_makes_an_earlier_load_stale() {
        check_unchanged(
            remove_reloads,
            "slot0: Spill, 8 bytes
            B0:
                ld a0, slot0(sp)
                sd a1, slot0(sp)
                addi a1, a1, 1
                ld a0, slot0(sp)
                ret {a0, a1}",
        );
    }

    #[test]
    fn a_local_variable_may_change_through_a_pointer() {
        check_unchanged(
            remove_reloads,
            "slot0: Local, 8 bytes
            B0:
                ld a0, slot0(sp)
                sd zero, 0(a1)
                ld a0, slot0(sp)
                ret {a0}",
        );
    }
}
