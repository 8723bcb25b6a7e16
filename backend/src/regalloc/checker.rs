//! Proves an allocation right, knowing nothing of how it was found.
//!
//! The code before and the code after run side by side, symbolically. The fact at each point is, for every place of
//! the old code, the set of places of the new code that are sure to hold the same value; at a join the sets are
//! intersected. Moves, constants and spill code only carry values about. Every other instruction must appear in both
//! versions, and read places that agree.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::{Block, Format, Function, Imm, Inst, Opcode, Reg, RegSet, Slot, SlotRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Reg(Reg),
    Slot(Slot),
    /// It holds its value for ever.
    Constant(Opcode, Imm),
}

/// A place of the old code that has no entry has no value yet, so anything may stand for it.
type Holders = FxHashMap<Place, FxHashSet<Place>>;

pub(super) fn check(old: &Function, new: &Function) -> Result<(), String> {
    let registers = (0..Reg::PHYSICAL).map(|index| Place::Reg(Reg::new(index)));
    let sources = old
        .insts()
        .filter_map(|inst| transfer(old, inst))
        .map(|(_, from)| from);
    let given = registers.chain(sources.filter(|place| !matches!(place, Place::Reg(_))));
    let mut states = FxHashMap::from_iter([(
        Function::ENTRY,
        given
            .map(|it| (it, FxHashSet::from_iter([it])))
            .collect::<Holders>(),
    )]);
    let mut pending = vec![Function::ENTRY];
    while let Some(block) = pending.pop() {
        let mut state = states[&block].clone();
        run(old, new, block, &mut state)
            .map_err(|fault| format!("{} {block}: {fault}", old.name))?;
        for &successor in &old.blocks[block].successors {
            let mut met = state.clone();
            for (place, holders) in states.get(&successor).into_iter().flatten() {
                met.entry(*place)
                    .or_insert_with(|| holders.clone())
                    .retain(|holder| holders.contains(holder));
            }
            if states.insert(successor, met.clone()) != Some(met) && !pending.contains(&successor) {
                pending.insert(0, successor);
            }
        }
    }
    Ok(())
}

/// Where an instruction that only carries a value puts it, and where it takes it from.
fn transfer(function: &Function, inst: &Inst) -> Option<(Place, Place)> {
    let is_private = |slot: Slot| {
        matches!(
            function.slots[slot].role,
            SlotRole::Spill | SlotRole::Incoming
        )
    };
    Some(match (inst.op.format(), inst.imm) {
        _ if inst.op.is_move() => (Place::Reg(inst.rd), Place::Reg(inst.rs1)),
        _ if inst.is_constant() => (Place::Reg(inst.rd), Place::Constant(inst.op, inst.imm)),
        (Format::Load, Imm::Slot(slot, 0)) if is_private(slot) => {
            (Place::Reg(inst.rd), Place::Slot(slot))
        }
        (Format::Store, Imm::Slot(slot, 0)) if is_private(slot) => {
            (Place::Slot(slot), Place::Reg(inst.rs2))
        }
        _ => return None,
    })
}

/// Each instruction that does more than carry a value, with the transfers that precede it.
fn stretches(function: &Function, block: Block) -> impl Iterator<Item = (&Inst, &[Inst])> {
    function.blocks[block]
        .insts
        .split_inclusive(|inst| transfer(function, inst).is_none())
        .filter_map(<[_]>::split_last)
}

fn run(old: &Function, new: &Function, block: Block, state: &mut Holders) -> Result<(), String> {
    if stretches(old, block).count() != stretches(new, block).count() {
        return Err("an instruction was added or lost".into());
    }
    for ((before, old_transfers), (after, new_transfers)) in
        stretches(old, block).zip(stretches(new, block))
    {
        for (inst, (to, from)) in new_transfers
            .iter()
            .filter_map(|inst| Some((inst, transfer(new, inst)?)))
        {
            let is_narrow = matches!(
                inst.op,
                Opcode::Lw | Opcode::Sw | Opcode::Flw | Opcode::Fsw | Opcode::FmvS
            );
            for (place, holders) in state.iter_mut() {
                let is_cut = is_narrow
                    && matches!(*place, Place::Reg(reg) if reg.is_virtual() && old[reg].ty.bytes() == 8);
                _ = if holders.contains(&from) && !is_cut {
                    holders.insert(to)
                } else {
                    holders.remove(&to)
                };
            }
        }
        for (to, from) in old_transfers.iter().filter_map(|inst| transfer(old, inst)) {
            _ = match state.get(&from).cloned() {
                Some(holders) => state.insert(to, holders),
                None => state.remove(&to),
            };
        }
        if (before.op, before.imm) != (after.op, after.imm)
            || [after.rd, after.rs1, after.rs2]
                .iter()
                .any(|it| it.is_virtual())
        {
            return Err(format!("{before:?} became {after:?}"));
        }
        let passed = if let Imm::Passes(_, regs) = before.imm {
            regs
        } else {
            RegSet::EMPTY
        };
        for (value, holder) in [(before.rs1, after.rs1), (before.rs2, after.rs2)]
            .into_iter()
            .chain(passed.iter().zip(passed.iter()))
        {
            if state
                .get(&Place::Reg(value))
                .is_some_and(|holders| !holders.contains(&Place::Reg(holder)))
            {
                return Err(format!(
                    "`{}` reads {holder}, which may not hold {value}",
                    before.op.mnemonic()
                ));
            }
        }
        let clobbered = if before.op.is_call() {
            RegSet::CALLER_SAVED
        } else {
            RegSet::EMPTY
        };
        let result = (before.rd != Reg::ZERO).then_some((before.rd, after.rd));
        for (value, holder) in clobbered.iter().zip(clobbered.iter()).chain(result) {
            state
                .values_mut()
                .for_each(|holders| _ = holders.remove(&Place::Reg(holder)));
            state.insert(
                Place::Reg(value),
                FxHashSet::from_iter([Place::Reg(holder)]),
            );
        }
    }
    Ok(())
}
