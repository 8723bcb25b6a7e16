//! Go to definition, find references, and highlight the uses of a name.

use glassc_hir::Role;
use tower_lsp::lsp_types::*;

use crate::ide::navigation;
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    pub(crate) fn definition(&self, offset: u32) -> Option<GotoDefinitionResponse> {
        let found = navigation::definition(self.file(), &self.shared.other_files(), offset)?;
        Some(self.locations(found).into())
    }

    pub(crate) fn declaration(&self, offset: u32) -> Option<GotoDefinitionResponse> {
        let found = navigation::declaration(self.file(), offset)?;
        Some(self.locations(found).into())
    }

    pub(crate) fn type_definition(&self, offset: u32) -> Option<GotoDefinitionResponse> {
        let found = navigation::type_definition(self.file(), offset)?;
        Some(self.locations(found).into())
    }

    pub(crate) fn references(
        &self,
        offset: u32,
        context: ReferenceContext,
    ) -> Option<Vec<Location>> {
        let references = navigation::references(self.file(), &self.shared.other_files(), offset)?;
        let wanted = references
            .into_iter()
            .filter(|reference| context.include_declaration || !reference.declares())
            .map(|reference| reference.location);
        Some(self.locations(wanted))
    }

    pub(crate) fn highlights(&self, offset: u32) -> Option<Vec<DocumentHighlight>> {
        let is_variable = self
            .file()
            .occurrence_at(offset)
            .is_some_and(|occurrence| occurrence.symbol.ty.signature().is_none());

        let mut highlights = Vec::new();
        for (range, role) in navigation::highlights(self.file(), offset)? {
            let kind = match role {
                Role::Write | Role::Update => DocumentHighlightKind::WRITE,
                Role::Definition if is_variable => DocumentHighlightKind::WRITE,
                Role::Definition | Role::Declaration => DocumentHighlightKind::TEXT,
                Role::Read | Role::Call => DocumentHighlightKind::READ,
            };
            highlights.push(DocumentHighlight {
                range: self.range(range),
                kind: Some(kind),
            });
        }
        Some(highlights)
    }
}
