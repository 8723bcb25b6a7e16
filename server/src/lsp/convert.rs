//! Between glassc's offsets and the protocol's positions, and other small values of the protocol.

use glassc_syntax::{Encoding, FileRange, LineColumn, Text};
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::{MarkupContent, MarkupKind, Position, Range};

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

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}

pub(super) fn error(code: ErrorCode, message: impl Into<String>) -> Error {
    Error {
        code,
        message: message.into().into(),
        data: None,
    }
}
