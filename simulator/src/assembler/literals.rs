//! The values of numbers, characters and strings.

use std::iter::Peekable;
use std::str::Bytes;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single};

use super::diagnostic::{Code, Parsed, fault};
use super::lexer::Token;

/// A number of 2^63 or more gives the negative number with the same bits.
pub(super) fn integer(token: Token) -> Parsed<i64> {
    // Headers that C shares give their constants a suffix.
    let text = token.text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };

    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(value as i64),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => fault(
            Code::ImmediateRange,
            token.range(),
            format!("`{}` does not fit in 64 bits", token.text),
        ),
        Err(_) => fault(
            Code::Syntax,
            token.range(),
            format!("`{}` is not an integer", token.text),
        ),
    }
}

/// The bits of a floating-point number of 4 or 8 bytes.
pub(super) fn float(text: &str, size: usize) -> Option<u64> {
    let is_hexadecimal = text.contains(['x', 'X']);
    match (size, is_hexadecimal) {
        (4, false) => Some(text.parse::<f32>().ok()?.to_bits().into()),
        (_, false) => Some(text.parse::<f64>().ok()?.to_bits()),
        (4, true) => Some(text.parse::<Single>().ok()?.to_bits() as u64),
        (_, true) => Some(text.parse::<Double>().ok()?.to_bits() as u64),
    }
}

pub(super) fn character(token: Token) -> Parsed<i64> {
    let inner = &token.text[1..];
    let closed = inner
        .strip_suffix('\'')
        .filter(|rest| !matches!(*rest, "" | "\\"));

    match unescape(closed.unwrap_or(inner))[..] {
        [byte] => Ok(byte.into()),
        _ => fault(
            Code::Syntax,
            token.range(),
            "a character in single quotes must be one byte",
        ),
    }
}

pub(super) fn string(token: Token) -> Parsed<Vec<u8>> {
    let is_unescaped =
        |inner: &&str| (inner.len() - inner.trim_end_matches('\\').len()).is_multiple_of(2);
    match token.text[1..].strip_suffix('"').filter(is_unescaped) {
        Some(inner) => Ok(unescape(inner)),
        None => fault(
            Code::Syntax,
            token.range(),
            "this string has no closing `\"`",
        ),
    }
}

pub(super) fn text(token: Token) -> Parsed<String> {
    Ok(String::from_utf8_lossy(&string(token)?).into_owned())
}

fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.bytes().peekable();

    while let Some(byte) = rest.next() {
        bytes.push(if byte == b'\\' {
            escape(&mut rest)
        } else {
            byte
        });
    }
    bytes
}

fn escape(rest: &mut Peekable<Bytes>) -> u8 {
    if rest
        .peek()
        .is_some_and(|digit| matches!(digit, b'0'..=b'7'))
    {
        return digits(rest, 8, 3);
    }

    match rest.next().unwrap_or(b'\\') {
        b'x' | b'X' => digits(rest, 16, usize::MAX),
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 11,
        b'f' => 12,
        b'r' => b'\r',
        other => other,
    }
}

fn digits(rest: &mut Peekable<Bytes>, radix: u8, most: usize) -> u8 {
    let mut value = 0u8;
    for _ in 0..most {
        let Some(digit) = rest
            .peek()
            .and_then(|&next| char::from(next).to_digit(radix.into()))
        else {
            break;
        };
        value = value.wrapping_mul(radix).wrapping_add(digit as u8);
        rest.next();
    }
    value
}
