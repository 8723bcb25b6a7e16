//! Finds the items of a file: by id, by offset or by name.

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use crate::db::{Db, Unit};
use crate::ids::ItemId;
use crate::incremental::{Item, items, parse, positions};

/// `None` if the file has no such item.
pub fn item_by_id(db: &dyn Db, unit: Unit, id: ItemId) -> Option<Item<'_>> {
    let items = items(db, unit);
    let position = *positions(db, unit).get(&id)?;
    Some(items[position])
}

/// The last item that starts at or before a file offset. The offset may lie past the item's end.
pub fn item_at(db: &dyn Db, unit: Unit, offset: u32) -> Option<Item<'_>> {
    let parse = parse(db, unit);
    let items = items(db, unit);
    let position = parse.item_before(parse.tree_offset(offset))?;
    Some(items[position])
}

/// The functions that the file defines, those of its headers included.
pub fn functions(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Item<'_>> {
    items(db, unit)
        .iter()
        .copied()
        .filter(move |item| item.is_function(db))
}

/// The definition of the function that the source calls `name`. A query that asks for it does not
/// run again when other functions come or go.
pub fn function_named<'db>(db: &'db dyn Db, unit: Unit, name: &Name) -> Option<Item<'db>> {
    // A query must own its key.
    #[salsa::tracked(returns(copy))]
    fn function_named(db: &dyn Db, unit: Unit, name: Name) -> Option<Item<'_>> {
        let id = *functions_by_name(db, unit).get(&name)?;
        item_by_id(db, unit, id)
    }

    function_named(db, unit, name.clone())
}

/// If a name is defined twice, the first definition counts.
#[salsa::tracked]
fn functions_by_name(db: &dyn Db, unit: Unit) -> FxHashMap<Name, ItemId> {
    let mut all = FxHashMap::default();
    for function in functions(db, unit) {
        all.entry(function.name(db).clone())
            .or_insert(function.id());
    }
    all
}
