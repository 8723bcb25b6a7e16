//! Between glassc's offsets and the protocol's positions, locations and diagnostics.

use glassc_hir::{BUILT_IN_FOLDER, Severity};
use glassc_syntax::{Edit, Encoding, FileRange, Header, LineColumn, Text};
use tower_lsp::lsp_types::*;

use super::Shared;
use super::features::library;
use super::state::reader::Snapshot;
use crate::languages;

pub(super) fn offset(text: &Text, position: Position, encoding: Encoding) -> u32 {
    let place = LineColumn {
        line: position.line,
        column: position.character,
    };
    text.offset(place, encoding)
}

pub(super) fn file_range(text: &Text, range: Range, encoding: Encoding) -> FileRange {
    let start = offset(text, range.start, encoding);
    let end = offset(text, range.end, encoding);

    // A client may send the two ends in either order.
    FileRange::new(start.min(end), start.max(end))
}

pub(super) fn range(text: &Text, range: FileRange, encoding: Encoding) -> Range {
    let position = |offset| {
        let LineColumn { line, column } = text.position(offset, encoding);
        Position::new(line, column)
    };
    Range::new(position(range.start), position(range.end))
}

impl Shared {
    /// With the client's own spelling of the URI.
    pub(super) fn location(&self, file: &Header, at: FileRange) -> Option<Location> {
        let uri = match file.path.strip_prefix(BUILT_IN_FOLDER) {
            Ok(name) => library::uri(name, &file.text, self.abilities().library_uris),
            Err(_) => self.workspace.uri_of(&file.path),
        };
        Some(Location::new(
            uri?,
            range(&file.text, at, self.abilities().encoding),
        ))
    }
}

impl Snapshot {
    pub(super) fn offset(&self, position: Position) -> u32 {
        offset(&self.document.text, position, self.encoding())
    }

    pub(super) fn file_range(&self, range: Range) -> FileRange {
        file_range(&self.document.text, range, self.encoding())
    }

    pub(super) fn range(&self, file_range: FileRange) -> Range {
        range(&self.document.text, file_range, self.encoding())
    }

    pub(super) fn edit(&self, edit: Edit) -> TextEdit {
        TextEdit::new(self.range(edit.range), edit.text)
    }

    pub(super) fn location(&self, location: &glassc_hir::Location) -> Option<Location> {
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

    pub(super) fn locations(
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

    pub(super) fn diagnostic(&self, diagnostic: &languages::Diagnostic) -> Diagnostic {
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

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}
