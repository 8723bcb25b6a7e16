//! The other files of the workspace. There is no index: a search reads the files whose text holds the name, each in
//! a database of its own that it drops again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Location, Unit};
use glassc_syntax::{Header, Text};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use salsa::Database as _;

use super::File;
use crate::config::{self, Project, Settings};

/// A search sees no more files and folders than this.
pub(crate) const MAX_ENTRIES: usize = 100_000;

#[derive(Clone, Default)]
pub(crate) struct Workspace {
    pub(crate) roots: Vec<PathBuf>,
    /// The texts that stand in for what is on disk.
    pub(crate) open: FxHashMap<PathBuf, Arc<Text>>,
    pub(crate) editor: Settings,
}

impl Workspace {
    /// The source files in order, and whether those are all.
    pub(crate) fn paths(&self) -> (Vec<PathBuf>, bool) {
        let is_seen = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut entries = self.roots.iter().flat_map(|root| {
            walkdir::WalkDir::new(root)
                .into_iter()
                .filter_entry(is_seen)
                .flatten()
        });
        let files = entries
            .by_ref()
            .take(MAX_ENTRIES)
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path());
        let mut paths: Vec<_> = files
            .filter(|path| config::dialect_of(path).is_some())
            .chain(self.open.keys().cloned())
            .collect();
        paths.sort_unstable();
        paths.dedup();
        (paths, entries.next().is_none())
    }

    pub(crate) fn text(&self, path: &Path) -> Option<Arc<Text>> {
        self.open
            .get(path)
            .cloned()
            .or_else(|| Some(Arc::new(glassc_hir::decode(&std::fs::read(path).ok()?))))
    }

    pub(crate) fn settings(&self, path: &Path) -> Settings {
        path.parent()
            .and_then(Project::nearest)
            .iter()
            .fold(self.editor.clone(), |settings, it| {
                settings.or(&it.settings)
            })
    }

    /// A database in which the open files are the headers.
    pub(crate) fn database(&self) -> Database {
        let mut db = Database::default();
        self.open
            .iter()
            .for_each(|(path, text)| _ = db.update_header(path, Some(text.clone())));
        db
    }

    /// Applies `work` to each of `paths` whose text `is_wanted`. An edit to `asker` cancels the search.
    pub(crate) fn search<R: Send>(
        &self,
        asker: &Database,
        paths: &[PathBuf],
        is_wanted: impl Fn(&str) -> bool + Sync,
        work: impl Fn(File) -> R + Sync,
    ) -> Vec<R> {
        let visit = |asker: &mut Database, path: &PathBuf| {
            asker.unwind_if_revision_cancelled();
            let text = self.text(path).filter(|text| is_wanted(text))?;
            let (db, settings) = (self.database(), self.settings(path));
            let unit = Unit::create(&db, text, settings.options(Some(path), None));
            Some(work(File {
                db: &db,
                unit,
                settings: &settings,
            }))
        };
        paths
            .par_iter()
            .map_with(asker.clone(), visit)
            .flatten()
            .collect()
    }
}

impl File<'_> {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.unit.options(self.db).path.as_deref()
    }

    /// The location in a form that means the same to every file.
    pub(crate) fn absolute(self, location: Location) -> Location {
        let own = || {
            Some(Arc::new(Header {
                path: self.path()?.into(),
                text: self.unit.text(self.db).clone(),
            }))
        };
        Location {
            header: location.header.or_else(own),
            range: location.range,
        }
    }
}

/// What tells one absolute location from another.
pub(crate) fn key(location: &Location) -> (Option<Arc<Path>>, glassc_syntax::FileRange) {
    (
        location.header.as_ref().map(|header| header.path.clone()),
        location.range,
    )
}
