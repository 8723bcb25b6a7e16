//! `glassc/run` and `glassc/runFinished`.

mod results;

use std::sync::Arc;

use glassc_syntax::Text;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{ErrorCode, Result};
use tower_lsp::lsp_types::{TextDocumentIdentifier, Url};

use crate::lsp::Server;
use crate::lsp::state::reader::{apart, error};
use crate::lsp::state::workspace::Key;
use crate::run::{Job, Launch, Wishes};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RunParams {
    text_document: TextDocumentIdentifier,
    unsaved: Option<Vec<Unsaved>>,
    #[serde(flatten)]
    wishes: Wishes,
}

/// A buffer that the client need not have opened on the server.
#[derive(Deserialize)]
struct Unsaved {
    uri: Url,
    text: String,
}

impl Server {
    pub(crate) async fn run(&self, params: RunParams) -> Result<Launch> {
        let key = Key::of(&params.text_document.uri);
        self.shared.check_disk(&key);
        let document = self.shared.workspace.document(&key);
        let document =
            document.ok_or_else(|| error(ErrorCode::InvalidParams, "the document is not open"))?;

        let mut files = self.shared.other_files();
        for Unsaved { uri, text } in params.unsaved.into_iter().flatten() {
            if let Some(path) = Key::of(&uri).path().map(glassc_hir::real_path) {
                files.open.insert(path, Arc::new(Text::new(text)));
            }
        }

        let text = document.text;
        let options = glassc_hir::Options::clone(&document.options);
        let job = apart(move || Job::prepare(&files, text, options, params.wishes))
            .await?
            .map_err(|cause| error(ErrorCode::InvalidParams, cause.to_string()))?;
        let launch = job.launch();
        self.shared.jobs.insert(key, job);
        Ok(launch)
    }

    pub(crate) async fn run_finished(&self, params: RunParams) -> Result<Value> {
        let key = Key::of(&params.text_document.uri);
        let results = self
            .shared
            .jobs
            .get(&key)
            .and_then(|job| job.finish())
            .map(Arc::new);
        let shown = results
            .as_ref()
            .and_then(|results| self.shared.show_results(results, Some(&key)));

        let counted = shown.is_some();
        for key in shown.into_iter().flatten() {
            self.shared.clone().push_diagnostics(key).await;
        }
        if counted {
            self.shared.review_runs();
            self.shared.refresh_hints();
        }

        let faults = results
            .iter()
            .filter(|_| counted)
            .flat_map(|results| results.faults());
        let error = faults
            .filter(|fault| fault.is_error)
            .map(|fault| &fault.message)
            .next();
        Ok(json!({ "counted": counted, "error": error }))
    }
}
