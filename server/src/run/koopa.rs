//! One run of a text in Koopa IR, on the interpreter. Its problems are marked in that text.

use std::ops::Range;
use std::sync::Arc;

use glassc_backend::interpret::{Missing, Process, Program, Site, Streams};
use glassc_backend::koopa;
use glassc_syntax::{FileRange, Text};

use super::problem::{Call, Problem};
use super::session::{Outcome, run_in_slices};

pub(crate) struct KoopaSession {
    file: KoopaFile,
    /// It knows where each instruction stands in the file.
    source: koopa::Program,
    program: Program,
}

struct KoopaFile {
    /// How messages call it.
    name: String,
    text: Arc<Text>,
}

impl KoopaSession {
    /// It fails if the text has mistakes, or calls a function that nothing defines.
    pub(crate) fn link(name: &str, text: Text) -> Result<Self, Vec<Problem>> {
        let file = KoopaFile {
            name: name.into(),
            text: Arc::new(text),
        };

        let source = koopa::read(&file.text).map_err(|errors| {
            let problems = errors.into_iter().map(|error| file.mistake(error));
            problems.collect::<Vec<_>>()
        })?;

        match source.link() {
            Ok(program) => Ok(Self {
                file,
                source,
                program,
            }),
            Err(missing) => Err(missing
                .iter()
                .map(|name| file.missing(&source, name))
                .collect()),
        }
    }

    /// `watch` is as for [`Session::run`](super::Session::run).
    pub(crate) fn run<'p>(
        &'p self,
        streams: Streams<'p>,
        watch: impl FnMut(&Process<'_>, Vec<Problem>, bool) -> bool,
    ) -> Outcome {
        let locate = |site| self.file.locate(&self.source, site);
        run_in_slices(&self.program, streams, locate, watch)
    }
}

impl KoopaFile {
    fn mark(&self, range: Range<u32>, function: &str) -> Call {
        let range = FileRange::new(range.start, range.end);
        Call::in_text(&self.name, None, &self.text, range, function)
    }

    fn locate(&self, source: &koopa::Program, site: Site) -> Call {
        let (function, range) = source.locate(site);
        self.mark(range, function)
    }

    fn mistake(&self, error: koopa::Error) -> Problem {
        Problem {
            blamed: Some(Box::new(self.mark(error.range, ""))),
            ..Problem::new(error.code.name(), error.message, Vec::new())
        }
    }

    fn missing(&self, source: &koopa::Program, Missing { name, site }: &Missing) -> Problem {
        let message = match site {
            None => format!("there is no function `@{name}` to run"),
            Some(_) => {
                format!("`@{name}` is defined neither in the file nor in the interpreter's library")
            }
        };
        let stack = site.map(|site| self.locate(source, site));
        Problem::new("cannot-run", message, Vec::from_iter(stack))
    }
}
