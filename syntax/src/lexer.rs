//! Splits text into preprocessing tokens. The lexer has no state: a token depends only on the text from its start.

use crate::SyntaxKind::{self, *};
use crate::{FileRange, literal};

/// What stands for bytes that are not UTF-8: U+FFFD from a decoder, or U+001A where the length must be kept.
pub(crate) const UNDECODABLE: [char; 2] = [char::REPLACEMENT_CHARACTER, '\x1a'];

/// Every token of `text` as it is spelled, trivia included, with no preprocessing.
pub fn tokenize(text: &str) -> impl Iterator<Item = (SyntaxKind, FileRange)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (kind, end) = token_at(text, at);
        let start = std::mem::replace(&mut at, end);
        (kind != Eof).then_some((kind, FileRange::new(start, end)))
    })
}

/// The kind and the end of the token that starts at `start`.
pub(crate) fn token_at(text: &str, start: u32) -> (SyntaxKind, u32) {
    let rest = &text[start as usize..];
    let (kind, length) = match rest.as_bytes() {
        [] => (Eof, 0),
        [b' ' | b'\t'..=b'\r', ..] => (Whitespace, blanks(rest.as_bytes())),
        [b'\\', b'\n' | b'\r', ..] => (Whitespace, continuation(rest.as_bytes())),
        [b'/', b'/', ..] => (Comment, line_comment(rest)),
        [b'/', b'*', body @ ..] => (
            Comment,
            memchr::memmem::find(body, b"*/").map_or(rest.len(), |at| at + 4),
        ),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number(rest.as_bytes())),
        [b'"' | b'\'', ..] => quoted(rest.as_bytes(), 0),
        [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quoted(rest.as_bytes(), 1),
        [b'u', b'8', b'"', ..] => quoted(rest.as_bytes(), 2),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => word(rest),
        bytes @ [0..0x80, ..] => punctuation(bytes),
        _ => beyond_ascii(rest),
    };
    (kind, start + length as u32)
}

fn blanks(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'))
        .count()
}

/// The length of a backslash and line ending at the start of `bytes`, or 0.
pub(crate) fn continuation(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\n' | b'\r', ..] => 2,
        _ => 0,
    }
}

/// Whether a whitespace token ends a logical line.
pub(crate) fn ends_line(whitespace: &str) -> bool {
    !whitespace.starts_with('\\') && whitespace.bytes().any(|byte| matches!(byte, b'\n' | b'\r'))
}

fn line_comment(text: &str) -> usize {
    let mut from = 0;
    while let Some(found) = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[from..]) {
        let end = from + found;
        // A backslash after an undecodable byte is the second half of a GBK character, and continues nothing.
        match text[..end].strip_suffix('\\') {
            Some(before) if !before.ends_with(UNDECODABLE) => {
                from = end - 1 + continuation(&text.as_bytes()[end - 1..]);
            }
            _ => return end,
        }
    }
    text.len()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// The length of a line continuation that lies inside a word or a number, or 0.
fn inner_continuation(bytes: &[u8]) -> usize {
    let length = continuation(bytes);
    if bytes.get(length).is_some_and(|&next| is_word_byte(next)) {
        length
    } else {
        0
    }
}

fn word(text: &str) -> (SyntaxKind, usize) {
    let bytes = text.as_bytes();
    let mut end = 0;
    loop {
        end += bytes[end..]
            .iter()
            .take_while(|&&byte| is_word_byte(byte))
            .count();
        let more = match bytes.get(end) {
            Some(b'\\') => inner_continuation(&bytes[end..]),
            Some(0x80..) => text[end..]
                .chars()
                .next()
                .filter(|next| next.is_alphanumeric())
                .map_or(0, char::len_utf8),
            _ => 0,
        };
        if more == 0 {
            return (SyntaxKind::keyword(&text[..end]).unwrap_or(Ident), end);
        }
        end += more;
    }
}

/// A preprocessing number: wider than any valid literal, so that `12ab` is one bad token.
fn number(bytes: &[u8]) -> usize {
    let mut end = 1;
    loop {
        end += match bytes[end - 1..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 1,
            [_, next, ..] if next == b'.' || is_word_byte(next) => 1,
            _ => match inner_continuation(&bytes[end..]) {
                0 => return end,
                length => length,
            },
        };
    }
}

/// A string or a character. Without its closing quote it runs to the end of the line.
fn quoted(bytes: &[u8], prefix: usize) -> (SyntaxKind, usize) {
    let quote = bytes[prefix];
    let kind = if quote == b'"' { String } else { Character };
    let mut end = prefix + 1;
    loop {
        end += match bytes[end..] {
            [] | [b'\n' | b'\r', ..] => return (kind, end),
            [b'\\', 0..0x80, ..] => continuation(&bytes[end..]).max(2),
            [byte, ..] if byte == quote => return (kind, end + 1),
            _ => 1,
        };
    }
}

fn punctuation(bytes: &[u8]) -> (SyntaxKind, usize) {
    match bytes {
        [b'(', ..] => (LParen, 1),
        [b')', ..] => (RParen, 1),
        [b'[', ..] => (LBracket, 1),
        [b']', ..] => (RBracket, 1),
        [b'{', ..] => (LBrace, 1),
        [b'}', ..] => (RBrace, 1),
        [b';', ..] => (Semi, 1),
        [b',', ..] => (Comma, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b':', b'>', ..] => (RBracket, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'+', b'=', ..] => (PlusEq, 2),
        [b'+', ..] => (Plus, 1),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'-', b'=', ..] => (MinusEq, 2),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'-', ..] => (Minus, 1),
        [b'*', b'=', ..] => (StarEq, 2),
        [b'*', ..] => (Star, 1),
        [b'/', b'=', ..] => (SlashEq, 2),
        [b'/', ..] => (Slash, 1),
        [b'%', b'=', ..] => (PercentEq, 2),
        [b'%', b'>', ..] => (RBrace, 2),
        [b'%', b':', b'%', b':', ..] => (HashHash, 4),
        [b'%', b':', ..] => (Hash, 2),
        [b'%', ..] => (Percent, 1),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'&', b'=', ..] => (AmpEq, 2),
        [b'&', ..] => (Amp, 1),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'|', b'=', ..] => (PipeEq, 2),
        [b'|', ..] => (Pipe, 1),
        [b'^', b'=', ..] => (CaretEq, 2),
        [b'^', ..] => (Caret, 1),
        [b'<', b'<', b'=', ..] => (ShlEq, 3),
        [b'<', b'<', ..] => (Shl, 2),
        [b'<', b'=', ..] => (LessEq, 2),
        [b'<', b':', ..] => (LBracket, 2),
        [b'<', b'%', ..] => (LBrace, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'>', b'=', ..] => (ShrEq, 3),
        [b'>', b'>', ..] => (Shr, 2),
        [b'>', b'=', ..] => (GreaterEq, 2),
        [b'>', ..] => (Greater, 1),
        [b'=', b'=', ..] => (EqEq, 2),
        [b'=', ..] => (Eq, 1),
        [b'!', b'=', ..] => (BangEq, 2),
        [b'!', ..] => (Bang, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        _ => (Unknown, 1),
    }
}

/// A look-alike of a punctuation mark or a space lexes as the real one, and [`flaw`] reports it.
fn beyond_ascii(text: &str) -> (SyntaxKind, usize) {
    let run = |belongs: fn(char) -> bool| text.find(|next| !belongs(next)).unwrap_or(text.len());
    let first = text.chars().next().unwrap_or_default();
    match ascii_twin(first) {
        Some(b' ') => (Whitespace, run(|next| ascii_twin(next) == Some(b' '))),
        Some(twin) => (punctuation(&[twin]).0, first.len_utf8()),
        None if first.is_alphabetic() => word(text),
        None => (
            Unknown,
            run(|next| !next.is_ascii() && ascii_twin(next).is_none()),
        ),
    }
}

/// The ASCII character that an input method or a PDF replaced with `character`.
fn ascii_twin(character: char) -> Option<u8> {
    match character {
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => Some(b' '),
        '【' => Some(b'['),
        '】' => Some(b']'),
        '《' => Some(b'<'),
        '》' => Some(b'>'),
        '。' => Some(b'.'),
        '、' => Some(b','),
        '\u{37e}' => Some(b';'),
        '\u{2013}' | '\u{2212}' => Some(b'-'),
        '\u{ff01}'..='\u{ff5e}' => {
            Some((u32::from(character) - 0xfee0) as u8).filter(u8::is_ascii_punctuation)
        }
        _ => None,
    }
}

/// What is wrong with a token in itself.
pub(crate) enum Flaw {
    LookAlike { found: char, meant: &'static str },
    Stray(char),
    UnclosedComment,
    UnclosedQuote,
}

pub(crate) fn flaw(kind: SyntaxKind, text: &str) -> Option<Flaw> {
    let first = || text.chars().next().unwrap_or_default();
    match kind {
        Unknown => Some(Flaw::Stray(first())),
        Comment => {
            (text.starts_with("/*") && !text[2..].ends_with("*/")).then_some(Flaw::UnclosedComment)
        }
        String | Character => literal::split_quoted(text)
            .is_none()
            .then_some(Flaw::UnclosedQuote),
        Ident => None,
        _ if text.as_bytes().first().is_none_or(u8::is_ascii) => None,
        _ => Some(Flaw::LookAlike {
            found: first(),
            meant: kind.spelling().unwrap_or(" "),
        }),
    }
}
