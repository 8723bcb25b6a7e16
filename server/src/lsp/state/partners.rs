//! Notices when a document gets another partner, as when `scanner.l` appears beside `parser.y`.
//!
//! A change of the partner's text reaches the document as a header's does. But the choice of the
//! partner depends on the other files of the folder, which are no input of the database.

use std::sync::Arc;

use super::reader::Snapshot;
use super::workspace::Key;
use crate::lsp::Shared;

impl Shared {
    pub(super) fn compare_partners_with_disk(self: &Arc<Self>) {
        let keys = self
            .workspace
            .keys_where(|document| !document.language().partner_endings().is_empty());
        for key in keys {
            tokio::spawn(self.clone().compare_partner(key));
        }
    }

    async fn compare_partner(self: Arc<Self>, key: Key) {
        let Ok(new) = self.read(&key, Snapshot::surroundings).await else {
            return;
        };

        let is_changed = self
            .surroundings
            .get(&key)
            .is_some_and(|old| old.headers != new.headers);
        if is_changed {
            self.note_new_surroundings(&key);
        }
    }
}
