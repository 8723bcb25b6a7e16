//! Prints diagnostics: for people as snippets of code with the place underlined, and for programs
//! as JSON.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glassc_hir::{Location, Severity};
use glassc_syntax::{Encoding, FileRange, Text};
use serde_json::{Value, json};

use super::Program;
use crate::languages::{Diagnostic, keep_gravest};

/// The most snippets that one file prints.
const MAX_SHOWN: usize = 100;
/// The most lines that one snippet shows of a long range.
const MAX_LINES: u32 = 4;

/// Prints an error that has no place in a file.
pub(super) fn message(text: &str) {
    let group = Group::with_title(Level::ERROR.primary_title(text));
    let rendered = Renderer::styled().render(&[group]);
    _ = writeln!(anstream::stderr(), "{rendered}");
}

/// Text with colours, which `anstream` removes unless it prints to a terminal. Hints are left out,
/// since they are meant for editors.
pub(super) fn human(program: &Program, mut diagnostics: Vec<Diagnostic>) -> String {
    diagnostics.retain(|diagnostic| diagnostic.severity > Severity::Hint);
    let dropped = keep_gravest(&mut diagnostics, MAX_SHOWN);

    let mut text = String::new();
    for diagnostic in &diagnostics {
        text += &render(program, diagnostic);
        text += "\n\n";
    }

    if dropped > 0 {
        text += &format!(
            "{} has {dropped} more; `glassc check --format json` lists them all\n\n",
            program.name
        );
    }
    text
}

fn render(program: &Program, diagnostic: &Diagnostic) -> String {
    let snippet = |location: &Location, kind: AnnotationKind| {
        let (path, text) = program.source_of(location);
        let excerpt = Excerpt::of(text, location.range);
        Snippet::source(excerpt.lines)
            .path(path)
            .line_start(excerpt.first_line)
            .annotation(kind.span(excerpt.underlined))
    };

    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning | Severity::Hint => Level::WARNING,
    };
    let title = level
        .primary_title(&diagnostic.message)
        .id(diagnostic.code.name);
    let mut groups =
        vec![title.element(snippet(&location_of(diagnostic), AnnotationKind::Primary))];

    for (location, note) in &diagnostic.related {
        let title = Level::NOTE.primary_title(note);
        groups.push(title.element(snippet(location, AnnotationKind::Context)));
    }
    Renderer::styled().render(&groups)
}

/// The lines of a file that a snippet shows.
struct Excerpt {
    /// Each ends in a plain line feed.
    lines: String,
    /// Counted from 1.
    first_line: usize,
    /// A range of `lines`.
    underlined: std::ops::Range<usize>,
}

impl Excerpt {
    fn of(text: &Text, range: FileRange) -> Self {
        let first = text.line_of(range.start);
        let last = text.line_of(range.end).min(first + MAX_LINES - 1);

        let mut lines = String::new();
        let mut underlined = 0..0;
        for number in first..=last {
            let line = text.line(number);
            let column = |offset: u32| (offset.clamp(line.start, line.end) - line.start) as usize;

            if number == first {
                underlined.start = column(range.start);
            }
            underlined.end = lines.len() + column(range.end);
            lines += &text[line.bytes()];
            lines.push('\n');
        }

        Self {
            lines,
            first_line: first as usize + 1,
            underlined,
        }
    }
}

pub(super) fn json(program: &Program, diagnostic: &Diagnostic) -> Value {
    let severity = match diagnostic.severity {
        Severity::Hint => "hint",
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let related = diagnostic
        .related
        .iter()
        .map(|(location, note)| json_message(program, location, note));

    let mut value = json_message(program, &location_of(diagnostic), &diagnostic.message);
    value["code"] = diagnostic.code.name.into();
    value["severity"] = severity.into();
    value["related"] = related.collect();
    value
}

/// Lines and columns count from 1, and columns count characters.
fn json_message(program: &Program, location: &Location, message: &str) -> Value {
    let (file, text) = program.source_of(location);
    let position = |offset| {
        let position = text.position(offset, Encoding::Characters);
        json!({ "line": position.line + 1, "column": position.column + 1 })
    };

    let start = position(location.range.start);
    let end = position(location.range.end);
    json!({ "file": file, "range": { "start": start, "end": end }, "message": message })
}

/// A diagnostic itself is always in the program's own file. Only its notes may be in headers.
fn location_of(diagnostic: &Diagnostic) -> Location {
    Location {
        header: None,
        range: diagnostic.range,
    }
}

impl Program {
    /// The name and the text of the file that holds `location`.
    fn source_of<'a>(&'a self, location: &'a Location) -> (String, &'a Text) {
        match &location.header {
            Some(header) => (header.path.display().to_string(), &header.text),
            None => (self.name.clone(), self.file().text()),
        }
    }
}
