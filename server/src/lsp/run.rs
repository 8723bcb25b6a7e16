//! `glassc/run` and `glassc/runFinished`.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::reader::{Snapshot, error};
use super::workspace::{Document, Key};
use super::{Server, Shared, convert};
use crate::run::{Input, Job, Launch, Problem};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunParams {
    text_document: TextDocumentIdentifier,
    input: Option<Input>,
}

impl Server {
    pub(super) async fn run(
        &self,
        RunParams {
            text_document,
            input,
        }: RunParams,
    ) -> Result<Launch> {
        let key = Key::of(&text_document.uri);
        let prepare =
            move |snapshot: &Snapshot| Job::prepare(&snapshot.db, snapshot.file().unit, input);
        let job = self
            .0
            .read(&key, prepare)
            .await?
            .map_err(|cause| error(ErrorCode::InvalidParams, cause.to_string()))?;
        let launch = job.launch();
        self.0.jobs.insert(key, job);
        Ok(launch)
    }

    pub(super) async fn run_finished(&self, params: RunParams) -> Result<Value> {
        let key = Key::of(&params.text_document.uri);
        let profile = self
            .0
            .workspace
            .documents
            .get_mut(&key)
            .and_then(|mut document| {
                let profile = Arc::new(self.0.jobs.get(&key)?.finish(&document.text)?);
                Some(document.profile.insert(profile).clone())
            });
        if profile.is_some() {
            self.0.clone().push_diagnostics(key).await;
            self.0.refresh_hints();
        }
        let fault = profile
            .iter()
            .flat_map(|profile| &profile.faults)
            .find(|fault| fault.is_error);
        Ok(json!({ "counted": profile.is_some(), "error": fault.map(|fault| &fault.message) }))
    }
}

impl Shared {
    /// What went wrong in the last run of the document's text.
    pub(super) fn faults(&self, document: &Document) -> Vec<Diagnostic> {
        let range = |range| convert::range(&document.text, range, self.abilities().encoding);
        let related = |(at, message)| DiagnosticRelatedInformation {
            location: Location::new(document.uri.clone(), range(at)),
            message,
        };
        let diagnostic = |fault: &Problem| Diagnostic {
            severity: Some(if fault.is_error {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(fault.code.clone())),
            source: Some("glassc run".into()),
            related_information: Some(fault.related().map(related).collect::<Vec<_>>())
                .filter(|calls| !calls.is_empty()),
            ..Diagnostic::new_simple(range(fault.range()), fault.message.clone())
        };
        document
            .profile
            .iter()
            .flat_map(|profile| &profile.faults)
            .map(diagnostic)
            .collect()
    }
}
