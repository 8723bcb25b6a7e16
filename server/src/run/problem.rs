//! What stops a run or taints it, with places in the program's files.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glassc_backend::interpret::{Report, Site};
use glassc_hir::real_path;
use glassc_syntax::{FileRange, Text};
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::session::Files;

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

        let (place, include, file_name, text) = match &span.header {
            Some((header, range)) => {
                let place = Place::new(Some(&header.path), *range);
                (
                    place,
                    Some(in_file),
                    header.path.display().to_string(),
                    &header.text,
                )
            }
            None => (
                in_file,
                None,
                source.name.into(),
                source.unit.text(source.db),
            ),
        };
        Self {
            line: text.line_of(place.start) + 1,
            place,
            include,
            function: file.parts.name(function).into(),
            file_name,
            text: Some(text.clone()),
            times,
            skipped: 0,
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
    pub(super) fn new(files: &Files<'_>, report: &Report, is_error: bool) -> Self {
        let (inner, rest) = report
            .stack
            .split_at(report.stack.len().min(CALLS_AT_EACH_END));
        let (middle, outer) = rest.split_at(rest.len().saturating_sub(CALLS_AT_EACH_END));
        let mut stack: Vec<_> = inner
            .iter()
            .chain(outer)
            .map(|&(site, times)| Call::new(files, site, times))
            .collect();
        if !middle.is_empty() {
            stack[inner.len() - 1].skipped = middle.iter().map(|&(_, times)| times).sum();
        }

        Self {
            code: report.fault.code().into(),
            is_error,
            message: report.to_string(),
            stack,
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
            _ = write!(
                rendered,
                "\n  {} at {}{}",
                call.role(depth),
                call.file_and_line(),
                call.repeats()
            );
            if call.skipped > 0 {
                _ = write!(
                    rendered,
                    "\n  ... {} more calls ...",
                    HumanCount(call.skipped as u64)
                );
            }
        }
        rendered + "\n"
    }
}
