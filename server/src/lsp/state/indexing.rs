//! Fills the index in the background, so that the first search need not wait for it.
//!
//! This only saves time: a request compiles by itself whatever the index lacks. So the work is
//! modest. It uses one thread, starts when the editor has been quiet for a moment, and leaves out:
//!
//! - SysY files, which are linked with nothing else;
//! - open files, which the next key would make out of date.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::reader::apart;
use crate::config::{self, DialectName};
use crate::ide::includer::Includers;
use crate::ide::workspace::Workspace;
use crate::lsp::Shared;

/// The first diagnostics go first, and a burst of saved files starts only one round.
const PAUSE: Duration = Duration::from_millis(300);
/// In a larger workspace, a file is indexed only when a request needs it.
const MOST_FILES: usize = 5_000;

impl Shared {
    /// Has the index brought up to date soon.
    pub(crate) fn doubt_index(&self) {
        self.index_is_doubtful.notify_one();
    }

    pub(crate) async fn keep_index_current(self: Arc<Self>) {
        for round in 0.. {
            self.index_is_doubtful.notified().await;
            tokio::time::sleep(PAUSE).await;

            let token = ProgressToken::String(format!("glassc/index/{round}"));
            self.fill_index(token).await;
        }
    }

    async fn fill_index(self: &Arc<Self>, token: ProgressToken) {
        let workspace = self.other_files();
        let includers = Arc::new(Includers::new(workspace.clone()));

        let listed = workspace.clone();
        let paths = apart(move || paths_to_index(&listed))
            .await
            .unwrap_or_default();
        if paths.is_empty() {
            return;
        }

        let bar = ProgressBar::begin(self, token, paths.len()).await;
        for (done, path) in paths.into_iter().enumerate() {
            bar.report(done).await;

            // A file on which the compiler panics gets no record.
            let workspace = workspace.clone();
            let includers = includers.clone();
            _ = apart(move || workspace.index.add(&workspace, &includers, &path)).await;
        }
        bar.end().await;
    }
}

fn paths_to_index(workspace: &Workspace) -> Vec<PathBuf> {
    let mut paths = workspace.source_paths();
    paths.retain(|path| {
        config::dialect_of(path) == Some(DialectName::C) && !workspace.open.contains_key(path)
    });

    if paths.len() > MOST_FILES {
        return Vec::new();
    }
    workspace.index.missing(workspace, paths)
}

/// What the editor shows meanwhile.
struct ProgressBar<'a> {
    shared: &'a Shared,
    /// `None` if the editor shows no progress.
    token: Option<ProgressToken>,
    total: usize,
}

impl<'a> ProgressBar<'a> {
    async fn begin(shared: &'a Shared, token: ProgressToken, total: usize) -> Self {
        let mut bar = Self {
            shared,
            token: None,
            total,
        };
        if !shared.abilities().shows_progress {
            return bar;
        }

        let params = WorkDoneProgressCreateParams {
            token: token.clone(),
        };
        let created = shared.client.send_request::<WorkDoneProgressCreate>(params);
        bar.token = created.await.ok().map(|()| token);

        let begin = WorkDoneProgressBegin {
            title: "Indexing".into(),
            percentage: Some(0),
            ..Default::default()
        };
        bar.send(WorkDoneProgress::Begin(begin)).await;
        bar
    }

    async fn report(&self, done: usize) {
        let report = WorkDoneProgressReport {
            message: Some(format!("{done} of {} files", self.total)),
            percentage: Some((100 * done / self.total) as u32),
            cancellable: None,
        };
        self.send(WorkDoneProgress::Report(report)).await;
    }

    async fn end(self) {
        self.send(WorkDoneProgress::End(Default::default())).await;
    }

    async fn send(&self, progress: WorkDoneProgress) {
        let Some(token) = self.token.clone() else {
            return;
        };

        let value = ProgressParamsValue::WorkDone(progress);
        let params = ProgressParams { token, value };
        self.shared
            .client
            .send_notification::<Progress>(params)
            .await;
    }
}
