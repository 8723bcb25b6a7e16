//! Small improvements that show only once registers are assigned.
//!
//! Going forward through a block, a constant or a spilled value that a register still holds is not fetched again.
//! Going backward, with the live physical registers known, dead instructions go and neighbours merge.

use cranelift_entity::SecondaryMap;

use crate::Checkpoint;
use crate::machine::{
    Block, Class, Format, Function, Imm, Inst, Opcode, Reg, RegSet, SlotRole, Type,
};

pub(super) fn run(function: &mut Function, checkpoint: Checkpoint<'_>) {
    let is_spill: Vec<_> = function
        .slots
        .values()
        .map(|slot| slot.role == SlotRole::Spill)
        .collect();
    for block in function.blocks.values_mut() {
        checkpoint();
        reuse_contents(&mut block.insts, &is_spill);
    }
    let live_out = live_out(function);
    for (id, block) in &mut function.blocks {
        merge_backward(&mut block.insts, live_out[id]);
    }
}

/// For each register, the instruction that would put its present value there.
struct Contents {
    known: RegSet,
    fetches: [(Opcode, Imm); Reg::PHYSICAL],
}

impl Contents {
    fn set(&mut self, reg: Reg, fetch: (Opcode, Imm)) {
        self.known |= RegSet::of(reg);
        self.fetches[reg.index()] = fetch;
    }

    fn holders(&self, mut wanted: impl FnMut((Opcode, Imm)) -> bool) -> RegSet {
        self.known
            .iter()
            .filter(|reg| wanted(self.fetches[reg.index()]))
            .collect()
    }
}

fn reuse_contents(insts: &mut Vec<Inst>, is_spill: &[bool]) {
    let mut contents = Contents {
        known: RegSet::EMPTY,
        fetches: [(Opcode::Li, Imm::None); Reg::PHYSICAL],
    };
    insts.retain_mut(|inst| {
        let touches_spill =
            matches!(inst.imm, Imm::Slot(slot, _) if is_spill[slot.as_u32() as usize]);
        let fetch = (inst.is_constant() || (touches_spill && inst.op.format() == Format::Load))
            .then_some((inst.op, inst.imm));
        if let Some(fetch) = fetch {
            let holders = contents.holders(|held| held == fetch);
            if holders.contains(inst.rd) {
                return false;
            }
            if let Some(holder) = holders
                .first()
                .filter(|_| touches_spill || (inst.op == Opcode::Li && inst.most_words() > 1))
            {
                let ty = if holder.class() == Class::Int {
                    Type::I64
                } else if inst.op == Opcode::Flw {
                    Type::F32
                } else {
                    Type::F64
                };
                *inst = Inst {
                    virtuals: inst.virtuals,
                    ..Inst::copy(ty, inst.rd, holder, inst.origin)
                };
            }
        }
        contents.known = contents.known - inst.writes();
        if let Some(fetch) = fetch {
            contents.set(inst.rd, fetch);
        } else if touches_spill {
            contents.known = contents.known - contents.holders(|(_, imm)| imm == inst.imm);
            let ty = [Type::I32, Type::I64, Type::F32, Type::F64]
                .into_iter()
                .find(|ty| Opcode::store(*ty) == inst.op);
            ty.into_iter()
                .for_each(|ty| contents.set(inst.rs2, (Opcode::load(ty), inst.imm)));
        }
        true
    });
}

/// The physical registers that are live at the end of each block.
fn live_out(function: &Function) -> SecondaryMap<Block, RegSet> {
    let cfg = function.cfg();
    let (mut live_out, mut written) = (
        SecondaryMap::<Block, RegSet>::new(),
        SecondaryMap::<Block, RegSet>::new(),
    );
    let mut live_in = SecondaryMap::<Block, RegSet>::new();
    for (id, block) in &function.blocks {
        for inst in block.insts.iter().rev() {
            written[id] |= inst.writes();
            live_in[id] = (live_in[id] - inst.writes()) | inst.reads();
        }
    }
    // A block comes back only when its set has grown, so at most once for each register.
    let mut pending = cfg.reverse_postorder().to_vec();
    while let Some(block) = pending.pop() {
        let needed = live_in[block];
        for &predecessor in cfg.predecessors(block) {
            live_out[predecessor] |= needed;
            let new = needed - written[predecessor] - live_in[predecessor];
            if !new.is_empty() {
                live_in[predecessor] |= new;
                pending.push(predecessor);
            }
        }
    }
    live_out
}

fn merge_backward(insts: &mut Vec<Inst>, mut live: RegSet) {
    let mut kept: Vec<Inst> = Vec::with_capacity(insts.len());
    while let Some(mut inst) = insts.pop() {
        let is_dead = |reg: Reg| RegSet::ALLOCATABLE.contains(reg) && !live.contains(reg);
        if inst.op.is_pure() && is_dead(inst.rd) {
            continue;
        }
        while let Some(&before) = insts.last() {
            let dies = before.rd != Reg::ZERO && (is_dead(before.rd) || before.rd == inst.rd);
            let Some(merged) = dies.then(|| merge(before, inst)).flatten() else {
                break;
            };
            inst = merged;
            insts.pop();
        }
        if !(inst.op.is_move() && inst.rd == inst.rs1) {
            live = (live - inst.writes()) | inst.reads();
            kept.push(inst);
        }
    }
    kept.reverse();
    *insts = kept;
}

/// One instruction for two, where only the second reads the result of the first.
fn merge(first: Inst, second: Inst) -> Option<Inst> {
    let value = first.rd;
    let is_access = matches!(second.op.format(), Format::Load | Format::Store);
    match (first.op, first.imm, second.imm) {
        _ if second.address_temporary().is_some() || first.address_temporary().is_some() => None,
        (Opcode::Lla, Imm::Global(global, offset), Imm::Int(more))
            if is_access && second.rs1 == value =>
        {
            let (rd, rs2) = match second.op.format() {
                Format::Store if second.rs2 == value => return None,
                Format::Store => (value, second.rs2),
                _ => (
                    second.rd,
                    if second.rd.class() == Class::Int {
                        Reg::ZERO
                    } else {
                        value
                    },
                ),
            };
            let (imm, [written, _, stored]) =
                (Imm::Global(global, offset + more as i32), second.virtuals);
            Some(Inst {
                rd,
                rs1: Reg::ZERO,
                rs2,
                imm,
                virtuals: [written, Reg::ZERO, stored],
                ..second
            })
        }
        (op, ..)
            if op.is_move()
                && second.op.format() != Format::Register
                && second.op.format() != Format::Target =>
        {
            let source = |reg| if reg == value { first.rs1 } else { reg };
            let is_read = second.rs1 == value || second.rs2 == value;
            is_read.then(|| Inst {
                rs1: source(second.rs1),
                rs2: source(second.rs2),
                ..second
            })
        }
        (op, ..)
            if second.op.is_move()
                && second.rs1 == value
                && (op.is_pure() || op.format() == Format::Load) =>
        {
            let [_, left, right] = first.virtuals;
            (second.rd != Reg::SP).then_some(Inst {
                rd: second.rd,
                virtuals: [second.virtuals[0], left, right],
                ..first
            })
        }
        _ => None,
    }
}
