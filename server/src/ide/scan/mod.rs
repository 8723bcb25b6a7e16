//! A file as plain tokens, with no preprocessing.
//!
//! A parse shows one configuration, with its macros expanded. An edit must be right in the others
//! too, so it also looks at what the parse hides: skipped lines, the bodies of macros, and the
//! arguments that they drop.
//!
//! - `conditions`: what must hold for a line to be compiled.
//! - `words`: the places that spell a name.
//! - `macros`: what the macros may do in any configuration.
//! - `library`: which files are not the program's own.

mod conditions;
mod library;
mod macros;
mod words;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use glassc_syntax::{FileRange, SyntaxKind, Text, spelling, tokenize};

use self::conditions::Branch;
pub(crate) use self::conditions::Condition;
pub(crate) use self::library::Library;
pub(crate) use self::macros::Macros;
pub(crate) use self::words::{Position, Usage, Word};
use super::cursor::is_word_character;

/// A token that is neither white space nor a comment.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) range: FileRange,
}

/// A line, with those that a backslash joins to it.
struct Line {
    tokens: Range<usize>,
    /// The innermost branch of an `#if` around it, as a position in [`Scan::branches`].
    branch: Option<usize>,
}

pub(crate) struct Scan {
    text: Arc<Text>,
    tokens: Vec<Token>,
    lines: Vec<Line>,
    branches: Vec<Branch>,
}

/// A `#define`, whether or not an `#if` skips it.
pub(crate) struct Define<'scan> {
    pub(crate) name: Token,
    pub(crate) parameters: &'scan [Token],
    pub(crate) body: &'scan [Token],
}

/// An `#include`, whether or not an `#if` skips it.
pub(crate) struct Inclusion<'scan> {
    pub(crate) range: FileRange,
    /// What stands between the quotes or the angle brackets. `None` if a macro gives the name.
    pub(crate) name: Option<&'scan str>,
}

impl Scan {
    pub(crate) fn new(text: Arc<Text>) -> Self {
        let mut tokens = Vec::new();
        let mut lines = Vec::<Line>::new();
        let mut starts_line = true;

        for (kind, range) in tokenize(&text) {
            if kind.is_trivia() {
                let spelling = &text[range];
                let is_break = !spelling.starts_with('\\') && spelling.contains(['\n', '\r']);
                starts_line |= kind == SyntaxKind::Whitespace && is_break;
                continue;
            }

            let position = tokens.len();
            tokens.push(Token { kind, range });
            match lines.last_mut() {
                Some(line) if !starts_line => line.tokens.end += 1,
                _ => lines.push(Line {
                    tokens: position..position + 1,
                    branch: None,
                }),
            }
            starts_line = false;
        }

        let mut scan = Self {
            text,
            tokens,
            lines,
            branches: Vec::new(),
        };
        scan.find_branches();
        scan
    }

    pub(crate) fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub(crate) fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The tokens outside directives.
    pub(crate) fn code(&self) -> Vec<Token> {
        let lines = self.lines.iter();
        let code = lines.filter(|line| self.directive(line).is_none());
        code.flat_map(|line| self.tokens_of(line))
            .copied()
            .collect()
    }

    /// What the token reads as: without line splices, and in a name with `é` for `\u00e9`.
    pub(crate) fn spelling(&self, token: Token) -> Cow<'_, str> {
        spelling(token.kind, &self.text[token.range])
    }

    /// The spelling of the name at `range`.
    pub(crate) fn name_at(&self, range: FileRange) -> Cow<'_, str> {
        spelling(SyntaxKind::Ident, &self.text[range])
    }

    fn tokens_of(&self, line: &Line) -> &[Token] {
        &self.tokens[line.tokens.clone()]
    }

    /// The word after the line's `#`, if the line is a directive.
    fn directive(&self, line: &Line) -> Option<&str> {
        match self.tokens_of(line) {
            [hash, ..] if hash.kind != SyntaxKind::Hash => None,
            [_, name, ..] => Some(&self.text[name.range]),
            _ => Some(""),
        }
    }

    fn range_of(&self, line: &Line) -> FileRange {
        let first = self.tokens[line.tokens.start];
        let last = self.tokens[line.tokens.end - 1];
        first.range.cover(last.range)
    }

    fn define(&self, line: &Line) -> Option<Define<'_>> {
        let [_, _, name, rest @ ..] = self.tokens_of(line) else {
            return None;
        };
        if self.directive(line) != Some("define") {
            return None;
        }

        let has_parameters = self.text[name.range.end as usize..].starts_with('(');
        let close = rest
            .iter()
            .position(|token| token.kind == SyntaxKind::RParen)
            .filter(|_| has_parameters);
        let (parameters, body) = rest.split_at(close.map_or(0, |close| close + 1));
        Some(Define {
            name: *name,
            parameters,
            body,
        })
    }

    pub(crate) fn defines(&self) -> impl Iterator<Item = Define<'_>> {
        self.lines.iter().filter_map(|line| self.define(line))
    }

    pub(crate) fn inclusions(&self) -> impl Iterator<Item = Inclusion<'_>> {
        self.lines
            .iter()
            .filter(|line| matches!(self.directive(line), Some("include" | "include_next")))
            .map(|line| {
                let range = self.range_of(line);
                let name = self.text[range].split(['"', '<', '>']).nth(1);
                Inclusion { range, name }
            })
    }
}

/// The tokens in a range of `text`, without white space and comments.
pub(crate) fn tokens_in(text: &str, range: FileRange) -> impl Iterator<Item = Token> {
    tokenize(&text[range])
        .filter(|(kind, _)| !kind.is_trivia())
        .map(move |(kind, inner)| Token {
            kind,
            range: FileRange::new(range.start + inner.start, range.start + inner.end),
        })
}

/// Whether `name` stands anywhere in `text` as a whole word, be it in a comment or a string.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    // Only in a word does `\u00e9` read as `é`. That reading is slower, and ASCII never needs it.
    let kind = if name.is_ascii() {
        SyntaxKind::Comment
    } else {
        SyntaxKind::Ident
    };
    whole_words(&spelling(kind, text), name).next().is_some()
}

/// The offsets at which `name` stands in `text` as a whole word.
pub(crate) fn whole_words(text: &str, name: &str) -> impl Iterator<Item = usize> {
    let starts = text.match_indices(name).map(|(start, _)| start);
    starts.filter(move |&start| {
        !text[..start].ends_with(is_word_character)
            && !text[start + name.len()..].starts_with(is_word_character)
    })
}
