//! The queries that cut a file into items, and that separate what an item says from where it says it.

use std::sync::Arc;

use glassc_syntax::{Name, Parse, Span, Text, TreeRange};
use rustc_hash::FxHashMap;
use salsa::plumbing::AsId;

use crate::headers::Search;
use crate::{Db, Unit, surface};

#[salsa::tracked(no_eq)]
pub fn parse(db: &dyn Db, unit: Unit) -> Arc<Parse> {
    let text = unit.text(db);
    if Arc::ptr_eq(text, &unit.settled(db).text) {
        settled_parse(db, unit).clone()
    } else {
        reparse(db, unit, text)
    }
}

#[salsa::tracked(no_eq)]
pub(crate) fn settled_parse(db: &dyn Db, unit: Unit) -> Arc<Parse> {
    reparse(db, unit, &unit.settled(db).text)
}

fn reparse(db: &dyn Db, unit: Unit, text: &Arc<Text>) -> Arc<Parse> {
    let (earlier, search) = (
        db.files().last_parse.get(&unit).map(|parse| parse.clone()),
        &Search::new(db, unit),
    );
    let parse = match earlier {
        Some(earlier) if Arc::ptr_eq(earlier.text(), text) && earlier.is_reusable_with(search) => {
            earlier
        }
        earlier => Arc::new(Parse::new(text.clone(), search, earlier.as_deref())),
    };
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
    settled_syntax: glassc_syntax::Item,
    /// `None` for the edited function, whose body the settled syntax does not show.
    #[tracked]
    #[returns(copy)]
    settled_errors: Option<bool>,
}

impl std::fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.as_id().fmt(f)
    }
}

/// An [`Item`] in a form that query results can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(salsa::Id);

#[salsa::tracked]
fn edited_syntax<'db>(db: &'db dyn Db, item: Item<'db>) -> glassc_syntax::Item {
    parse(db, item.unit(db))
        .item(positions(db, item.unit(db))[&item.id()])
        .clone()
}

#[salsa::tracked(returns(copy))]
fn edited_errors<'db>(db: &'db dyn Db, item: Item<'db>) -> bool {
    edited_syntax(db, item).has_errors
}

impl<'db> Item<'db> {
    pub fn syntax(self, db: &'db dyn Db) -> &'db glassc_syntax::Item {
        if self.is_edited(db) {
            edited_syntax(db, self)
        } else {
            self.settled_syntax(db)
        }
    }

    pub fn has_syntax_errors(self, db: &dyn Db) -> bool {
        self.settled_errors(db)
            .unwrap_or_else(|| edited_errors(db, self))
    }

    fn is_edited(self, db: &dyn Db) -> bool {
        self.settled_errors(db).is_none()
    }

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
    let edited = unit.settled(db).edited;
    let make = |(position, it): (usize, &glassc_syntax::Item)| {
        let errors = (edited != Some(position)).then_some(it.has_errors);
        Item::new(
            db,
            unit,
            it.name.clone(),
            it.is_function(),
            it.in_header,
            it.clone(),
            errors,
        )
    };
    settled_parse(db, unit)
        .items()
        .enumerate()
        .map(make)
        .collect()
}

#[salsa::tracked]
pub(crate) fn positions(db: &dyn Db, unit: Unit) -> FxHashMap<ItemId, usize> {
    items(db, unit)
        .iter()
        .enumerate()
        .map(|(position, item)| (item.id(), position))
        .collect()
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

    /// The line of the file on which the node starts, counted from 1.
    pub fn line_number(&self, node: NodeId) -> u32 {
        self.parse.text().line_of(self.span(node).range.start) + 1
    }
}

pub fn source_map<'db>(db: &'db dyn Db, item: Item<'db>) -> SourceMap<'db> {
    SourceMap {
        parse: parse(db, item.unit(db)),
        item: item.tree_range(db),
        ranges: &body_with_map(db, item).1,
    }
}

/// The item without offsets, and the range of each node from the item's start.
#[salsa::tracked]
pub(crate) fn body_with_map<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
) -> (Arc<surface::Item>, Box<[TreeRange]>) {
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
        Arc::new(surface::lower(&item.settled_syntax(db).syntax(), false).0)
    } else {
        body_with_map(db, item).0.clone()
    }
}

/// The functions that the file defines, those of its headers included.
pub fn functions(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Item<'_>> {
    items(db, unit)
        .iter()
        .copied()
        .filter(move |item| item.is_function(db))
}

#[salsa::tracked]
fn functions_by_name(db: &dyn Db, unit: Unit) -> FxHashMap<Name, ItemId> {
    let mut all = FxHashMap::default();
    for function in functions(db, unit) {
        all.entry(function.name(db).clone())
            .or_insert(function.id());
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
