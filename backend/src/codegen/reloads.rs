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
//!
//! At `-O2` the knowledge flows on from block to block, and a branch adds to it: where `beqz a0` is
//! taken, `a0` holds 0.

use cranelift_entity::SecondaryMap;

use crate::Checkpoint;
use crate::analysis::Cfg;
use crate::machine::{
    Block, Class, Format, Function, Imm, Inst, Opcode, Reg, RegSet, SlotRole, Type,
};

/// Looks at each block by itself.
pub(super) fn run(function: &mut Function, checkpoint: Checkpoint<'_>) {
    for block in function.blocks.keys() {
        checkpoint();
        improve_block(function, block, &mut Contents::default());
    }
}

/// Starts each block with what holds on all the edges into it. A loop starts with nothing.
pub(super) fn run_across_blocks(function: &mut Function, checkpoint: Checkpoint<'_>) {
    let cfg = function.cfg();
    let mut at_end = SecondaryMap::<Block, Contents>::new();

    for &block in cfg.reverse_postorder() {
        checkpoint();
        let mut contents = contents_at_start(function, &cfg, &at_end, block);
        improve_block(function, block, &mut contents);
        at_end[block] = contents;
    }
}

fn contents_at_start(
    function: &Function,
    cfg: &Cfg,
    at_end: &SecondaryMap<Block, Contents>,
    block: Block,
) -> Contents {
    let on_edge_from = |&predecessor: &Block| {
        let code = &function.blocks[predecessor];
        let mut contents = at_end[predecessor].clone();

        let are_equal = match (code.exit().op, &code.successors[..]) {
            (Opcode::Beq, &[_, unequal]) | (Opcode::Bne, &[unequal, _]) => unequal != block,
            _ => false,
        };
        if are_equal && code.exit().rs2 == Reg::ZERO {
            contents.record(code.exit().rs1, Fetch::ZERO);
        }
        contents
    };

    let edges = cfg.predecessors(block).iter().map(on_edge_from);
    edges.reduce(Contents::intersection).unwrap_or_default()
}

fn improve_block(function: &mut Function, block: Block, contents: &mut Contents) {
    function.blocks[block].insts.retain_mut(|inst| {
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
            contents.forget(inst.defs().physical);
        }
        true
    });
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
    const ZERO: Self = Self {
        op: Opcode::Li,
        imm: Imm::Int(0),
    };

    fn of(inst: &Inst) -> Self {
        Self {
            op: inst.op,
            imm: inst.imm,
        }
    }
}

/// What the registers hold at one point. A register has at most one entry.
#[derive(Clone, Default)]
struct Contents(Vec<(Reg, Fetch)>);

impl Contents {
    fn holders_of(&self, value: Fetch) -> RegSet {
        let entries = self.0.iter().filter(|&&(_, held)| held == value);
        entries.map(|&(reg, _)| reg).collect()
    }

    fn record(&mut self, reg: Reg, value: Fetch) {
        self.forget(RegSet::of(reg));
        self.0.push((reg, value));
    }

    fn forget(&mut self, regs: RegSet) {
        self.0.retain(|&(reg, _)| !regs.contains(reg));
    }

    fn intersection(mut self, other: Self) -> Self {
        self.0.retain(|entry| other.0.contains(entry));
        self
    }

    /// After a store to a spill slot, only the stored register is known to hold the slot's value.
    fn record_store(&mut self, store: &Inst) {
        let imm = store.imm;
        self.0.retain(|(_, held)| held.imm != imm);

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
    use crate::codegen::testing::{check_example, check_unchanged, parse};

    fn remove_reloads(function: &mut Function) {
        run(function, &|| ());
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), remove_reloads);
    }

    #[test]
    fn a_branch_tells_only_one_of_its_targets_that_a_register_is_zero() {
        let mut function = parse(
            "B0:
                bnez a0, B1 else B2
            B1:
                li a0, 0
                ret {a0}
            B2:
                li a0, 0
                ret {a0}",
        );
        run_across_blocks(&mut function, &|| ());

        let lengths = function.blocks.values().map(|block| block.insts.len());
        assert!(lengths.eq([1, 2, 1]));
    }

    #[test]
    fn a_loop_may_change_what_a_register_held_before_it() {
        check_unchanged(
            |function| run_across_blocks(function, &|| ()),
            "B0:
                li a0, 1
                j B1
            B1:
                li a0, 1
                call g {a0}
                j B1",
        );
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
