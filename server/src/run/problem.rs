//! An error or a warning of a run, with its call stack as places in the program's files.
//!
//! ```text
//! error[division-by-zero]: division by zero
//!   (the source line)
//!   in `mean` at stats.c:4
//!   called from `main` at main.c:12
//! ```

use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use glassc_backend::interpret::{Report, Site};
use glassc_hir::real_path;
use glassc_syntax::{FileRange, Header, Text};
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::files::Files;

/// Of a longer call stack, the middle is left out.
const CALLS_AT_EACH_END: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub(crate) code: String,
    pub(crate) is_error: bool,
    pub(crate) message: String,
    /// The innermost first.
    pub(crate) stack: Vec<Call>,
    /// The place to mark, if that is not the innermost call.
    pub(crate) blamed: Option<Box<Call>>,
    /// Other places that have a part in it.
    pub(crate) notes: Vec<Note>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) at: Call,
    pub(crate) text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Place {
    /// A real path. A buffer that has never been saved has none.
    pub(crate) path: Option<PathBuf>,
    start: u32,
    end: u32,
}

impl Place {
    fn new(path: Option<&Path>, FileRange { start, end }: FileRange) -> Self {
        Self {
            path: path.map(real_path),
            start,
            end,
        }
    }

    pub(crate) fn range(&self) -> FileRange {
        FileRange::new(self.start, self.end)
    }
}

/// One line of a call stack.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) place: Place,
    /// For code in a header, the `#include`.
    pub(crate) include: Option<Place>,
    pub(crate) function: String,
    /// How messages call the file.
    file_name: String,
    #[serde(skip)]
    text: Option<Arc<Text>>,
    /// Counted from 1.
    line: u32,
    /// How many calls in a row are at this place.
    times: usize,
    /// How many calls after it are left out.
    skipped: usize,
}

impl Call {
    pub(super) fn new(files: &Files<'_>, site: Site) -> Self {
        let (file, function) = files.locate(site.function);
        let source = &file.source;
        let span = file.parts.span(function, site.origin);

        let path = source.unit.options(source.db).path.as_deref();
        let text = source.unit.text(source.db);
        let call = Self::in_text(
            source.name,
            path,
            text,
            span.range,
            file.parts.name(function),
        );

        match &span.header {
            Some((header, range)) => call.in_header(header, *range),
            None => call,
        }
    }

    pub(super) fn in_text(
        file_name: &str,
        path: Option<&Path>,
        text: &Arc<Text>,
        range: FileRange,
        function: &str,
    ) -> Self {
        Self {
            place: Place::new(path, range),
            include: None,
            function: function.into(),
            file_name: file_name.into(),
            text: Some(text.clone()),
            line: text.line_of(range.start) + 1,
            times: 1,
            skipped: 0,
        }
    }

    /// Moves the call from an `#include` to its own place in the header.
    fn in_header(self, header: &Header, range: FileRange) -> Self {
        Self {
            place: Place::new(Some(&header.path), range),
            include: Some(self.place),
            file_name: header.path.display().to_string(),
            text: Some(header.text.clone()),
            line: header.text.line_of(range.start) + 1,
            ..self
        }
    }

    /// As in `list.c:12`.
    pub(crate) fn file_and_line(&self) -> String {
        format!("{}:{}", self.file_name, self.line)
    }

    /// As in "called from `main`", for the call at this depth of the stack.
    pub(crate) fn role(&self, depth: usize) -> String {
        let verb = if depth == 0 { "in" } else { "called from" };
        match self.function.as_str() {
            "" => format!("{verb} the code"),
            function => format!("{verb} `{function}`"),
        }
    }

    pub(crate) fn repeats(&self) -> String {
        if self.times > 1 {
            format!(" ({} times)", HumanCount(self.times as u64))
        } else {
            String::new()
        }
    }

    /// The source line with the place marked, and the lines of some notes in the same file.
    fn snippet<'a>(
        &'a self,
        mark: AnnotationKind,
        notes: &[&'a Note],
    ) -> Option<Snippet<'a, Annotation<'a>>> {
        let text = self.text.as_deref()?;
        let lines = || notes.iter().map(|note| note.at.line);
        let first = lines().fold(self.line, u32::min);
        let last = lines().fold(self.line, u32::max);
        let shown = FileRange::new(text.line(first - 1).start, text.line(last - 1).end);

        let span = |call: &Call| {
            let line_end = text.line(call.line - 1).end;
            let within = |offset: u32| (offset.min(line_end) - shown.start) as usize;
            within(call.place.start)..within(call.place.end)
        };
        let label = |note: &&'a Note| {
            AnnotationKind::Context
                .span(span(&note.at))
                .label(&note.text)
        };

        let snippet = Snippet::source(&(**text)[shown]).path(&self.file_name);
        let snippet = snippet
            .line_start(first as usize)
            .annotation(mark.span(span(self)));
        Some(snippet.annotations(notes.iter().map(label)))
    }
}

impl Problem {
    /// An error.
    pub(super) fn new(code: &str, message: String, stack: Vec<Call>) -> Self {
        Self {
            code: code.into(),
            is_error: true,
            message,
            stack,
            blamed: None,
            notes: Vec::new(),
        }
    }

    pub(super) fn warning(report: &Report, locate: impl Fn(Site) -> Call) -> Self {
        Self {
            is_error: false,
            ..Self::error(report, locate)
        }
    }

    pub(super) fn error(report: &Report, locate: impl Fn(Site) -> Call) -> Self {
        let stack = shortened_stack(&report.stack, locate);
        Self::new(report.fault.code(), report.to_string(), stack)
    }

    /// An error at one place, with no call stack.
    pub(super) fn at(files: &Files<'_>, code: &str, message: String, site: Site) -> Self {
        Self {
            code: code.into(),
            ..Self::cannot_run(files, message, Some(site))
        }
    }

    /// Why the program cannot start.
    pub(super) fn cannot_run(files: &Files<'_>, message: String, site: Option<Site>) -> Self {
        let stack = Vec::from_iter(site.map(|site| Call::new(files, site)));
        Self::new("cannot-run", message, stack)
    }

    /// The place that is marked.
    pub(crate) fn first(&self) -> Option<&Call> {
        self.blamed.as_deref().or(self.stack.first())
    }

    /// The message, the source line and the call stack, in colour.
    pub(crate) fn render(&self) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let title = level.primary_title(&self.message).id(&self.code);
        let group = Group::with_title(title).elements(self.snippets());
        let mut rendered = Renderer::styled().render(&[group]);

        for (depth, call) in self.stack.iter().enumerate() {
            let role = call.role(depth);
            rendered += &format!("\n  {role} at {}{}", call.file_and_line(), call.repeats());

            if call.skipped > 0 {
                let skipped = HumanCount(call.skipped as u64);
                rendered += &format!("\n  ... {skipped} more calls ...");
            }
        }
        rendered + "\n"
    }

    fn snippets(&self) -> Vec<Snippet<'_, Annotation<'_>>> {
        let Some(first) = self.first() else {
            return Vec::new();
        };
        let is_beside = |note: &&Note| note.at.file_name == first.file_name;
        let (beside, elsewhere): (Vec<_>, Vec<_>) = self.notes.iter().partition(is_beside);

        let mut snippets = Vec::from_iter(first.snippet(AnnotationKind::Primary, &beside));
        for note in elsewhere {
            snippets.extend(note.at.snippet(AnnotationKind::Visible, &[note]));
        }
        snippets
    }
}

/// The innermost and the outermost calls of a stack. Each site comes with how often it repeats.
pub(super) fn shortened_stack<S: Copy>(
    stack: &[(S, usize)],
    locate: impl Fn(S) -> Call,
) -> Vec<Call> {
    let (inner, rest) = stack.split_at(stack.len().min(CALLS_AT_EACH_END));
    let (middle, outer) = rest.split_at(rest.len().saturating_sub(CALLS_AT_EACH_END));

    let mut calls = Vec::new();
    for &(site, times) in inner.iter().chain(outer) {
        calls.push(Call {
            times,
            ..locate(site)
        });
    }
    if !middle.is_empty() {
        calls[inner.len() - 1].skipped = middle.iter().map(|&(_, times)| times).sum();
    }
    calls
}
