//! Diagnostics as annotated snippets, and as JSON.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glassc_hir::{Diagnostic, Location, Severity};
use glassc_syntax::{Encoding, FileRange, Text};
use serde_json::{Value, json};

use super::Program;
use crate::ide::diagnostics::keep_gravest;

/// The most snippets that one file prints.
const MAX_SHOWN: usize = 100;
/// The most lines that one snippet shows of a long range.
const MAX_LINES: u32 = 4;

pub(super) fn message(text: &str) {
    _ = writeln!(
        anstream::stderr(),
        "{}",
        Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(text))])
    );
}

impl Program {
    fn source_of<'a>(&'a self, location: &'a Location) -> (String, &'a Text) {
        match &location.header {
            Some(header) => (header.path.display().to_string(), &header.text),
            None => (self.name.clone(), self.file().text()),
        }
    }
}

/// The lines that hold `range`, with plain line feeds between them, and the range inside that excerpt.
fn excerpt(text: &Text, range: FileRange) -> (String, usize, std::ops::Range<usize>) {
    let first = text.line_of(range.start);
    let (mut shown, mut span) = (String::new(), 0..0);
    for number in first..=text.line_of(range.end).min(first + MAX_LINES - 1) {
        let line = text.line(number);
        let place =
            |offset: u32| shown.len() + (offset.clamp(line.start, line.end) - line.start) as usize;
        span = if number == first {
            place(range.start)
        } else {
            span.start
        }..place(range.end);
        shown.extend([&text[line.bytes()], "\n"]);
    }
    (shown, first as usize + 1, span)
}

/// Styled text, from which `anstream` takes the colours where they do not belong. Hints are for editors.
pub(super) fn human(program: &Program, mut diagnostics: Vec<Diagnostic>) -> String {
    diagnostics.retain(|diagnostic| diagnostic.severity > Severity::Hint);
    let dropped = keep_gravest(&mut diagnostics, MAX_SHOWN);
    let snippet = |location: &Location, kind: AnnotationKind| {
        let (path, text) = program.source_of(location);
        let (shown, line, span) = excerpt(text, location.range);
        Snippet::source(shown)
            .path(path)
            .line_start(line)
            .annotation(kind.span(span))
    };
    let mut all = String::new();
    for it in &diagnostics {
        let level = if it.severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let own = snippet(
            &Location {
                header: None,
                range: it.range,
            },
            AnnotationKind::Primary,
        );
        let mut groups = vec![
            level
                .primary_title(&it.message)
                .id(it.code.name())
                .element(own),
        ];
        groups.extend(it.related.iter().map(|(at, note)| {
            Level::NOTE
                .primary_title(note)
                .element(snippet(at, AnnotationKind::Context))
        }));
        all.extend([&Renderer::styled().render(&groups), "\n\n"]);
    }
    if dropped > 0 {
        all += &format!(
            "{} has {dropped} more; `glassc check --format json` lists them all\n\n",
            program.name
        );
    }
    all
}

/// Lines and columns count from 1, and columns count characters.
pub(super) fn json(program: &Program, diagnostic: &Diagnostic) -> Value {
    let located = |location: &Location, message: &str| {
        let (file, text) = program.source_of(location);
        let [start, end] = [location.range.start, location.range.end].map(|offset| {
            let at = text.position(offset, Encoding::Characters);
            json!({ "line": at.line + 1, "column": at.column + 1 })
        });
        json!({ "file": file, "range": { "start": start, "end": end }, "message": message })
    };
    let mut value = located(
        &Location {
            header: None,
            range: diagnostic.range,
        },
        &diagnostic.message,
    );
    value["code"] = diagnostic.code.name().into();
    value["severity"] = ["hint", "warning", "error"][diagnostic.severity as usize].into();
    value["related"] = diagnostic
        .related
        .iter()
        .map(|(at, note)| located(at, note))
        .collect();
    value
}
