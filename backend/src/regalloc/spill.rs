//! Appel's `RewriteProgram`: adds the code that keeps spilled registers in memory.
//!
//! A spilled register is loaded before each use and stored after each definition. The value passes
//! through a new temporary that lives for that moment only. Below, `%x` and `%k` are spilled.
//!
//! ```before
//! B0:
//!     mv      %x, a0
//!     li      %k, 1000
//!     mul     %x, %x, %k
//!     mv      a0, %x
//!     ret     {a0}
//! ```
//! ```after
//! slot0: Spill, 8 bytes
//! B0:
//!     sd      a0, slot0(sp)
//!     ld      %x.2, slot0(sp)
//!     li      %k.2, 1000
//!     mul     %x.3, %x.2, %k.2
//!     sd      %x.3, slot0(sp)
//!     ld      a0, slot0(sp)
//!     ret     {a0}
//! ```
//!
//! - A move needs no temporary. It becomes the load or the store.
//! - A constant takes no slot. It is rematerialised at each use (Briggs, Cooper and Torczon, 1992).
//! - A parameter that came on the stack stays in the slot where it came.
//! - Registers that were coalesced share a slot, so the moves between them disappear.

use rustc_hash::FxHashMap;

use super::Home;
use super::graph::is_copy;
use crate::machine::{Function, Imm, Inst, Opcode, Origin, Reg, Slot, SlotRole, Type};

/// A register that is to be spilled.
#[derive(Clone, Copy)]
pub(super) struct Spilled {
    pub(super) reg: Reg,
    /// The node into which it was coalesced. The registers of one group are kept in one place.
    pub(super) group: Reg,
}

impl Spilled {
    pub(super) fn alone(reg: Reg) -> Self {
        Self { reg, group: reg }
    }
}

/// Also notes in `homes` where each spilled register went.
pub(super) fn rewrite_program(function: &mut Function, spilled: &[Spilled], homes: &mut Vec<Home>) {
    let places = choose_places(function, spilled);

    homes.resize(function.virtuals.len(), Home::Unused);
    for &Spilled { reg, .. } in spilled {
        homes[reg.index() - Reg::PHYSICAL] = match places[&reg] {
            Place::Constant(_) => Home::Rematerialised,
            Place::Slot(slot, _) => {
                name_slot_after(function, slot, reg);
                Home::Spilled(slot)
            }
        };
    }

    for block in function.blocks.keys() {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut rewriter = Rewriter {
            function,
            places: &places,
            out: Vec::with_capacity(old.len()),
        };
        for inst in old {
            rewriter.rewrite(inst);
        }
        function.blocks[block].insts = rewriter.out;
    }
}

/// Lets the views tell which variables a slot holds.
fn name_slot_after(function: &mut Function, slot: Slot, reg: Reg) {
    if let Some(variable) = function[reg].variable.clone()
        && function.slots[slot].variables.last() != Some(&variable)
    {
        function.slots[slot].variables.push(variable);
    }
}

/// Where a spilled value comes from when it is needed.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Slot(Slot, Type),
    /// The instruction that builds it.
    Constant(Inst),
}

impl Place {
    /// The instruction that puts the value in `rd`.
    fn fetch(self, rd: Reg, origin: Origin) -> Inst {
        match self {
            Self::Slot(slot, ty) => Inst::load(ty, rd, slot, origin),
            Self::Constant(def) => Inst { rd, origin, ..def },
        }
    }
}

/// The place of each spilled register.
fn choose_places(function: &mut Function, spilled: &[Spilled]) -> FxHashMap<Reg, Place> {
    let mut groups = summarise_groups(function, spilled);
    let mut places = FxHashMap::default();

    for &Spilled { reg, group } in spilled {
        // The first register of a group decides for all of it.
        let group = groups.get_mut(&group).expect("each group has a summary");
        let place = group.place.unwrap_or_else(|| group.choose_place(function));
        group.place = Some(place);
        places.insert(reg, place);
    }
    places
}

/// What is known of some registers that were coalesced and then spilled.
struct Group {
    /// The widest of their types.
    ty: Type,
    /// Moves within the group do not count as definitions.
    first_def: Option<Inst>,
    /// Whether every definition builds the same constant.
    is_constant: bool,
    place: Option<Place>,
}

fn summarise_groups(function: &Function, spilled: &[Spilled]) -> FxHashMap<Reg, Group> {
    let mut group_of = FxHashMap::default();
    let mut groups = FxHashMap::default();
    for &Spilled { reg, group } in spilled {
        group_of.insert(reg, group);

        let ty = function[reg].ty;
        let group = groups.entry(group).or_insert(Group {
            ty,
            first_def: None,
            is_constant: true,
            place: None,
        });
        group.ty = group.ty.max(ty);
    }

    for inst in function.insts() {
        let Some(group) = group_of.get(&inst.rd) else {
            continue;
        };
        if is_copy(inst) && group_of.get(&inst.rs1) == Some(group) {
            continue;
        }

        let group = groups.get_mut(group).expect("each group has a summary");
        let first = group.first_def.get_or_insert(*inst);
        group.is_constant &= inst.is_constant() && inst.op == first.op && inst.imm == first.imm;
    }
    groups
}

impl Group {
    fn choose_place(&self, function: &mut Function) -> Place {
        if let Some(def) = self.first_def {
            if self.is_constant {
                return Place::Constant(def);
            }
            if let Imm::Slot(slot, 0) = def.imm
                && def.op == Opcode::load(self.ty)
                && function.slots[slot].role == SlotRole::Incoming
            {
                return Place::Slot(slot, self.ty);
            }
        }

        let slot = function.new_slot(self.ty.bytes(), SlotRole::Spill, None);
        Place::Slot(slot, self.ty)
    }
}

/// Writes one block out again, with spill code.
struct Rewriter<'a> {
    function: &'a mut Function,
    places: &'a FxHashMap<Reg, Place>,
    out: Vec<Inst>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, mut inst: Inst) {
        let origin = inst.origin;
        let destination = self.place_of(inst.rd);
        let source = self.place_of(inst.rs1);

        if let Some(destination) = destination {
            let is_already_there = matches!(destination, Place::Constant(_))
                || inst == destination.fetch(inst.rd, origin)
                || (is_copy(&inst) && source == Some(destination));
            if is_already_there {
                return;
            }
        } else if let Some(source) = source
            && is_copy(&inst)
        {
            self.out.push(source.fetch(inst.rd, origin));
            return;
        }

        if inst.rs2 == inst.rs1 {
            inst.rs1 = self.fetch_operand(inst.rs1, origin);
            inst.rs2 = inst.rs1;
        } else if inst.op.accesses_memory() && matches!(source, Some(Place::Constant(_))) {
            // The address comes last, so that `peephole` can make it part of the access.
            inst.rs2 = self.fetch_operand(inst.rs2, origin);
            inst.rs1 = self.fetch_operand(inst.rs1, origin);
        } else {
            inst.rs1 = self.fetch_operand(inst.rs1, origin);
            inst.rs2 = self.fetch_operand(inst.rs2, origin);
        }

        match destination {
            Some(Place::Slot(slot, ty)) if is_copy(&inst) => {
                self.out.push(Inst::store(ty, inst.rs1, slot, origin));
            }
            Some(Place::Slot(slot, ty)) => {
                inst.rd = self.new_temporary(inst.rd);
                self.out
                    .extend([inst, Inst::store(ty, inst.rd, slot, origin)]);
            }
            _ => self.out.push(inst),
        }
    }

    /// Fetches `reg` if it is spilled. Returns the register that has its value.
    fn fetch_operand(&mut self, reg: Reg, origin: Origin) -> Reg {
        let Some(place) = self.place_of(reg) else {
            return reg;
        };

        let temporary = self.new_temporary(reg);
        self.out.push(place.fetch(temporary, origin));
        temporary
    }

    fn new_temporary(&mut self, spilled: Reg) -> Reg {
        let temporary = self.function.new_virtual_like(spilled);
        self.function[temporary].is_fleeting = true;
        temporary
    }

    fn place_of(&self, reg: Reg) -> Option<Place> {
        self.places.get(&reg).copied()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::codegen::testing::{check_example, parse, print};

    fn spill_each(function: &mut Function) {
        let spilled: Vec<_> = function.virtual_regs().map(Spilled::alone).collect();
        rewrite_program(function, &spilled, &mut Vec::new());
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), spill_each);
    }

    #[test]
    fn a_register_with_two_constant_values_needs_a_slot() {
        let mut function = parse(
            "B0:
                li %x, 1
                li %x, 2
                mv a0, %x
                ret {a0}",
        );
        spill_each(&mut function);
        expect![[r#"
            slot0: Spill, 8 bytes
            B0:
                li      %x.2, 1
                sd      %x.2, slot0(sp)
                li      %x.3, 2
                sd      %x.3, slot0(sp)
                ld      a0, slot0(sp)
                ret     {a0}
        "#]]
        .assert_eq(&print(&function));
    }

    #[test]
    fn a_stack_argument_and_its_copy_stay_in_the_callers_frame() {
        let mut function = parse(
            "slot0: Incoming, 8 bytes
            B0:
                ld %x, slot0(sp)
                mv %copy, %x
                add a0, %copy, %copy
                ret {a0}",
        );
        let group = function.virtual_regs().next().unwrap();
        let spilled: Vec<_> = function
            .virtual_regs()
            .map(|reg| Spilled { reg, group })
            .collect();

        rewrite_program(&mut function, &spilled, &mut Vec::new());
        expect![[r#"
            slot0: Incoming, 8 bytes
            B0:
                ld      %copy.2, slot0(sp)
                add     a0, %copy.2, %copy.2
                ret     {a0}
        "#]]
        .assert_eq(&print(&function));
    }
}
