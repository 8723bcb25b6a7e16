//! The code generator: the passes from optimised IR to finished code, in order.

mod combine;
mod extensions;
mod hoist;
mod layout;
mod linear;
mod peephole;
mod schedule;

pub use self::linear::Entry;
use crate::analysis::{Dominators, Loops};
use crate::frame::{self, Frame};
use crate::machine::{Format, Function, Imm, Inst, Opcode, Reg, RegSet, Slot, SlotInfo, SlotRole};
use crate::regalloc::{self, Home};
use crate::{Checkpoint, Level, ir, isel};

/// A function that is ready to be printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// Its tables. The blocks have become `entries`.
    pub function: Function,
    pub entries: Vec<Entry>,
    pub frame: Frame,
    /// Where each of [`Function::virtuals`] is kept.
    pub homes: Vec<Home>,
}

impl Code {
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.entries.iter().filter_map(|entry| {
            if let Entry::Inst(inst) = entry {
                Some(inst)
            } else {
                None
            }
        })
    }

    /// The slot that a load or a store reaches directly, or whose address an `addi` takes.
    pub(crate) fn slot_at(&self, inst: &Inst) -> Option<Slot> {
        let reaches =
            matches!(inst.op.format(), Format::Load | Format::Store) || inst.op == Opcode::Addi;
        let Imm::Int(offset) = inst.imm else {
            return None;
        };
        let value = if inst.op.format() == Format::Store {
            inst.rs2
        } else {
            inst.rd
        };
        let is_match = |(slot, info): &(Slot, &SlotInfo)| match info.role {
            // The prologue and the epilogue of a large frame run with `sp` elsewhere.
            SlotRole::Saved(reg) => {
                (reg, Reg::SP, Some(offset)) == (value, inst.rs1, self.frame.save_offset(info))
            }
            _ => self
                .frame
                .address(&self.function, *slot)
                .is_some_and(|(base, start)| {
                    base == inst.rs1 && (start..start + info.size as i64).contains(&offset)
                }),
        };
        let is_restore = inst.virtuals == [Reg::ZERO; 3];
        let mut candidates = self
            .function
            .slots
            .iter()
            .filter(|(_, info)| matches!(info.role, SlotRole::Saved(_)) == is_restore);
        candidates
            .find(is_match)
            .filter(|_| reaches)
            .map(|(slot, _)| slot)
    }
}

/// The code as the register allocator gets it.
pub fn prepare(source: &ir::Function, level: Level, checkpoint: Checkpoint<'_>) -> Function {
    let mut function = isel::select(source, checkpoint);
    let cfg = function.cfg();
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    for (id, block) in &mut function.blocks {
        block.depth = loops.depth(id);
        if !cfg.is_reachable(id) {
            block.insts = vec![Inst::bare(Opcode::Unreachable, Imm::None, source.origin)];
            block.successors.clear();
        }
    }
    if level >= Level::O1 {
        extensions::remove(&mut function);
        combine::run(&mut function);
        hoist::constants(&mut function, &cfg, &loops);
    }
    if level == Level::O2 {
        frame::split_live_ranges(&mut function);
    }
    function
}

pub fn compile(
    source: &ir::Function,
    level: Level,
    registers: RegSet,
    checkpoint: Checkpoint<'_>,
) -> Code {
    let mut function = prepare(source, level, checkpoint);
    let homes = regalloc::allocate(&mut function, registers, None, checkpoint);
    if level >= Level::O1 {
        peephole::run(&mut function, checkpoint);
    }
    if level == Level::O2 {
        schedule::run(&mut function, checkpoint);
    }
    let frame = frame::build(&mut function, level);
    let order = layout::order(&mut function, level);
    let entries = linear::flatten(&mut function, &order, frame.scratch);
    Code {
        function,
        entries,
        frame,
        homes,
    }
}
