//! Hover: what the editor shows about the code under the mouse.

use tower_lsp::lsp_types::Hover;

use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn hover(&self, offset: u32) -> Option<Hover> {
        let found = self.language().hover(self.file(), offset)?;
        Some(Hover {
            contents: self.forms().hover(found.parts.join("\n\n")),
            range: Some(self.range(found.range)),
        })
    }
}
