//! The sections that the attribute `section` names.
//!
//! The assembler takes one set of flags for each section. So the flags allow what any function or
//! variable of the file needs there:
//!
//! ```c
//! __attribute__((section("hooks"))) const int limit = 4;      // alone, this would be read-only
//! __attribute__((section("hooks"))) int count;                // `hooks` is writable
//! ```

use glassc_hir::typed::{DatumKind, Object, Procedure};
use glassc_hir::{
    Db, Item, Unit, all_functions, functions, objects, procedure, section_of, typeck,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::function_symbol;
use crate::emit::{self, Permissions};

/// The directive that enters the section `name`.
pub(super) fn directive(db: &dyn Db, unit: Unit, name: &SmolStr) -> String {
    let permissions = permissions(db, unit).get(name).copied();
    emit::named_section(name, permissions.unwrap_or_default())
}

/// The `static` variables of a function, each with the section that it names.
pub(super) fn statics<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
) -> impl Iterator<Item = (&'db Object, Option<&'db SmolStr>)> {
    let body = typeck(db, item);
    let objects = procedure(db, item).into_iter().flat_map(Procedure::statics);
    objects.map(|object| (object, body.section_of(object)))
}

/// The same for the variables at file scope.
pub(super) fn globals(
    db: &dyn Db,
    unit: Unit,
) -> impl Iterator<Item = (&Object, Option<&SmolStr>)> {
    let objects = objects(db, unit).iter();
    objects.map(move |object| (object, section_of(db, unit, &object.link)))
}

#[salsa::tracked]
fn permissions(db: &dyn Db, unit: Unit) -> FxHashMap<SmolStr, Permissions> {
    let mut sections = FxHashMap::<SmolStr, Permissions>::default();

    for item in functions(db, unit) {
        if let Some(name) = section_of(db, unit, &function_symbol(db, item).link) {
            sections.entry(name.clone()).or_default().execute = true;
        }
    }

    let statics = all_functions(db, unit).flat_map(|item| statics(db, item));
    for (object, section) in globals(db, unit).chain(statics) {
        if let Some(name) = section {
            sections.entry(name.clone()).or_default().write |= is_written(db, unit, object);
        }
    }
    sections
}

/// Whether the program may change the variable, or a loader may have to put an address in it.
fn is_written(db: &dyn Db, unit: Unit, object: &Object) -> bool {
    let options = unit.code_options(db);
    let is_loaded = options.is_position_independent || !options.machine.is_bare_metal();
    let mut data = object.data.iter();
    let has_address = data.any(|datum| matches!(datum.kind, DatumKind::Address(_)));

    !object.ty.is_const() || (is_loaded && has_address)
}
