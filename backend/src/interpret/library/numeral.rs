//! Reads numbers from text, for `scanf`, `strtol`, `strtod` and SysY's `getint` and `getfloat`.

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, Round};

use super::is_space;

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

pub(super) struct Cursor<'a> {
    source: &'a mut dyn Source,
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

    pub(super) fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> Vec<u8> {
        std::iter::from_fn(|| self.take_if(&accept)).collect()
    }

    pub(super) fn skip_spaces(&mut self) {
        while self.take_if(is_space).is_some() {}
    }

    fn sees(&mut self, word: &str) -> bool {
        word.bytes().enumerate().all(|(at, byte)| {
            self.peek(at)
                .is_some_and(|it| it.eq_ignore_ascii_case(&byte))
        })
    }

    fn take_word(&mut self, word: &str) -> bool {
        self.sees(word) && word.bytes().all(|_| self.take_if(|_| true).is_some())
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
        self.take_if(|byte| byte == b'-' || byte == b'+') == Some(b'-')
    }
}

/// An integer, held back from overflow just beyond 64 bits. With radix 0 the prefix decides.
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

/// The bits of a decimal or hexadecimal float of 4, 8 or 16 bytes.
pub(super) fn real(cursor: &mut Cursor<'_>, bytes: usize) -> Option<u128> {
    let sign = u128::from(cursor.take_sign()) << (8 * bytes - 1);
    let text = if cursor.take_word("infinity") || cursor.take_word("inf") {
        "inf".into()
    } else if cursor.take_word("nan") {
        "nan".into()
    } else {
        finite(cursor)?
    };
    fn bits<F: Float>(text: &str) -> Option<u128> {
        Some(
            F::from_str_r(text, Round::NearestTiesToEven)
                .ok()?
                .value
                .to_bits(),
        )
    }
    let magnitude = match bytes {
        4 => bits::<Single>(&text),
        8 => bits::<Double>(&text),
        _ => bits::<Quad>(&text),
    };
    Some(sign | magnitude?)
}

/// Takes a number without its sign, and spells it with every optional part.
fn finite(cursor: &mut Cursor<'_>) -> Option<String> {
    let starts_at = |cursor: &mut Cursor<'_>, at, radix| {
        cursor.sees_digit(at, radix)
            || cursor.peek(at) == Some(b'.') && cursor.sees_digit(at + 1, radix)
    };
    let is_hexadecimal = cursor.sees("0x") && starts_at(cursor, 2, 16) && cursor.take_word("0x");
    let (prefix, radix, letter) = if is_hexadecimal {
        ("0x", 16, "p")
    } else {
        ("", 10, "e")
    };
    if !starts_at(cursor, 0, radix) {
        return None;
    }
    let whole = cursor.take_digits(radix);
    let fraction = if cursor.take_word(".") {
        cursor.take_digits(radix)
    } else {
        String::new()
    };
    let has_exponent = cursor.sees(letter) && {
        let sign = usize::from(matches!(cursor.peek(1), Some(b'+' | b'-')));
        cursor.sees_digit(1 + sign, 10)
    };
    let exponent = if has_exponent && cursor.take_word(letter) {
        integer(cursor, 10)?
    } else {
        0
    };
    Some(format!(
        "{prefix}0{whole}.{fraction}0{letter}{}",
        exponent.clamp(-30_000, 30_000)
    ))
}
