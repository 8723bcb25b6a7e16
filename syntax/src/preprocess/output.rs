//! The preprocessor by itself, as `cc -E` runs it. No parser reads the tokens, so the text need not
//! be C: builds preprocess linker scripts too.
//!
//! ```text
//! #define BASE 0x80000000
//! #define MINUS -
//! . = BASE;                   . = 0x80000000;
//! x = -MINUS 1;               x = - - 1;
//! ```
//!
//! The tokens keep their lines and their spacing. A space is added only where two of them would
//! otherwise read as one.

use std::path::Path;
use std::sync::Arc;

use super::{Preprocessor, Source, State, Token, include};
use crate::history::History;
use crate::{Includes, MAX_FILE_BYTES, Name, Span, SyntaxError, Text, tokenize};

/// What the preprocessor makes of a file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Preprocessed {
    pub lines: Vec<PreprocessedLine>,
    /// Each time that a header was read, in order.
    pub headers: Vec<OpenedHeader>,
    /// The pragmas that are meant for the compiler. They are among the lines too.
    pub pragmas: Vec<Pragma>,
    /// The `#define` of each macro that is defined at the end.
    pub definitions: Vec<String>,
    pub errors: Vec<SyntaxError>,
}

/// The tokens of one line of the source, with all that its macro calls stand for.
#[derive(Debug)]
#[non_exhaustive]
pub struct PreprocessedLine {
    /// The value of `__FILE__` there.
    pub file: Name,
    /// The value of `__LINE__` there.
    pub number: i64,
    pub text: String,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct OpenedHeader {
    pub path: Arc<Path>,
    /// The value of `__FILE__` in it, which spells the path as the user did.
    pub name: Name,
    /// 1 if the file itself includes it, 2 if such a header does, and so on.
    pub depth: usize,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Pragma {
    /// Where it stands in the file, or the `#include` or the macro call that brings it.
    pub offset: u32,
    pub words: Vec<Name>,
}

impl Preprocessed {
    pub fn new(text: Arc<Text>, includes: &dyn Includes) -> Self {
        let is_too_large = text.len() > MAX_FILE_BYTES;
        let state = State::default();
        let macros = History::default();
        let mut preprocessor = Preprocessor::resume(text, includes, 0, &state, macros, 0);

        if is_too_large {
            let limit = MAX_FILE_BYTES >> 20;
            preprocessor.give_up(format!("this file is larger than {limit} MiB"));
        }
        preprocessor.output = Some(Box::default());
        preprocessor.write_all();
        preprocessor.finish()
    }
}

/// The result so far.
#[derive(Default)]
pub(super) struct Output {
    result: Preprocessed,
    /// The last token, unless the next one must start a line.
    previous: Option<Name>,
    /// How many of the open sources are listed in `result.headers`.
    listed_sources: usize,
}

impl Output {
    /// Goes on with the last line if it is this one. Otherwise starts `line`.
    fn move_to(&mut self, line: PreprocessedLine) {
        let is_current = |last: &PreprocessedLine| {
            last.number == line.number && last.file == line.file && self.previous.is_some()
        };
        if !self.result.lines.last().is_some_and(is_current) {
            self.result.lines.push(line);
            self.previous = None;
        }
    }

    /// Starts another line for the same place as `place`.
    fn start_line(&mut self, place: &PreprocessedLine, text: &str) {
        self.result.lines.push(PreprocessedLine {
            file: place.file.clone(),
            number: place.number,
            text: text.into(),
        });
        self.previous = None;
    }

    fn write(&mut self, token: &Token) {
        let line = self.result.lines.last_mut().expect("a line is started");
        if let Some(previous) = self.previous.replace(token.text.clone())
            && (token.space_before || would_merge(&previous, &token.text))
        {
            line.text.push(' ');
        }
        line.text += &token.text;
    }
}

/// Whether the lexer would not cut the two apart again, as with `-` and `-`.
fn would_merge(left: &str, right: &str) -> bool {
    // Two dots are two tokens, but a third would make one of all three.
    if left == "." && right.starts_with('.') {
        return true;
    }

    let joined = [left, right].concat();
    let first = tokenize(&joined).next();
    first.is_some_and(|(_, range)| range.end as usize > left.len())
}

impl Preprocessor<'_> {
    fn output(&mut self) -> &mut Output {
        self.output.as_mut().expect("it runs by itself")
    }

    fn write_all(&mut self) {
        let predefined = self.includes.predefined();
        self.sources.push(Source::header(predefined));

        while !self.is_exhausted() {
            let is_from_source = !self.expansions.has_tokens();
            if is_from_source {
                self.work.start_call();
            }
            let token = self.next_unexpanded();
            self.list_opened_headers();

            match token {
                Some(token) if is_from_source => self.write_from_source(token),
                Some(token) => self.write_expanded(token),
                None if self.is_in_header() => self.leave_header(),
                None => return self.close_conditionals(),
            }
        }
    }

    fn write_from_source(&mut self, token: Token) {
        if !self.is_in_header() {
            self.anchor = token.span.range;
        }

        let line = self.line_at(&token.span);
        self.output().move_to(line);
        self.write_expanded(token);
    }

    fn write_expanded(&mut self, token: Token) {
        if let Some(token) = self.expand(token) {
            self.output().write(&token);
        }
    }

    /// The line of the innermost source on which `span` starts, with nothing but its indentation.
    fn line_at(&mut self, span: &Span) -> PreprocessedLine {
        let file = self.presumed_file();
        let range = span.header.as_ref().map_or(span.range, |(_, range)| *range);

        let source = self.source();
        let index = source.text.line_of(range.start);
        let written = &source.text[source.text.line(index)];
        let indentation = written.len() - written.trim_start_matches([' ', '\t']).len();

        PreprocessedLine {
            file,
            number: i64::from(index) + 1 + source.line_shift,
            text: written[..indentation].into(),
        }
    }

    fn list_opened_headers(&mut self) {
        for index in self.output().listed_sources..self.sources.len() {
            let source = &self.sources[index];
            let (Some(header), Some(_)) = (source.header.clone(), &source.included_by) else {
                continue;
            };

            let outer = &self.sources[..=index];
            let included = outer.iter().filter(|source| source.included_by.is_some());
            let opened = OpenedHeader {
                path: header.path.clone(),
                depth: included.count(),
                name: self.path_of_source(index),
            };
            self.output().result.headers.push(opened);
        }
        self.output().listed_sources = self.sources.len();
    }

    fn leave_header(&mut self) {
        self.close_conditionals();
        self.sources.pop();
        self.output().listed_sources = self.sources.len();

        if !self.is_in_header() && !self.is_exhausted() {
            self.settle_work();
            self.visits = include::Visits::default();
        }
    }

    /// Leaves a pragma to the compiler that will read the output. It gets a line of its own.
    pub(super) fn write_pragma(&mut self, tokens: &[Token], span: &Span) {
        let line = self.line_at(span);
        let pragma = Pragma {
            offset: self.anchor.start,
            words: tokens.iter().map(|token| token.text.clone()).collect(),
        };

        let output = self.output();
        output.result.pragmas.push(pragma);
        output.start_line(&line, "#pragma ");
        for token in tokens {
            output.write(token);
        }

        // More tokens may follow a `_Pragma`.
        output.start_line(&line, "");
    }

    fn finish(self) -> Preprocessed {
        let mut result = self.output.expect("it runs by itself").result;
        result.lines.retain(|line| !line.text.trim().is_empty());
        result.errors = self.errors;

        let log = self.macros.finish();
        for event in log.in_force(log.end()) {
            // The names that start with `#` belong to pragmas.
            if !event.name.starts_with('#') {
                let definition = event.value.as_deref();
                result
                    .definitions
                    .extend(definition.map(ToString::to_string));
            }
        }
        result
    }
}
