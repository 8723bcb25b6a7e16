//! Reads numbers from text, for `scanf`, `strtol`, `strtod` and SysY's `getint` and `getfloat`.
//!
//! `strtod` takes the longest prefix that is a number. `scanf` can look only one byte ahead, so it
//! takes all that might become a number, and converts that. Of `100ergs`, `strtod` leaves `ergs`,
//! and `scanf` leaves `rgs`.

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, Round, Status};

use super::ctype::is_space;

/// With a larger exponent, even a `long double` overflows or becomes zero.
const LARGEST_EXPONENT: i128 = 30_000;

/// Bytes that can be looked at before they are taken.
pub(super) trait Source {
    fn peek(&mut self, ahead: usize) -> Option<u8>;
    fn advance(&mut self);
}

impl Source for &[u8] {
    fn peek(&mut self, ahead: usize) -> Option<u8> {
        self.get(ahead).copied()
    }

    fn advance(&mut self) {
        self.split_off_first();
    }
}

/// Reads a field of limited width from a source.
pub(super) struct Cursor<'a> {
    source: &'a mut dyn Source,
    /// How many bytes have been taken.
    pub(super) taken: usize,
    /// How many more bytes may be taken.
    pub(super) width: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(source: &'a mut dyn Source) -> Self {
        Self {
            source,
            taken: 0,
            width: usize::MAX,
        }
    }

    pub(super) fn peek(&mut self, ahead: usize) -> Option<u8> {
        if ahead < self.width {
            self.source.peek(ahead)
        } else {
            None
        }
    }

    pub(super) fn take_if(&mut self, accept: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek(0).filter(|&byte| accept(byte))?;
        self.source.advance();
        self.taken += 1;
        self.width -= 1;
        Some(byte)
    }

    pub(super) fn take_byte(&mut self) -> Option<u8> {
        self.take_if(|_| true)
    }

    pub(super) fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> Vec<u8> {
        std::iter::from_fn(|| self.take_if(&accept)).collect()
    }

    pub(super) fn skip_spaces(&mut self) {
        while self.take_if(is_space).is_some() {}
    }

    /// Whether the word comes next, in either case.
    fn sees(&mut self, word: &str) -> bool {
        word.bytes().enumerate().all(|(at, byte)| {
            self.peek(at)
                .is_some_and(|seen| seen.eq_ignore_ascii_case(&byte))
        })
    }

    /// Takes the word if it is there, and tells whether it was.
    pub(super) fn take_word(&mut self, word: &str) -> bool {
        if !self.sees(word) {
            return false;
        }

        for _ in 0..word.len() {
            self.take_byte();
        }
        true
    }

    fn sees_digit(&mut self, ahead: usize, radix: u32) -> bool {
        self.peek(ahead)
            .is_some_and(|byte| char::from(byte).is_digit(radix))
    }

    fn take_digits(&mut self, radix: u32) -> String {
        self.take_while(|byte| char::from(byte).is_digit(radix))
            .into_iter()
            .map(char::from)
            .collect()
    }

    /// Whether there is a minus.
    fn take_sign(&mut self) -> bool {
        self.take_if(is_sign) == Some(b'-')
    }
}

/// An integer as `strtol` reads it. With radix 0 the prefix decides. A huge number stops growing
/// just beyond 64 bits, which is enough to show that it is out of range.
pub(super) fn integer(cursor: &mut Cursor<'_>, radix: u32) -> Option<i128> {
    let is_negative = cursor.take_sign();
    let is_hexadecimal = matches!(radix, 0 | 16) && cursor.sees("0x") && cursor.sees_digit(2, 16);
    let radix = match radix {
        _ if is_hexadecimal && cursor.take_word("0x") => 16,
        0 if cursor.sees("0") => 8,
        0 => 10,
        _ => radix,
    };

    let digits = std::iter::from_fn(|| cursor.take_if(|byte| char::from(byte).is_digit(radix)));
    let digits = digits
        .filter_map(|byte| char::from(byte).to_digit(radix))
        .map(i128::from);
    let magnitude = digits.reduce(|sum, digit| (sum * i128::from(radix) + digit).min(1 << 65))?;
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The same as `scanf` reads it, to which `0x` alone is 0.
pub(super) fn scanned_integer(cursor: &mut Cursor<'_>, radix: u32) -> Option<i128> {
    let mut text = Vec::from_iter(cursor.take_if(is_sign));
    let zero = cursor.take_if(|byte| byte == b'0');
    text.extend(zero);

    let radix = match radix {
        0 | 16 if zero.is_some() && cursor.take_word("x") => 16,
        0 if zero.is_some() => 8,
        0 => 10,
        _ => radix,
    };
    text.extend(cursor.take_digits(radix).bytes());
    integer(&mut Cursor::new(&mut text.as_slice()), radix)
}

fn is_sign(byte: u8) -> bool {
    byte == b'-' || byte == b'+'
}

/// The values of an integer type.
#[derive(Clone, Copy)]
pub(super) struct Range {
    largest: i128,
    is_signed: bool,
}

impl Range {
    pub(super) fn signed(bytes: usize) -> Self {
        Self {
            largest: (1 << (8 * bytes - 1)) - 1,
            is_signed: true,
        }
    }

    pub(super) fn unsigned(bytes: usize) -> Self {
        Self {
            largest: (1 << (8 * bytes)) - 1,
            is_signed: false,
        }
    }

    /// What `strtol` or `strtoul` makes of a value. The latter lets a negative one wrap.
    pub(super) fn fit(self, value: i128) -> i128 {
        if self.is_signed {
            value.clamp(-self.largest - 1, self.largest)
        } else if value.abs() > self.largest {
            self.largest
        } else {
            value
        }
    }
}

#[derive(Default)]
pub(super) struct Real {
    pub(super) bits: u128,
    /// Whether it overflowed, or lost precision by being too small.
    pub(super) is_out_of_range: bool,
}

/// A way to write a float: `1.5e3` or `0x1.8p3`.
struct Notation {
    prefix: &'static str,
    radix: u32,
    exponent_letter: &'static str,
}

const DECIMAL: Notation = Notation {
    prefix: "",
    radix: 10,
    exponent_letter: "e",
};

const HEXADECIMAL: Notation = Notation {
    prefix: "0x",
    radix: 16,
    exponent_letter: "p",
};

/// A decimal or hexadecimal float of 4, 8 or 16 bytes.
pub(super) fn real(cursor: &mut Cursor<'_>, bytes: usize) -> Option<Real> {
    let sign = u128::from(cursor.take_sign()) << (8 * bytes - 1);
    let text = if cursor.take_word("infinity") || cursor.take_word("inf") {
        "inf".into()
    } else if cursor.take_word("nan") {
        skip_payload(cursor);
        "nan".into()
    } else {
        finite(cursor)?
    };

    let mut real = match bytes {
        4 => rounded::<Single>(&text),
        8 => rounded::<Double>(&text),
        _ => rounded::<Quad>(&text),
    }?;
    real.bits |= sign;
    Some(real)
}

fn rounded<F: Float>(text: &str) -> Option<Real> {
    let result = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
    Some(Real {
        bits: result.value.to_bits(),
        is_out_of_range: result
            .status
            .intersects(Status::OVERFLOW | Status::UNDERFLOW),
    })
}

/// Skips the `(name)` that may follow `nan`.
fn skip_payload(cursor: &mut Cursor<'_>) {
    if !cursor.sees("(") {
        return;
    }

    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let mut end = 1;
    while cursor.peek(end).is_some_and(is_in_name) {
        end += 1;
    }
    if cursor.peek(end) == Some(b')') {
        cursor.take_while(|byte| byte != b')');
        cursor.take_word(")");
    }
}

/// The same as `scanf` reads it.
pub(super) fn scanned_real(cursor: &mut Cursor<'_>, bytes: usize) -> Option<Real> {
    let mut text = String::from_iter(cursor.take_if(is_sign).map(char::from));
    if cursor.sees("n") {
        text += insist_on(cursor, "nan")?;
    } else if cursor.sees("i") {
        text += insist_on(cursor, "inf")?;
        if cursor.sees("i") {
            insist_on(cursor, "inity")?;
        }
    } else {
        text += &scanned_finite(cursor)?;
    }
    real(&mut Cursor::new(&mut text.as_bytes()), bytes)
}

/// Takes a word. The first byte that differs from it is lost too.
fn insist_on<'w>(cursor: &mut Cursor<'_>, word: &'w str) -> Option<&'w str> {
    for letter in word.bytes() {
        cursor
            .take_byte()
            .filter(|byte| byte.eq_ignore_ascii_case(&letter))?;
    }
    Some(word)
}

/// Takes what may become a number without its sign.
fn scanned_finite(cursor: &mut Cursor<'_>) -> Option<String> {
    let mut digits = String::from_iter(cursor.take_word("0").then_some('0'));
    // A field with no room for a digit after the `x` does not take it.
    let is_hexadecimal = digits == "0" && cursor.width > 1 && cursor.take_word("x");
    if is_hexadecimal {
        digits.clear();
    }
    let notation = if is_hexadecimal { HEXADECIMAL } else { DECIMAL };
    let Notation {
        prefix,
        radix,
        exponent_letter,
    } = notation;

    digits += &cursor.take_digits(radix);
    if cursor.take_word(".") {
        digits += ".";
        digits += &cursor.take_digits(radix);
    }
    if digits.is_empty() {
        return None;
    }

    if digits != "." && cursor.take_word(exponent_letter) {
        digits += exponent_letter;
        digits.extend(cursor.take_if(is_sign).map(char::from));
        digits += &cursor.take_digits(10);
    }
    Some(format!("{prefix}{digits}"))
}

/// Takes a number without its sign, and spells it with every optional part.
fn finite(cursor: &mut Cursor<'_>) -> Option<String> {
    let is_hexadecimal = cursor.sees("0x") && sees_mantissa(cursor, 2, 16);
    let notation = if is_hexadecimal { HEXADECIMAL } else { DECIMAL };
    let Notation {
        prefix,
        radix,
        exponent_letter,
    } = notation;
    cursor.take_word(prefix);
    if !sees_mantissa(cursor, 0, radix) {
        return None;
    }

    let whole = cursor.take_digits(radix);
    let fraction = if cursor.take_word(".") {
        cursor.take_digits(radix)
    } else {
        String::new()
    };
    let exponent = take_exponent(cursor, exponent_letter)?;
    Some(format!(
        "{prefix}0{whole}.{fraction}0{exponent_letter}{exponent}"
    ))
}

/// Whether a digit, or a point and a digit, comes this far ahead.
fn sees_mantissa(cursor: &mut Cursor<'_>, ahead: usize, radix: u32) -> bool {
    cursor.sees_digit(ahead, radix)
        || cursor.peek(ahead) == Some(b'.') && cursor.sees_digit(ahead + 1, radix)
}

/// The exponent is 0 if no digit follows its letter, and then the letter is not taken.
fn take_exponent(cursor: &mut Cursor<'_>, letter: &str) -> Option<i128> {
    if !cursor.sees(letter) {
        return Some(0);
    }
    let sign_length = usize::from(cursor.peek(1).is_some_and(is_sign));
    if !cursor.sees_digit(1 + sign_length, 10) {
        return Some(0);
    }

    cursor.take_word(letter);
    Some(integer(cursor, 10)?.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT))
}
