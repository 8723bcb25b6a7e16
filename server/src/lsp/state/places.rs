//! Puts a document's places, edits and diagnostics into the protocol's types.

use glassc_hir::{BUILT_IN_FOLDER, Severity};
use glassc_syntax::{Edit, FileRange, Header};
use tower_lsp::lsp_types::*;

use super::reader::Snapshot;
use crate::languages;
use crate::lsp::{Shared, convert, library};

impl Shared {
    /// With the client's own spelling of the URI.
    pub(crate) fn location(&self, file: &Header, at: FileRange) -> Option<Location> {
        let uri = match file.path.strip_prefix(BUILT_IN_FOLDER) {
            Ok(name) => library::uri(name, &file.text, self.abilities().library_uris),
            Err(_) => self.workspace.uri_of(&file.path),
        };
        Some(Location::new(
            uri?,
            convert::range(&file.text, at, self.abilities().encoding),
        ))
    }
}

impl Snapshot {
    pub(crate) fn offset(&self, position: Position) -> u32 {
        convert::offset(&self.document.text, position, self.encoding())
    }

    pub(crate) fn file_range(&self, range: Range) -> FileRange {
        convert::file_range(&self.document.text, range, self.encoding())
    }

    pub(crate) fn range(&self, file_range: FileRange) -> Range {
        convert::range(&self.document.text, file_range, self.encoding())
    }

    pub(crate) fn edit(&self, edit: Edit) -> TextEdit {
        TextEdit::new(self.range(edit.range), edit.text)
    }

    pub(crate) fn location(&self, location: &glassc_hir::Location) -> Option<Location> {
        // The document may be one of two buffers that hold the same file.
        let is_own = |header: &Header| {
            self.document.real_path.as_deref() == Some(&header.path)
                && header.text == self.document.text
        };
        match &location.header {
            Some(header) if !is_own(header) => self.shared.location(header, location.range),
            _ => Some(Location::new(
                self.document.uri.clone(),
                self.range(location.range),
            )),
        }
    }

    pub(crate) fn locations(
        &self,
        found: impl IntoIterator<Item = glassc_hir::Location>,
    ) -> Vec<Location> {
        let mut locations: Vec<_> = found
            .into_iter()
            .filter_map(|location| self.location(&location))
            .collect();
        locations.dedup();
        locations
    }

    pub(crate) fn diagnostic(&self, diagnostic: &languages::Diagnostic) -> Diagnostic {
        let severity = match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        };
        let related = diagnostic.related.iter().filter_map(|(location, message)| {
            Some(DiagnosticRelatedInformation {
                location: self.location(location)?,
                message: message.clone(),
            })
        });
        let is_needless = diagnostic.code.marks_needless_code;

        Diagnostic {
            range: self.range(diagnostic.range),
            severity: Some(severity),
            code: Some(NumberOrString::String(diagnostic.code.name.into())),
            source: Some("glassc".into()),
            message: diagnostic.message.clone(),
            related_information: (!diagnostic.related.is_empty()).then(|| related.collect()),
            tags: is_needless.then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }
}
