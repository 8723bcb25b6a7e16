//! Sums up the reports of a file's items, so that a keystroke need not go through them all.
//!
//! In a file of 10,000 functions with three warnings, the digest keeps three reports. It leaves out
//! the edited function (see `incremental`), so typing in that function does not change it.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashSet;

use super::item::Report;
use crate::db::{Db, Unit};
use crate::incremental::{Item, edited_position, items};

/// What the file's diagnostics need from all the items but the one that the user is typing in.
pub struct Digest {
    /// The reports that may give a diagnostic, in the order of the file.
    entries: Vec<Entry>,
    used_functions: FxHashSet<Name>,
}

pub(super) struct Entry {
    /// The position of the report's item.
    pub(super) position: usize,
    pub(super) report: Arc<Report>,
}

impl Digest {
    pub fn new<'db>(
        db: &'db dyn Db,
        unit: Unit,
        report: impl Fn(Item<'db>) -> Arc<Report>,
    ) -> Self {
        let edited = edited_position(db, unit);
        let mut entries = Vec::new();
        let mut used_functions = FxHashSet::default();

        for (position, &item) in items(db, unit).iter().enumerate() {
            if edited != Some(position) {
                let report = report(item);
                used_functions.extend(report.used_functions.iter().cloned());
                entries.push(Entry { position, report });
            }
        }

        entries.retain(|entry| may_give_diagnostic(&entry.report, &used_functions));
        Self {
            entries,
            used_functions,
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
