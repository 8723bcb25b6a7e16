//! Splits text into preprocessing tokens (C17 6.4), each as long as it can be.
//!
//! ```text
//! x+++1.5e+3 // sum       Ident PlusPlus Plus Number Whitespace Comment
//! ```
//!
//! The lexer has no state: a token depends only on the text from its start. It never fails either.
//! `flaw` says afterwards what is wrong with a token.

use std::borrow::Cow;

use crate::SyntaxKind::{self, *};
use crate::{FileRange, splice};

/// What stands for bytes that are not UTF-8: U+FFFD from a decoder, or U+001A where the length
/// must be kept.
pub(crate) const UNDECODABLE: [char; 2] = [char::REPLACEMENT_CHARACTER, '\x1a'];

/// Every token of `text` as it is spelled, trivia included, with no preprocessing.
pub fn tokenize(text: &str) -> impl Iterator<Item = (SyntaxKind, FileRange)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (kind, end) = token_at(text, at);
        let range = FileRange::new(at, end);
        at = end;
        (kind != Eof).then_some((kind, range))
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

    // Four bytes decide the kind. Only a backslash among them can start a line splice.
    let head = match *bytes {
        [a, b, c, d, ..] if b != b'\\' && c != b'\\' && d != b'\\' => [a, b, c, d],
        _ => splice::first_bytes(bytes),
    };

    // The offset after so many of those bytes.
    let after = |count| splice::end_of(bytes, count);
    match head {
        [b'/', b'/', ..] => (Comment, line_comment(text, after(2))),
        [b'/', b'*', ..] => (Comment, block_comment(bytes, after(2))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number(bytes)),
        [b'"' | b'\'', ..] => quoted(bytes, 1),
        [b'L' | b'u' | b'U', b'"' | b'\'', ..] => quoted(bytes, after(2)),
        [b'u', b'8', b'"' | b'\'', ..] => quoted(bytes, after(3)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => word(text),
        _ => {
            let (kind, count) = punctuation(&head);
            (kind, after(count))
        }
    }
}

/// How far the lexer may have read to find that a token ends at `end`.
pub(crate) fn looked_to(text: &str, end: u32) -> u32 {
    /// The length of the longest punctuation mark, `%:%:`.
    const USUAL: usize = 4;
    /// The length of `\U` and its digits.
    const AFTER_BACKSLASH: usize = 10;

    let rest = &text.as_bytes()[end as usize..];
    if !rest[..USUAL.min(rest.len())].contains(&b'\\') {
        return end + USUAL as u32;
    }

    // Any number of line splices may lie between the bytes that count.
    let could_be_splice = |byte: u8| matches!(byte, b'\\' | b' ' | b'\t'..=b'\r');
    let mut counted = (0..rest.len()).filter(|&at| !could_be_splice(rest[at]));
    let last_read = counted.nth(AFTER_BACKSLASH).unwrap_or(rest.len());
    end + last_read as u32 + 1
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

        // A backslash after an undecodable byte is the second half of a GBK character, and does
        // not continue the comment.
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

/// If `bytes` start with a name such as `\u00e9` or `\U000000e9`: its letter and its length.
fn universal_letter(bytes: &[u8]) -> Option<(char, usize)> {
    let head: [u8; 10] = splice::first_bytes(bytes);
    let digits = match head {
        [b'\\', b'u', ..] => &head[2..6],
        [b'\\', b'U', ..] => &head[2..],
        _ => return None,
    };

    let mut code = 0;
    for &digit in digits {
        code = code << 4 | char::from(digit).to_digit(16)?;
    }

    let letter = char::from_u32(code)?;
    if letter.is_ascii() || !(letter.is_alphanumeric() || is_accent(letter)) {
        return None;
    }
    Some((letter, splice::end_of(bytes, digits.len() + 2)))
}

/// Whether it combines with the letter before it, as U+0301 makes `é` of `e`.
fn is_accent(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}')
}

/// An identifier or a keyword.
fn word(text: &str) -> (SyntaxKind, usize) {
    let bytes = text.as_bytes();
    let mut end = bytes.iter().take_while(|&&byte| is_word_byte(byte)).count();
    if !matches!(bytes.get(end), Some(b'\\' | 0x80..)) {
        return (SyntaxKind::keyword(&text[..end]).unwrap_or(Ident), end);
    }

    // The rare, slow case: the word may go on with a line splice or a letter beyond ASCII.
    loop {
        let next = splice::skip(bytes, end);
        let length = match text[next..].chars().next() {
            Some('\\') => universal_letter(&bytes[next..]).map(|(_, length)| length),
            Some('_' | '$') => Some(1),
            Some(letter) if letter.is_alphanumeric() || is_accent(letter) => {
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
            Some(b'\'') => separates_digits(bytes, next),
            Some(&byte) => byte == b'.' || is_word_byte(byte),
            None => false,
        };
        if !goes_on {
            return end;
        }
        end = next + 1;
    }
}

/// Whether the `'` at `quote` is C23's digit separator, as in `1'000`.
fn separates_digits(bytes: &[u8], quote: usize) -> bool {
    let next = bytes.get(splice::skip(bytes, quote + 1));
    next.is_some_and(u8::is_ascii_hexdigit)
}

/// A string or a character whose text starts at `from`. Without its closing quote it runs to the
/// end of the line.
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

/// The longest punctuation mark at the start of `bytes`, and its length.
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

/// A token that starts beyond ASCII. A look-alike of a punctuation mark or a space is read as the
/// real one, so that the parser can go on; `flaw` reports it.
fn beyond_ascii(text: &str) -> (SyntaxKind, usize) {
    let is_space = |character| ascii_twin(character) == Some(b' ');
    let is_stray = |character: char| !character.is_ascii() && ascii_twin(character).is_none();

    let first = text.chars().next().unwrap_or_default();
    match ascii_twin(first) {
        Some(b' ') => (Whitespace, length_while(text, is_space)),
        Some(twin) => (punctuation(&[twin]).0, first.len_utf8()),
        None if first.is_alphabetic() => word(text),
        None => (Unknown, length_while(text, is_stray)),
    }
}

fn length_while(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|next| !belongs(next)).unwrap_or(text.len())
}

/// The ASCII character that an input method or a PDF replaced with `character`.
fn ascii_twin(character: char) -> Option<u8> {
    /// How far the full-width forms, such as `；`, are from their ASCII characters.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;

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
            let twin = (u32::from(character) - FULL_WIDTH_OFFSET) as u8;
            twin.is_ascii_punctuation().then_some(twin)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::tokenize;

    fn tokens(text: &str) -> String {
        let shown: Vec<_> = tokenize(text)
            .filter(|(kind, _)| !kind.is_trivia())
            .map(|(kind, range)| format!("{kind:?}({})", &text[range]))
            .collect();
        shown.join(" ")
    }

    #[test]
    fn a_token_is_as_long_as_it_can_be() {
        expect!["Ident(x) PlusPlus(++) Plus(+) Number(1.5e+3)"].assert_eq(&tokens("x+++1.5e+3"));
        expect!["Number(0xe+1) Ident(iffy) Dot(.) Dot(.)"].assert_eq(&tokens("0xe+1 iffy.."));
    }

    #[test]
    fn a_quote_may_be_inside_a_number_or_after_a_prefix() {
        expect!["Number(0xff'ff) Character(u8'a') Number(1) Character('+')"]
            .assert_eq(&tokens("0xff'ff u8'a' 1'+'"));
    }

    #[test]
    fn an_unclosed_literal_ends_with_its_line() {
        expect![[r#"String(u8"a\";) IntKw(int)"#]].assert_eq(&tokens("u8\"a\\\";\nint"));
    }

    #[test]
    fn digraphs_and_look_alikes_have_the_kind_that_they_stand_for() {
        expect!["LBracket(<:) HashHash(%:%:) Semi(；)"].assert_eq(&tokens("<: %:%: ；"));
    }
}
