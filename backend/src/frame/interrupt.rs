//! The frame of an interrupt handler. The code that it interrupts expects no call, so every
//! register is callee-saved. A handler that calls a function saves all that the function may change.
//!
//! ```before
//! B0:
//!     li      a0, 4096
//!     lw      a1, 0(a0)
//!     sw      a1, 4(a0)
//!     ret
//! ```
//! ```after
//! slot0: Saved(a0), 8 bytes
//! slot1: Saved(a1), 8 bytes
//! B0:
//!     addi    sp, sp, -16
//!     sd      a0, 8(sp)
//!     sd      a1, 0(sp)
//!     li      a0, 4096
//!     lw      a1, 0(a0)
//!     sw      a1, 4(a0)
//!     ld      a0, 8(sp)
//!     ld      a1, 0(sp)
//!     addi    sp, sp, 16
//!     ret
//! ```
//!
//! Arithmetic on floats also sets flags in `fcsr`. So a handler that saves a float register saves
//! that too.

use glassc_hir::{CodeOptions, Machine};

use super::slots::{self, Usage};
use super::{Frame, addresses, prologue};
use crate::machine::{Class, Function, Inst, Opcode, Reg, RegSet, SlotRole, Type};

/// Carries the value of `fcsr` to and from its slot.
const CARRIER: Reg = Reg::T1;

/// The same as [`super::build`], for a handler.
pub(crate) fn build(function: &mut Function, options: &CodeOptions) -> Frame {
    let machine = &options.machine;
    let changed = changed_registers(function, machine);
    if !(changed & RegSet::of_class(Class::Float)).is_empty() {
        preserve_float_status(function);
    }

    let frame = slots::lay_out_saving(function, options, changed_registers(function, machine));
    addresses::resolve(function, &frame);

    let mut region: Vec<_> = function.blocks.keys().collect();
    prologue::share_returns(function, &mut region, 1);
    prologue::insert(function, &frame, &region);
    frame
}

/// The registers that the handler, its callees or its frame's own code may change.
fn changed_registers(function: &Function, machine: &Machine) -> RegSet {
    let usage = Usage::of(function);
    let mut changed = usage.written & RegSet::ALLOCATABLE;

    if usage.makes_calls {
        changed |= changed_by_a_call(machine);
    }
    if function.insts().any(|inst| inst.slot().is_some()) || slots::may_need_scratch(function) {
        changed |= RegSet::of(usage.scratch());
    }
    changed
}

fn changed_by_a_call(machine: &Machine) -> RegSet {
    let floats = RegSet::of_class(Class::Float);

    match machine.float_register_bytes() {
        0 => RegSet::CALLER_SAVED - floats,
        // A callee preserves only as much of a float register as the ABI knows of.
        bytes if bytes > machine.float_abi().bytes() => RegSet::CALLER_SAVED | floats,
        _ => RegSet::CALLER_SAVED,
    }
}

/// Stores `fcsr` at the entry, and loads it before each return.
fn preserve_float_status(function: &mut Function) {
    let origin = function.origin;
    let slot = function.new_slot(Type::I32.bytes(), SlotRole::Local, None);

    let load = Inst::load(Type::I32, CARRIER, slot, origin);
    let write = function.literal(&format!("fscsr   {CARRIER}"), origin);
    for block in function.blocks.values_mut() {
        if block.exit().op == Opcode::Ret {
            let before_exit = block.insts.len() - 1;
            block.insts.splice(before_exit..before_exit, [load, write]);
        }
    }

    let read = function.literal(&format!("frcsr   {CARRIER}"), origin);
    let store = Inst::store(Type::I32, CARRIER, slot, origin);
    let entry = &mut function.blocks[Function::ENTRY];
    entry.insts.splice(0..0, [read, store]);
}

#[cfg(test)]
mod tests {
    use glassc_hir::{CodeOptions, Target};

    use crate::codegen::testing::check_example;

    #[test]
    fn the_example_is_true() {
        check_example(file!(), |function| {
            super::build(function, CodeOptions::of(Target::Rv64));
        });
    }
}
