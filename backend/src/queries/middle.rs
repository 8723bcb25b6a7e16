//! From the typed body to optimised IR.

use glassc_hir::{Db, Item, typeck};

use crate::Level;
use crate::ir::Function;
use crate::lower::{Mode, lower};
use crate::opt::{self, Context, Remark};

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
pub fn optimised<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db Option<Function> {
    if level == Level::O0 { ir(db, item) } else { &after_textbook_passes(db, item).0 }
}

/// What the passes of a level have to say about the function's own code, in the order of the source.
pub fn remarks<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db [Remark] {
    if level == Level::O0 { &[] } else { &after_textbook_passes(db, item).1 }
}

#[salsa::tracked]
fn after_textbook_passes<'db>(db: &'db dyn Db, item: Item<'db>) -> (Option<Function>, Vec<Remark>) {
    let checkpoint = || db.unwind_if_revision_cancelled();
    let (mut function, mut context) = (lowered(db, item, Mode::Plain), Context::new(&checkpoint));
    function.iter_mut().for_each(|function| opt::run(opt::TEXTBOOK, function, &mut context, &mut |_| {}));
    (function, context.into_remarks())
}

/// The function after each stage that [`opt::pass_names`] lists.
pub fn stages(db: &dyn Db, item: Item<'_>, level: Level) -> Option<Vec<(&'static str, Function)>> {
    let mut function = ir(db, item).clone()?;
    let (mut stages, checkpoint) = (vec![function.clone()], || db.unwind_if_revision_cancelled());
    if level > Level::O0 {
        opt::run(opt::TEXTBOOK, &mut function, &mut Context::new(&checkpoint), &mut |it| stages.push(it.clone()));
    }
    Some(opt::pass_names(level).into_iter().zip(stages).collect())
}
