//! Go to definition, find references, and highlight the uses of a name.

use tower_lsp::lsp_types::*;

use crate::languages::Access;
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn definition(&self, offset: u32) -> Option<GotoDefinitionResponse> {
        let found = self
            .language()
            .definition(self.file(), &self.other_files(), offset)?;
        Some(self.locations(found).into())
    }

    pub(crate) fn declaration(&self, offset: u32) -> Option<GotoDefinitionResponse> {
        let found = self.language().declaration(self.file(), offset)?;
        Some(self.locations(found).into())
    }

    pub(crate) fn type_definition(&self, offset: u32) -> Option<GotoDefinitionResponse> {
        let found = self.language().type_definition(self.file(), offset)?;
        Some(self.locations(found).into())
    }

    pub(crate) fn references(
        &self,
        offset: u32,
        context: ReferenceContext,
    ) -> Option<Vec<Location>> {
        let references = self
            .language()
            .references(self.file(), &self.other_files(), offset)?;
        let wanted = references
            .into_iter()
            .filter(|reference| context.include_declaration || !reference.declares)
            .map(|reference| reference.location);
        Some(self.locations(wanted))
    }

    pub(crate) fn counterpart(&self) -> Option<Url> {
        let path = self
            .language()
            .counterpart(self.file(), &self.other_files())?;
        self.shared.workspace.uri_of(&path)
    }

    pub(crate) fn highlights(&self, offset: u32) -> Option<Vec<DocumentHighlight>> {
        let found = self.language().highlights(self.file(), offset)?;
        let highlights = found.into_iter().map(|highlight| DocumentHighlight {
            range: self.range(highlight.range),
            kind: Some(highlight_kind(highlight.access)),
        });
        Some(highlights.collect())
    }
}

fn highlight_kind(access: Access) -> DocumentHighlightKind {
    match access {
        Access::Declare => DocumentHighlightKind::TEXT,
        Access::Read => DocumentHighlightKind::READ,
        Access::Write => DocumentHighlightKind::WRITE,
    }
}
