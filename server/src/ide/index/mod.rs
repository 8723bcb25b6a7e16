//! What every file of the workspace declares and uses, kept between requests.
//!
//! References, callers and the search for a symbol all read the index, and compile nothing that it
//! holds already. It has a `record` for each C or SysY file:
//!
//! ```text
//! record of vm.c   ──→ shard of vm.c      kalloc: called at 31, 88     walk: defined at 86
//!                  ╲
//!                   ──→ shard of defs.h    kalloc: declared at 63       walk: declared at 171
//!                  ╱
//! record of proc.c ──→ shard of proc.c    kalloc: called at 38
//! ```
//!
//! A `shard` lists the names in one file. Records share the shard of a header that they read alike,
//! so a header takes room once.
//!
//! An answer is never out of date. Each request first asks `versions` whether a file has changed,
//! drops the records that read it, and makes those that it needs.

mod record;
mod shard;
#[cfg(test)]
mod tests;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glassc_hir::Database;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use salsa::Database as _;

pub(crate) use self::record::Record;
pub(crate) use self::shard::Meaning;
use self::shard::Shards;
use self::versions::Versions;
use super::includer::Includers;
use super::workspace::Workspace;

#[derive(Default)]
pub(crate) struct Index {
    state: Mutex<State>,
    shards: Shards,
}

#[derive(Default)]
struct State {
    /// By the real path of each file.
    records: FxHashMap<PathBuf, Arc<Record>>,
    versions: Versions,
    /// A file may have changed while it was compiled, so a new record is compared with it once.
    has_new_records: bool,
}

/// What the index has for some files, at one moment.
struct Stock {
    records: Vec<Arc<Record>>,
    missing: Vec<PathBuf>,
}

impl Index {
    /// The records of `paths`. A file that has none is compiled if its text `is_wanted`.
    /// An edit in the database `asker` cancels that.
    pub(crate) fn records(
        &self,
        workspace: &Workspace,
        asker: &Database,
        paths: Vec<PathBuf>,
        is_wanted: impl Fn(&str) -> bool + Sync,
    ) -> Vec<Arc<Record>> {
        let mut stock = self.take_stock(workspace, paths);
        if stock.missing.is_empty() {
            return stock.records;
        }

        let includers = Includers::new(workspace.clone());
        let add_if_wanted = |asker: &mut Database, path: &PathBuf| {
            asker.unwind_if_revision_cancelled();
            workspace.text(path).filter(|text| is_wanted(text))?;
            self.add(workspace, &includers, path)
        };

        let missing = stock.missing.par_iter();
        let added = missing.map_with(asker.clone(), add_if_wanted).flatten();
        stock.records.par_extend(added);
        stock.records
    }

    /// Those of `paths` that have no record, or one that is out of date.
    pub(crate) fn missing(&self, workspace: &Workspace, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        self.take_stock(workspace, paths).missing
    }

    /// Compiles one file, and keeps its record. `None` if the file cannot be read.
    pub(crate) fn add(
        &self,
        workspace: &Workspace,
        includers: &Includers,
        path: &Path,
    ) -> Option<Arc<Record>> {
        let record = Arc::new(Record::of(path, workspace, includers, &self.shards)?);

        let mut state = self.lock();
        state.records.insert(path.into(), record.clone());
        state.has_new_records = true;
        Some(record)
    }

    fn take_stock(&self, workspace: &Workspace, paths: Vec<PathBuf>) -> Stock {
        let mut state = self.lock();
        state.forget_outdated(workspace);

        let mut stock = Stock {
            records: Vec::new(),
            missing: Vec::new(),
        };
        for path in paths {
            match state.records.get(&path) {
                Some(record) => stock.records.push(record.clone()),
                None => stock.missing.push(path),
            }
        }
        stock
    }

    /// A panic costs only its request, so a poisoned lock is still used.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn forget_outdated(&mut self, workspace: &Workspace) {
        let changes = self.versions.refresh(workspace);
        let has_new_records = std::mem::take(&mut self.has_new_records);

        if changes.of_texts || has_new_records {
            self.records
                .retain(|_, record| record.has_present_texts(workspace, &mut self.versions));
        }
        if changes.of_settings || has_new_records {
            self.records
                .retain(|_, record| record.has_present_settings(workspace, &mut self.versions));
        }
    }
}
