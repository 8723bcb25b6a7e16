//! Between glassc's offsets and the protocol's positions, locations and diagnostics.

use glassc_hir::{BUILT_IN_FOLDER, Severity};
use glassc_syntax::{Edit, Encoding, FileRange, Header, LineColumn, Text};
use tower_lsp::lsp_types::*;

use super::reader::Snapshot;
use super::{Shared, library};

pub(super) fn offset(text: &Text, position: Position, encoding: Encoding) -> u32 {
    text.offset(
        LineColumn {
            line: position.line,
            column: position.character,
        },
        encoding,
    )
}

pub(super) fn file_range(text: &Text, range: Range, encoding: Encoding) -> FileRange {
    FileRange::empty(offset(text, range.start, encoding))
        .cover(FileRange::empty(offset(text, range.end, encoding)))
}

pub(super) fn range(text: &Text, range: FileRange, encoding: Encoding) -> Range {
    let [start, end] = [range.start, range.end]
        .map(|offset| text.position(offset, encoding))
        .map(|at| Position::new(at.line, at.column));
    Range { start, end }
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

    pub(super) fn diagnostic(&self, diagnostic: &glassc_hir::Diagnostic) -> Diagnostic {
        let related = diagnostic.related.iter().filter_map(|(at, message)| {
            Some(DiagnosticRelatedInformation {
                location: self.location(at)?,
                message: message.clone(),
            })
        });
        Diagnostic {
            range: self.range(diagnostic.range),
            severity: Some(match diagnostic.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(diagnostic.code.name().into())),
            source: Some("glassc".into()),
            message: diagnostic.message.clone(),
            related_information: (!diagnostic.related.is_empty()).then(|| related.collect()),
            tags: diagnostic
                .code
                .marks_needless_code()
                .then(|| vec![DiagnosticTag::UNNECESSARY]),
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
