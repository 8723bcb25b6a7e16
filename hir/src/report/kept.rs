//! Finds the reports that a change cannot have affected, without asking salsa about each.
//!
//! salsa would check every query of every function, and in a large file that takes longer than all
//! the rest of a keystroke. So each report lists the names that its item asked about, and the file
//! scope tells which names have changed:
//!
//! ```text
//! int limit;                                      becomes a `long`, so `limit` changes
//! int f(void) { return limit; }                   outdated: it asked about `limit`
//! int g(void) { return f(); }                     kept: `f` means what it did
//! ```
//!
//! "Outdated" only means that salsa is asked. It may well find that nothing has to run.
//!
//! # The invariant
//!
//! **A report depends only on the following, and a query that reads more must be added here.**
//!
//! 1. The rules of the [`Lineup`](crate::incremental::Lineup).
//! 2. The item's own tree, and the facts that the file scope has for it.
//! 3. What the file scope says about the names in [`Report::asked`].
//! 4. The bodies of the inline functions among those names, and all that those depend on. A call
//!    may have to give a constant to an `asm` in there.
//! 5. Anything at all, if [`Report::looks_further`] is set. salsa is always asked about such a
//!    report.

use std::sync::Arc;

use glassc_syntax::NameHash;
use rustc_hash::FxHashSet;

use super::item::Report;
use crate::db::{Db, Unit};
use crate::file_scope::{MadeScope, made_scope};
use crate::incremental::{Item, edited_position, items, settled_lineup};

/// The reports of the last digest, and what they were made from.
pub(crate) struct LastReports {
    pub(super) made: MadeScope,
    /// By the positions of their items. The edited function has none.
    pub(super) reports: Vec<Option<Arc<Report>>>,
}

/// The items that the changes since the last [`Digest::updated`](super::Digest::updated) may have
/// affected, in order.
pub fn outdated_items(db: &dyn Db, unit: Unit) -> Vec<Item<'_>> {
    let is_up_to_date = last_reports(db, unit)
        .is_some_and(|last| Arc::ptr_eq(&last.made.lineup, settled_lineup(db, unit)));
    if is_up_to_date {
        return Vec::new();
    }

    let edited = edited_position(db, unit);
    let positions = kept_reports(db, unit).iter().enumerate();
    positions
        .filter(|&(position, kept)| kept.is_none() && edited != Some(position))
        .map(|(position, _)| items(db, unit)[position])
        .collect()
}

fn last_reports(db: &dyn Db, unit: Unit) -> Option<Arc<LastReports>> {
    db.files().last_reports.get(&unit).map(|last| last.clone())
}

/// For each item, its last report unless that is outdated. It holds unless it looks further.
#[salsa::tracked(no_eq, returns(deref))]
pub(crate) fn kept_reports(db: &dyn Db, unit: Unit) -> Vec<Option<Arc<Report>>> {
    let made = made_scope(db, unit);
    let last = last_reports(db, unit).filter(|last| made.lineup.has_rules_of(&last.made.lineup));
    let Some(last) = last else {
        return vec![None; made.lineup.syntax().len()];
    };

    let mut kept = reports_of_unchanged_items(&made, &last);
    if let Some(edited) = edited_position(db, unit) {
        // Its body changes without a new lineup.
        kept[edited] = None;
    }
    drop_those_that_asked(&mut kept, made.names_changed_since(&last.made), &made);

    kept.into_iter().map(|report| report.cloned()).collect()
}

fn reports_of_unchanged_items<'a>(
    made: &MadeScope,
    last: &'a LastReports,
) -> Vec<Option<&'a Arc<Report>>> {
    let old = &last.made;
    let report_if_unchanged = |(position, origin): (usize, Option<usize>)| {
        let origin = origin?;
        let is_unchanged = made.lineup.syntax()[position] == old.lineup.syntax()[origin]
            && made.scope.has_facts_of(position, &old.scope, origin);
        last.reports[origin].as_ref().filter(|_| is_unchanged)
    };

    let origins = made.lineup.origins(&old.lineup).into_iter();
    origins.enumerate().map(report_if_unchanged).collect()
}

/// Drops the reports that asked about a changed name. An inline function whose report is gone
/// counts as changed too. A caller may stand above it, so this goes on until no name is added.
fn drop_those_that_asked(
    kept: &mut [Option<&Arc<Report>>],
    mut changed: FxHashSet<NameHash>,
    made: &MadeScope,
) {
    loop {
        let count = changed.len();

        for (slot, syntax) in kept.iter_mut().zip(made.lineup.syntax()) {
            slot.take_if(|report| report.asked.has_any_of(&changed));
            if slot.is_none() && syntax.is_function() && made.scope.is_inline(&syntax.name) {
                changed.insert(NameHash::of(&syntax.name));
            }
        }

        if changed.len() == count {
            return;
        }
    }
}
