//! `glassc/run` and `glassc/runFinished`.
//!
//! The server never runs a program. It prepares a job, and answers with a command that the client
//! starts. When the client says that the command has ended, the server shows its results.

use std::sync::Arc;

use glassc_syntax::Text;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{ErrorCode, Result};
use tower_lsp::lsp_types::{TextDocumentIdentifier, Url};

use crate::lsp::Server;
use crate::lsp::convert::error;
use crate::lsp::state::reader::apart;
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
        let language = document.language();
        let prepare = if language.is_compiled() {
            Job::prepare
        } else if language.name() == "riscv" {
            Job::prepare_assembly
        } else {
            let message = format!("this file is {}, so it cannot be run", language.noun());
            return Err(error(ErrorCode::InvalidParams, message));
        };

        let mut files = self.shared.other_files();
        for Unsaved { uri, text } in params.unsaved.into_iter().flatten() {
            if let Some(path) = Key::of(&uri).path().map(glassc_hir::real_path) {
                files.open.insert(path, Arc::new(Text::new(text)));
            }
        }

        let text = document.text;
        let options = glassc_hir::Options::clone(&document.options);
        let job = apart(move || prepare(&files, text, options, document.settings, params.wishes))
            .await?
            .map_err(|cause| error(ErrorCode::InvalidParams, cause.to_string()))?;
        let launch = job.launch();
        self.shared.jobs.insert(key, job);
        Ok(launch)
    }

    pub(crate) async fn run_finished(&self, params: RunParams) -> Result<Value> {
        let key = Key::of(&params.text_document.uri);
        let not_counted = json!({ "counted": false, "error": null });
        let finished = self.shared.jobs.get(&key).and_then(|job| job.finish());
        let Some(results) = finished.map(Arc::new) else {
            return Ok(not_counted);
        };
        let Some(changed) = self.shared.show_results(&results, Some(&key)) else {
            return Ok(not_counted);
        };

        for key in changed {
            self.shared.clone().push_diagnostics(key).await;
        }
        self.shared.review_runs();
        self.shared.refresh_hints();

        let first_error = results.faults().iter().find(|fault| fault.is_error);
        let message = first_error.map(|fault| &fault.message);
        Ok(json!({ "counted": true, "error": message }))
    }
}
