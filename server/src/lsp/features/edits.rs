//! What rename and code actions have in common: both answer with edits.
//!
//! An edit is built on files that have just been compared with the disk. It carries the version of
//! each text that it was made for, so that the client can refuse it if the text has changed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use crate::lsp::Shared;

/// The version of each open document.
pub(crate) type Versions = BTreeMap<Url, i32>;

impl Shared {
    pub(crate) fn versions(&self) -> Versions {
        self.workspace
            .documents
            .iter()
            .map(|document| (document.uri.clone(), document.version))
            .collect()
    }

    /// The same edit as `documentChanges`, if the client takes those. A file that is not open has
    /// no version.
    pub(crate) fn with_versions(&self, edit: WorkspaceEdit, versions: &Versions) -> WorkspaceEdit {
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

    pub(crate) fn apply_edit(&self, arguments: &[Value]) -> Result<()> {
        let edit = WorkspaceEdit::deserialize(arguments.first().unwrap_or(&Value::Null))
            .map_err(|cause| Error::invalid_params(format!("the argument is an edit: {cause}")))?;

        let client = self.client.clone();
        tokio::spawn(async move { client.apply_edit(edit).await });
        Ok(())
    }
}
