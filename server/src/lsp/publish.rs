//! Pushes diagnostics, and keeps settings and headers in step with the disk.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use tower_lsp::jsonrpc::ErrorCode;
use tower_lsp::lsp_types::*;

use super::workspace::Key;
use super::{Shared, convert};
use crate::config::Project;
use crate::ide::diagnostics::{diagnostics, keep_gravest};

/// Editors slow down with more, and nobody reads them.
const MAX_PUBLISHED: usize = 1000;
/// How often the disk is looked at for a client that does not watch files.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

pub(super) fn send(uri: Url, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
    super::frames::notify::<notification::PublishDiagnostics>(PublishDiagnosticsParams {
        uri,
        diagnostics,
        version,
    });
}

impl Shared {
    pub(super) fn publish(self: &Arc<Self>, key: Key) {
        tokio::spawn(self.clone().push_diagnostics(key));
    }

    pub(super) async fn push_diagnostics(self: Arc<Self>, key: Key) {
        let outcome = self.read(&key, |snapshot| {
            let mut found = diagnostics(snapshot.file());
            keep_gravest(&mut found, MAX_PUBLISHED);
            (
                snapshot.document.clone(),
                found
                    .iter()
                    .map(|it| snapshot.diagnostic(it))
                    .collect::<Vec<_>>(),
            )
        });
        match (outcome.await, self.workspace.document(&key)) {
            // A result that an edit overtook must not follow the newer one.
            (Ok((then, mut found)), Some(now))
                if Arc::ptr_eq(&then.text, &now.text) && then.settings == now.settings =>
            {
                found.extend(self.faults(&now));
                send(now.uri, found, Some(now.version));
            }
            (Err(error), Some(now)) if error.code == ErrorCode::InternalError => {
                let found = vec![Diagnostic::new_simple(
                    Range::default(),
                    error.message.into(),
                )];
                send(now.uri, found, Some(now.version));
            }
            _ => {}
        }
    }

    /// After a change to one document, which others may include.
    pub(super) fn publish_change(self: &Arc<Self>, key: Key, is_included: bool) {
        let others = if is_included {
            self.workspace.keys()
        } else {
            Vec::new()
        };
        self.publish(key.clone());
        others
            .into_iter()
            .filter(|other| *other != key)
            .for_each(|other| self.publish(other));
    }

    /// Applies a document's settings, and reports the mistakes in its `glassc.toml`.
    pub(super) fn configure(self: &Arc<Self>, key: &Key) -> bool {
        let (has_changed, project) = self.workspace.configure(
            key,
            self.abilities().roots.first().map(|root| root.as_path()),
        );
        let mut reported = self
            .reported_mistakes
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let mut updates: Vec<_> = reported
            .extract_if(|path, _| !path.is_file())
            .map(|(path, _)| (path, Vec::new()))
            .collect();
        if let Some(Project {
            path,
            text,
            mistakes,
            ..
        }) = project
            && reported
                .insert(path.clone(), mistakes.clone())
                .unwrap_or_default()
                != mistakes
        {
            let diagnostic = |it: crate::config::Mistake| Diagnostic {
                severity: Some(DiagnosticSeverity::ERROR),
                source: Some("glassc".into()),
                ..Diagnostic::new_simple(
                    convert::range(&text, it.range, self.abilities().encoding),
                    it.message,
                )
            };
            updates.push((path, mistakes.into_iter().map(diagnostic).collect()));
        }
        for (path, found) in updates {
            let client = self.client.clone();
            tokio::spawn(async move {
                if let Some(first) = found.first() {
                    let message = format!(
                        "{}:{}: {}",
                        path.display(),
                        first.range.start.line + 1,
                        first.message
                    );
                    client.show_message(MessageType::WARNING, message).await;
                }
                if let Ok(uri) = Url::from_file_path(path) {
                    send(uri, found, None);
                }
            });
        }
        has_changed
    }

    /// Reads settings and headers again, and updates what the editor shows if anything has changed.
    pub(super) fn reload(self: &Arc<Self>) {
        let keys = self.workspace.keys();
        let reconfigured = keys.iter().filter(|key| self.configure(key)).count() > 0;
        if self.workspace.reread_headers() || reconfigured {
            keys.into_iter().for_each(|key| self.publish(key));
            self.refresh_hints();
        }
    }

    /// A request to the client gets a task of its own: its answer to a handler that was cancelled would panic.
    pub(super) fn refresh_hints(&self) {
        let client = self.client.clone();
        if self.abilities().refreshes_hints {
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    pub(super) async fn watch_files(self: Arc<Self>) {
        let watcher = |pattern: &str| FileSystemWatcher {
            glob_pattern: GlobPattern::String(pattern.into()),
            kind: None,
        };
        let options = DidChangeWatchedFilesRegistrationOptions {
            watchers: vec![watcher("**/glassc.toml"), watcher("**/*.{h,c,inc,def}")],
        };
        let registration = Registration {
            id: "files".into(),
            method: "workspace/didChangeWatchedFiles".into(),
            register_options: serde_json::to_value(options).ok(),
        };
        if self.abilities().watches_files
            && self
                .client
                .register_capability(vec![registration])
                .await
                .is_ok()
        {
            return;
        }
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            self.reload();
        }
    }
}
