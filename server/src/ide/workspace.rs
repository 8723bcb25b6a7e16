//! The other files of the workspace, for the features that look beyond one file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::Database;
use glassc_syntax::Text;
use rustc_hash::FxHashMap;

use super::File;
use super::file_system::{Entry, FileSystem, Listing};
use super::index::Index;
use super::scan::mentions;
use crate::config::{self, Project, Settings};

/// A search sees no more files and folders than this.
pub(crate) const MAX_ENTRIES: usize = 100_000;

#[derive(Clone)]
pub(crate) struct Workspace {
    /// The real paths of the folders that the editor has open.
    pub(crate) roots: Vec<PathBuf>,
    /// The editor's texts, by their real paths. They hide the saved files.
    pub(crate) open: FxHashMap<PathBuf, Arc<Text>>,
    /// The editor's settings, which win over those of a `glassc.toml`.
    pub(crate) editor: Settings,
    pub(crate) files: Arc<dyn FileSystem>,
    /// It lasts longer than this value, which is the workspace at one moment.
    pub(crate) index: Arc<Index>,
}

impl Workspace {
    /// The files of every kind, sorted, with those that only the editor has.
    pub(crate) fn listing(&self) -> Listing {
        let mut listing = self.files.list(&self.roots, MAX_ENTRIES);

        let entries = &mut listing.entries;
        entries.extend(self.open.keys().map(|path| Entry::plain(path)));
        entries.sort();
        entries.dedup_by(|left, right| left.spelling == right.spelling);
        listing
    }

    /// The real paths of the C and SysY files, sorted.
    pub(crate) fn source_paths(&self) -> Vec<PathBuf> {
        let entries = self.listing().entries.into_iter();
        let mut paths: Vec<_> = entries
            .filter(|entry| config::dialect_of(&entry.spelling).is_some())
            .map(|entry| entry.path)
            .collect();
        paths.dedup();
        paths
    }

    /// A file's text as the user sees it: the editor's if it is open, and else the saved one.
    pub(crate) fn text(&self, path: &Path) -> Option<Arc<Text>> {
        match self.open.get(path) {
            Some(text) => Some(text.clone()),
            None => self.files.read(path).map(Arc::new),
        }
    }

    pub(crate) fn settings(&self, path: &Path) -> Settings {
        let own = match self.project_of(path) {
            Some(project) => self.editor.clone().or(&project.settings),
            None => self.editor.clone(),
        };
        own.or(&self.files.build_settings(path))
    }

    fn project_of(&self, path: &Path) -> Option<Project> {
        self.files.nearest_project(path.parent()?)
    }

    /// A new database, in which an `#include` of an open file reads the editor's text.
    pub(crate) fn database(&self) -> Database {
        let mut db = self.files.new_database();
        for (path, text) in &self.open {
            db.update_header(path, Some(text.clone()));
        }
        db
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// The workspace folder that holds the file, or else the folder of its `glassc.toml`.
    pub(crate) fn bounds_of(&self, path: &Path) -> Option<PathBuf> {
        if let Some(root) = self.roots.iter().find(|root| path.starts_with(root)) {
            return Some(root.clone());
        }

        let project = self.project_of(path)?;
        project.path.parent().map(PathBuf::from)
    }

    /// The workspace with a folder for `file` too, if that lies outside it.
    pub(crate) fn around(&self, file: File) -> Self {
        let mut wider = self.clone();
        if let Some(path) = file.path()
            && !self.holds(path)
        {
            let own_folder = || path.parent().map(PathBuf::from);
            wider.roots.extend(self.bounds_of(path).or_else(own_folder));
        }
        wider
    }
}

/// Whether a file with this text may meet `name`, in itself or in a header of the program.
/// This quick test spares a search from compiling most files.
pub(crate) fn may_reach(text: &str, name: &str) -> bool {
    mentions(text, name) || text.split(['\n', '\r']).any(includes_own_header)
}

fn includes_own_header(line: &str) -> bool {
    let Some(directive) = line.trim_start().strip_prefix('#') else {
        return false;
    };
    if !directive.contains("include") {
        return false;
    }

    let header = directive.split(['<', '>']).nth(1);
    !glassc_hir::built_in_headers().any(|standard| Some(standard) == header)
}
