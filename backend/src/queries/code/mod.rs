//! From optimised IR to machine code.

mod stages;
mod summary;

use std::borrow::Cow;

use glassc_hir::{Db, Item, link_attributes, procedure};

pub use self::stages::{block_starts, stage_names, usable_registers, value_names, watch_stages};
pub use self::summary::{Location, Summary};
use super::middle::optimised;
use crate::Level;
use crate::codegen::{self, Code};
use crate::frame_record::FrameRecord;
use crate::machine::RegSet;
use crate::regalloc::{self, Trace};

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
    let checkpoint = || db.unwind_if_revision_cancelled();
    let function = optimised(db, item, level)?;
    let options = item.unit(db).code_options(db);
    let attributes = link_attributes(db, item.unit(db), &function.name);
    Some(codegen::compile_for(
        function,
        options,
        &attributes,
        level,
        registers,
        &checkpoint,
    ))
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
    let options = item.unit(db).code_options(db);
    let mut function = codegen::prepare_for(source, options, level, &checkpoint);

    let registers = codegen::usable_registers(registers, options);
    let mut trace = Trace::default();
    trace.homes = regalloc::allocate(&mut function, registers, Some(&mut trace), &checkpoint);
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
