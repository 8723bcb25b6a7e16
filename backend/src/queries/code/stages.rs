//! The code generator's work on one function, for the views that follow it. Nothing here is kept.

use glassc_hir::{CodeOptions, Db, Item, LinkAttributes};

use crate::Level;
use crate::codegen::{self, Context, Entry, Snapshot, ValueNames, Watch};
use crate::ir::{BasicBlock, Block, Exit, Function, Origin};
use crate::machine::RegSet;
use crate::queries::middle::optimised;

/// Compiles the function as [`super::machine_with`] does. Gives `None` if it has errors.
pub fn watch_stages(
    db: &dyn Db,
    item: Item<'_>,
    level: Level,
    registers: RegSet,
    watch: Watch<'_>,
) -> Option<()> {
    super::compile_watched(db, item, level, registers, watch).map(drop)
}

/// The names of the stages, in order. They are found by watching a function that does nothing.
pub fn stage_names(options: &CodeOptions, level: Level) -> Vec<&'static str> {
    let origin = Origin::default();
    let mut source = Function::empty("f".into(), options.machine.target(), origin);
    let exit = Exit::Return(Default::default());
    source.blocks.push(BasicBlock::empty(exit, origin));

    let context = Context {
        options,
        ..Context::alone(&source, level, &|| ())
    };

    let mut names = Vec::new();
    codegen::compile_watched(
        &source,
        context,
        &LinkAttributes::default(),
        RegSet::ALLOCATABLE,
        &mut |name, _| names.push(name),
    );
    names
}

/// For each instruction of the finished code, the block that starts with it, if any does. The code
/// itself keeps only the labels that something jumps to.
pub fn block_starts(
    db: &dyn Db,
    item: Item<'_>,
    level: Level,
    registers: RegSet,
) -> Vec<Option<Block>> {
    let mut starts = Vec::new();
    watch_stages(db, item, level, registers, &mut |name, snapshot| {
        if let Snapshot::Listed(_, entries) = snapshot
            && name != "labels"
        {
            starts = labels_of_instructions(entries);
        }
    });
    starts
}

fn labels_of_instructions(entries: &[Entry]) -> Vec<Option<Block>> {
    let mut labels = Vec::new();
    let mut last_label = None;
    for entry in entries {
        match *entry {
            Entry::Label(label) => last_label = Some(label),
            Entry::Inst(_) => labels.push(last_label.take()),
        }
    }
    labels
}

pub fn value_names(db: &dyn Db, item: Item<'_>, level: Level) -> Option<ValueNames> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    let source = optimised(db, item, level)?;
    let options = item.unit(db).code_options(db);
    Some(codegen::value_names(source, options, &checkpoint))
}

/// Those of `registers` that the file's flags leave to the allocator.
pub fn usable_registers(db: &dyn Db, item: Item<'_>, registers: RegSet) -> RegSet {
    codegen::usable_registers(registers, item.unit(db).code_options(db))
}
