//! Learns of changes on disk.
//!
//! An event only says when to look: every file that a parse has read or tried is then compared with
//! the disk. So a client may report a renamed folder and none of its files. The server also looks
//! by itself now and then, since some clients cannot watch, and the others miss excluded folders
//! and what lies behind a link.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tower_lsp::lsp_types::*;

use crate::lsp::{Shared, lock};

const POLL_INTERVAL: Duration = Duration::from_secs(2);

impl Shared {
    pub(crate) async fn watch_workspace(self: Arc<Self>) {
        // An included file may have any ending, and a folder has none.
        let everything = GlobPattern::String("**/*".into());
        self.register_watchers("files".into(), vec![everything]);

        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            self.reload();
        }
    }

    /// Has the client watch those of the files that lie outside the workspace's folders.
    pub(crate) fn watch(&self, real_paths: Vec<PathBuf>) {
        let roots = self.workspace.roots();
        let mut watched = lock(&self.watched_folders);

        let patterns: Vec<_> = real_paths
            .iter()
            .filter_map(|path| path.parent())
            .filter(|folder| !roots.iter().any(|root| folder.starts_with(&root.real)))
            .filter(|folder| watched.insert(folder.to_path_buf()))
            .filter_map(|folder| self.files_in(folder))
            .collect();
        if !patterns.is_empty() {
            self.register_watchers(format!("folders-{}", watched.len()), patterns);
        }
    }

    fn files_in(&self, folder: &Path) -> Option<GlobPattern> {
        if !self.abilities().takes_relative_patterns {
            return Some(GlobPattern::String(format!("{}/*", literal_glob(folder)?)));
        }
        Some(GlobPattern::Relative(RelativePattern {
            base_uri: OneOf::Right(Url::from_file_path(folder).ok()?),
            pattern: "*".into(),
        }))
    }

    fn register_watchers(&self, id: String, patterns: Vec<GlobPattern>) {
        if !self.abilities().watches_files {
            return;
        }

        let watcher = |glob_pattern| FileSystemWatcher {
            glob_pattern,
            kind: None,
        };
        let options = DidChangeWatchedFilesRegistrationOptions {
            watchers: patterns.into_iter().map(watcher).collect(),
        };
        let registration = Registration {
            id,
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: serde_json::to_value(options).ok(),
        };

        let client = self.client.clone();
        tokio::spawn(async move { client.register_capability(vec![registration]).await });
    }
}

/// The protocol's globs have no escapes, so `?` stands in for a character that they would misread.
fn literal_glob(folder: &Path) -> Option<String> {
    let with_slashes = folder.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    Some(with_slashes.replace(['*', '[', ']', '{', '}'], "?"))
}
