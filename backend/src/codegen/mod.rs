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
mod bits;
mod code;
mod combine;
mod comparisons;
mod copies;
mod data_layout;
mod dead_code;
mod empty_blocks;
mod extensions;
mod forwarding;
mod heads;
mod hoist;
mod jumps;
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
mod sharing;
mod tails;
#[cfg(test)]
pub(crate) mod testing;
mod threading;
mod watch;
mod wide_constants;

use glassc_hir::{CodeModel, CodeOptions, Extension, LinkAttributes};

pub use self::code::{Code, Entry};
pub(crate) use self::data_layout::DataLayout;
use self::watch::Watched;
pub use self::watch::{Snapshot, ValueNames, Watch};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::machine::{Block, Class, Function, Reg, RegSet};
use crate::regalloc::{Extras, Home, Trace};
use crate::{Checkpoint, Level, frame, ir, isel, regalloc};

/// What the stages know besides the function.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) options: &'a CodeOptions,
    pub(crate) level: Level,
    /// Where the file's variables lie. Only `-O2` asks.
    pub(crate) layout: &'a DataLayout,
    pub(crate) checkpoint: Checkpoint<'a>,
}

impl<'a> Context<'a> {
    /// For a function that belongs to no file, on the usual machine of its target.
    pub(crate) fn alone(source: &ir::Function, level: Level, checkpoint: Checkpoint<'a>) -> Self {
        Self {
            options: CodeOptions::of(source.target),
            level,
            layout: DataLayout::unknown(),
            checkpoint,
        }
    }

    /// Whether the stages should look for the 2-byte instructions of the C extension.
    fn compresses(&self) -> bool {
        self.level == Level::O2 && self.options.machine.has(Extension::C)
    }
}

/// The same as `prepare_for`, with the usual machine of the function's target.
pub fn prepare(source: &ir::Function, level: Level, checkpoint: Checkpoint<'_>) -> Function {
    prepare_for(source, Context::alone(source, level, checkpoint))
}

/// The same as `compile_watched`, with the usual machine of the function's target.
pub fn compile(
    source: &ir::Function,
    level: Level,
    registers: RegSet,
    checkpoint: Checkpoint<'_>,
) -> Code {
    let context = Context::alone(source, level, checkpoint);
    let attributes = LinkAttributes::default();
    compile_watched(source, context, &attributes, registers, &mut |_, _| {})
}

/// The code as the register allocator gets it.
pub(crate) fn prepare_for(source: &ir::Function, context: Context<'_>) -> Function {
    prepare_watched(source, context, &mut |_, _| {}).function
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
    context: Context<'_>,
    watch: Watch<'a>,
) -> Watched<'a> {
    let Context { options, level, .. } = context;
    let machine = &options.machine;
    let legal = legalise::run(source, machine);
    let selected = isel::select(&legal, options, context.checkpoint);
    let mut code = Watched::selected(selected, watch);
    if level >= Level::O1 && machine.has(Extension::Zbb) {
        code.run("min-max", min_max::run);
    }

    let cfg = code.function.cfg();
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    loop_depth::record(&mut code.function, &loops);
    dead_code::clear_unreachable_blocks(&mut code.function, &cfg);

    if level >= Level::O1 {
        simplify(&mut code, context, &cfg, &dominators);
        code.run("hoist", |function| hoist::run(function, &cfg, &loops));
    }
    if level == Level::O2 {
        code.run("share-constants", |function| {
            sharing::run(function, context.layout, options.goal);
            dead_code::remove_unused_definitions(function);
        });
        code.run("zero-tests", comparisons::run);
        code.run("split-live-ranges", frame::split_live_ranges);
    }
    code
}

/// The stages that leave fewer instructions, and change no edge.
fn simplify(code: &mut Watched<'_>, context: Context<'_>, cfg: &Cfg, dominators: &Dominators) {
    let machine = &context.options.machine;
    let is_o2 = context.level == Level::O2;
    let tidy = |function: &mut Function| {
        copies::propagate(function, dominators);
        dead_code::remove_unused_definitions(function);
    };

    if is_o2 {
        code.run("known-bits", |function| {
            tidy(function);
            bits::known::run(function, cfg);
        });
    }
    code.run("extensions", extensions::run);
    if is_o2 {
        code.run("extending-loads", |function| {
            tidy(function);
            bits::loads::run(function);
        });
        code.run("demanded-bits", |function| {
            bits::demanded::run(function);
            tidy(function);
        });
    }

    code.run("combine", combine::run);
    code.run("unused-definitions", dead_code::remove_unused_definitions);
    if machine.has(Extension::Zba) || machine.has(Extension::Zbb) {
        code.run("bit-manipulation", |function| {
            bit_manipulation::run(function, machine);
            dead_code::remove_unused_definitions(function);
        });
    }
    if is_o2 {
        code.run("bit-fields", |function| {
            bits::fields::run(function);
            tidy(function);
        });
    }
}

/// Runs the register allocator, which hands out those of `registers` that the flags leave it.
pub(crate) fn allocate(
    function: &mut Function,
    context: Context<'_>,
    registers: RegSet,
    trace: Option<&mut Trace>,
) -> Vec<Home> {
    let registers = usable_registers(registers, context.options);
    let extras = Extras {
        weighs_branches: context.level == Level::O2,
        compresses: context.compresses(),
    };
    regalloc::allocate_with(function, registers, extras, trace, context.checkpoint)
}

/// Runs every stage.
pub(crate) fn compile_watched(
    source: &ir::Function,
    context: Context<'_>,
    attributes: &LinkAttributes,
    registers: RegSet,
    watch: Watch<'_>,
) -> Code {
    let Context { options, level, .. } = context;
    let mut code = prepare_watched(source, context, watch);
    let homes = code.run("allocate", |function| {
        allocate(function, context, registers, None)
    });

    // From here on, all registers are physical.
    improve_allocated(&mut code, context);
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
    let order = arrange_blocks(&mut code, context);

    // The blocks become one list of labels and instructions.
    code.run_on_list("layout", |entries, function| {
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

/// The stages between allocation and the frame.
fn improve_allocated(code: &mut Watched<'_>, context: Context<'_>) {
    let checkpoint = context.checkpoint;

    if context.level == Level::O1 {
        code.run("reloads", |function| reloads::run(function, checkpoint));
        code.run("peephole", peephole::run);
    }
    if context.level == Level::O2 {
        code.run("reloads", |function| {
            reloads::run_across_blocks(function, checkpoint);
        });
        code.run("forward-moves", forwarding::run);
        code.run("peephole", peephole::run);
        code.run("wide-constants", wide_constants::run);
        code.run("schedule", |function| schedule::run(function, checkpoint));
    }
}

/// The stages that save jumps. Returns the order of the blocks.
fn arrange_blocks(code: &mut Watched<'_>, context: Context<'_>) -> Vec<Block> {
    let goal = context.options.goal;
    code.run("empty-blocks", empty_blocks::bypass);

    // These stages move the ends of blocks, where a far jump would change the scratch register.
    if context.level != Level::O2 || relaxation::may_jump_far(&code.function) {
        return layout::order(&code.function, context.level);
    }

    code.run("thread-branches", |function| {
        threading::run(function);
        empty_blocks::bypass(function);
    });
    code.run("share-tails", |function| tails::run(function, goal));
    code.run("share-heads", |function| {
        heads::run(function, goal);
        empty_blocks::bypass(function);
    });

    let mut order = layout::order(&code.function, context.level);
    code.run("replace-jumps", |function| {
        jumps::run(function, &mut order, goal);
    });
    order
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
