//! The code generator: the stages from optimised IR to finished code, in order.
//!
//! `prepare_for` lists the stages on virtual registers, and `compile_for` goes on from there. Each
//! stage is one file or folder, which opens with an example.
//!
//! In those examples, `%x` is a virtual register, and `B0` is a block. A branch names both its
//! targets. Braces list the registers that a call or a return reads: `ret {a0}`.

mod absolute_addresses;
mod bit_manipulation;
mod code;
mod combine;
mod dead_code;
mod empty_blocks;
mod extensions;
mod hoist;
mod labels;
mod layout;
mod legalise;
mod linear;
mod loop_depth;
mod min_max;
mod peephole;
mod relaxation;
mod reloads;
mod returns;
mod schedule;
#[cfg(test)]
pub(crate) mod testing;

use glassc_hir::{CodeModel, CodeOptions, Extension, LinkAttributes};

pub use self::code::{Code, Entry};
use crate::analysis::{Dominators, Loops};
use crate::machine::{Class, Function, Reg, RegSet};
use crate::{Checkpoint, Level, frame, ir, isel, regalloc};

/// The same as `prepare_for`, with the usual machine of the function's target.
pub fn prepare(source: &ir::Function, level: Level, checkpoint: Checkpoint<'_>) -> Function {
    prepare_for(source, CodeOptions::of(source.target), level, checkpoint)
}

/// The same as `compile_for`, with the usual machine of the function's target.
pub fn compile(
    source: &ir::Function,
    level: Level,
    registers: RegSet,
    checkpoint: Checkpoint<'_>,
) -> Code {
    let options = CodeOptions::of(source.target);
    let attributes = LinkAttributes::default();
    compile_for(source, options, &attributes, level, registers, checkpoint)
}

/// The code as the register allocator gets it.
pub(crate) fn prepare_for(
    source: &ir::Function,
    options: &CodeOptions,
    level: Level,
    checkpoint: Checkpoint<'_>,
) -> Function {
    let machine = &options.machine;
    let legal = legalise::run(source, machine);
    let mut function = isel::select(&legal, options, checkpoint);
    if level >= Level::O1 && machine.has(Extension::Zbb) {
        min_max::run(&mut function);
    }

    let cfg = function.cfg();
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    loop_depth::record(&mut function, &loops);
    dead_code::clear_unreachable_blocks(&mut function, &cfg);

    if level >= Level::O1 {
        extensions::run(&mut function);
        combine::run(&mut function);
        dead_code::remove_unused_definitions(&mut function);
        if machine.has(Extension::Zba) || machine.has(Extension::Zbb) {
            bit_manipulation::run(&mut function, machine);
            dead_code::remove_unused_definitions(&mut function);
        }
        hoist::run(&mut function, &cfg, &loops);
    }
    if level == Level::O2 {
        frame::split_live_ranges(&mut function);
    }
    function
}

/// Runs every stage. The allocator hands out `registers`.
pub(crate) fn compile_for(
    source: &ir::Function,
    options: &CodeOptions,
    attributes: &LinkAttributes,
    level: Level,
    registers: RegSet,
    checkpoint: Checkpoint<'_>,
) -> Code {
    let mut function = prepare_for(source, options, level, checkpoint);
    let registers = usable_registers(registers, options);
    let homes = regalloc::allocate(&mut function, registers, None, checkpoint);

    // From here on, all registers are physical.
    if level >= Level::O1 {
        reloads::run(&mut function, checkpoint);
        peephole::run(&mut function);
    }
    if level == Level::O2 {
        schedule::run(&mut function, checkpoint);
    }
    let frame = if attributes.is_naked {
        frame::naked::build(&mut function, options)
    } else if attributes.interrupt.is_some() {
        frame::interrupt::build(&mut function, options)
    } else {
        frame::build(&mut function, options, level)
    };
    if options.code_model == CodeModel::Medlow && !options.is_position_independent {
        absolute_addresses::run(&mut function);
    }

    // The blocks become one list of labels and instructions.
    empty_blocks::bypass(&mut function);
    let order = layout::order(&function, level);
    let mut entries = linear::flatten(&mut function, &order);
    returns::rewrite(&mut entries, &mut function, attributes);
    let mut entries = relaxation::relax(entries, frame.scratch);
    labels::number(&mut entries, &mut function.tables);

    Code {
        function,
        entries,
        frame,
        homes,
    }
}

/// Those of `registers` that the flags leave to the allocator.
pub(crate) fn usable_registers(mut registers: RegSet, options: &CodeOptions) -> RegSet {
    if options.keeps_frame_pointer {
        registers -= RegSet::of(Reg::FP);
    }

    // A callee preserves only as much of `fs0` to `fs11` as the convention passes.
    let machine = &options.machine;
    if machine.float_abi() != machine.widest_float_abi() {
        registers -= RegSet::CALLEE_SAVED & RegSet::of_class(Class::Float);
    }
    registers
}
