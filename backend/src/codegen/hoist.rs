//! Takes constants and fixed addresses out of loops.
//!
//! The IR has them as operands, so only now are they instructions. Each is built once, before the outermost loop
//! that makes no call. If registers then run short, the allocator rematerialises it where it was.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, LoopId, Loops};
use crate::machine::{BasicBlock, Block, Function, Imm, Inst, Opcode, Reg};

pub(super) fn constants(function: &mut Function, cfg: &Cfg, loops: &Loops) {
    if loops.iter().len() == 0 {
        return;
    }
    let homes = outermost_homes(function, loops);
    let (defs, _) = function.count_mentions();
    let mut hoisted = SecondaryMap::<LoopId, Vec<Inst>>::new();
    let mut built = FxHashMap::default();
    let mut replacements: Vec<_> = (0..function.reg_count()).map(Reg::new).collect();
    let mut home_of = vec![None; function.reg_count()];
    // The address of bytes that the compiler made up, which never change.
    let mut is_pooled = vec![false; function.reg_count()];
    for &block in cfg.reverse_postorder() {
        let Some(home) = loops.innermost(block).and_then(|id| homes[id]) else {
            continue;
        };
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain_mut(|inst| {
            let source = replacements[inst.rs1.index()];
            let builds_float = home_of[inst.rs1.index()] == Some(home)
                && match (inst.op, inst.imm) {
                    (Opcode::FmvWX | Opcode::FmvDX, _) => true,
                    (Opcode::Fld, Imm::Int(0)) => is_pooled[inst.rs1.index()],
                    _ => false,
                };
            // A quick constant that is only moved on costs as much after hoisting as before.
            let is_temporary = inst.rd.is_virtual() && defs[inst.rd.index()] == 1;
            if !(inst.is_constant() || builds_float) || !(is_temporary || builds_float || inst.most_words() > 1) {
                return true;
            }
            let ty = if inst.rd.is_virtual() { function[inst.rd].ty } else { return true };
            let reg = *built.entry((home, inst.op, source, inst.imm)).or_insert_with(|| {
                let rd = if is_temporary { inst.rd } else { function.new_virtual(ty, None) };
                hoisted[home].push(Inst { rd, rs1: source, ..*inst });
                rd
            });
            function[reg].ty = function[reg].ty.max(ty);
            if is_temporary {
                replacements[inst.rd.index()] = reg;
                home_of[inst.rd.index()] = Some(home);
                is_pooled[inst.rd.index()] =
                    matches!(inst.imm, Imm::Global(global, _) if function.globals[global].bytes.is_some());
            } else {
                *inst = Inst::copy(ty, inst.rd, reg, inst.origin);
            }
            !is_temporary
        });
        function.blocks[block].insts = insts;
    }
    let replaced = |reg: Reg| replacements.get(reg.index()).copied().unwrap_or(reg);
    for inst in function
        .blocks
        .values_mut()
        .flat_map(|block| &mut block.insts)
    {
        (inst.rs1, inst.rs2) = (replaced(inst.rs1), replaced(inst.rs2));
    }
    for (id, insts) in hoisted.iter_mut().filter(|(_, insts)| !insts.is_empty()) {
        let preheader = add_preheader(function, cfg, loops, id);
        function.blocks[preheader]
            .insts
            .splice(0..0, insts.drain(..));
    }
}

/// For each loop, the loop before which its constants go.
fn outermost_homes(function: &Function, loops: &Loops) -> SecondaryMap<LoopId, Option<LoopId>> {
    let mut calls = SecondaryMap::<LoopId, bool>::new();
    for (block, contents) in &function.blocks {
        if let Some(id) = loops.innermost(block) {
            calls[id] |= contents.insts.iter().any(|inst| inst.op.is_call());
        }
    }
    for (id, it) in loops.iter() {
        it.parent
            .into_iter()
            .for_each(|parent| calls[parent] |= calls[id]);
    }
    let mut homes = SecondaryMap::new();
    for (id, it) in loops.iter().rev() {
        homes[id] = it
            .parent
            .filter(|parent| calls[*parent] == calls[id])
            .map_or(Some(id), |parent| homes[parent]);
    }
    homes
}

fn add_preheader(function: &mut Function, cfg: &Cfg, loops: &Loops, id: LoopId) -> Block {
    let header = loops[id].header;
    let origin = function.blocks[header].exit().origin;
    let preheader = function
        .blocks
        .push(BasicBlock::jump_to(header, origin, loops[id].depth - 1));
    for &entering in cfg
        .predecessors(header)
        .iter()
        .filter(|block| !loops.contains(id, **block))
    {
        function.redirect(
            entering,
            |target| if target == header { preheader } else { target },
        );
    }
    preheader
}
