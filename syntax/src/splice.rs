//! Line splices (C17 5.1.1.2, phase 2): a backslash at the end of a line joins the next line to it.
//!
//! ```text
//! to\
//! tal +\
//! = 1;        reads as        total += 1;
//! ```
//!
//! The tree keeps every byte, so the lines are never joined in place. The lexer looks through
//! splices instead, and a token's range includes those inside it. A splice between two tokens is a
//! `Whitespace` token, but does not count as a space.

use std::borrow::Cow;

/// The length of the splice at the start of `bytes`, or 0 if there is none. As in gcc, blanks may
/// follow the backslash.
pub(crate) fn length(bytes: &[u8]) -> usize {
    let [b'\\', rest @ ..] = bytes else {
        return 0;
    };

    let blanks = rest.iter().take_while(|&&byte| is_blank(byte)).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\n' | b'\r', ..] => blanks + 2,
        _ => 0,
    }
}

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c')
}

/// The first offset from `at` on where no splice starts.
#[inline]
pub(crate) fn skip(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && bytes[at] == b'\\' {
        match length(&bytes[at..]) {
            0 => break,
            length => at += length,
        }
    }
    at
}

/// The offset after the first `count` bytes of the joined text.
#[inline]
pub(crate) fn end_of(bytes: &[u8], count: usize) -> usize {
    let mut at = 1;
    for _ in 1..count {
        at = skip(bytes, at) + 1;
    }
    at
}

/// The first bytes of the joined text, and zeros past its end.
pub(crate) fn first_bytes<const COUNT: usize>(bytes: &[u8]) -> [u8; COUNT] {
    let mut first = [0; COUNT];
    let mut at = 0;
    for byte in &mut first {
        at = skip(bytes, at);
        *byte = bytes.get(at).copied().unwrap_or(0);
        at += 1;
    }
    first
}

/// `text` without its splices.
pub(crate) fn join(text: &str) -> Cow<'_, str> {
    let mut joined = String::new();
    let mut copied_to = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        let length = length(&text.as_bytes()[at..]);
        if length > 0 {
            joined.push_str(&text[copied_to..at]);
            copied_to = at + length;
        }
    }

    if copied_to == 0 {
        text.into()
    } else {
        (joined + &text[copied_to..]).into()
    }
}
