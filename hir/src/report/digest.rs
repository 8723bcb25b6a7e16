//! Sums up the reports of a file's items, so that a keystroke need not go through them all.
//!
//! In a file of 10,000 functions with three warnings, the digest keeps three reports. It leaves out
//! the edited function (see `incremental`), so typing in that function does not change it.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashSet;

use super::item::Report;
use super::kept::{LastReports, kept_reports};
use crate::db::{Db, Unit};
use crate::file_scope::made_scope;
use crate::incremental::{Item, edited_position, items};

/// What the file's diagnostics need from all the items but the one that the user is typing in.
pub struct Digest {
    /// The reports that may give a diagnostic, in the order of the file.
    entries: Vec<Entry>,
    used_functions: FxHashSet<Name>,
    /// If not, the checks that compare all the items with each other cannot be made.
    pub(super) is_complete: bool,
}

pub(super) struct Entry {
    /// The position of the report's item.
    pub(super) position: usize,
    pub(super) report: Arc<Report>,
}

impl Digest {
    /// Asks for the report of every item.
    pub fn new<'db>(
        db: &'db dyn Db,
        unit: Unit,
        report: impl Fn(Item<'db>) -> Arc<Report>,
    ) -> Self {
        let none = vec![None; items(db, unit).len()];
        Self::of(&filled(db, unit, none, |_| true, report))
    }

    /// Gives the same as [`Self::new`], but asks only for the reports that may have changed since
    /// the last call. `report` must be the same function at each call, and must mark a report that
    /// [looks further](Report::looking_further).
    pub fn updated<'db>(
        db: &'db dyn Db,
        unit: Unit,
        report: impl Fn(Item<'db>) -> Arc<Report>,
    ) -> Self {
        let kept = kept_reports(db, unit).to_vec();
        let reports = filled(db, unit, kept, |_| true, report);
        let digest = Self::of(&reports);

        let made = made_scope(db, unit);
        let last = Arc::new(LastReports { made, reports });
        db.files().last_reports.insert(unit, last);
        digest
    }

    /// The same as [`Self::updated`], but it leaves out the [outdated](super::outdated_items)
    /// items that are not wanted. What it says of the others is true.
    pub fn partial<'db>(
        db: &'db dyn Db,
        unit: Unit,
        is_wanted: impl Fn(Item<'db>) -> bool,
        report: impl Fn(Item<'db>) -> Arc<Report>,
    ) -> Self {
        let kept = kept_reports(db, unit).to_vec();
        let mut digest = Self::of(&filled(db, unit, kept, is_wanted, report));
        digest.is_complete = false;
        digest
    }

    fn of(reports: &[Option<Arc<Report>>]) -> Self {
        let mut used_functions = FxHashSet::default();
        for report in reports.iter().flatten() {
            used_functions.extend(report.used_functions.iter().cloned());
        }

        let entry = |(position, report): (usize, &Option<Arc<Report>>)| {
            let report = report.as_ref()?;
            may_give_diagnostic(report, &used_functions).then(|| Entry {
                position,
                report: report.clone(),
            })
        };
        Self {
            entries: reports.iter().enumerate().filter_map(entry).collect(),
            used_functions,
            is_complete: true,
        }
    }

    /// Adds the one report that the digest leaves out.
    pub(super) fn with_edited_function<'db>(
        &self,
        db: &'db dyn Db,
        unit: Unit,
        report: impl Fn(Item<'db>) -> Arc<Report>,
    ) -> Reports<'_> {
        let edited = edited_position(db, unit).map(|position| Entry {
            position,
            report: report(items(db, unit)[position]),
        });
        Reports {
            digest: self,
            edited,
        }
    }
}

/// Asks for the reports that are missing or in doubt, but not for that of the edited function.
fn filled<'db>(
    db: &'db dyn Db,
    unit: Unit,
    mut reports: Vec<Option<Arc<Report>>>,
    is_wanted: impl Fn(Item<'db>) -> bool,
    report: impl Fn(Item<'db>) -> Arc<Report>,
) -> Vec<Option<Arc<Report>>> {
    let edited = edited_position(db, unit);
    for (position, &item) in items(db, unit).iter().enumerate() {
        let must_ask = match &reports[position] {
            Some(kept) => kept.looks_further,
            None => edited != Some(position) && is_wanted(item),
        };
        if must_ask {
            reports[position] = Some(report(item));
        }
    }
    reports
}

fn may_give_diagnostic(report: &Report, used_functions: &FxHashSet<Name>) -> bool {
    let may_be_unused = report
        .needs_use
        .as_ref()
        .is_some_and(|function| !used_functions.contains(&function.name));
    may_be_unused || report.has_findings() || !report.externals.is_empty()
}

/// The reports of a whole file: a digest, and the edited function's own.
pub(super) struct Reports<'a> {
    digest: &'a Digest,
    edited: Option<Entry>,
}

impl Reports<'_> {
    /// In the order of the file.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry> {
        let entries = &self.digest.entries;
        let count_before = match &self.edited {
            Some(edited) => entries.partition_point(|entry| entry.position <= edited.position),
            None => entries.len(),
        };

        let (before, after) = entries.split_at(count_before);
        before.iter().chain(&self.edited).chain(after)
    }

    /// Whether any other item uses the function called `name`.
    pub(super) fn is_used(&self, name: &Name) -> bool {
        let uses_it = |entry: &Entry| entry.report.used_functions.binary_search(name).is_ok();
        self.digest.used_functions.contains(name) || self.edited.as_ref().is_some_and(uses_it)
    }
}
