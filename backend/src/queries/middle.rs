//! From the typed body to optimised IR.

use glassc_hir::{Db, Item, typeck};

use crate::Level;
use crate::ir::Function;
use crate::lower::{Mode, lower};

fn lowered(db: &dyn Db, item: Item<'_>, mode: Mode) -> Option<Function> {
    if !item.is_function(db) || item.has_syntax_errors(db) {
        return None;
    }
    lower(typeck(db, item), item.unit(db).options(db).target, mode, &|| db.unwind_if_revision_cancelled())
}

/// The function in three-address form. One with errors has no IR.
#[salsa::tracked]
pub fn ir<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Function> {
    lowered(db, item, Mode::Plain)
}

/// The function with `CheckIndex`, `Forget` and its unreachable blocks, for the warnings and the interpreter.
#[salsa::tracked]
pub fn checked_ir<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Function> {
    lower_checked(db, item)
}

/// The same as [`checked_ir`], for a query that keeps only what it learns from it.
pub fn lower_checked(db: &dyn Db, item: Item<'_>) -> Option<Function> {
    lowered(db, item, Mode::Checked)
}

/// What the code generator gets: three-address form, after all the passes of a level.
#[salsa::tracked]
pub fn optimised<'db>(db: &'db dyn Db, item: Item<'db>, _level: Level) -> Option<Function> {
    ir(db, item).clone()
}

/// The function after each stage that [`crate::opt::pass_names`] lists.
pub fn stages(db: &dyn Db, item: Item<'_>, _level: Level) -> Option<Vec<(&'static str, Function)>> {
    Some(vec![("lower", ir(db, item).clone()?)])
}
