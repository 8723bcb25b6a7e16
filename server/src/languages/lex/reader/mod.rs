//! Reads a lex file into its tree, line by line, as flex 2.6 does.
//!
//! ```text
//! DIGIT  [0-9]                   `definitions`
//! %%
//! {DIGIT}+   return NUM;         `rules`, and `action` for the end of an action
//! %%
//! int main(void) { … }           the user's code
//! ```
//!
//! After a mistake, the reader goes on at the next line. Unlike flex, it takes a byte order mark,
//! and a last line with no line break.

mod action;
mod definitions;
mod rules;
#[cfg(test)]
mod tests;

use glassc_hir::{Code, Severity};
use glassc_syntax::FileRange;
use rowan::GreenNodeBuilder;

use super::pattern::Tokenizer;
use super::tree::{Kind, Tree};
use crate::languages::Diagnostic;

/// After this many mistakes the rest of the file is skipped. Each may have searched to its end.
const MAX_MISTAKES: usize = 100;
const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn read(text: &str) -> Tree {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut reader = Reader {
        text,
        start,
        offset: 0,
        green: GreenNodeBuilder::new(),
        diagnostics: Vec::new(),
        open_bar: None,
    };

    reader.open(Kind::File);
    reader.take(Kind::Whitespace, start);
    if reader.definitions() {
        reader.rules();
    }

    if reader.is_at_separator() {
        reader.take_line(Kind::Separator);
        reader.take(Kind::Code, reader.rest().len());
    }
    reader.take(Kind::Skipped, reader.rest().len());
    reader.close();

    Tree {
        green: reader.green.finish(),
        diagnostics: reader.diagnostics,
    }
}

/// The length of the name that `text` starts with, or 0. In lex a name may have a `-` in it.
pub(super) fn name_length(text: &str) -> usize {
    if !text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return 0;
    }
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    text.bytes().take_while(is_in_name).count()
}

/// The first line of `text`, without its line break.
pub(super) fn first_line(text: &str) -> &str {
    let line = text.split('\n').next().unwrap_or_default();
    line.strip_suffix('\r').unwrap_or(line)
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_start_matches(BLANKS).len()
}

fn is_line_end(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [] | [b'\n', ..] | [b'\r', b'\n', ..] | [b'\r']
    )
}

struct Reader<'t> {
    text: &'t str,
    /// Where the first line starts.
    start: usize,
    offset: usize,
    green: GreenNodeBuilder<'static>,
    diagnostics: Vec<Diagnostic>,
    /// The action of the last rule, if it is a `|`.
    open_bar: Option<FileRange>,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    /// The rest of the line, without the line break.
    fn line(&self) -> &'t str {
        first_line(self.rest())
    }

    fn is_done(&self) -> bool {
        self.rest().is_empty() || self.diagnostics.len() >= MAX_MISTAKES
    }

    fn is_at_line_start(&self) -> bool {
        self.offset == self.start || self.text[..self.offset].ends_with('\n')
    }

    fn is_at_separator(&self) -> bool {
        self.is_at_line_start() && self.rest().starts_with("%%")
    }

    /// The range of the next `length` bytes.
    fn ahead(&self, length: usize) -> FileRange {
        FileRange::new(self.offset as u32, (self.offset + length) as u32)
    }

    /// The distance to the next line that starts with `prefix`.
    fn distance_to_line(&self, prefix: &str) -> Option<usize> {
        Some(self.rest().find(&format!("\n{prefix}"))? + 1)
    }

    /// The distance to the next `%%`, or to the end.
    fn distance_to_section_end(&self) -> usize {
        self.distance_to_line("%%").unwrap_or(self.rest().len())
    }

    fn open(&mut self, kind: Kind) {
        self.green.start_node(kind.into());
    }

    fn close(&mut self) {
        self.green.finish_node();
    }

    /// Makes a token of the next `length` bytes, if there are any.
    fn take(&mut self, kind: Kind, length: usize) {
        if length > 0 {
            self.green.token(kind.into(), &self.rest()[..length]);
            self.offset += length;
        }
    }

    fn take_line(&mut self, kind: Kind) {
        self.take(kind, self.line().len());
    }

    fn take_blanks(&mut self) {
        self.take(Kind::Whitespace, indentation(self.rest()));
    }

    /// Takes the end of the line, if only blanks are left of it.
    fn take_line_end(&mut self) -> bool {
        let is_there = is_line_end(self.rest().trim_start_matches(BLANKS));
        if is_there {
            let line = self.rest().split_inclusive('\n').next();
            self.take(Kind::Whitespace, line.map_or(0, str::len));
        }
        is_there
    }

    /// Takes the tokens of a pattern, up to white space that is not inside `(?x:…)`.
    fn take_pattern_tokens(&mut self, end: usize) {
        let range = FileRange::new(self.offset as u32, end as u32);
        for token in Tokenizer::new(self.text, range) {
            self.take(token.kind, token.range.bytes().len());
        }
    }

    fn error(&mut self, range: FileRange, message: impl Into<String>) {
        self.diagnostics
            .push(Diagnostic::new(Code::Syntax, range, message));
    }

    /// For what flex takes, but surely not as it was meant.
    fn warn(&mut self, range: FileRange, message: &str) {
        self.diagnostics.push(Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::new(Code::Syntax, range, message)
        });
    }

    /// Reports the rest of the line as a mistake, and passes over it.
    fn skip_line(&mut self, message: impl Into<String>) {
        self.error(self.ahead(self.line().len()), message);
        self.take_line(Kind::Skipped);
    }

    /// At `/*`. A comment with no end is a mistake, and only its first line is taken.
    fn take_comment(&mut self) {
        match self.rest()[2..].find("*/") {
            Some(length) => self.take(Kind::Comment, length + 4),
            None => {
                self.error(self.ahead(2), "this comment has no `*/`");
                self.take_line(Kind::Comment);
            }
        }
    }
}
