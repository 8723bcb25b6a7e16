//! Proves an allocation right, knowing nothing of how it was found. The idea is that of regalloc2's
//! checker. It uses neither the allocator's liveness nor `uses()` and `defs()`.
//!
//! The old code and the new code run side by side, symbolically. At each point, every place of the
//! old code has a set of *holders*: the places of the new code that are sure to have its value.
//!
//! ```text
//! old                 new                  holders of %x
//! mv   %x, a0         sd   a0, slot0       a0, slot0
//! call g              call g               slot0
//!                     ld   t0, slot0       slot0, t0
//! neg  a0, %x         neg  a0, t0          right, since t0 is a holder
//! ```
//!
//! Moves, constants and spill code are *transfers*, which only carry values about. Every other
//! instruction must be in both versions, and each operand that it reads in the new code must hold
//! the one that it reads in the old. Where paths join, the sets are intersected.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::{Block, Format, Function, Imm, Inst, Opcode, Reg, RegSet, Slot, SlotRole};

pub(super) fn check(old: &Function, new: &Function) -> Result<(), String> {
    let mut state_at = FxHashMap::default();
    state_at.insert(Function::ENTRY, State::at_entry(old));

    let mut worklist = VecDeque::from([Function::ENTRY]);
    while let Some(block) = worklist.pop_front() {
        let mut state = state_at[&block].clone();
        if let Err(fault) = state.run_block(old, new, block) {
            return Err(format!("{} {block}: {fault}", old.name));
        }

        for &successor in &old.blocks[block].successors {
            let mut joined = state.clone();
            if let Some(known) = state_at.get(&successor) {
                joined.intersect(known);
                if joined == *known {
                    continue;
                }
            }

            state_at.insert(successor, joined);
            if !worklist.contains(&successor) {
                worklist.push_back(successor);
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Reg(Reg),
    Slot(Slot),
    /// It holds its value for ever.
    Constant(Opcode, Imm),
}

/// An instruction that only carries a value from one place to another.
#[derive(Clone, Copy)]
struct Transfer {
    to: Place,
    from: Place,
    /// Whether it carries only 32 bits.
    is_narrow: bool,
}

impl Transfer {
    fn of(function: &Function, inst: &Inst) -> Option<Self> {
        use Opcode::{Flw, FmvS, Fsw, Lw, Sw};

        // No pointer leads to these slots.
        let is_private = |slot: Slot| {
            matches!(
                function.slots[slot].role,
                SlotRole::Spill | SlotRole::Incoming
            )
        };
        let is_narrow = matches!(inst.op, Lw | Sw | Flw | Fsw | FmvS);
        let transfer = |to, from| {
            Some(Self {
                to,
                from,
                is_narrow,
            })
        };

        let rd = Place::Reg(inst.rd);
        match (inst.op.format(), inst.imm) {
            _ if inst.op.is_move() => transfer(rd, Place::Reg(inst.rs1)),
            _ if inst.is_constant() => transfer(rd, Place::Constant(inst.op, inst.imm)),
            (Format::Load, Imm::Slot(slot, 0)) if is_private(slot) => {
                transfer(rd, Place::Slot(slot))
            }
            (Format::Store, Imm::Slot(slot, 0)) if is_private(slot) => {
                transfer(Place::Slot(slot), Place::Reg(inst.rs2))
            }
            _ => None,
        }
    }
}

/// An instruction that does real work, with the transfers just before it.
struct Stretch {
    transfers: Vec<Transfer>,
    inst: Inst,
}

fn stretches(function: &Function, block: Block) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let mut transfers = Vec::new();
    for &inst in &function.blocks[block].insts {
        match Transfer::of(function, &inst) {
            Some(transfer) => transfers.push(transfer),
            None => {
                let transfers = std::mem::take(&mut transfers);
                stretches.push(Stretch { transfers, inst });
            }
        }
    }
    stretches
}

/// What is known at one point.
#[derive(Clone, Default, PartialEq)]
struct State {
    /// A place of the old code that has no entry has no value yet, so anything may stand for it.
    holders: FxHashMap<Place, FxHashSet<Place>>,
}

impl State {
    /// The physical registers, the stack arguments and the constants are the same in both versions.
    fn at_entry(old: &Function) -> Self {
        let mut places: Vec<_> = (0..Reg::PHYSICAL).map(Reg::new).map(Place::Reg).collect();
        for inst in old.insts() {
            if let Some(Transfer { from, .. }) = Transfer::of(old, inst)
                && !matches!(from, Place::Reg(_))
            {
                places.push(from);
            }
        }

        let mut state = Self::default();
        for place in places {
            state.holders.insert(place, FxHashSet::from_iter([place]));
        }
        state
    }

    fn intersect(&mut self, other: &Self) {
        for (&place, theirs) in &other.holders {
            let ours = self.holders.entry(place).or_insert_with(|| theirs.clone());
            ours.retain(|holder| theirs.contains(holder));
        }
    }

    fn run_block(&mut self, old: &Function, new: &Function, block: Block) -> Result<(), String> {
        let old_stretches = stretches(old, block);
        let new_stretches = stretches(new, block);
        if old_stretches.len() != new_stretches.len() {
            return Err("an instruction was added or lost".into());
        }

        for (before, after) in old_stretches.iter().zip(&new_stretches) {
            for &transfer in &after.transfers {
                self.transfer_in_new(old, transfer);
            }
            for &transfer in &before.transfers {
                self.transfer_in_old(transfer);
            }
            self.check_operands(&before.inst, &after.inst)?;
            self.define_results(&before.inst, &after.inst);
        }
        Ok(())
    }

    /// The destination becomes a holder of all that the source holds, and of nothing else.
    fn transfer_in_new(&mut self, old: &Function, transfer: Transfer) {
        for (&place, holders) in &mut self.holders {
            let is_wide =
                matches!(place, Place::Reg(reg) if reg.is_virtual() && old[reg].ty.bytes() == 8);
            let loses_bits = is_wide && transfer.is_narrow;

            if holders.contains(&transfer.from) && !loses_bits {
                holders.insert(transfer.to);
            } else {
                holders.remove(&transfer.to);
            }
        }
    }

    /// The destination gets the holders of the source.
    fn transfer_in_old(&mut self, transfer: Transfer) {
        if let Some(holders) = self.holders.get(&transfer.from) {
            self.holders.insert(transfer.to, holders.clone());
        } else {
            self.holders.remove(&transfer.to);
        }
    }

    fn check_operands(&self, before: &Inst, after: &Inst) -> Result<(), String> {
        let is_allocated = !after.operands().into_iter().any(Reg::is_virtual);
        if before.op != after.op || before.imm != after.imm || !is_allocated {
            return Err(format!("{before:?} became {after:?}"));
        }

        self.check_read(before.op, before.rs1, after.rs1)?;
        self.check_read(before.op, before.rs2, after.rs2)?;
        if let Imm::Passes(_, passed) = before.imm
            && before.op != Opcode::AsmOut
        {
            for reg in passed.iter() {
                self.check_read(before.op, reg, reg)?;
            }
        }
        Ok(())
    }

    fn check_read(&self, op: Opcode, value: Reg, holder: Reg) -> Result<(), String> {
        match self.holders.get(&Place::Reg(value)) {
            Some(holders) if !holders.contains(&Place::Reg(holder)) => {
                let mnemonic = op.mnemonic();
                Err(format!(
                    "`{mnemonic}` reads {holder}, which may not hold {value}"
                ))
            }
            _ => Ok(()),
        }
    }

    fn define_results(&mut self, before: &Inst, after: &Inst) {
        if before.op.is_call() {
            for reg in RegSet::CALLER_SAVED.iter() {
                self.define(reg, reg);
            }
        }
        if let (Opcode::AsmOut, Imm::Passes(_, changed)) = (before.op, before.imm) {
            for reg in changed.iter() {
                self.define(reg, reg);
            }
        }
        if before.rd != Reg::ZERO {
            self.define(before.rd, after.rd);
        }
    }

    /// The old code computes a new `value`, and the new code puts it in `holder`.
    fn define(&mut self, value: Reg, holder: Reg) {
        let holder = Place::Reg(holder);
        for holders in self.holders.values_mut() {
            holders.remove(&holder);
        }
        self.holders
            .insert(Place::Reg(value), FxHashSet::from_iter([holder]));
    }
}
