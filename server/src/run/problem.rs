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

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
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
    fn new(files: &Files<'_>, site: Site, times: usize) -> Self {
        let (file, function) = files.locate(site.function);
        let source = &file.source;
        let span = file.parts.span(function, site.origin);
        let in_file = Place::new(source.unit.options(source.db).path.as_deref(), span.range);

        let text = source.unit.text(source.db);
        let call = Self {
            line: text.line_of(in_file.start) + 1,
            place: in_file,
            include: None,
            function: file.parts.name(function).into(),
            file_name: source.name.into(),
            text: Some(text.clone()),
            times,
            skipped: 0,
        };

        match &span.header {
            Some((header, range)) => call.in_header(header, *range),
            None => call,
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
        format!("{verb} `{}`", self.function)
    }

    pub(crate) fn repeats(&self) -> String {
        if self.times > 1 {
            format!(" ({} times)", HumanCount(self.times as u64))
        } else {
            String::new()
        }
    }

    /// The source line, with the place marked.
    fn snippet(&self) -> Option<Snippet<'_, annotate_snippets::Annotation<'_>>> {
        let text = self.text.as_deref()?;
        let whole = text.line(self.line - 1);
        let within = |offset: u32| (offset.min(whole.end) - whole.start) as usize;
        let mark = AnnotationKind::Primary.span(within(self.place.start)..within(self.place.end));

        let snippet = Snippet::source(&(**text)[whole]).path(&self.file_name);
        Some(snippet.line_start(self.line as usize).annotation(mark))
    }
}

impl Problem {
    pub(super) fn warning(files: &Files<'_>, report: &Report) -> Self {
        Self {
            is_error: false,
            ..Self::error(files, report)
        }
    }

    pub(super) fn error(files: &Files<'_>, report: &Report) -> Self {
        Self {
            code: report.fault.code().into(),
            is_error: true,
            message: report.to_string(),
            stack: shortened_stack(files, &report.stack),
        }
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
        Self {
            code: "cannot-run".into(),
            is_error: true,
            message,
            stack: Vec::from_iter(site.map(|site| Call::new(files, site, 1))),
        }
    }

    /// The message, the source line and the call stack, in colour.
    pub(crate) fn render(&self) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let title = level.primary_title(&self.message).id(&self.code);
        let group = Group::with_title(title).elements(self.stack.first().and_then(Call::snippet));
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
}

/// The innermost and the outermost calls of a report's stack.
fn shortened_stack(files: &Files<'_>, stack: &[(Site, usize)]) -> Vec<Call> {
    let (inner, rest) = stack.split_at(stack.len().min(CALLS_AT_EACH_END));
    let (middle, outer) = rest.split_at(rest.len().saturating_sub(CALLS_AT_EACH_END));

    let mut calls = Vec::new();
    for &(site, times) in inner.iter().chain(outer) {
        calls.push(Call::new(files, site, times));
    }
    if !middle.is_empty() {
        calls[inner.len() - 1].skipped = middle.iter().map(|&(_, times)| times).sum();
    }
    calls
}
