//! What spilling costs, and the rewriting of the program once it is decided.
//!
//! A spilled register is loaded before each use and stored after each definition, through a new register that lives
//! for that moment only. Registers that were coalesced share a slot. A constant takes no slot: it is rematerialised
//! at each use. A parameter that came on the stack stays where it came.

use rustc_hash::FxHashMap;

use super::Home;
use super::graph::is_copy;
use crate::machine::{Function, Imm, Inst, Opcode, Reg, Slot, SlotRole, Type};

/// The cycles that spilling each register would add, with each loop taken to run ten times.
pub(super) fn costs(function: &Function) -> Vec<u64> {
    let (defs, _) = function.count_mentions();
    let mut reload = vec![2; function.reg_count()];
    let is_only_value = |inst: &Inst| inst.is_constant() && defs[inst.rd.index()] == 1;
    for inst in function.insts().filter(|inst| is_only_value(inst)) {
        reload[inst.rd.index()] = u64::from(inst.most_words().min(4));
    }
    let mut costs = vec![0; function.reg_count()];
    for block in function.blocks.values() {
        for inst in &block.insts {
            costs[inst.rd.index()] += if is_only_value(inst) {
                0
            } else {
                block.frequency()
            };
            costs[inst.rs1.index()] += reload[inst.rs1.index()] * block.frequency();
            if inst.rs2 != inst.rs1 {
                costs[inst.rs2.index()] += reload[inst.rs2.index()] * block.frequency();
            }
        }
    }
    costs
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Slot(Slot, Type),
    Constant(Inst),
}

/// Registers that were coalesced and then spilled.
struct Group {
    ty: Type,
    first_def: Option<Inst>,
    has_one_value: bool,
}

/// `spilled` pairs each register with the name of its group.
pub(super) fn rewrite(function: &mut Function, spilled: &[(Reg, Reg)], homes: &mut Vec<Home>) {
    let sources = find_sources(function, spilled);
    homes.resize(function.virtuals.len(), Home::Unused);
    for &(reg, _) in spilled {
        homes[reg.index() - Reg::PHYSICAL] = match sources[&reg] {
            Source::Constant(_) => Home::Rematerialised,
            Source::Slot(slot, _) => {
                let variable = function[reg].variable.clone();
                let owners = &mut function.slots[slot].variables;
                owners.extend(variable.filter(|variable| owners.last() != Some(variable)));
                Home::Spilled(slot)
            }
        };
    }
    for block in function.blocks.keys() {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut new = Vec::with_capacity(old.len());
        for inst in old {
            rewrite_inst(function, inst, |reg| sources.get(&reg).copied(), &mut new);
        }
        function.blocks[block].insts = new;
    }
}

fn find_sources(function: &mut Function, spilled: &[(Reg, Reg)]) -> FxHashMap<Reg, Source> {
    let group_of: FxHashMap<Reg, Reg> = spilled.iter().copied().collect();
    let mut groups = FxHashMap::default();
    for &(reg, name) in spilled {
        let group = groups.entry(name).or_insert(Group {
            ty: function[reg].ty,
            first_def: None,
            has_one_value: true,
        });
        group.ty = group.ty.max(function[reg].ty);
    }
    for inst in function.insts() {
        let Some(name) = group_of.get(&inst.rd) else {
            continue;
        };
        if !(is_copy(inst) && group_of.get(&inst.rs1) == Some(name)) {
            let group = groups.get_mut(name).expect("each group was entered");
            let first = group.first_def.get_or_insert(*inst);
            group.has_one_value &=
                inst.is_constant() && (first.op, first.imm) == (inst.op, inst.imm);
        }
    }
    let mut of_group = FxHashMap::default();
    let source = |&(reg, name): &(Reg, Reg)| {
        let Group {
            ty,
            first_def,
            has_one_value,
        } = groups[&name];
        let source = of_group.entry(name).or_insert_with(|| match first_def {
            Some(def) if has_one_value => Source::Constant(def),
            Some(Inst {
                op,
                imm: Imm::Slot(slot, 0),
                ..
            }) if op == Opcode::load(ty) && function.slots[slot].role == SlotRole::Incoming => {
                Source::Slot(slot, ty)
            }
            _ => Source::Slot(function.new_slot(ty.bytes(), SlotRole::Spill, None), ty),
        });
        (reg, *source)
    };
    spilled.iter().map(source).collect()
}

fn rewrite_inst(
    function: &mut Function,
    mut inst: Inst,
    source: impl Fn(Reg) -> Option<Source>,
    out: &mut Vec<Inst>,
) {
    let origin = inst.origin;
    let fetch = |source, rd| match source {
        Source::Slot(slot, ty) => Inst::load(ty, rd, slot, origin),
        Source::Constant(def) => Inst { rd, origin, ..def },
    };
    let mut stand_in = |reg: Reg| {
        let fleeting = function.new_virtual(function[reg].ty, function[reg].variable.clone());
        function[fleeting].is_fleeting = true;
        fleeting
    };
    let (written, read) = (source(inst.rd), source(inst.rs1));
    match (written, read) {
        (Some(Source::Constant(_)), _) => return,
        (Some(home), _) if inst == fetch(home, inst.rd) || (is_copy(&inst) && read == written) => {
            return;
        }
        (None, Some(read)) if is_copy(&inst) => return out.push(fetch(read, inst.rd)),
        _ => {}
    }
    if let Some(read) = read {
        let fleeting = stand_in(inst.rs1);
        out.push(fetch(read, fleeting));
        inst.rs2 = if inst.rs2 == inst.rs1 {
            fleeting
        } else {
            inst.rs2
        };
        inst.rs1 = fleeting;
    }
    if let Some(read) = source(inst.rs2) {
        inst.rs2 = stand_in(inst.rs2);
        out.push(fetch(read, inst.rs2));
    }
    match written {
        Some(Source::Slot(slot, ty)) if is_copy(&inst) => {
            out.push(Inst::store(ty, inst.rs1, slot, origin))
        }
        Some(Source::Slot(slot, ty)) => {
            inst.rd = stand_in(inst.rd);
            out.extend([inst, Inst::store(ty, inst.rd, slot, origin)]);
        }
        _ => out.push(inst),
    }
}
