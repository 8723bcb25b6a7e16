//! The other files of the workspace. There is no index: a search reads the files whose text holds the name, each in
//! a database of its own that it drops again.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Location, Unit, real_path};
use glassc_syntax::{Header, MAX_FILE_BYTES, Text};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use salsa::Database as _;

use super::File;
use super::scan::mentions;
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

/// A file in the workspace.
pub(crate) struct Entry {
    /// Its real path.
    pub(crate) path: PathBuf,
    /// The path in its folder, which differs if the file is a link.
    pub(crate) spelling: PathBuf,
}

/// The workspace's files of every kind, in order.
pub(crate) struct Listing {
    pub(crate) entries: Vec<Entry>,
    /// False if there are more than [`MAX_ENTRIES`].
    pub(crate) is_complete: bool,
}

impl Listing {
    pub(crate) fn holds(&self, path: &Path) -> bool {
        let found = self
            .entries
            .binary_search_by_key(&path, |entry| &entry.path);
        found.is_ok()
    }

    pub(crate) fn named(&self, name: &OsStr) -> impl Iterator<Item = &Entry> {
        let entries = self.entries.iter();
        entries.filter(move |entry| entry.spelling.file_name() == Some(name))
    }

    /// The folder nearest to `asker` from which the relative path `name` leads to a file.
    pub(crate) fn folder_with(&self, name: &Path, asker: &Path) -> Option<PathBuf> {
        let nearness = |folder: &&Path| {
            let pairs = folder.components().zip(asker.components());
            pairs.take_while(|(left, right)| left == right).count()
        };

        self.named(name.file_name()?)
            .filter(|entry| entry.spelling.ends_with(name))
            .filter_map(|entry| entry.spelling.ancestors().nth(name.components().count()))
            .max_by_key(nearness)
            .map(PathBuf::from)
    }
}

/// The text of a file on disk, unless it is too large to be compiled.
pub(crate) fn read(path: &Path) -> Option<Text> {
    let file = path.metadata().ok()?;
    let is_readable = file.is_file() && file.len() <= MAX_FILE_BYTES as u64;
    let bytes = is_readable.then(|| std::fs::read(path).ok())??;
    Some(glassc_hir::decode(&bytes))
}

/// Whether a file with this text could come upon `name`: itself, or through a header that is not the library's.
pub(crate) fn may_reach(text: &str, name: &str) -> bool {
    let includes_own = |line: &str| {
        let Some(directive) = line.trim_start().strip_prefix('#') else {
            return false;
        };
        let header = directive.split(['<', '>']).nth(1);
        let is_standard = || glassc_hir::built_in_headers().any(|own| Some(own) == header);
        directive.contains("include") && !is_standard()
    };
    mentions(text, name) || text.split(['\n', '\r']).any(includes_own)
}

impl Workspace {
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// The workspace folder that holds the file, or else the folder of its `glassc.toml`.
    pub(crate) fn bounds_of(&self, path: &Path) -> Option<PathBuf> {
        let root = self.roots.iter().find(|root| path.starts_with(root));
        root.cloned().or_else(|| {
            let project = Project::nearest(path.parent()?)?;
            Some(project.path.parent()?.into())
        })
    }

    /// The workspace with a folder for `file` too, if that lies outside it.
    pub(crate) fn around(&self, file: File) -> Self {
        let mut wider = self.clone();
        if let Some(path) = file.path().filter(|path| !self.holds(path)) {
            let beside = || path.parent().map(PathBuf::from);
            wider.roots.extend(self.bounds_of(path).or_else(beside));
        }
        wider
    }

    /// Follows links, and leaves out hidden folders.
    pub(crate) fn listing(&self) -> Listing {
        let is_seen = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut found = self.roots.iter().flat_map(|root| {
            let walk = walkdir::WalkDir::new(root).follow_links(true);
            walk.into_iter().filter_entry(is_seen).flatten()
        });

        let mut real_folders = FxHashMap::default();
        let mut entries = Vec::new();
        for file in found.by_ref().take(MAX_ENTRIES) {
            let Some(folder) = file.path().parent().filter(|_| file.file_type().is_file()) else {
                continue;
            };
            let folder = real_folders
                .entry(folder.to_owned())
                .or_insert_with(|| real_path(folder));

            let spelling = folder.join(file.file_name());
            let path = match file.path_is_symlink() {
                true => real_path(&spelling),
                false => spelling.clone(),
            };
            entries.push(Entry { path, spelling });
        }

        entries.extend(self.open.keys().map(|path| Entry {
            path: path.clone(),
            spelling: path.clone(),
        }));
        entries.sort_by(|left, right| {
            (&left.path, &left.spelling).cmp(&(&right.path, &right.spelling))
        });
        entries.dedup_by(|left, right| left.spelling == right.spelling);
        Listing {
            entries,
            is_complete: found.next().is_none(),
        }
    }

    /// The real paths of the source files in order, and whether those are all.
    pub(crate) fn paths(&self) -> (Vec<PathBuf>, bool) {
        let listing = self.listing();
        let mut paths: Vec<_> = listing
            .entries
            .into_iter()
            .filter(|entry| config::dialect_of(&entry.spelling).is_some())
            .map(|entry| entry.path)
            .collect();
        paths.dedup();
        (paths, listing.is_complete)
    }

    pub(crate) fn text(&self, path: &Path) -> Option<Arc<Text>> {
        self.open
            .get(path)
            .cloned()
            .or_else(|| read(path).map(Arc::new))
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
