//! A cursor in the file or in one header.
//!
//! It moves over raw tokens and expands nothing. That is enough to skip the inactive group of an
//! `#if`, and to recognise an include guard.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Include, State};
use crate::lexer::{ends_line, looked_to, spelling, token_at};
use crate::{FileRange, Header, Name, SyntaxKind, Text, splice};

/// An open `#if`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Conditional {
    /// Whether one of its groups has been chosen.
    pub(super) taken: bool,
    pub(super) after_else: bool,
}

pub(super) struct Source {
    pub(super) text: Arc<Text>,
    /// `None` for the file itself.
    pub(super) header: Option<Arc<Header>>,
    pub(super) included_by: Option<Include>,
    /// The value of `__FILE__` before any `#line`, once it has been asked for.
    pub(super) path: Option<Name>,
    /// Whether the same `#include` in the file has read this header before.
    pub(super) is_repeated: bool,
    /// The offset of the next token.
    pub(super) at: u32,
    /// The end of the furthest token that has been looked at.
    peeked_to: u32,
    /// Whether only trivia stands between the start of the line and the cursor.
    pub(super) line_start: bool,
    /// The `#if`s that are open, the innermost last.
    pub(super) conditionals: Vec<Conditional>,
    /// What `#line` has added to the line number.
    pub(super) line_shift: i64,
    /// The name that `#line` has given it.
    pub(super) file_name: Option<Name>,
}

impl Source {
    pub(super) fn resume(text: Arc<Text>, at: u32, state: &State) -> Self {
        Self {
            text,
            header: None,
            included_by: None,
            path: None,
            is_repeated: false,
            at,
            peeked_to: at,
            line_start: at == 0,
            conditionals: state.conditionals.clone(),
            line_shift: state.line_shift,
            file_name: state.file_name.clone(),
        }
    }

    pub(super) fn header(header: Arc<Header>) -> Self {
        Self {
            header: Some(header.clone()),
            ..Self::resume(header.text.clone(), 0, &State::default())
        }
    }

    /// How far the lexer has read.
    pub(super) fn examined(&self) -> u32 {
        looked_to(&self.text, self.at.max(self.peeked_to))
    }

    pub(super) fn note_peeked(&mut self, end: u32) {
        self.peeked_to = self.peeked_to.max(end);
    }

    fn look(&mut self, start: u32) -> (SyntaxKind, FileRange) {
        let (kind, end) = token_at(&self.text, start);
        self.note_peeked(end);
        (kind, FileRange::new(start, end))
    }

    pub(super) fn peek(&mut self) -> (SyntaxKind, FileRange) {
        self.look(self.at)
    }

    pub(super) fn bump(&mut self) -> (SyntaxKind, FileRange) {
        let (kind, range) = self.peek();
        self.at = range.end;
        self.line_start = match kind {
            SyntaxKind::Whitespace => self.line_start || ends_line(&self.text[range]),
            SyntaxKind::Comment => self.line_start,
            _ => false,
        };
        (kind, range)
    }

    /// The token's text as it reads, without splices.
    pub(super) fn spelling(&self, kind: SyntaxKind, range: FileRange) -> Cow<'_, str> {
        spelling(kind, &self.text[range])
    }

    pub(super) fn next_is_parenthesis(&mut self) -> bool {
        let mut at = self.at;
        loop {
            let (kind, range) = self.look(at);
            if !kind.is_trivia() {
                return kind == SyntaxKind::LParen;
            }
            at = range.end;
        }
    }

    pub(super) fn at_end_of_line(&mut self) -> bool {
        match self.peek() {
            (SyntaxKind::Whitespace, range) => ends_line(&self.text[range]),
            (kind, _) => kind == SyntaxKind::Eof,
        }
    }

    /// Moves past the next token of this logical line that is not trivia.
    fn next_on_line(&mut self) -> Option<(SyntaxKind, FileRange)> {
        while !self.at_end_of_line() {
            let (kind, range) = self.bump();
            if !kind.is_trivia() {
                return Some((kind, range));
            }
        }
        None
    }

    /// Moves past a `<name>` that starts here. It is one token, in which `//` and `'` mean nothing.
    pub(super) fn angled_name(&mut self) -> Option<FileRange> {
        let bytes = self.text.as_bytes();
        let start = self.at as usize;
        if bytes.get(start) != Some(&b'<') {
            return None;
        }

        let mut end = start;
        while !matches!(bytes.get(end), None | Some(b'>' | b'\n' | b'\r')) {
            end = splice::skip(bytes, end + 1);
        }
        self.peeked_to = self.peeked_to.max(end as u32);
        if bytes.get(end) != Some(&b'>') {
            return None;
        }

        self.at = end as u32 + 1;
        Some(FileRange::new(start as u32, self.at))
    }

    /// Moves past the name of the next directive that opens, divides or closes a conditional.
    /// Returns the range from its `#` to its name.
    fn next_conditional(&mut self) -> Option<(Role, FileRange)> {
        loop {
            let first_on_line = self.line_start;
            let hash = match self.bump() {
                (SyntaxKind::Eof, _) => return None,
                (SyntaxKind::Hash, hash) if first_on_line => hash,
                _ => continue,
            };

            if let Some((kind, name)) = self.next_on_line()
                && let Some(role) = Role::of(&self.spelling(kind, name))
            {
                return Some((role, hash.cover(name)));
            }
        }
    }

    /// Moves to the `#` of the directive that ends this group of an `#if`, and returns its offset.
    pub(super) fn skip_group(&mut self) -> u32 {
        let mut depth = 0u32;
        while let Some((role, directive)) = self.next_conditional() {
            match role {
                Role::Opens => depth += 1,
                Role::Divides | Role::Closes if depth == 0 => {
                    self.at = directive.start;
                    self.line_start = true;
                    break;
                }
                Role::Closes => depth -= 1,
                Role::Divides => {}
            }
        }
        self.at
    }

    /// The last `#if` that has no `#endif`. It must be searched for: an open conditional keeps no
    /// offset, because an edit would move it.
    pub(super) fn unclosed_conditional(&self) -> FileRange {
        let mut source = Self::resume(self.text.clone(), 0, &State::default());
        let mut open = Vec::new();
        while let Some((role, directive)) = source.next_conditional() {
            match role {
                Role::Opens => open.push(directive),
                Role::Closes => {
                    open.pop();
                }
                Role::Divides => {}
            }
        }
        open.pop().unwrap_or_default()
    }

    /// Moves past the next line that has tokens, and gives their texts if there are at most `most`.
    fn short_line(&mut self, most: usize) -> Option<Vec<Name>> {
        while self.peek().0.is_trivia() {
            self.bump();
        }

        let mut words = Vec::new();
        while let Some((kind, range)) = self.next_on_line() {
            if words.len() == most {
                return None;
            }
            words.push(self.spelling(kind, range).into());
        }
        Some(words)
    }

    /// Moves past a first line that is `#ifndef NAME` or `#if !defined(NAME)`, and gives the name.
    pub(super) fn opening_guard(&mut self) -> Option<Name> {
        const LONGEST_GUARD: usize = 7;

        let line = self.short_line(LONGEST_GUARD)?;
        let words: Vec<_> = line.iter().map(Name::as_str).collect();
        match words[..] {
            ["#", "ifndef", name]
            | ["#", "if", "!", "defined", name]
            | ["#", "if", "!", "defined", "(", name, ")"] => Some(name.into()),
            _ => None,
        }
    }

    /// Whether the open group has no `#else`, and no token follows its `#endif`.
    pub(super) fn group_is_all_the_rest(&mut self) -> bool {
        self.skip_group();
        self.short_line(2)
            .is_some_and(|line| line == ["#", "endif"])
            && self.short_line(0).is_some()
    }
}

/// What a directive does to a conditional.
#[derive(Clone, Copy)]
enum Role {
    Opens,
    Divides,
    Closes,
}

impl Role {
    fn of(directive: &str) -> Option<Self> {
        match directive {
            "if" | "ifdef" | "ifndef" => Some(Self::Opens),
            "elif" | "elifdef" | "elifndef" | "else" => Some(Self::Divides),
            "endif" => Some(Self::Closes),
            _ => None,
        }
    }
}
