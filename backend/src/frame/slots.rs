//! Decides which registers to save, and where each slot lies in the frame.
//!
//! ```text
//! arguments on the stack       in the caller's frame
//! ────────────────────────     sp on entry; also s0, if there is a frame pointer
//! variadic registers
//! saved registers
//! large slots
//! small slots and spills       near sp, so that a 12-bit offset reaches them
//! outgoing arguments
//! ────────────────────────     sp, a multiple of 16
//! ```
//!
//! With `-fno-omit-frame-pointer`, `s0` points below the variadic registers, and the first two saved
//! registers are always `ra` and `s0`. That is the psABI's *frame record*, which a backtrace follows.

use std::cmp::Reverse;

use glassc_hir::CodeOptions;

use super::{Frame, SavedRegister};
use crate::machine::{
    Class, Function, Imm, Inst, Reg, RegSet, Slot, SlotInfo, SlotRole, Type, fits_immediate,
};

const STACK_ALIGN: u64 = 16;

// Within these three limits a function needs no scratch register.
/// This many instructions cannot outgrow the reach of `j`, however they expand.
const MOST_NEAR_INSTRUCTIONS: usize = 4000;
/// With the saved registers and the next limit added, this is still within a 12-bit offset.
const MOST_NEAR_SLOT_BYTES: u64 = 1200;
const MOST_NEAR_OFFSET_IN_SLOT: u32 = 512;

pub(super) fn lay_out(function: &mut Function, options: &CodeOptions) -> Frame {
    lay_out_saving(function, options, RegSet::EMPTY)
}

/// Saves the registers of `more` besides those that the psABI asks for.
pub(super) fn lay_out_saving(
    function: &mut Function,
    options: &CodeOptions,
    more: RegSet,
) -> Frame {
    let usage = Usage::of(function);
    let scratch = usage.scratch();
    let mut to_save = registers_to_save(function, &usage, scratch) | more;
    let float_type = match options.machine.float_register_bytes() {
        4 => Type::F32,
        _ => Type::F64,
    };
    if options.machine.float_register_bytes() == 0 {
        to_save -= RegSet::of_class(Class::Float);
    }

    // `depth` is the number of bytes below `sp` on entry that are taken.
    let mut depth = variadic_bytes(function);

    let mut record = RegSet::EMPTY;
    let mut pointer_depth = function.has_frame_pointer.then_some(0);
    if options.keeps_frame_pointer {
        record = RegSet::of(Reg::RA) | RegSet::of(Reg::FP);
        depth = depth.next_multiple_of(STACK_ALIGN);
        pointer_depth = Some(depth);
    }

    let mut saved = Vec::new();
    let mut end_of_saves = 0;
    for reg in record.iter().chain((to_save - record).iter()) {
        let ty = match reg.class() {
            Class::Int => function.word(),
            Class::Float => float_type,
        };
        let slot = function.new_slot(ty.bytes(), SlotRole::Saved(reg), None);
        place(&mut function.slots[slot], &mut depth);
        saved.push(SavedRegister { reg, ty, slot });
        end_of_saves = depth.next_multiple_of(STACK_ALIGN);
    }

    for slot in slots_to_place(function) {
        place(&mut function.slots[slot], &mut depth);
    }

    let size = depth.next_multiple_of(STACK_ALIGN) + function.outgoing;
    let is_small = fits_immediate(size as i64);
    Frame {
        size,
        first_step: if is_small { size } else { end_of_saves },
        saved,
        has_pointer: function.has_frame_pointer,
        pointer_depth,
        scratch,
    }
}

/// Puts `slot` below everything that is placed so far.
fn place(slot: &mut SlotInfo, depth: &mut u64) {
    *depth = (*depth + slot.size).next_multiple_of(slot.align.max(1));
    slot.offset = Some(-(*depth as i64));
}

fn variadic_bytes(function: &Function) -> u64 {
    let slots = function.slots.values();
    let variadic = slots.filter(|slot| slot.role == SlotRole::Variadic);
    variadic.map(|slot| slot.size).sum()
}

/// The slots that are used and have no offset yet, the largest first.
fn slots_to_place(function: &Function) -> Vec<Slot> {
    let mut slots: Vec<_> = function.insts().filter_map(Inst::slot).collect();
    slots.retain(|&slot| function.slots[slot].offset.is_none());
    slots.sort_unstable_by_key(|&slot| (Reverse(function.slots[slot].size), slot));
    slots.dedup();
    slots
}

/// What a function does with the registers.
#[derive(Default)]
pub(super) struct Usage {
    read: RegSet,
    /// By its own instructions, not by its callees.
    pub(super) written: RegSet,
    pub(super) makes_calls: bool,
}

impl Usage {
    pub(super) fn of(function: &Function) -> Self {
        let mut usage = Self::default();
        for inst in function.insts() {
            usage.read |= inst.uses().physical;
            if inst.op.is_call() {
                usage.makes_calls = true;
            } else {
                usage.written |= inst.defs().physical;
            }
        }
        usage
    }

    /// See [`Frame::scratch`].
    pub(super) fn scratch(&self) -> Reg {
        let temporaries = RegSet::TEMPORARIES & RegSet::of_class(Class::Int);
        let free = temporaries - self.read - self.written;
        free.first().unwrap_or(Reg::RA)
    }
}

fn registers_to_save(function: &Function, usage: &Usage, scratch: Reg) -> RegSet {
    let mut to_save = usage.written & (RegSet::CALLEE_SAVED | RegSet::of(Reg::RA));
    if function.has_frame_pointer {
        to_save |= RegSet::of(Reg::FP);
    }
    if usage.makes_calls || (scratch == Reg::RA && may_need_scratch(function)) {
        to_save |= RegSet::of(Reg::RA);
    }
    to_save
}

/// The exact answer depends on the layout, and the layout on the answer. So this errs towards yes.
pub(super) fn may_need_scratch(function: &Function) -> bool {
    let slot_bytes: u64 = function
        .slots
        .values()
        .map(|slot| slot.size + slot.align)
        .sum();
    let has_far_offset = |inst: &Inst| match inst.imm {
        Imm::Slot(_, offset) => offset.unsigned_abs() > MOST_NEAR_OFFSET_IN_SLOT,
        _ => false,
    };

    slot_bytes + function.outgoing > MOST_NEAR_SLOT_BYTES
        || function.length() > MOST_NEAR_INSTRUCTIONS
        || function.insts().any(has_far_offset)
}
