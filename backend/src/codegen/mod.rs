//! The code generator: the stages from optimised IR to finished code, in order.
//!
//! `prepare_watched` lists the stages on virtual registers, and `compile_watched` goes on from there.
//! The `passes` view shows each under the name that it has there. Each stage is one file or folder,
//! which opens with an example.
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
mod watch;

use glassc_hir::{CodeModel, CodeOptions, Extension, LinkAttributes};

pub use self::code::{Code, Entry};
use self::watch::Watched;
pub use self::watch::{Snapshot, ValueNames, Watch};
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
    prepare_watched(source, options, level, checkpoint, &mut |_, _| {}).function
}

/// The same as `compile_watched`, if nothing watches.
pub(crate) fn compile_for(
    source: &ir::Function,
    options: &CodeOptions,
    attributes: &LinkAttributes,
    level: Level,
    registers: RegSet,
    checkpoint: Checkpoint<'_>,
) -> Code {
    let watch: Watch<'_> = &mut |_, _| {};
    compile_watched(
        source, options, attributes, level, registers, checkpoint, watch,
    )
}

/// The names of the virtual registers that `prepare_watched` starts with.
pub(crate) fn value_names(
    source: &ir::Function,
    options: &CodeOptions,
    checkpoint: Checkpoint<'_>,
) -> ValueNames {
    let source = legalise::run(source, &options.machine).into_owned();
    let (_, virtuals) = isel::select_with_map(&source, options, checkpoint);
    ValueNames { source, virtuals }
}

fn prepare_watched<'a>(
    source: &ir::Function,
    options: &CodeOptions,
    level: Level,
    checkpoint: Checkpoint<'_>,
    watch: Watch<'a>,
) -> Watched<'a> {
    let machine = &options.machine;
    let legal = legalise::run(source, machine);
    let mut code = Watched::selected(isel::select(&legal, options, checkpoint), watch);
    if level >= Level::O1 && machine.has(Extension::Zbb) {
        code.run("min-max", min_max::run);
    }

    let cfg = code.function.cfg();
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    loop_depth::record(&mut code.function, &loops);
    dead_code::clear_unreachable_blocks(&mut code.function, &cfg);

    if level >= Level::O1 {
        code.run("extensions", extensions::run);
        code.run("combine", combine::run);
        code.run("unused-definitions", dead_code::remove_unused_definitions);
        if machine.has(Extension::Zba) || machine.has(Extension::Zbb) {
            code.run("bit-manipulation", |function| {
                bit_manipulation::run(function, machine);
                dead_code::remove_unused_definitions(function);
            });
        }
        code.run("hoist", |function| hoist::run(function, &cfg, &loops));
    }
    if level == Level::O2 {
        code.run("split-live-ranges", frame::split_live_ranges);
    }
    code
}

/// Runs every stage. The allocator hands out `registers`.
pub(crate) fn compile_watched(
    source: &ir::Function,
    options: &CodeOptions,
    attributes: &LinkAttributes,
    level: Level,
    registers: RegSet,
    checkpoint: Checkpoint<'_>,
    watch: Watch<'_>,
) -> Code {
    let mut code = prepare_watched(source, options, level, checkpoint, watch);
    let registers = usable_registers(registers, options);
    let homes = code.run("allocate", |function| {
        regalloc::allocate(function, registers, None, checkpoint)
    });

    // From here on, all registers are physical.
    if level >= Level::O1 {
        code.run("reloads", |function| reloads::run(function, checkpoint));
        code.run("peephole", peephole::run);
    }
    if level == Level::O2 {
        code.run("schedule", |function| schedule::run(function, checkpoint));
    }
    let frame = code.run("frame", |function| {
        if attributes.is_naked {
            frame::naked::build(function, options)
        } else if attributes.interrupt.is_some() {
            frame::interrupt::build(function, options)
        } else {
            frame::build(function, options, level)
        }
    });
    if options.code_model == CodeModel::Medlow && !options.is_position_independent {
        code.run("absolute-addresses", absolute_addresses::run);
    }
    code.run("empty-blocks", empty_blocks::bypass);

    // The blocks become one list of labels and instructions.
    code.run_on_list("layout", |entries, function| {
        let order = layout::order(function, level);
        *entries = linear::flatten(function, &order);
    });
    code.run_on_list("returns", |entries, function| {
        returns::rewrite(entries, function, attributes);
    });
    code.run_on_list("relaxation", |entries, _| {
        *entries = relaxation::relax(std::mem::take(entries), frame.scratch);
    });
    code.run_on_list("labels", |entries, function| {
        labels::tidy(entries, &mut function.tables);
    });

    Code {
        function: code.function,
        entries: code.entries,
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
