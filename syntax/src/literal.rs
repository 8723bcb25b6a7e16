//! The values of integer, character and string literals (C17 6.4.4 and 6.4.5).
//!
//! ```text
//! 0x1fUL          31, unsigned, with one `l`
//! 'ab'            0x6162
//! "é\n"           the code units 0xc3, 0xa9, 0x0a
//! ```
//!
//! An `Err` holds the message for the user.

use std::borrow::Cow;

use crate::lexer::UNDECODABLE;
use crate::splice;

/// The value of an integer literal, and what its spelling says about its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub value: u64,
    pub decimal: bool,
    pub unsigned: bool,
    /// How many `l`s the suffix has.
    pub longs: u8,
}

pub fn is_hexadecimal(number: &str) -> bool {
    number.starts_with("0x") || number.starts_with("0X")
}

/// Whether a number token is meant as a floating constant.
pub fn is_float(number: &str) -> bool {
    number.contains(if is_hexadecimal(number) {
        ['.', 'p', 'P']
    } else {
        ['.', 'e', 'E']
    })
}

/// The number without C23's digit separators: `1000` for `1'000`.
pub fn without_separators(number: &str) -> Result<Cow<'_, str>, String> {
    if !number.contains('\'') {
        return Ok(number.into());
    }

    let radix = if is_hexadecimal(number) { 16 } else { 10 };
    let is_digit = |character: char| character.is_digit(radix);
    let is_between_digits =
        |(at, _)| number[..at].ends_with(is_digit) && number[at + 1..].starts_with(is_digit);

    if !number.match_indices('\'').all(is_between_digits) {
        return Err("a `'` in a number must stand between two digits".into());
    }
    Ok(number.replace('\'', "").into())
}

pub fn integer(text: &str) -> Result<Integer, String> {
    let text = &*without_separators(text)?;
    let (radix, base, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, "hexadecimal", &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, "binary", &text[2..]),
        [b'0', ..] => (8, "octal", text),
        _ => (10, "decimal", text),
    };

    // The `9` of `09` is taken as a wrong digit, not as a suffix.
    let suffix_start = body.find(|next: char| !next.is_digit(radix.max(10)));
    let (digits, suffix) = body.split_at(suffix_start.unwrap_or(body.len()));
    if digits.is_empty() {
        return Err(format!("this {base} number has no digits"));
    }
    if let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix)) {
        return Err(format!(
            "`{digit}` is not a digit in {base}, which the start of this number selects"
        ));
    }

    // The `u` may stand before or after the `l`s.
    let without_u = suffix
        .strip_prefix(['u', 'U'])
        .or(suffix.strip_suffix(['u', 'U']));
    let longs = match without_u.unwrap_or(suffix) {
        "" => 0,
        "l" | "L" => 1,
        "ll" | "LL" => 2,
        _ => return Err(format!("`{suffix}` is not a suffix of an integer")),
    };

    let value =
        u64::from_str_radix(digits, radix).map_err(|_| "this integer does not fit in 64 bits")?;
    Ok(Integer {
        value,
        decimal: radix == 10,
        unsigned: without_u.is_some(),
        longs,
    })
}

/// The kind of character that a literal's prefix selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    /// No prefix, or `u8`.
    Narrow,
    /// `u`
    Utf16,
    /// `U`
    Utf32,
    /// `L`
    Wide,
}

impl Prefix {
    /// The largest value of a code unit.
    fn unit_mask(self) -> u32 {
        match self {
            Self::Narrow => 0xff,
            Self::Utf16 => 0xffff,
            Self::Utf32 | Self::Wide => u32::MAX,
        }
    }

    /// Appends the code units of `character`.
    fn encode(self, character: char, units: &mut Vec<u32>) {
        match self {
            Self::Narrow => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
            Self::Utf16 => {
                for &mut unit in character.encode_utf16(&mut [0; 2]) {
                    units.push(unit.into());
                }
            }
            Self::Utf32 | Self::Wide => units.push(character.into()),
        }
    }
}

/// The prefix of a string or character token, and the text between its quotes. `None` if the
/// closing quote is missing.
pub fn split_quoted(token: &str) -> Option<(Prefix, &str)> {
    let open = token.find(['"', '\''])?;
    let quote = &token[open..=open];
    let body = token[open + 1..].strip_suffix(quote)?;
    if ends_in_escape(&splice::join(body)) {
        return None;
    }

    let prefix = match &*splice::join(&token[..open]) {
        "u" => Prefix::Utf16,
        "U" => Prefix::Utf32,
        "L" => Prefix::Wide,
        _ => Prefix::Narrow,
    };
    Some((prefix, body))
}

/// Whether a quote after `text` would be escaped, because an odd number of backslashes ends it.
pub(crate) fn ends_in_escape(text: &str) -> bool {
    let backslashes = text.len() - text.trim_end_matches('\\').len();
    backslashes % 2 == 1
}

/// The value of a character constant. Several narrow characters pack into one value, as in gcc.
pub fn character(token: &str) -> Result<(Prefix, u32), String> {
    let (prefix, body) = split_quoted(token).ok_or("this character has no closing quote")?;
    let mut units = Vec::new();
    unescape(body, prefix, &mut units)?;

    let value = match units.last() {
        None => return Err("there is no character between these quotes".into()),
        Some(_) if prefix == Prefix::Narrow => {
            units.iter().fold(0, |value, unit| value << 8 | unit)
        }
        Some(&last) => last,
    };
    Ok((prefix, value))
}

/// Appends the code units that `body`, the text between the quotes, stands for.
pub fn unescape(body: &str, prefix: Prefix, units: &mut Vec<u32>) -> Result<(), String> {
    let joined = splice::join(body);
    let mut rest = &*joined;

    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        if UNDECODABLE.contains(&character) {
            let message =
                "this literal has bytes that are not UTF-8; save the file as UTF-8, or use escapes";
            return Err(message.into());
        }

        match character {
            '\\' => match escape(&mut rest)? {
                Escape::Unit(unit) => units.push(unit & prefix.unit_mask()),
                Escape::Character(character) => prefix.encode(character, units),
            },
            _ => prefix.encode(character, units),
        }
    }
    Ok(())
}

/// What an escape stands for.
enum Escape {
    /// One code unit, such as `\xe9`.
    Unit(u32),
    /// A character, such as `\u00e9`, which may take several code units.
    Character(char),
}

/// Moves `rest`, which follows a backslash, past the escape.
fn escape(rest: &mut &str) -> Result<Escape, String> {
    let letter = rest.chars().next().unwrap_or('\\');
    if letter.is_digit(8) {
        return Ok(Escape::Unit(take_digits(rest, 8, 3).value));
    }
    *rest = rest.get(letter.len_utf8()..).unwrap_or_default();

    Ok(match letter {
        'x' => match take_digits(rest, 16, usize::MAX) {
            Digits { count: 0, .. } => return Err("`\\x` needs hexadecimal digits after it".into()),
            Digits { value, .. } => Escape::Unit(value),
        },
        'u' | 'U' => Escape::Character(universal_character(letter, rest)?),
        'a' => Escape::Unit(0x07),
        'b' => Escape::Unit(0x08),
        't' => Escape::Unit(0x09),
        'n' => Escape::Unit(0x0a),
        'v' => Escape::Unit(0x0b),
        'f' => Escape::Unit(0x0c),
        'r' => Escape::Unit(0x0d),
        'e' | 'E' => Escape::Unit(0x1b),
        other => Escape::Character(other),
    })
}

/// Moves `rest` past the digits of a `\u` or `\U`.
fn universal_character(letter: char, rest: &mut &str) -> Result<char, String> {
    let wanted = if letter == 'u' { 4 } else { 8 };
    let digits = take_digits(rest, 16, wanted);
    match char::from_u32(digits.value) {
        Some(character) if digits.count == wanted => Ok(character),
        _ => Err(format!(
            "`\\{letter}` needs {wanted} hexadecimal digits of a character"
        )),
    }
}

struct Digits {
    /// Their value, modulo 2³².
    value: u32,
    count: usize,
}

/// Moves `rest` past at most `most` digits.
fn take_digits(rest: &mut &str, radix: u32, most: usize) -> Digits {
    let mut digits = Digits { value: 0, count: 0 };
    for digit in rest
        .chars()
        .take(most)
        .map_while(|next| next.to_digit(radix))
    {
        digits.value = digits.value.wrapping_mul(radix).wrapping_add(digit);
        digits.count += 1;
    }

    *rest = &rest[digits.count..];
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(token: &str) -> Result<Vec<u32>, String> {
        let (prefix, body) = split_quoted(token).ok_or("unclosed")?;
        let mut units = Vec::new();
        unescape(body, prefix, &mut units)?;
        Ok(units)
    }

    #[test]
    fn an_integer_has_a_base_and_a_suffix() {
        let wanted = Integer {
            value: 31,
            decimal: false,
            unsigned: true,
            longs: 1,
        };
        for text in ["0x1fUL", "037lu", "0b11111uL", "0x1'fUL"] {
            assert_eq!(integer(text), Ok(wanted), "{text}");
        }
        for text in [
            "09",
            "0x",
            "1lL",
            "1uu",
            "0x'1",
            "1'e",
            "18446744073709551616",
        ] {
            assert!(integer(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_prefix_selects_the_encoding() {
        assert_eq!(units(r#""é\n""#), Ok(vec![0xc3, 0xa9, 0x0a]));
        assert_eq!(units(r#"u"\U0001F600""#), Ok(vec![0xd83d, 0xde00]));
        assert_eq!(units(r#"L"é\1011""#), Ok(vec![0xe9, 0x41, 0x31]));
        assert_eq!(character("'ab'"), Ok((Prefix::Narrow, 0x6162)));
    }

    #[test]
    fn an_unfinished_escape_is_an_error() {
        for token in [r#""\x""#, r#""\u12""#, r#""\ud800""#, r#""a\""#] {
            assert!(units(token).is_err(), "{token}");
        }
    }
}
