//! Splits a pattern into tokens.
//!
//! ```text
//! (?i:"if")|[a-z]{2,}      (?i:   "if"   )   |   [a-z]   {2,}
//! ```

use glassc_syntax::FileRange;

use crate::languages::lex::reader::{first_line, name_length};
use crate::languages::lex::tree::{Kind, Token};

/// What `(?isx-isx:…)` turns on and off.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    /// `i`
    pub(super) ignores_case: bool,
    /// `s`
    pub(super) dot_matches_all: bool,
    /// `x`: white space and C comments are skipped.
    pub(super) is_extended: bool,
}

impl Flags {
    /// The flags inside the group that `opening` starts.
    fn inside(mut self, opening: &str) -> Self {
        let mut is_on = true;
        for letter in opening.bytes() {
            match letter.to_ascii_lowercase() {
                b'-' => is_on = false,
                b'i' => self.ignores_case = is_on,
                b's' => self.dot_matches_all = is_on,
                b'x' => self.is_extended = is_on,
                _ => {}
            }
        }
        self
    }
}

/// It stops at the end of its range, or at white space that is not inside `(?x:…)`.
pub(in crate::languages::lex) struct Tokenizer<'t> {
    /// Up to the end of the range.
    text: &'t str,
    pub(super) offset: usize,
    pub(super) flags: Flags,
    /// The flags outside each open group.
    outer_flags: Vec<Flags>,
}

impl<'t> Tokenizer<'t> {
    pub(in crate::languages::lex) fn new(text: &'t str, range: FileRange) -> Self {
        Self {
            text: &text[..range.end as usize],
            offset: range.start as usize,
            flags: Flags::default(),
            outer_flags: Vec::new(),
        }
    }

    /// The kind and the length of the token at the start of `rest`.
    fn measure(&self, rest: &str) -> Option<(Kind, usize)> {
        let is_extended = self.flags.is_extended;
        let up_to = |end: &str| match rest[2..].find(end) {
            Some(length) => (Kind::Comment, 2 + length + end.len()),
            None => (Kind::Broken, first_line(rest).len()),
        };

        Some(match rest.as_bytes() {
            [] | [b'\r'] | [b'\n', b'%', b'%', ..] => return None,
            [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] if !is_extended => return None,
            [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => (Kind::Whitespace, 1),
            [b'/', b'*', ..] if is_extended => up_to("*/"),
            [b'(', b'?', b'#', ..] => up_to(")"),
            [b'(', b'?', ..] => flagged_opening(rest),
            [b'"', ..] => string(rest),
            [b'[', ..] => class(rest),
            [b'{', ..] => braces(rest),
            [b'<', ..] if is_end_of_file(rest) => (Kind::EndOfFile, END_OF_FILE.len()),
            [byte, ..] => (operator(*byte), character_length(rest)),
        })
    }
}

impl Iterator for Tokenizer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let rest = &self.text[self.offset..];
        let (kind, length) = self.measure(rest)?;

        if kind == Kind::Open {
            self.outer_flags.push(self.flags);
            self.flags = self.flags.inside(&rest[..length]);
        } else if kind == Kind::Close {
            self.flags = self.outer_flags.pop().unwrap_or(self.flags);
        }

        let range = FileRange::new(self.offset as u32, (self.offset + length) as u32);
        self.offset += length;
        Some(Token { kind, range })
    }
}

const END_OF_FILE: &str = "<<EOF>>";

fn is_end_of_file(text: &str) -> bool {
    let start = text.get(..END_OF_FILE.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(END_OF_FILE))
}

fn operator(byte: u8) -> Kind {
    match byte {
        b'(' => Kind::Open,
        b')' => Kind::Close,
        b'.' => Kind::Dot,
        b'*' => Kind::Star,
        b'+' => Kind::Plus,
        b'?' => Kind::Question,
        b'|' => Kind::Bar,
        b'/' => Kind::Slash,
        b'^' => Kind::Caret,
        b'$' => Kind::Dollar,
        b'}' => Kind::Broken,
        _ => Kind::Character,
    }
}

/// The length of the character or the escape that `text` starts with.
pub(super) fn character_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits = |start: usize, most: usize, radix: u32| {
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix);
        start
            + bytes[start..]
                .iter()
                .take(most)
                .take_while(is_digit)
                .count()
    };

    match bytes {
        [b'\\'] | [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..] => 1,
        [b'\\', b'0'..=b'7', ..] => digits(1, 3, 8),
        [b'\\', b'x', ..] => digits(2, 2, 16),
        [b'\\', ..] => text.ceil_char_boundary(2),
        _ => text.ceil_char_boundary(1),
    }
}

/// The length of the `[:alpha:]` or `[:^alpha:]` that `text` starts with.
pub(super) fn named_class_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("[:")?;
    let name = inside.strip_prefix('^').unwrap_or(inside);
    let after_name = name.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());

    let after = after_name.strip_prefix(":]")?;
    (after_name.len() < name.len()).then_some(text.len() - after.len())
}

fn string(text: &str) -> (Kind, usize) {
    let mut length = 1;
    loop {
        match text.as_bytes()[length..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return broken_up_to_blank(text),
            [b'"', ..] => return (Kind::String, length + 1),
            _ => length += character_length(&text[length..]),
        }
    }
}

/// A `]` that comes first is a member.
fn class(text: &str) -> (Kind, usize) {
    let first_member = if text.starts_with("[^") { 2 } else { 1 };
    let mut length = first_member;
    loop {
        let rest = &text[length..];
        match rest.as_bytes() {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return broken_up_to_blank(text),
            [b']', ..] if length > first_member => return (Kind::Class, length + 1),
            _ => length += named_class_length(rest).unwrap_or_else(|| character_length(rest)),
        }
    }
}

/// A string or a class with no end. What follows a blank is probably the action.
fn broken_up_to_blank(text: &str) -> (Kind, usize) {
    let length = text.find([' ', '\t', '\r', '\n']).unwrap_or(text.len());
    (Kind::Broken, length)
}

/// `{-}`, `{+}`, `{NAME}` or `{2,5}`.
fn braces(text: &str) -> (Kind, usize) {
    let inside = &text[1..];
    let is_in_count = |byte: &u8| byte.is_ascii_digit() || *byte == b',';
    let (kind, length) = match inside.as_bytes() {
        [b'-', ..] => (Kind::ClassDifference, 1),
        [b'+', ..] => (Kind::ClassUnion, 1),
        [b'0'..=b'9', ..] => (Kind::Count, inside.bytes().take_while(is_in_count).count()),
        _ => (Kind::Reference, name_length(inside)),
    };

    if length > 0 && inside[length..].starts_with('}') {
        (kind, length + 2)
    } else {
        (Kind::Broken, 1)
    }
}

/// `(?i-s:`
fn flagged_opening(text: &str) -> (Kind, usize) {
    let is_flag = |letter: char| "isxISX".contains(letter);
    let after_on = text[2..].trim_start_matches(is_flag);
    let after_off = match after_on.strip_prefix('-') {
        Some(off) => off.trim_start_matches(is_flag),
        None => after_on,
    };

    match after_off.strip_prefix(':') {
        Some(after) => (Kind::Open, text.len() - after.len()),
        None => (Kind::Broken, 2),
    }
}
