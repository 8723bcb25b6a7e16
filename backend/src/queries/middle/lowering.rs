//! The queries that lower a typed body to IR. A function with errors has none.

use glassc_hir::{Db, Item, Unit, link_attributes, may_be_replaced, procedure};
use smol_str::SmolStr;

use crate::ir::Function;
use crate::lower::{Mode, lower};
use crate::opt::hide_addresses;

/// The function in three-address form.
#[salsa::tracked]
pub fn ir<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Function> {
    lower_plain(db, item)
}

/// The function with `CheckIndex`, `Forget` and its unreachable blocks, for the warnings and the
/// interpreter.
#[salsa::tracked]
pub fn checked_ir<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Function> {
    lower_checked(db, item)
}

/// The same as [`checked_ir`], for a query that keeps only what it learns from it.
pub fn lower_checked(db: &dyn Db, item: Item<'_>) -> Option<Function> {
    lowered(db, item, Mode::Checked)
}

/// The same as [`ir`], for a query that goes on to change it.
pub(super) fn lower_plain(db: &dyn Db, item: Item<'_>) -> Option<Function> {
    let mut function = ir_with_dead_blocks(db, item)?;
    function.remove_unreachable_blocks();
    Some(function)
}

/// The same as [`ir`], with the blocks that no path reaches. The result is not kept.
pub fn ir_with_dead_blocks(db: &dyn Db, item: Item<'_>) -> Option<Function> {
    let mut function = lowered(db, item, Mode::Plain)?;
    let unit = item.unit(db);

    // A body knows what the file defines, but not what the linker may replace.
    let mut aliases = Vec::new();
    for (global, info) in &mut function.globals {
        let is_named = info.bytes.is_none();
        if is_named && info.is_defined {
            info.is_defined = is_final(db, unit, &info.name);
            if link_attributes(db, unit, &info.name).is_alias {
                aliases.push(global);
            }
        }
    }

    if !aliases.is_empty() {
        hide_addresses(&mut function, &aliases);
    }
    Some(function)
}

/// Whether this file's definition of `link` is sure to be the one that the program uses.
fn is_final(db: &dyn Db, unit: Unit, link: &SmolStr) -> bool {
    !may_be_replaced(db, unit, link) && !link_attributes(db, unit, link).is_defined_elsewhere
}

fn lowered(db: &dyn Db, item: Item<'_>, mode: Mode) -> Option<Function> {
    if !item.is_function(db) || item.has_syntax_errors(db) {
        return None;
    }

    let options = item.unit(db).code_options(db);
    let checkpoint = || db.unwind_if_revision_cancelled();
    lower(procedure(db, item)?, options, mode, &checkpoint)
}
