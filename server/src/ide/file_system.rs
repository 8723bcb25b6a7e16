//! The interface through which the features get their files.
//!
//! `ide` does no I/O of its own. The server gives it the real disk (`crate::disk`), and tests give
//! it a few files in memory (`fixture`).

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use glassc_hir::{Database, Stamp};
use glassc_syntax::Text;

use crate::config::{Project, Settings};

pub(crate) trait FileSystem: Send + Sync {
    /// The files below `roots`, in any order. It follows links, leaves out what is hidden, and
    /// stops after `limit` files and folders.
    fn list(&self, roots: &[PathBuf], limit: usize) -> Listing;

    /// What lies directly in `folder`.
    fn children(&self, folder: &Path) -> Vec<Child>;

    fn is_file(&self, path: &Path) -> bool;

    /// The text of a file, unless it is too large to be compiled.
    fn read(&self, path: &Path) -> Option<Text>;

    /// The path without links and without `..`. The file need not exist.
    fn real_path(&self, path: &Path) -> PathBuf;

    /// `None` if there is no such file, or if the system has no such numbers.
    fn id(&self, path: &Path) -> Option<FileId>;

    /// A record that tells later whether the file has changed. `None` if that cannot be told.
    fn stamp(&self, path: &Path) -> Option<Stamp>;

    /// Whether the file is surely as it was when it got this stamp.
    fn is_unchanged(&self, path: &Path, stamp: &Stamp) -> bool;

    /// The `glassc.toml` in `folder`, or the nearest one above it.
    fn nearest_project(&self, folder: &Path) -> Option<Project>;

    /// What the project's own build says about a file.
    fn build_settings(&self, _path: &Path) -> Settings {
        Settings::default()
    }

    /// A new database, in which an `#include` reads these files.
    fn new_database(&self) -> Database;
}

/// A file or a folder inside a folder.
pub(crate) struct Child {
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
}

/// What all the hard links to one file have in common.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct FileId {
    pub(crate) device: u64,
    pub(crate) inode: u64,
}

/// A file in a [`Listing`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// Its real path.
    pub(crate) path: PathBuf,
    /// The path in its folder, which differs if the file is a link.
    pub(crate) spelling: PathBuf,
}

impl Entry {
    /// The entry of a file that is not a link.
    pub(crate) fn plain(path: &Path) -> Self {
        Self {
            path: path.into(),
            spelling: path.into(),
        }
    }
}

/// The files of every kind below some folders.
pub(crate) struct Listing {
    pub(crate) entries: Vec<Entry>,
    /// False if the listing stopped at its limit.
    pub(crate) is_complete: bool,
}

impl Listing {
    /// Whether a file has this real path. The entries must be sorted.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.entries
            .binary_search_by_key(&path, |entry| &entry.path)
            .is_ok()
    }

    /// The files with this name, in any folder.
    pub(crate) fn named(&self, name: &OsStr) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(move |entry| entry.spelling.file_name() == Some(name))
    }

    /// The folder nearest to `asker` from which the relative path `name` leads to a file.
    pub(crate) fn folder_with(&self, name: &Path, asker: &Path) -> Option<PathBuf> {
        let depth = name.components().count();

        self.named(name.file_name()?)
            .filter(|entry| entry.spelling.ends_with(name))
            .filter_map(|entry| entry.spelling.ancestors().nth(depth))
            .max_by_key(|folder| nearness(folder, asker))
            .map(PathBuf::from)
    }
}

/// How many components two paths share at their start.
pub(crate) fn nearness(first: &Path, second: &Path) -> usize {
    let pairs = first.components().zip(second.components());
    pairs.take_while(|(left, right)| left == right).count()
}
