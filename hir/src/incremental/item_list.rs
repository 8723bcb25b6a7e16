//! Cuts a file into items, so that each later query can depend on one item and not on the file.
//!
//! The list of items comes from the settled text. [`Item::syntax`] hides the one exception: the
//! edited function takes its tree from the present text.

use std::fmt;

use glassc_syntax::{Name, Span, TreeRange};
use rustc_hash::FxHashMap;
use salsa::plumbing::AsId;

use super::parses::{parse, settled_parse};
use crate::db::{Db, Unit};
use crate::ids::ItemId;

/// The items of the file and of its headers, in order.
#[salsa::tracked(returns(deref))]
pub fn items(db: &dyn Db, unit: Unit) -> Vec<Item<'_>> {
    let edited = edited_position(db, unit);
    let mut items = Vec::new();

    for (position, syntax) in settled_parse(db, unit).items().enumerate() {
        let state = if edited == Some(position) {
            State::Edited
        } else {
            State::Settled {
                has_errors: syntax.has_errors,
            }
        };
        items.push(Item::new(
            db,
            unit,
            syntax.name.clone(),
            syntax.is_function(),
            syntax.in_header,
            syntax.key(),
            None,
            syntax.clone(),
            state,
        ));
    }
    items
}

/// The position of each item in [`items`].
#[salsa::tracked]
pub(crate) fn positions(db: &dyn Db, unit: Unit) -> FxHashMap<ItemId, usize> {
    items(db, unit)
        .iter()
        .enumerate()
        .map(|(position, item)| (item.id(), position))
        .collect()
}

/// The position of the edited function in [`items`]. A query on the whole file that leaves this
/// function out does not run again while the user types in it.
pub(crate) fn edited_position(db: &dyn Db, unit: Unit) -> Option<usize> {
    unit.settled(db).edited
}

/// A declaration or a function at file scope, or a nested function. It keeps its identity while it
/// keeps its name.
#[salsa::tracked]
pub struct Item<'db> {
    #[returns(copy)]
    pub unit: Unit,
    pub name: Name,
    #[returns(copy)]
    pub is_function: bool,
    #[returns(copy)]
    pub in_header: bool,
    /// Tells apart the items that have no name, such as the definitions of structs.
    key: Name,
    /// For a nested function, the function at file scope that holds it.
    #[returns(copy)]
    holder: Option<Item<'db>>,
    #[tracked]
    settled_syntax: glassc_syntax::Item,
    #[tracked]
    #[returns(copy)]
    state: State,
}

/// Which text an item is read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// The settled syntax is up to date.
    Settled { has_errors: bool },
    /// The settled syntax shows the right header, but only the present text has the body.
    Edited,
}

impl<'db> Item<'db> {
    pub fn id(self) -> ItemId {
        ItemId(self.as_id())
    }

    /// A function inside this one. It has no tree or state of its own, and reads this item's.
    pub(crate) fn new_nested(self, db: &'db dyn Db, name: Name) -> Self {
        let syntax = self.settled_syntax(db).clone();
        let (unit, in_header) = (self.unit(db), self.in_header(db));
        Self::new(
            db,
            unit,
            name,
            true,
            in_header,
            Name::default(),
            Some(self),
            syntax,
            State::Edited,
        )
    }

    pub fn is_nested(self, db: &dyn Db) -> bool {
        self.holder(db).is_some()
    }

    /// The item at file scope: for a nested function the one that holds it, and else itself.
    pub fn outermost(self, db: &'db dyn Db) -> Self {
        self.holder(db).unwrap_or(self)
    }

    /// The tree of the [outermost](Self::outermost) item, as it is in the present text.
    pub fn syntax(self, db: &'db dyn Db) -> &'db glassc_syntax::Item {
        let item = self.outermost(db);
        match item.state(db) {
            State::Settled { .. } => item.settled_syntax(db),
            State::Edited => edited_syntax(db, item),
        }
    }

    /// A query that asks this does not depend on the rest of the item's tree.
    pub fn has_syntax_errors(self, db: &dyn Db) -> bool {
        let item = self.outermost(db);
        match item.state(db) {
            State::Settled { has_errors } => has_errors,
            State::Edited => edited_errors(db, item),
        }
    }

    /// The outermost item's position in [`items`].
    pub(crate) fn position(self, db: &dyn Db) -> usize {
        positions(db, self.unit(db))[&self.outermost(db).id()]
    }

    /// The item's range in the file's tree.
    pub fn tree_range(self, db: &dyn Db) -> TreeRange {
        if self.is_nested(db)
            && let Some(procedure) = crate::procedure(db, self)
        {
            return crate::source_map(db, self).tree_range(procedure.node());
        }
        parse(db, self.unit(db)).item_range(self.position(db))
    }

    /// The item's range in the file's text.
    pub fn span(self, db: &dyn Db) -> Span {
        parse(db, self.unit(db)).span(self.tree_range(db))
    }
}

impl fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_id().fmt(f)
    }
}

#[salsa::tracked]
fn edited_syntax<'db>(db: &'db dyn Db, item: Item<'db>) -> glassc_syntax::Item {
    parse(db, item.unit(db)).item(item.position(db)).clone()
}

#[salsa::tracked(returns(copy))]
fn edited_errors<'db>(db: &'db dyn Db, item: Item<'db>) -> bool {
    edited_syntax(db, item).has_errors
}
