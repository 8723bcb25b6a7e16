//! Loop-invariant code motion (Appel, section 18.2) for constants and fixed addresses.
//!
//! In the IR these are operands, so the optimiser cannot move them. Selection has made them
//! instructions. Each is built once, in a new preheader. If registers then run short, the allocator
//! rematerialises it where it was.
//!
//! ```before
//! B0:
//!     mv      %x, a0
//!     j       B1
//! B1:
//!     li      %factor, 12345
//!     mul     %x, %x, %factor
//!     li      %limit, 12345
//!     blt     %x, %limit, B1 else B2
//! B2:
//!     ret
//! ```
//! ```after
//! B0:
//!     mv      %x, a0
//!     j       B3
//! B1:
//!     mul     %x, %x, %factor
//!     blt     %x, %factor, B1 else B2
//! B2:
//!     ret
//! B3:
//!     li      %factor, 12345
//!     j       B1
//! ```

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, LoopId, Loops};
use crate::machine::{BasicBlock, Block, Function, Imm, Inst, Opcode, Reg};

pub(super) fn run(function: &mut Function, cfg: &Cfg, loops: &Loops) {
    if loops.iter().len() == 0 {
        return;
    }

    let destinations = destinations(function, loops);
    let mut hoister = Hoister::new(function);
    for &block in cfg.reverse_postorder() {
        if let Some(innermost) = loops.innermost(block)
            && let Some(destination) = destinations[innermost]
        {
            hoister.hoist_from(function, block, destination);
        }
    }

    for inst in function.insts_mut() {
        inst.rs1 = hoister.replacement(inst.rs1);
        inst.rs2 = hoister.replacement(inst.rs2);
    }

    for (id, insts) in hoister.hoisted.iter_mut() {
        if !insts.is_empty() {
            let preheader = add_preheader(function, cfg, loops, id);
            function.blocks[preheader]
                .insts
                .splice(0..0, insts.drain(..));
        }
    }
}

/// For each loop, the loop before which its constants go.
///
/// They go as far out as they can. But they do not leave a loop without calls for one with calls,
/// where they would need callee-saved registers.
fn destinations(function: &Function, loops: &Loops) -> SecondaryMap<LoopId, Option<LoopId>> {
    let mut has_call = SecondaryMap::<LoopId, bool>::new();
    for (block, code) in &function.blocks {
        if let Some(id) = loops.innermost(block) {
            has_call[id] |= code.insts.iter().any(|inst| inst.op.is_call());
        }
    }

    // Inner loops come first.
    for (id, inner) in loops.iter() {
        if let Some(parent) = inner.parent {
            has_call[parent] |= has_call[id];
        }
    }

    let mut destinations = SecondaryMap::new();
    for (id, inner) in loops.iter().rev() {
        destinations[id] = match inner.parent {
            Some(parent) if has_call[parent] == has_call[id] => destinations[parent],
            _ => Some(id),
        };
    }
    destinations
}

/// A value that is built before a loop. Equal ones are built once.
#[derive(PartialEq, Eq, Hash)]
struct Value {
    before: LoopId,
    op: Opcode,
    operand: Reg,
    imm: Imm,
}

/// A register whose only definition has left its loop.
#[derive(Clone, Copy)]
struct Moved {
    before: LoopId,
    /// The register that has the value there.
    replacement: Reg,
    /// Whether it is the address of bytes that the compiler made up, which never change.
    points_to_constant: bool,
}

struct Hoister {
    def_counts: Vec<u32>,
    /// The instructions for each loop's preheader.
    hoisted: SecondaryMap<LoopId, Vec<Inst>>,
    /// The register in which each of those instructions leaves its value.
    built: FxHashMap<Value, Reg>,
    /// Has an entry for each register that the function had at the start.
    moved: Vec<Option<Moved>>,
}

impl Hoister {
    fn new(function: &Function) -> Self {
        Self {
            def_counts: function.def_counts(),
            hoisted: SecondaryMap::new(),
            built: FxHashMap::default(),
            moved: vec![None; function.reg_count()],
        }
    }

    fn hoist_from(&mut self, function: &mut Function, block: Block, before: LoopId) {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain_mut(|inst| {
            if !self.is_worth_hoisting(inst, before) {
                return true;
            }

            let reg = self.build(function, inst, before);
            if self.is_only_definition(inst) {
                self.moved[inst.rd.index()] = Some(Moved {
                    before,
                    replacement: reg,
                    points_to_constant: names_constant_data(function, inst),
                });
                false
            } else {
                *inst = Inst::copy(function[inst.rd].ty, inst.rd, reg, inst.origin);
                true
            }
        });
        function.blocks[block].insts = insts;
    }

    fn is_worth_hoisting(&self, inst: &Inst, before: LoopId) -> bool {
        if !inst.rd.is_virtual() {
            return false;
        }

        // If the register has other definitions, a move stays behind. That costs as much as a
        // constant of one instruction.
        let saves_time = self.is_only_definition(inst) || inst.most_words() > 1;
        (inst.is_constant() && saves_time) || self.finishes_float_constant(inst, before)
    }

    fn is_only_definition(&self, inst: &Inst) -> bool {
        self.def_counts[inst.rd.index()] == 1
    }

    /// A float constant takes two steps: `li` and `fmv`, or `lla` and `fld`. This tells whether
    /// `inst` is the second step, and the first was hoisted to the same place.
    fn finishes_float_constant(&self, inst: &Inst, before: LoopId) -> bool {
        let Some(operand) = self.moved[inst.rs1.index()] else {
            return false;
        };

        let is_second_step = match (inst.op, inst.imm) {
            (Opcode::FmvWX | Opcode::FmvDX, _) => true,
            (Opcode::Fld, Imm::Int(0)) => operand.points_to_constant,
            _ => false,
        };
        is_second_step && operand.before == before
    }

    /// The register that has the value of `inst` before the loop.
    fn build(&mut self, function: &mut Function, inst: &Inst, before: LoopId) -> Reg {
        let ty = function[inst.rd].ty;
        let rs1 = self.replacement(inst.rs1);
        let value = Value {
            before,
            op: inst.op,
            operand: rs1,
            imm: inst.imm,
        };
        if let Some(&reg) = self.built.get(&value) {
            // An `I32` and an `I64` may share a register. A spill must then keep all its bits.
            function[reg].ty = function[reg].ty.max(ty);
            return reg;
        }

        let rd = if self.is_only_definition(inst) {
            inst.rd
        } else {
            function.new_virtual(ty, None)
        };
        self.hoisted[before].push(Inst { rd, rs1, ..*inst });
        self.built.insert(value, rd);
        rd
    }

    /// The register to read in place of `reg`.
    fn replacement(&self, reg: Reg) -> Reg {
        match self.moved.get(reg.index()) {
            Some(Some(moved)) => moved.replacement,
            _ => reg,
        }
    }
}

fn names_constant_data(function: &Function, inst: &Inst) -> bool {
    matches!(inst.imm, Imm::Global(global, _) if function.globals[global].bytes.is_some())
}

/// Adds a block through which every edge into the loop passes.
fn add_preheader(function: &mut Function, cfg: &Cfg, loops: &Loops, id: LoopId) -> Block {
    let header = loops[id].header;
    let origin = function.blocks[header].exit().origin;
    let code = BasicBlock::jump_to(header, origin, loops[id].depth - 1);
    let preheader = function.blocks.push(code);

    let through_preheader = |target| if target == header { preheader } else { target };
    for &predecessor in cfg.predecessors(header) {
        if !loops.contains(id, predecessor) {
            function.redirect(predecessor, through_preheader);
        }
    }
    preheader
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Dominators;
    use crate::codegen::testing::{check_example, check_unchanged};

    fn hoist(function: &mut Function) {
        let cfg = function.cfg();
        run(function, &cfg, &Loops::new(&cfg, &Dominators::new(&cfg)));
    }

    #[test]
    fn the_example_is_true() {
        check_example(file!(), hoist);
    }

    #[test]
    fn arguments_and_cheap_assignments_to_variables_stay_in_the_loop() {
        check_unchanged(
            hoist,
            "B0:
                li %x, 0
                j B1
            B1:
                mv a0, %x
                li a1, 12345
                call g {a0, a1}
                li %x, 1
                j B1",
        );
    }
}
