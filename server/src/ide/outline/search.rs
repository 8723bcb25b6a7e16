//! Searches the outlines of all the workspace's files for a name.
//!
//! The editor repeats the search for every letter typed. So each file's symbols are kept until the
//! file, one of its headers or its settings change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use glassc_hir::{Database, Location, Stamp};
use glassc_syntax::Text;
use rustc_hash::FxHashMap;

use super::{Entry, outline};
use crate::config::Settings;
use crate::ide::location::key;
use crate::ide::workspace::Workspace;
use crate::ide::{File, fuzzy};

/// The most symbols that a search gives.
const MAX_FOUND: usize = 256;

/// The symbols of each file, by its real path.
#[derive(Default)]
pub(crate) struct Outlines(DashMap<PathBuf, FileSymbols>);

impl Outlines {
    /// The symbols whose names match `query`, the best first.
    pub(crate) fn search(&self, workspace: &Workspace, query: &str) -> Vec<(Entry, Location)> {
        let paths = workspace.source_paths();
        self.forget_outdated(workspace, &paths);
        self.add_missing(workspace, paths);

        let mut matches = Vec::new();
        for file in &self.0 {
            for symbol @ (entry, _) in &file.symbols {
                if let Some(fit) = fuzzy(query, &entry.name) {
                    matches.push((fit, symbol.clone()));
                }
            }
        }

        matches.sort_by_cached_key(|(fit, (entry, location))| {
            (*fit, entry.name.len(), entry.name.clone(), key(location))
        });
        matches.truncate(MAX_FOUND);
        matches.into_iter().map(|(_, symbol)| symbol).collect()
    }

    /// `paths` are the files that exist, sorted.
    fn forget_outdated(&self, workspace: &Workspace, paths: &[PathBuf]) {
        // Most files share their headers, so each is looked at once.
        let mut present_versions = FxHashMap::default();
        let mut is_unchanged = |old: &Version| {
            let present = present_versions
                .entry(old.path.clone())
                .or_insert_with(|| Version::of(old.path.clone(), workspace));
            old.still_holds(present)
        };

        self.0.retain(|path, file| {
            paths.binary_search(path).is_ok()
                && file.sources.iter().all(&mut is_unchanged)
                && file.settings == workspace.settings(path)
        });
    }

    fn add_missing(&self, workspace: &Workspace, mut paths: Vec<PathBuf>) {
        paths.retain(|path| !self.0.contains_key(path));

        let add = |file: File| {
            if let Some(path) = file.path() {
                let symbols = FileSymbols::of(file, path, workspace);
                self.0.insert(path.into(), symbols);
            }
        };
        // No document has asked, so no edit cancels the search.
        workspace.search(&Database::default(), &paths, |_| true, add);
    }
}

/// One file's symbols, and all that they depend on.
struct FileSymbols {
    symbols: Vec<(Entry, Location)>,
    settings: Settings,
    /// The file itself, and every header that it read or looked for.
    sources: Vec<Version>,
}

impl FileSymbols {
    fn of(file: File, path: &Path, workspace: &Workspace) -> Self {
        let mut symbols = Vec::new();
        for mut owner in outline(file) {
            let members = std::mem::take(&mut owner.children);
            for entry in members.into_iter().chain([owner]) {
                let location = file.locate(entry.range);
                symbols.push((entry, location));
            }
        }

        let sources = file.db.header_paths().into_iter().chain([path.into()]);
        Self {
            symbols,
            settings: workspace.settings(path),
            sources: sources.map(|path| Version::of(path, workspace)).collect(),
        }
    }
}

/// A file as it was at one moment, on the disk and in the editor.
struct Version {
    path: PathBuf,
    stamp: Option<Stamp>,
    open_text: Option<Arc<Text>>,
}

impl Version {
    fn of(path: PathBuf, workspace: &Workspace) -> Self {
        let stamp = workspace.files.stamp(&path);
        let real_path = stamp.as_ref().map_or(path.as_path(), Stamp::real_path);
        let open_text = workspace.open.get(real_path).cloned();
        Self {
            path,
            stamp,
            open_text,
        }
    }

    fn still_holds(&self, later: &Self) -> bool {
        let (Some(stamp), Some(later_stamp)) = (&self.stamp, &later.stamp) else {
            return false;
        };
        self.open_text == later.open_text && stamp.still_holds(later_stamp)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::Outlines;
    use crate::ide::fixture::Fixture;

    #[test]
    fn a_prefix_comes_before_scattered_letters() {
        let fixture = Fixture::new(
            "
            //- list.c
            int last_item, total;
            //- main.c
            struct options { int limit; };
            ",
        );
        let found = Outlines::default().search(fixture.workspace(), "li");

        let locations: Vec<_> = found.into_iter().map(|(_, location)| location).collect();
        expect![[r#"
            main.c:1: struct options { int «limit»; };
            list.c:1: int «last_item», total;
        "#]]
        .assert_eq(&fixture.show_all(&locations));
    }
}
