//! The trees of a unit's present text and of its settled text.
//!
//! salsa does not give a query its own previous result, but an incremental parser needs that. So
//! the last parse of each unit is kept outside salsa. It only saves work: the tree is the same
//! without it.

use std::sync::Arc;

use glassc_syntax::{Parse, Text};

use crate::db::{Db, Unit};
use crate::headers::Search;

/// The tree of the present text.
#[salsa::tracked(no_eq)]
pub fn parse(db: &dyn Db, unit: Unit) -> Arc<Parse> {
    let text = unit.text(db);
    if Arc::ptr_eq(text, &unit.settled(db).text) {
        settled_parse(db, unit).clone()
    } else {
        reparse(db, unit, text)
    }
}

/// The tree of the settled text. Its offsets, and the body of the edited function, may be old.
#[salsa::tracked(no_eq)]
pub(crate) fn settled_parse(db: &dyn Db, unit: Unit) -> Arc<Parse> {
    reparse(db, unit, &unit.settled(db).text)
}

/// Parses `text`, and reuses all that it can of the unit's last parse.
fn reparse(db: &dyn Db, unit: Unit, text: &Arc<Text>) -> Arc<Parse> {
    let last_parses = &db.files().last_parses;
    let last = last_parses.get(&unit).map(|parse| parse.clone());
    let search = Search::new(db, unit);

    let parse = match last {
        Some(last) if Arc::ptr_eq(last.text(), text) && last.is_reusable_with(&search) => last,
        last => Arc::new(Parse::new(text.clone(), &search, last.as_deref())),
    };
    last_parses.insert(unit, parse.clone());
    parse
}

/// Whether any query has asked for the unit's tree.
pub(crate) fn was_parsed(db: &dyn Db, unit: Unit) -> bool {
    db.files().last_parses.contains_key(&unit)
}

/// The units for which [`was_parsed`] holds.
pub(super) fn parsed_units(db: &dyn Db) -> Vec<Unit> {
    let entries = db.files().last_parses.iter();
    entries.map(|entry| *entry.key()).collect()
}
