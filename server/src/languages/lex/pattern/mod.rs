//! From the text of a pattern to a regular expression.
//!
//! ```text
//! {DIGIT}+"."        `tokens`      {DIGIT}  +  "."
//!                    `expansion`   (  [0-9]  )  +  "."
//!                    `parser`      Concatenation[Plus([0-9]), .]
//! ```
//!
//! `characters` reads what is inside a string, a class or an escape.

mod characters;
mod expansion;
mod parser;
#[cfg(test)]
mod tests;
mod tokens;

use glassc_automata::regular::Regex;
use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

pub(super) use self::tokens::Tokenizer;
use super::options::Options;
use crate::languages::Diagnostic;

/// How deep parentheses, repetitions, definitions and scopes may be nested.
pub(super) const MAX_DEPTH: usize = 200;
/// The size of all patterns together, with each definition written out where it is used.
pub(super) const MAX_EXPANDED_BYTES: usize = 500_000;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    pub(super) regex: Regex,
    /// The `s` of `r/s`, or a line break for `r$`.
    pub(super) trailing: Option<Regex>,
    /// `^r`
    pub(super) needs_line_start: bool,
}

/// What the patterns of one file share.
pub(super) struct PatternReader<'a> {
    text: &'a str,
    options: &'a Options,
    /// The range of each definition's pattern. `None` if it lacks one, which has been reported.
    definitions: FxHashMap<&'a str, Option<FileRange>>,
    /// How many more bytes may be read. `None` once the limit has been reported.
    budget: Option<usize>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// Why there is no pattern. `None` if the cause has been reported elsewhere.
pub(super) type Mistake = Option<Diagnostic>;

impl<'a> PatternReader<'a> {
    pub(super) fn new(
        text: &'a str,
        options: &'a Options,
        definitions: FxHashMap<&'a str, Option<FileRange>>,
    ) -> Self {
        Self {
            text,
            options,
            definitions,
            budget: Some(MAX_EXPANDED_BYTES),
            warnings: Vec::new(),
        }
    }

    pub(super) fn is_lex_compatible(&self) -> bool {
        self.options.is_lex_compatible
    }

    pub(super) fn read(&mut self, range: FileRange) -> Result<Pattern, Mistake> {
        let pieces = self.expand(range)?;
        if pieces.is_empty() {
            let message = "expected a pattern, and not only a comment";
            return Err(Some(Diagnostic::new(Code::Syntax, range, message)));
        }
        parser::parse(self, &pieces).map_err(Some)
    }
}
