//! The stack frame (Appel, chapter 6), as the RISC-V psABI lays it down.
//!
//! After allocation it is known which registers a function changes and which slots it needs. This
//! stage gives each slot an address, and adds the code that makes and removes the frame.
//!
//! ```before
//! slot0: Spill, 8 bytes
//! B0:
//!     mv      s0, a0
//!     sd      a1, slot0(sp)
//!     call    g
//!     ld      a1, slot0(sp)
//!     add     a0, s0, a1
//!     ret     {a0}
//! ```
//! ```after
//! slot0: Spill, 8 bytes
//! slot1: Saved(ra), 8 bytes
//! slot2: Saved(s0), 8 bytes
//! B0:
//!     addi    sp, sp, -32
//!     sd      ra, 24(sp)
//!     sd      s0, 16(sp)
//!     mv      s0, a0
//!     sd      a1, 8(sp)
//!     call    g
//!     ld      a1, 8(sp)
//!     add     a0, s0, a1
//!     ld      ra, 24(sp)
//!     ld      s0, 16(sp)
//!     addi    sp, sp, 32
//!     ret     {a0}
//! ```
//!
//! - `slots`: which registers to save, and where each slot lies.
//! - `addresses`: from slots to offsets that fit in an instruction.
//! - `prologue`: the prologue and the epilogues.
//! - `wrap`: shrink-wrapping, which keeps them off the paths that need no frame.
//! - `split`: a step before allocation that helps shrink-wrapping.
//! - `interrupt` and `naked`: the frames of functions with those attributes.

mod addresses;
pub(crate) mod interrupt;
pub(crate) mod naked;
mod prologue;
mod slots;
mod split;
#[cfg(test)]
mod tests;
mod wrap;

use glassc_hir::CodeOptions;

pub(crate) use self::split::split_live_ranges;
use crate::Level;
use crate::machine::{Block, Function, Inst, Reg, RegSet, Slot, SlotInfo, Type};

/// At `-O2`, up to this many returns each get an epilogue of their own. That saves a jump.
const MOST_EPILOGUES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// In bytes. It is a multiple of 16.
    pub size: u64,
    /// How far `sp` moves before the registers are saved. In a large frame the rest follows, so
    /// that the offsets of the saves fit in their instructions.
    first_step: u64,
    saved: Vec<SavedRegister>,
    /// Whether `sp` moves in the body, so that the slots are reached from `s0`.
    has_pointer: bool,
    /// If the prologue sets `s0`: how far below the top of the frame it points.
    pointer_depth: Option<u64>,
    /// Holds an offset or a jump's target that is too large for an instruction. It is a temporary
    /// that the function has no other use for, or else `ra`.
    pub(crate) scratch: Reg,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct SavedRegister {
    reg: Reg,
    /// A type as wide as the register.
    ty: Type,
    slot: Slot,
}

/// Gives each slot its offset, turns slots into addresses, and adds the prologue and epilogues.
pub(crate) fn build(function: &mut Function, options: &CodeOptions, level: Level) -> Frame {
    let frame = slots::lay_out(function, options);
    addresses::resolve(function, &frame);
    if frame.size == 0 {
        return frame;
    }

    let mut region = blocks_with_frame(function, options, level);
    let most_epilogues = if level == Level::O2 {
        MOST_EPILOGUES
    } else {
        1
    };
    prologue::share_returns(function, &mut region, most_epilogues);
    prologue::insert(function, &frame, &region);
    frame
}

/// The blocks that run with the frame. The first one gets the prologue.
fn blocks_with_frame(function: &mut Function, options: &CodeOptions, level: Level) -> Vec<Block> {
    if level == Level::O2
        && !options.keeps_frame_pointer
        && let Some(region) = wrap::isolate(function, needs_frame)
    {
        return region;
    }
    function.blocks.keys().collect()
}

/// Inline assembly may use `sp` or `ra`, and is not to be copied with a shared return.
///
/// A far jump may change `ra` too, but a function that long is not shrink-wrapped.
fn needs_frame(inst: &Inst) -> bool {
    let touched = inst.uses().physical | inst.defs().physical;
    inst.op.is_call()
        || inst.op.is_asm()
        || touched.contains(Reg::SP)
        || !(touched & RegSet::CALLEE_SAVED).is_empty()
}

impl Frame {
    /// The register and the offset by which the body reaches a slot. `None` if the slot is unused.
    pub fn address(&self, function: &Function, slot: Slot) -> Option<(Reg, i64)> {
        let offset = function.slots[slot].offset?;
        if self.has_pointer {
            Some((Reg::FP, offset + self.pointer_depth? as i64))
        } else {
            Some((Reg::SP, offset + self.size as i64))
        }
    }

    /// The offset from `sp` by which the prologue and the epilogue reach a saved register's slot.
    pub(crate) fn save_offset(&self, slot: &SlotInfo) -> Option<i64> {
        Some(slot.offset? + self.first_step as i64)
    }
}
