//! The stack frame: where each slot lies, the prologue and the epilogue.
//!
//! ```text
//! arguments on the stack       the caller's
//! ────────────────────────     sp on entry; s0, if there is a frame pointer
//! variadic registers
//! saved registers
//! large slots
//! small slots and spills       within reach of a 12-bit offset where possible
//! outgoing arguments
//! ────────────────────────     sp, a multiple of 16
//! ```

mod wrap;

pub(crate) use self::wrap::split_live_ranges;
use crate::Level;
use crate::machine::{
    BasicBlock, Block, Class, Format, Function, Imm, Inst, Opcode, Origin, Reg, RegSet, Slot,
    SlotInfo, SlotRole, Type, fits_immediate, split_immediate,
};

/// A function with fewer instructions cannot outgrow the reach of `j`, however they expand.
const SURELY_NEAR: usize = 4000;
/// At `-O2`, up to this many returns each get an epilogue of their own.
const MOST_EPILOGUES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub size: u64,
    /// How far `sp` moves before the registers are saved. In a large frame the rest follows.
    first_step: u64,
    saved: Vec<(Reg, Slot)>,
    has_pointer: bool,
    /// Holds an offset or a jump's target that no instruction can. It is a register that the function has no other
    /// use for, or else `ra`.
    pub(crate) scratch: Reg,
}

impl Frame {
    /// The register and the offset by which the body reaches a slot.
    pub fn address(&self, function: &Function, slot: Slot) -> Option<(Reg, i64)> {
        let offset = function.slots[slot].offset?;
        Some(if self.has_pointer {
            (Reg::FP, offset)
        } else {
            (Reg::SP, offset + self.size as i64)
        })
    }

    /// The offset from `sp` by which the prologue and the epilogue reach the slot of a saved register.
    pub(crate) fn save_offset(&self, slot: &SlotInfo) -> Option<i64> {
        Some(slot.offset? + self.first_step as i64)
    }
}

/// Gives each slot its offset, adds the prologue and the epilogues, and turns slots into addresses.
pub(crate) fn build(function: &mut Function, level: Level) -> Frame {
    let frame = lay_out(function);
    for block in function.blocks.keys() {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut new = Vec::with_capacity(old.len());
        old.into_iter()
            .for_each(|inst| frame.resolve(function, inst, &mut new));
        function.blocks[block].insts = new;
    }
    if frame.size == 0 {
        return frame;
    }

    let tied = RegSet::CALLEE_SAVED | RegSet::of(Reg::SP);
    let needs_frame =
        |inst: &Inst| inst.op.is_call() || !((inst.reads() | inst.writes()) & tied).is_empty();
    // A far jump might use `ra` anywhere, but a function that long is not wrapped.
    let region = if level == Level::O2 {
        wrap::isolate(function, needs_frame)
    } else {
        None
    };
    let mut region = region.unwrap_or_else(|| function.blocks.keys().collect());
    share_return(
        function,
        &mut region,
        if level == Level::O2 {
            MOST_EPILOGUES
        } else {
            1
        },
    );
    for &block in &region {
        let exit = *function.blocks[block].exit();
        if exit.leaves_function() {
            let epilogue = frame.epilogue(function, exit.origin);
            let insts = &mut function.blocks[block].insts;
            insts.splice(insts.len() - 1..insts.len() - 1, epilogue);
        }
    }
    let prologue = frame.prologue(function);
    function.blocks[region[0]].insts.splice(0..0, prologue);
    frame
}

fn lay_out(function: &mut Function) -> Frame {
    let (mut named, mut written, mut calls) = (RegSet::EMPTY, RegSet::EMPTY, false);
    let mut slots = Vec::new();
    for inst in function.insts() {
        calls |= inst.op.is_call();
        written |= if inst.op.is_call() {
            RegSet::EMPTY
        } else {
            inst.writes()
        };
        named |= written | inst.reads();
        if let Imm::Slot(slot, _) = inst.imm {
            slots.push(slot);
        }
    }
    let unused = (RegSet::TEMPORARIES & RegSet::of_class(Class::Int)) - named;
    let has_pointer = function.has_frame_pointer;
    let scratch = unused.first().unwrap_or(Reg::RA);
    slots.retain(|slot| function.slots[*slot].offset.is_none());
    slots.sort_unstable_by_key(|slot| (std::cmp::Reverse(function.slots[*slot].size), *slot));
    slots.dedup();

    let mut to_save = (written
        | if has_pointer {
            RegSet::of(Reg::FP)
        } else {
            RegSet::EMPTY
        })
        & RegSet::CALLEE_SAVED;
    if calls || (scratch == Reg::RA && may_need_scratch(function)) {
        to_save |= RegSet::of(Reg::RA);
    }
    let variadic = function
        .slots
        .values()
        .filter(|slot| slot.role == SlotRole::Variadic)
        .map(|slot| slot.size);
    let mut depth: u64 = variadic.sum();
    let mut place = |function: &mut Function, slot: Slot| {
        let slot = &mut function.slots[slot];
        depth = (depth + slot.size).next_multiple_of(slot.align.max(1));
        slot.offset = Some(-(depth as i64));
        depth
    };
    let (mut saved, mut first_step) = (Vec::new(), 0);
    for reg in to_save.iter() {
        let slot = function.new_slot(
            saved_type(function, reg).bytes(),
            SlotRole::Saved(reg),
            None,
        );
        first_step = place(function, slot).next_multiple_of(16);
        saved.push((reg, slot));
    }
    for slot in slots {
        place(function, slot);
    }
    let size = depth.next_multiple_of(16) + function.outgoing;
    Frame {
        size,
        first_step: if fits_immediate(size as i64) {
            size
        } else {
            first_step
        },
        saved,
        has_pointer,
        scratch,
    }
}

/// Errs on the safe side, since the answer decides whether there is one more register to save.
fn may_need_scratch(function: &Function) -> bool {
    let slots: u64 = function
        .slots
        .values()
        .map(|slot| slot.size + slot.align)
        .sum();
    let has_far_offset =
        |inst: &Inst| matches!(inst.imm, Imm::Slot(_, offset) if offset.unsigned_abs() > 512);
    slots + function.outgoing > 1200
        || function.insts().count() > SURELY_NEAR
        || function.insts().any(has_far_offset)
}

fn saved_type(function: &Function, reg: Reg) -> Type {
    if reg.class() == Class::Float {
        Type::F64
    } else {
        function.word()
    }
}

/// Sends the region's returns to one block, if there are more than `most`.
fn share_return(function: &mut Function, region: &mut Vec<Block>, most: usize) {
    let returns: Vec<_> = region
        .iter()
        .copied()
        .filter(|it| function.blocks[*it].exit().op == Opcode::Ret)
        .collect();
    if returns.len() <= most {
        return;
    }
    let passed = returns.iter().fold(RegSet::EMPTY, |all, block| {
        all | function.blocks[*block].exit().reads()
    });
    let ret = Inst::bare(Opcode::Ret, Imm::Passes(None, passed), function.origin);
    let shared = function.blocks.push(BasicBlock {
        insts: vec![ret],
        ..BasicBlock::default()
    });
    for block in returns {
        function.blocks[block].end_with_jump(shared);
    }
    region.push(shared);
}

impl Frame {
    fn prologue(&self, function: &Function) -> Vec<Inst> {
        let (mut out, origin, first_step) = (Vec::new(), function.origin, self.first_step as i64);
        self.add(Reg::SP, Reg::SP, -first_step, origin, &mut out);
        out.extend(self.saves(function).map(|(reg, ty, offset)| {
            Inst::new(Opcode::store(ty), [Reg::ZERO, Reg::SP, reg], offset, origin)
        }));
        if self.has_pointer {
            self.add(Reg::FP, Reg::SP, first_step, origin, &mut out);
        }
        self.add(
            Reg::SP,
            Reg::SP,
            first_step - self.size as i64,
            origin,
            &mut out,
        );
        out
    }

    fn epilogue(&self, function: &Function, origin: Origin) -> Vec<Inst> {
        let (mut out, first_step) = (Vec::new(), self.first_step as i64);
        let (base, distance) = if self.has_pointer {
            (Reg::FP, 0)
        } else {
            (Reg::SP, self.size as i64)
        };
        self.add(Reg::SP, base, distance - first_step, origin, &mut out);
        out.extend(self.saves(function).map(|(reg, ty, offset)| {
            Inst::new(Opcode::load(ty), [reg, Reg::SP, Reg::ZERO], offset, origin)
        }));
        self.add(Reg::SP, Reg::SP, first_step, origin, &mut out);
        out
    }

    /// Each saved register, with its offset from `sp` after the first step.
    fn saves(&self, function: &Function) -> impl Iterator<Item = (Reg, Type, Imm)> {
        self.saved.iter().filter_map(|&(reg, slot)| {
            Some((
                reg,
                saved_type(function, reg),
                Imm::Int(self.save_offset(&function.slots[slot])?),
            ))
        })
    }

    fn add(&self, rd: Reg, base: Reg, value: i64, origin: Origin, out: &mut Vec<Inst>) {
        if !fits_immediate(value) {
            let held = if rd == Reg::SP { self.scratch } else { rd };
            out.push(Inst::new(
                Opcode::Li,
                [held, Reg::ZERO, Reg::ZERO],
                Imm::Int(value),
                origin,
            ));
            out.push(Inst::new(Opcode::Add, [rd, base, held], Imm::None, origin));
        } else if value != 0 {
            out.push(Inst::new(
                Opcode::Addi,
                [rd, base, Reg::ZERO],
                Imm::Int(value),
                origin,
            ));
        } else if rd != base {
            out.push(Inst::new(
                Opcode::Mv,
                [rd, base, Reg::ZERO],
                Imm::None,
                origin,
            ));
        }
    }

    /// Gives an instruction that reaches into the frame an offset that it can hold.
    fn resolve(&self, function: &Function, inst: Inst, out: &mut Vec<Inst>) {
        let (base, offset) = match inst.imm {
            Imm::Slot(slot, more) => {
                let (base, offset) = self
                    .address(function, slot)
                    .expect("a slot that is used has been placed");
                (base, offset + i64::from(more))
            }
            Imm::Int(offset) if inst.rs1 == Reg::SP && inst.op.format() == Format::Store => {
                (Reg::SP, offset)
            }
            _ => return out.push(inst),
        };
        if inst.op == Opcode::Addi {
            self.add(inst.rd, base, offset, inst.origin, out);
            out.last_mut()
                .expect("an address takes an instruction")
                .virtuals = inst.virtuals;
        } else if fits_immediate(offset) {
            out.push(Inst {
                rs1: base,
                imm: Imm::Int(offset),
                ..inst
            });
        } else {
            let (high, low) = split_immediate(offset);
            let held = if inst.rd != Reg::ZERO && inst.rd.class() == Class::Int {
                inst.rd
            } else {
                self.scratch
            };
            self.add(held, base, high, inst.origin, out);
            out.push(Inst {
                rs1: held,
                imm: Imm::Int(low),
                ..inst
            });
        }
    }
}
