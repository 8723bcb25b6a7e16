//! Finds the items of a file: by id, by offset or by name.
//!
//! A nested function is an item too, so that it has its own IR and code. It is not among [`items`],
//! since only checking the function around it finds it.

use glassc_syntax::{Name, SyntaxKind};
use rowan::{GreenNodeData, NodeOrToken};
use rustc_hash::FxHashMap;

use crate::check::typeck;
use crate::db::{Db, Unit};
use crate::ids::ItemId;
use crate::incremental::{Item, items, parse, positions};
use crate::typed::Procedure;

/// `None` if the file has no such item.
pub fn item_by_id(db: &dyn Db, unit: Unit, id: ItemId) -> Option<Item<'_>> {
    let items = items(db, unit);
    match positions(db, unit).get(&id) {
        Some(&position) => Some(items[position]),
        None => all_functions(db, unit).find(|function| function.id() == id),
    }
}

/// The last item that starts at or before a file offset. The offset may lie past the item's end.
pub fn item_at(db: &dyn Db, unit: Unit, offset: u32) -> Option<Item<'_>> {
    let parse = parse(db, unit);
    let items = items(db, unit);
    let position = parse.item_before(parse.tree_offset(offset))?;
    Some(items[position])
}

/// The functions at file scope, those of its headers included.
pub fn functions(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Item<'_>> {
    items(db, unit)
        .iter()
        .copied()
        .filter(move |item| item.is_function(db))
}

/// The same, each followed by the functions that are nested in it.
pub fn all_functions(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Item<'_>> {
    functions(db, unit).flat_map(move |function| {
        let nested = nested_functions(db, function).iter().copied();
        std::iter::once(function).chain(nested)
    })
}

/// The functions inside a function at file scope, at any depth, in the order of the text. The name
/// of each is the one that it has in the assembly, such as `main.helper`.
#[salsa::tracked(returns(deref))]
pub fn nested_functions<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Item<'db>> {
    // The tree is asked first, so that listing a file's functions checks hardly any body.
    if item.is_nested(db) || !holds_a_function(item.syntax(db).syntax().green()) {
        return Vec::new();
    }

    let procedures = typeck(db, item).nested_functions();
    procedures
        .map(|procedure| item.new_nested(db, procedure.link().clone()))
        .collect()
}

fn holds_a_function(node: &GreenNodeData) -> bool {
    let mut children = node.children().filter_map(NodeOrToken::into_node);
    children.any(|child| child.kind() == SyntaxKind::FunctionDef.into() || holds_a_function(child))
}

/// A function's own part of its typed body. `None` if its header is too broken to tell.
pub fn procedure<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Procedure<'db>> {
    let body = typeck(db, item);
    if item.is_nested(db) {
        body.nested_function_linked_as(item.name(db))
    } else {
        body.procedures().next()
    }
}

/// The definition of the function that the source calls `name`, or of a nested one such as
/// `main.helper`. A query that asks for it does not run again when other functions come or go.
pub fn function_named<'db>(db: &'db dyn Db, unit: Unit, name: &Name) -> Option<Item<'db>> {
    // A query must own its key.
    #[salsa::tracked(returns(copy))]
    fn function_named(db: &dyn Db, unit: Unit, name: Name) -> Option<Item<'_>> {
        let Some((outermost, _)) = name.split_once('.') else {
            let id = *functions_by_name(db, unit).get(&name)?;
            return item_by_id(db, unit, id);
        };

        let nested = nested_functions(db, function_named(db, unit, outermost.into())?);
        nested.iter().copied().find(|item| *item.name(db) == name)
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
