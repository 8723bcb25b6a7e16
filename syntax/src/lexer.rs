//! Splits text into preprocessing tokens. The lexer has no state: a token depends only on the text from its start.

use std::borrow::Cow;

use crate::SyntaxKind::{self, *};
use crate::{FileRange, literal, splice};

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

/// What a token's text reads as: without line splices, and in a name with `é` for `\u00e9`.
pub fn spelling(kind: SyntaxKind, text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }

    let joined = splice::join(text);
    if !kind.is_word() {
        return joined;
    }

    let mut name = std::string::String::new();
    let mut rest = &*joined;
    while let Some(first) = rest.chars().next() {
        let (letter, length) =
            universal_letter(rest.as_bytes()).unwrap_or((first, first.len_utf8()));
        name.push(letter);
        rest = &rest[length..];
    }
    name.into()
}

/// The kind and the end of the token that starts at `start`.
pub(crate) fn token_at(text: &str, start: u32) -> (SyntaxKind, u32) {
    let rest = &text[start as usize..];
    let bytes = rest.as_bytes();
    let (kind, length) = match bytes {
        [] => (Eof, 0),
        [b' ' | b'\t'..=b'\r', ..] => (Whitespace, blanks(bytes)),
        [b'\\', ..] => match splice::length(bytes) {
            0 if universal_letter(bytes).is_some() => word(rest),
            0 => (Unknown, 1),
            length => (Whitespace, length),
        },
        [0x80..=0xff, ..] => beyond_ascii(rest),
        _ => visible_token(rest),
    };
    (kind, start + length as u32)
}

/// The kind and the length of a token that starts with a visible character of ASCII.
fn visible_token(text: &str) -> (SyntaxKind, usize) {
    let bytes = text.as_bytes();
    let head = match *bytes {
        [a, b, c, d, ..] if b != b'\\' && c != b'\\' && d != b'\\' => [a, b, c, d],
        _ => splice::first_bytes(bytes),
    };

    let after = |count| splice::end_of(bytes, count);
    match head {
        [b'/', b'/', ..] => (Comment, line_comment(text, after(2))),
        [b'/', b'*', ..] => (Comment, block_comment(bytes, after(2))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number(bytes)),
        [b'"' | b'\'', ..] => quoted(bytes, 1),
        [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quoted(bytes, after(2)),
        [b'u', b'8', b'"', ..] => quoted(bytes, after(3)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => word(text),
        _ => {
            let (kind, count) = punctuation(&head);
            (kind, after(count))
        }
    }
}

/// How far the lexer may have read to find that a token ends at `end`.
pub(crate) fn looked_to(text: &str, end: u32) -> u32 {
    const USUAL: usize = 4;
    /// `\U` and its digits.
    const AFTER_BACKSLASH: usize = 10;

    let rest = &text.as_bytes()[end as usize..];
    if !rest[..USUAL.min(rest.len())].contains(&b'\\') {
        return end + USUAL as u32;
    }

    let could_be_splice = |byte: u8| matches!(byte, b'\\' | b' ' | b'\t'..=b'\r');
    let mut others = (0..rest.len()).filter(|&at| !could_be_splice(rest[at]));
    end + others.nth(AFTER_BACKSLASH).unwrap_or(rest.len()) as u32 + 1
}

fn blanks(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'))
        .count()
}

/// Whether a whitespace token ends a logical line.
pub(crate) fn ends_line(whitespace: &str) -> bool {
    !whitespace.starts_with('\\') && whitespace.bytes().any(|byte| matches!(byte, b'\n' | b'\r'))
}

/// The length of a `//` comment whose text starts at `from`.
fn line_comment(text: &str, mut from: usize) -> usize {
    let bytes = text.as_bytes();
    while let Some(found) = memchr::memchr2(b'\n', b'\r', &bytes[from..]) {
        let end = from + found;
        let line =
            text[..end].trim_end_matches(|last| u8::try_from(last).is_ok_and(splice::is_blank));

        // A backslash after an undecodable byte is the second half of a GBK character, and continues nothing.
        match line.strip_suffix('\\') {
            Some(before) if !before.ends_with(UNDECODABLE) => {
                from = before.len() + splice::length(&bytes[before.len()..]);
            }
            _ => return end,
        }
    }
    text.len()
}

/// The length of a `/*` comment whose text starts at `from`. Without its `*/` it runs to the end.
fn block_comment(bytes: &[u8], from: usize) -> usize {
    memchr::memchr_iter(b'*', &bytes[from..])
        .map(|star| splice::skip(bytes, from + star + 1))
        .find(|&next| bytes.get(next) == Some(&b'/'))
        .map_or(bytes.len(), |slash| slash + 1)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// The letter that `\u00e9` or `\U000000e9` at the start of `bytes` names, and the length of that name.
fn universal_letter(bytes: &[u8]) -> Option<(char, usize)> {
    let head: [u8; 10] = splice::first_bytes(bytes);
    let digits = match head {
        [b'\\', b'u', ..] => &head[2..6],
        [b'\\', b'U', ..] => &head[2..],
        _ => return None,
    };

    let value = digits.iter().try_fold(0, |value, &digit| {
        Some(value << 4 | char::from(digit).to_digit(16)?)
    })?;
    let letter =
        char::from_u32(value).filter(|letter| !letter.is_ascii() && letter.is_alphanumeric())?;
    Some((letter, splice::end_of(bytes, digits.len() + 2)))
}

fn word(text: &str) -> (SyntaxKind, usize) {
    let bytes = text.as_bytes();
    let mut end = bytes.iter().take_while(|&&byte| is_word_byte(byte)).count();
    if !matches!(bytes.get(end), Some(b'\\' | 0x80..)) {
        return (SyntaxKind::keyword(&text[..end]).unwrap_or(Ident), end);
    }

    loop {
        let next = splice::skip(bytes, end);
        let length = match text[next..].chars().next() {
            Some('\\') => universal_letter(&bytes[next..]).map(|(_, length)| length),
            Some(letter) if letter.is_alphanumeric() || matches!(letter, '_' | '$') => {
                Some(letter.len_utf8())
            }
            _ => None,
        };
        match length {
            Some(length) => end = next + length,
            None => break,
        }
    }

    let keyword = SyntaxKind::keyword(&splice::join(&text[..end]));
    (keyword.unwrap_or(Ident), end)
}

/// A preprocessing number: wider than any valid literal, so that `12ab` is one bad token.
fn number(bytes: &[u8]) -> usize {
    let mut end = 1;
    loop {
        let next = splice::skip(bytes, end);
        let goes_on = match bytes.get(next) {
            Some(b'+' | b'-') => matches!(bytes[end - 1], b'e' | b'E' | b'p' | b'P'),
            Some(&byte) => byte == b'.' || is_word_byte(byte),
            None => false,
        };
        if !goes_on {
            return end;
        }
        end = next + 1;
    }
}

/// A string or a character whose text starts at `from`. Without its closing quote it runs to the end of the line.
fn quoted(bytes: &[u8], from: usize) -> (SyntaxKind, usize) {
    let quote = bytes[from - 1];
    let kind = if quote == b'"' { String } else { Character };

    let mut end = from;
    let mut is_escaped = false;
    loop {
        end = splice::skip(bytes, end);
        match bytes.get(end) {
            None | Some(b'\n' | b'\r') => return (kind, end),
            Some(&byte) if byte == quote && !is_escaped => return (kind, end + 1),
            Some(&byte) => is_escaped = byte == b'\\' && !is_escaped,
        }
        end += 1;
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
            let is_open = |body: &str| !body.ends_with("*/");
            let joined = splice::join(text);
            joined
                .strip_prefix("/*")
                .is_some_and(is_open)
                .then_some(Flaw::UnclosedComment)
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
