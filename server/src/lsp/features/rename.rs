//! Renames a symbol in every file that uses it.

use std::collections::HashMap;
use std::sync::Arc;

use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use crate::languages::Replacement;
use crate::lsp::Shared;
use crate::lsp::convert::error;
use crate::lsp::state::reader::Snapshot;
use crate::lsp::state::uris::Key;

/// Editors show the message of this error to the user.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

impl Shared {
    /// A rename reads other documents too, so it starts again if one of them changes meanwhile.
    pub(crate) async fn rename(self: &Arc<Self>, params: RenameParams) -> Result<WorkspaceEdit> {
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
}

impl Snapshot {
    pub(crate) fn prepare_rename(&self, offset: u32) -> Result<PrepareRenameResponse> {
        let prepared = self.language().prepare_rename(self.file(), offset);
        let (range, placeholder) = prepared.map_err(refusal)?;
        Ok(PrepareRenameResponse::RangeWithPlaceholder {
            range: self.range(range),
            placeholder,
        })
    }

    fn rename(&self, offset: u32, new_name: &str) -> Result<WorkspaceEdit> {
        let renamed = self
            .language()
            .rename(self.file(), &self.other_files(), offset, new_name);

        let mut changes = HashMap::<Url, Vec<TextEdit>>::new();
        for Replacement { location, text } in renamed.map_err(refusal)? {
            if let Some(place) = self.location(&location) {
                let edit = TextEdit::new(place.range, text);
                changes.entry(place.uri).or_default().push(edit);
            }
        }
        for edits in changes.values_mut() {
            edits.dedup();
        }
        Ok(WorkspaceEdit::new(changes))
    }
}

fn refusal(reason: String) -> Error {
    error(REQUEST_FAILED, reason)
}
