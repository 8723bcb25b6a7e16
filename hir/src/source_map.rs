//! Turns a [`NodeId`] into a place in the file.
//!
//! ```text
//! node → range in its item → range in the file's tree → span in the text
//! ```
//!
//! The tree also holds the tokens of headers and macros, so its offsets differ from the text's.
//! A source map changes with every edit, so only the last step before showing a result uses one.

use glassc_syntax::{Parse, Span, TreeRange};

use crate::db::{Db, Unit};
use crate::ids::{NodeId, Place};
use crate::incremental::{Item, node_ranges, parse};
use crate::item::item_by_id;
use crate::surface::NodeRanges;

/// A nested function shares the map of the outermost function.
pub fn source_map<'db>(db: &'db dyn Db, item: Item<'db>) -> SourceMap<'db> {
    let item = item.outermost(db);
    SourceMap {
        parse: parse(db, item.unit(db)),
        item: item.tree_range(db),
        ranges: node_ranges(db, item),
    }
}

/// Where the nodes of one item are in the present text.
#[derive(Clone, Copy)]
pub struct SourceMap<'db> {
    parse: &'db Parse,
    item: TreeRange,
    ranges: &'db NodeRanges,
}

impl SourceMap<'_> {
    pub fn tree_range(&self, node: NodeId) -> TreeRange {
        self.ranges[node] + self.item.start()
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.parse.span(self.tree_range(node))
    }

    /// The line of the file on which the node starts, counted from 1.
    pub fn line_number(&self, node: NodeId) -> u32 {
        self.parse.text().line_of(self.span(node).range.start) + 1
    }
}

impl Place {
    /// `None` if the file has no such item.
    pub fn span(self, db: &dyn Db, unit: Unit) -> Option<Span> {
        let item = item_by_id(db, unit, self.item)?;
        Some(source_map(db, item).span(self.node))
    }
}
