//! Separates what an item says from where it says it.
//!
//! A *firewall* is a cheap query that returns a small part of something larger. When the larger
//! thing changes, the firewall runs again. If its result is equal to the old one, salsa does not
//! run the queries that depend on it.
//!
//! | after this edit in a function | [`node_ranges`] | [`body`] |
//! | --- | --- | --- |
//! | a new comment or blank line | changed | equal |
//! | `n / 2` becomes `n / 30` | changed | changed |
//!
//! `file_scope` and `linking` have firewalls of their own, one for each name.

use std::sync::Arc;

use super::item_list::Item;
use crate::db::Db;
use crate::surface::{self, Extent, Lowered, NodeRanges};

/// The whole item, without offsets.
#[salsa::tracked]
pub(crate) fn body<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<surface::Item> {
    body_with_map(db, item).item.clone()
}

/// Where the nodes of [`body`] lie inside the item.
pub(crate) fn node_ranges<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db NodeRanges {
    &body_with_map(db, item).ranges
}

#[salsa::tracked]
fn body_with_map<'db>(db: &'db dyn Db, item: Item<'db>) -> Lowered {
    surface::lower(item.syntax(db), Extent::Whole)
}
