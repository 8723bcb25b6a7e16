//! Tells cheaply whether any file that the index has read is different now.
//!
//! Mostly none is, and finding that out takes one `stat` for each file. A file whose stamp has
//! changed is read again, and its *fingerprint* decides. So opening a file in the editor, or saving
//! it unchanged, costs the index nothing.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::Stamp;
use glassc_syntax::Text;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::config::{self, Settings};
use crate::ide::workspace::Workspace;

/// A hash of a file's real path and of its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub(super) fn of(real_path: &Path, text: &str) -> Self {
        Self(FxBuildHasher.hash_one((real_path, text)))
    }

    /// Of the file as the user sees it. `None` if there is no such file.
    pub(super) fn of_file(real_path: &Path, workspace: &Workspace) -> Option<Self> {
        let text = workspace.text(real_path)?;
        Some(Self::of(real_path, &text))
    }
}

#[derive(Default)]
pub(super) struct Versions {
    /// Every source, and every path that an `#include` has tried.
    texts: FxHashMap<PathBuf, Version>,
    /// Every path at which a `glassc.toml` or a build's flags would count for one of the sources.
    settings_files: FxHashMap<PathBuf, Option<Stamp>>,
    editor: Settings,
}

pub(super) struct Changes {
    pub(super) of_texts: bool,
    pub(super) of_settings: bool,
}

impl Versions {
    /// Looks at every file again.
    pub(super) fn refresh(&mut self, workspace: &Workspace) -> Changes {
        Changes {
            of_texts: self.refresh_texts(workspace),
            of_settings: self.refresh_settings(workspace),
        }
    }

    fn refresh_texts(&mut self, workspace: &Workspace) -> bool {
        let mut has_changed = false;
        for (path, version) in &mut self.texts {
            if !version.still_holds(path, workspace) {
                let present = Version::of(path, workspace);
                has_changed |= present.fingerprint != version.fingerprint;
                *version = present;
            }
        }
        has_changed
    }

    fn refresh_settings(&mut self, workspace: &Workspace) -> bool {
        let mut has_changed = self.editor != workspace.editor;
        self.editor.clone_from(&workspace.editor);

        for (path, stamp) in &mut self.settings_files {
            if !is_unchanged(path, stamp.as_ref(), workspace) {
                *stamp = workspace.files.stamp(path);
                has_changed = true;
            }
        }
        has_changed
    }

    /// The file's fingerprint at the last refresh. Later refreshes look at this file too.
    pub(super) fn fingerprint(
        &mut self,
        path: &Path,
        workspace: &Workspace,
    ) -> Option<Fingerprint> {
        if let Some(version) = self.texts.get(path) {
            return version.fingerprint;
        }

        let version = self.texts.entry(path.into());
        version.or_insert(Version::of(path, workspace)).fingerprint
    }

    /// The settings of `source`. Later refreshes look at the files that they may come from.
    pub(super) fn settings(&mut self, source: &Path, workspace: &Workspace) -> Settings {
        for path in config::files_with_settings_for(source) {
            let stamp = self.settings_files.entry(path);
            stamp.or_insert_with_key(|path| workspace.files.stamp(path));
        }
        workspace.settings(source)
    }
}

/// A file as it was at one moment, on the disk and in the editor.
struct Version {
    real_path: PathBuf,
    stamp: Option<Stamp>,
    open_text: Option<Arc<Text>>,
    fingerprint: Option<Fingerprint>,
}

impl Version {
    fn of(path: &Path, workspace: &Workspace) -> Self {
        // The stamp comes first, so that it misses no write that the text misses.
        let stamp = workspace.files.stamp(path);
        let real_path = stamp.as_ref().map_or(path, Stamp::real_path).to_owned();

        Self {
            open_text: workspace.open.get(&real_path).cloned(),
            fingerprint: Fingerprint::of_file(&real_path, workspace),
            real_path,
            stamp,
        }
    }

    fn still_holds(&self, path: &Path, workspace: &Workspace) -> bool {
        self.open_text.as_ref() == workspace.open.get(&self.real_path)
            && is_unchanged(path, self.stamp.as_ref(), workspace)
    }
}

fn is_unchanged(path: &Path, stamp: Option<&Stamp>, workspace: &Workspace) -> bool {
    stamp.is_some_and(|stamp| workspace.files.is_unchanged(path, stamp))
}
