//! A naked function has no frame. It saves no register, and leaves `sp` alone.

use glassc_hir::CodeOptions;

use super::{Frame, addresses, slots};
use crate::machine::{Function, Inst, SlotRole};

/// The same as [`super::build`], for a naked function.
pub(crate) fn build(function: &mut Function, options: &CodeOptions) -> Frame {
    let is_in_frame = |slot| function.slots[slot].role != SlotRole::Incoming;
    let uses_slot = function.insts().filter_map(Inst::slot).any(is_in_frame);

    // The diagnostics find all but a spill, which is known only here.
    if uses_slot || function.outgoing > 0 {
        let text = r#".error "a naked function has no frame, but this one needs one""#;
        let error = function.literal(text, function.origin);
        function.blocks[Function::ENTRY].insts.insert(0, error);
        slots::lay_out(function, options);
    }

    let frame = Frame {
        size: 0,
        first_step: 0,
        saved: Vec::new(),
        has_pointer: false,
        pointer_depth: None,
        scratch: slots::Usage::of(function).scratch(),
    };
    addresses::resolve(function, &frame);
    frame
}
