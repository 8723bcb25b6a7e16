//! What stops a run or taints it, with places in the file.

use std::fmt::Write;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glassc_backend::interpret::{Missing, Report, Site};
use glassc_syntax::{FileRange, Header, Span, Text};
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::Parts;

/// Of a longer call stack, the middle is left out.
const CALLS_AT_EACH_END: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub(crate) code: String,
    pub(crate) is_error: bool,
    pub(crate) message: String,
    /// The innermost first.
    stack: Vec<Call>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Call {
    /// For code in a header, the `#include`.
    range: (u32, u32),
    #[serde(skip)]
    header: Option<(Arc<Header>, FileRange)>,
    function: String,
    /// How many calls in a row are at this place.
    times: usize,
    /// How many calls after it are left out.
    skipped: usize,
}

impl Call {
    fn new(parts: &Parts<'_>, (site, times): (Site, usize)) -> Self {
        let Span {
            range: FileRange { start, end },
            header,
            ..
        } = parts.span(site.function, site.origin);
        Self {
            range: (start, end),
            header,
            function: parts.name(site.function).into(),
            times,
            skipped: 0,
        }
    }

    fn range(&self) -> FileRange {
        FileRange::new(self.range.0, self.range.1)
    }

    /// The name and the text of the file that holds the code, and the range there.
    fn source<'a>(&'a self, name: &str, text: &'a Text) -> (String, &'a Text, FileRange) {
        match &self.header {
            Some((header, range)) => (header.path.display().to_string(), &header.text, *range),
            None => (name.into(), text, self.range()),
        }
    }

    fn repeats(&self) -> String {
        if self.times > 1 {
            format!(" ({} times)", HumanCount(self.times as u64))
        } else {
            String::new()
        }
    }
}

impl Problem {
    pub(super) fn new(parts: &Parts<'_>, report: &Report, is_error: bool) -> Self {
        let (inner, rest) = report
            .stack
            .split_at(report.stack.len().min(CALLS_AT_EACH_END));
        let (middle, outer) = rest.split_at(rest.len().saturating_sub(CALLS_AT_EACH_END));
        let mut stack: Vec<_> = inner
            .iter()
            .chain(outer)
            .map(|&call| Call::new(parts, call))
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

    pub(super) fn missing(parts: &Parts<'_>, Missing { name, site }: &Missing) -> Self {
        let message = match site {
            Some(_) => format!(
                "`{name}` is neither in this file nor in the interpreter's library; with --qemu the whole C library is linked"
            ),
            None => format!("there is no function `{name}` to run"),
        };
        let stack = site
            .iter()
            .map(|&site| Call::new(parts, (site, 1)))
            .collect();
        Self {
            code: "cannot-run".into(),
            is_error: true,
            message,
            stack,
        }
    }

    pub(crate) fn range(&self) -> FileRange {
        self.stack.first().map(Call::range).unwrap_or_default()
    }

    /// The calls that led to it, the innermost first.
    pub(crate) fn related(&self) -> impl Iterator<Item = (FileRange, String)> {
        self.stack.iter().skip(1).map(|call| {
            (
                call.range(),
                format!("called from `{}`{}", call.function, call.repeats()),
            )
        })
    }

    /// The message, the source line and the call stack, in colour.
    pub(crate) fn render(&self, name: &str, text: &Text) -> String {
        let level = if self.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let snippet = self.stack.first().map(|call| {
            let (name, text, range) = call.source(name, text);
            let line = text.line_of(range.start);
            let whole = text.line(line);
            let within = |offset: u32| (offset.min(whole.end) - whole.start) as usize;
            let mark = AnnotationKind::Primary.span(within(range.start)..within(range.end));
            Snippet::source(&(**text)[whole])
                .path(name)
                .line_start(line as usize + 1)
                .annotation(mark)
        });
        let group =
            Group::with_title(level.primary_title(&self.message).id(&self.code)).elements(snippet);
        let mut rendered = Renderer::styled().render(&[group]);
        for (depth, call) in self.stack.iter().enumerate() {
            let (name, text, range) = call.source(name, text);
            let (verb, line) = (
                if depth == 0 { "in" } else { "called from" },
                text.line_of(range.start) + 1,
            );
            _ = write!(
                rendered,
                "\n  {verb} `{}` at {name}:{line}{}",
                call.function,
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
