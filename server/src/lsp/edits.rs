//! The requests that answer with edits. An edit is built on files that have just been compared with the disk, and it
//! carries the version of each text that it was made for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::Shared;
use super::reader::Snapshot;
use super::workspace::Key;

/// The command behind a code action, for a client that takes only commands.
pub(super) const APPLY_EDIT: &str = "glassc.applyEdit";

type Versions = BTreeMap<Url, i32>;

impl Shared {
    fn versions(&self) -> Versions {
        self.workspace
            .documents
            .iter()
            .map(|document| (document.uri.clone(), document.version))
            .collect()
    }

    /// The same edit as `documentChanges`, if the client takes those. A file that is not open has no version.
    fn with_versions(&self, edit: WorkspaceEdit, versions: &Versions) -> WorkspaceEdit {
        if !self.abilities().takes_versioned_edits {
            return edit;
        }

        let in_order: BTreeMap<_, _> = edit.changes.into_iter().flatten().collect();
        let versioned = |(uri, edits): (Url, Vec<TextEdit>)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                version: versions.get(&uri).copied(),
                uri,
            },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        let changes = in_order.into_iter().map(versioned).collect();
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(changes)),
            ..WorkspaceEdit::default()
        }
    }

    /// A rename reads other documents too, so it starts again if one of them changes meanwhile.
    pub(super) async fn rename(self: &Arc<Self>, params: RenameParams) -> Result<WorkspaceEdit> {
        let at = params.text_document_position;
        let key = Key::of(&at.text_document.uri);
        let own_version = || self.workspace.document(&key).map(|own| own.version);
        let asked_at = own_version();
        self.check_disk(&key);

        while own_version() == asked_at {
            let versions = self.versions();
            let name = params.new_name.clone();
            let work =
                move |snapshot: &Snapshot| snapshot.rename(snapshot.offset(at.position), &name);

            let outcome = self.read(&key, work).await?;
            if self.versions() == versions {
                return Ok(self.with_versions(outcome?, &versions));
            }
        }
        Err(Error::content_modified())
    }

    pub(super) fn apply_edit(&self, arguments: &[Value]) -> Result<()> {
        let edit = WorkspaceEdit::deserialize(arguments.first().unwrap_or(&Value::Null))
            .map_err(|cause| Error::invalid_params(format!("the argument is an edit: {cause}")))?;

        let client = self.client.clone();
        tokio::spawn(async move { client.apply_edit(edit).await });
        Ok(())
    }
}

impl Snapshot {
    pub(super) fn offer(&self, actions: Vec<CodeAction>) -> CodeActionResponse {
        let versions = Versions::from([(self.document.uri.clone(), self.document.version)]);
        let fit = |mut action: CodeAction| {
            action.edit = action
                .edit
                .map(|edit| self.shared.with_versions(edit, &versions));
            self.forms().code_action(action)
        };
        actions.into_iter().filter_map(fit).collect()
    }
}
