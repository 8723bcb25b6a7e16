//! From optimised IR to machine code.

mod data_layout;
mod stages;
mod summary;

use std::borrow::Cow;

use glassc_hir::{Db, Item, Unit, link_attributes, procedure};

pub use self::stages::{block_starts, stage_names, usable_registers, value_names, watch_stages};
pub use self::summary::{Location, Summary};
use super::middle::optimised;
use crate::codegen::{self, Code, Context, DataLayout, Watch};
use crate::frame_record::FrameRecord;
use crate::machine::RegSet;
use crate::regalloc::Trace;
use crate::{Checkpoint, Level};

/// The finished code of a function. One with errors has none.
pub fn machine<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db Option<Code> {
    // Salsa frees a result with its item only if the item is its whole key. So the level is not an
    // argument, and each has a query of its own.
    match level {
        Level::O0 => machine_o0(db, item),
        Level::O1 => machine_o1(db, item),
        Level::O2 => machine_o2(db, item),
    }
}

#[salsa::tracked]
fn machine_o0<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Code> {
    machine_with(db, item, Level::O0, RegSet::ALLOCATABLE)
}

#[salsa::tracked]
fn machine_o1<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Code> {
    machine_with(db, item, Level::O1, RegSet::ALLOCATABLE)
}

#[salsa::tracked]
fn machine_o2<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Code> {
    machine_with(db, item, Level::O2, RegSet::ALLOCATABLE)
}

/// The same as [`machine`], if the allocator has only these registers. The result is not kept.
pub fn machine_with(db: &dyn Db, item: Item<'_>, level: Level, registers: RegSet) -> Option<Code> {
    compile_watched(db, item, level, registers, &mut |_, _| {})
}

fn compile_watched(
    db: &dyn Db,
    item: Item<'_>,
    level: Level,
    registers: RegSet,
    watch: Watch<'_>,
) -> Option<Code> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    let source = optimised(db, item, level)?;
    let context = context(db, item.unit(db), level, &checkpoint);
    let attributes = link_attributes(db, item.unit(db), &source.name);

    let code = codegen::compile_watched(source, context, &attributes, registers, watch);
    Some(code)
}

/// What the code generator must know of a file.
pub(crate) fn context<'a>(
    db: &'a dyn Db,
    unit: Unit,
    level: Level,
    checkpoint: Checkpoint<'a>,
) -> Context<'a> {
    // Below `-O2`, a new variable leaves the code of every function as it is.
    let layout = match level {
        Level::O0 | Level::O1 => DataLayout::unknown(),
        Level::O2 => data_layout::data_layout(db, unit),
    };
    Context {
        options: unit.code_options(db),
        level,
        layout,
        checkpoint,
    }
}

/// The same as [`machine_with`], but it takes the kept result if the registers are the usual ones.
pub fn machine_for<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    level: Level,
    registers: RegSet,
) -> Option<Cow<'db, Code>> {
    if registers == RegSet::ALLOCATABLE {
        machine(db, item, level).as_ref().map(Cow::Borrowed)
    } else {
        machine_with(db, item, level, registers).map(Cow::Owned)
    }
}

/// How the allocator reaches the answer that [`machine_with`] gives.
pub fn allocation(db: &dyn Db, item: Item<'_>, level: Level, registers: RegSet) -> Option<Trace> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    let source = optimised(db, item, level)?;
    let context = context(db, item.unit(db), level, &checkpoint);
    let mut function = codegen::prepare_for(source, context);

    let mut trace = Trace::default();
    trace.homes = codegen::allocate(&mut function, context, registers, Some(&mut trace));
    Some(trace)
}

pub fn summary(db: &dyn Db, item: Item<'_>, level: Level) -> Option<Summary> {
    summary_with(db, item, level, RegSet::ALLOCATABLE)
}

/// The same as [`summary`], if the allocator has only these registers.
pub fn summary_with(
    db: &dyn Db,
    item: Item<'_>,
    level: Level,
    registers: RegSet,
) -> Option<Summary> {
    let code = machine_for(db, item, level, registers)?;
    let record = FrameRecord::of(procedure(db, item)?, item.unit(db).options(db).target);
    Some(Summary::of(&code, &record))
}
