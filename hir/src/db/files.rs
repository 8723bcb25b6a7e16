//! The files that `#include`s have tried, as inputs of the database.
//!
//! There is one input for each spelling of a path, since a symbolic link may later lead elsewhere.
//! The header in the input carries the file's real path. So if `api.h` is a link to `count.h`, the
//! rest of the program sees one file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use glassc_syntax::{Header, Parse, Text};

use super::Unit;
use crate::disk::{NoText, Stamp};
use crate::file_scope::MadeScope;
use crate::report::LastReports;

/// The header at a path, or why there is none.
pub(crate) type Content = Result<Arc<Header>, NoText>;

/// A path that some `#include` has tried, whether or not a file is there.
#[salsa::input]
pub(crate) struct HeaderFile {
    pub(crate) content: Content,
}

/// The input for a path, and what its content was made from.
#[derive(Clone)]
pub(crate) struct Tried {
    pub(crate) input: HeaderFile,
    pub(crate) stamp: Stamp,
    /// The editor's text, if that was taken in place of the disk's.
    pub(crate) open_text: Option<Arc<Text>>,
}

/// The texts in an editor by their real paths. They hide those on disk. Clones share them.
#[derive(Clone, Default)]
pub struct OpenTexts(Arc<DashMap<PathBuf, Arc<Text>>>);

impl OpenTexts {
    /// A database that has read the file sees the change at its next
    /// [`reread_headers`](super::Database::reread_headers).
    pub fn set(&self, real_path: &Path, text: Option<Arc<Text>>) {
        match text {
            Some(text) => {
                self.0.insert(real_path.into(), text);
            }
            None => {
                self.0.remove(real_path);
            }
        }
    }

    pub(crate) fn get(&self, real_path: &Path) -> Option<Arc<Text>> {
        self.0.get(real_path).map(|text| text.clone())
    }
}

/// The paths that one database has tried. A clone sees later additions too. Unlike a snapshot of
/// the database, it never makes a change wait.
#[derive(Clone, Default)]
pub struct TriedPaths(pub(crate) Arc<DashMap<PathBuf, Tried>>);

impl TriedPaths {
    pub fn contains(&self, real_path: &Path) -> bool {
        self.0
            .iter()
            .any(|tried| tried.stamp.real_path() == real_path)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn real_paths(&self) -> Vec<PathBuf> {
        self.0
            .iter()
            .map(|tried| tried.stamp.real_path().into())
            .collect()
    }
}

/// What the database keeps outside salsa.
#[derive(Default)]
pub struct Files {
    pub(crate) tried: TriedPaths,
    pub(crate) open: OpenTexts,
    /// The latest parse of each unit. Only `incremental` uses it.
    pub(crate) last_parses: DashMap<Unit, Arc<Parse>>,
    /// The latest file scope of each unit. Only `file_scope` uses it.
    pub(crate) last_scopes: DashMap<Unit, MadeScope>,
    /// The reports in the latest digest of each unit. Only `report` uses them.
    pub(crate) last_reports: DashMap<Unit, Arc<LastReports>>,
}

impl Files {
    pub(crate) fn with_open_texts(open: OpenTexts) -> Self {
        Self {
            open,
            ..Self::default()
        }
    }

    /// Drops the earlier results that are kept for `unit`.
    pub(crate) fn forget(&self, unit: Unit) {
        self.last_parses.remove(&unit);
        self.last_scopes.remove(&unit);
        self.last_reports.remove(&unit);
    }
}
