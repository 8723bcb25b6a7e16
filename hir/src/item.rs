//! The queries that cut a file into items, and that separate what an item says from where it says it.

use std::sync::Arc;

use glassc_syntax::{Name, Parse, Span, TreeRange};
use rustc_hash::FxHashMap;
use salsa::plumbing::AsId;

use crate::headers::Search;
use crate::{Db, Unit, surface};

#[salsa::tracked(no_eq)]
pub fn parse(db: &dyn Db, unit: Unit) -> Arc<Parse> {
    let earlier = db.files().last_parse.get(&unit).map(|parse| parse.clone());
    let parse = Arc::new(Parse::new(unit.text(db).clone(), &Search { db, unit }, earlier.as_deref()));
    db.files().last_parse.insert(unit, parse.clone());
    parse
}

/// A declaration or a function at file scope. It keeps its identity for as long as it keeps its name.
#[salsa::tracked]
pub struct Item<'db> {
    #[returns(copy)]
    pub unit: Unit,
    pub name: Name,
    #[returns(copy)]
    pub is_function: bool,
    #[returns(copy)]
    pub in_header: bool,
    #[tracked]
    pub syntax: glassc_syntax::Item,
    #[tracked]
    #[returns(copy)]
    pub has_syntax_errors: bool,
}

impl std::fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_id().fmt(f)
    }
}

/// An [`Item`] in a form that query results can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(salsa::Id);

impl Item<'_> {
    pub fn id(self) -> ItemId {
        ItemId(self.as_id())
    }

    /// The item's range in the file's tree.
    pub fn tree_range(self, db: &dyn Db) -> TreeRange {
        parse(db, self.unit(db)).item_range(positions(db, self.unit(db))[&self.id()])
    }

    pub fn span(self, db: &dyn Db) -> Span {
        parse(db, self.unit(db)).span(self.tree_range(db))
    }
}

#[salsa::tracked(returns(deref))]
pub fn items(db: &dyn Db, unit: Unit) -> Vec<Item<'_>> {
    let make = |it: &glassc_syntax::Item| {
        Item::new(db, unit, it.name.clone(), it.is_function(), it.in_header, it.clone(), it.has_errors)
    };
    parse(db, unit).items().map(make).collect()
}

#[salsa::tracked]
pub(crate) fn positions(db: &dyn Db, unit: Unit) -> FxHashMap<ItemId, usize> {
    items(db, unit).iter().enumerate().map(|(position, item)| (item.id(), position)).collect()
}

pub fn item_by_id(db: &dyn Db, unit: Unit, id: ItemId) -> Option<Item<'_>> {
    Some(items(db, unit)[*positions(db, unit).get(&id)?])
}

/// The last item that starts at or before a file offset. The offset may lie past its end.
pub fn item_at(db: &dyn Db, unit: Unit, offset: u32) -> Option<Item<'_>> {
    let parse = parse(db, unit);
    Some(items(db, unit)[parse.item_before(parse.tree_offset(offset))?])
}

/// A piece of syntax in one item. Nodes are numbered in order, so white space and comments change no number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

/// A piece of syntax in any item of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub item: ItemId,
    pub node: NodeId,
}

impl Place {
    pub fn span(self, db: &dyn Db, unit: Unit) -> Option<Span> {
        Some(source_map(db, item_by_id(db, unit, self.item)?).span(self.node))
    }
}

/// Where the nodes of one item are now.
#[derive(Clone, Copy)]
pub struct SourceMap<'db> {
    parse: &'db Parse,
    item: TreeRange,
    ranges: &'db [TreeRange],
}

impl SourceMap<'_> {
    pub fn tree_range(&self, node: NodeId) -> TreeRange {
        self.ranges[node.0 as usize] + self.item.start()
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.parse.span(self.tree_range(node))
    }
}

pub fn source_map<'db>(db: &'db dyn Db, item: Item<'db>) -> SourceMap<'db> {
    SourceMap { parse: parse(db, item.unit(db)), item: item.tree_range(db), ranges: &body_with_map(db, item).1 }
}

/// The item without offsets, and the range of each node from the item's start.
#[salsa::tracked]
pub(crate) fn body_with_map<'db>(db: &'db dyn Db, item: Item<'db>) -> (Arc<surface::Item>, Box<[TreeRange]>) {
    let (lowered, ranges) = surface::lower(&item.syntax(db).syntax(), true);
    (Arc::new(lowered), ranges)
}

/// A firewall: it compares equal after an edit that only moves things.
#[salsa::tracked]
pub(crate) fn body<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<surface::Item> {
    body_with_map(db, item).0.clone()
}

/// What the rest of the file can see of an item: all of a declaration, and a function without its block.
#[salsa::tracked]
pub(crate) fn header<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<surface::Item> {
    if item.is_function(db) {
        Arc::new(surface::lower(&item.syntax(db).syntax(), false).0)
    } else {
        body_with_map(db, item).0.clone()
    }
}

/// The functions that the file defines, those of its headers included.
pub fn functions(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Item<'_>> {
    items(db, unit).iter().copied().filter(move |item| item.is_function(db))
}

#[salsa::tracked]
fn functions_by_name(db: &dyn Db, unit: Unit) -> FxHashMap<Name, ItemId> {
    let mut all = FxHashMap::default();
    for function in functions(db, unit) {
        all.entry(function.name(db).clone()).or_insert(function.id());
    }
    all
}

/// The definition of the function that the source calls `name`. A query that asks depends on that name alone.
pub fn function_named<'db>(db: &'db dyn Db, unit: Unit, name: &Name) -> Option<Item<'db>> {
    #[salsa::tracked(returns(copy))]
    fn function_named(db: &dyn Db, unit: Unit, name: Name) -> Option<Item<'_>> {
        item_by_id(db, unit, *functions_by_name(db, unit).get(&name)?)
    }
    function_named(db, unit, name.clone())
}
