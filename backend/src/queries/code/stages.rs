//! The code generator's work on one function, for the views that follow it. Nothing here is kept.

use glassc_hir::{Db, Item, link_attributes};

use crate::Level;
use crate::codegen::{self, ValueNames, Watch};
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
    let checkpoint = || db.unwind_if_revision_cancelled();
    let source = optimised(db, item, level)?;
    let options = item.unit(db).code_options(db);
    let attributes = link_attributes(db, item.unit(db), &source.name);

    codegen::compile_watched(
        source,
        options,
        &attributes,
        level,
        registers,
        &checkpoint,
        watch,
    );
    Some(())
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
