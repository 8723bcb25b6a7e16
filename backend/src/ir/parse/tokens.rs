//! The words and marks of a line of IR, and the literals among them.

use crate::ir::{Const, Type};

const MARKS: [char; 8] = ['(', ')', '[', ']', '{', '}', ',', ':'];
/// A larger number after `%` or `B` would only waste memory.
const MOST_NUMBERED: usize = 1 << 24;

/// The tokens before a comment or a string. `x = load [p]` has `x`, `=`, `load`, `[`, `p` and `]`.
pub(super) fn split(line: &str) -> Vec<&str> {
    let code = line.split([';', '"']).next().unwrap_or_default();

    let mut tokens = Vec::new();
    for word in code.split_whitespace() {
        for piece in word.split_inclusive(MARKS) {
            let without_mark = piece.strip_suffix(MARKS).unwrap_or(piece);
            tokens.extend([without_mark, &piece[without_mark.len()..]]);
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

/// The 7 of `%7`. A temporary may also be written `t7`.
pub(super) fn temporary(token: &str) -> Option<usize> {
    number_after("%", token).or_else(|| number_after("t", token))
}

/// The 7 of `B7`.
pub(super) fn number_after(prefix: &str, token: &str) -> Option<usize> {
    let number = token.strip_prefix(prefix)?.parse().ok()?;
    (number < MOST_NUMBERED).then_some(number)
}

pub(super) fn constant(token: &str) -> Option<Const> {
    // The bits of an infinity or a NaN, as in `0x7fc00000.f32`.
    if let Some(rest) = token.strip_prefix("0x")
        && let Some((digits, ty)) = rest.split_once('.')
    {
        let bits = u64::from_str_radix(digits, 16).ok()?;
        return Some(Const::new(Type::spelled(ty)?, bits as i64));
    }

    if let Some(digits) = token.strip_suffix('L') {
        Some(Const::new(Type::I64, digits.parse().ok()?))
    } else if let Some(digits) = token.strip_suffix('f') {
        Some(Const::float(Type::F32, digits.parse::<f32>().ok()?.into()))
    } else if let Ok(value) = token.parse() {
        Some(Const::new(Type::I32, value))
    } else {
        Some(Const::float(Type::F64, token.parse().ok()?))
    }
}

/// The bytes of the string that ends `line`.
pub(super) fn string(line: &str) -> Option<Vec<u8>> {
    let (_, quoted) = line.split_once('"')?;
    let mut rest = quoted.strip_suffix('"')?.bytes();

    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        bytes.push(if byte == b'\\' {
            escape(&mut rest)?
        } else {
            byte
        });
    }
    Some(bytes)
}

fn escape(rest: &mut impl Iterator<Item = u8>) -> Option<u8> {
    match rest.next()? {
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        b'x' => {
            let digits = [rest.next()?, rest.next()?];
            u8::from_str_radix(str::from_utf8(&digits).ok()?, 16).ok()
        }
        other => Some(other),
    }
}
