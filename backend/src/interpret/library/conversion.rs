//! The parts of a conversion that `printf` and `scanf` share. `%2$10ld` has the position `2$`, the
//! count `10` and the modifier `l`.
//!
//! Each function takes its part from the start of a format, and leaves the rest.

/// The length modifier, which tells the size of the argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Modifier {
    Char,
    Short,
    None,
    Long,
    LongLong,
    LongDouble,
}

impl Modifier {
    pub(super) fn take(format: &mut &[u8]) -> Self {
        let (modifier, length) = match format {
            [b'h', b'h', ..] => (Self::Char, 2),
            [b'h', ..] => (Self::Short, 1),
            [b'l', b'l', ..] => (Self::LongLong, 2),
            [b'l' | b'z' | b'Z' | b't', ..] => (Self::Long, 1),
            [b'j' | b'q', ..] => (Self::LongLong, 1),
            [b'L', ..] => (Self::LongDouble, 1),
            _ => (Self::None, 0),
        };
        *format = &format[length..];
        modifier
    }

    /// The size of the integer, on a target whose `long` has `word` bytes.
    pub(super) fn integer_bytes(self, word: usize) -> usize {
        match self {
            Self::Char => 1,
            Self::Short => 2,
            Self::None => 4,
            Self::Long => word,
            Self::LongLong | Self::LongDouble => 8,
        }
    }
}

/// Takes `byte` if it is there, and tells whether it was.
pub(super) fn eat(format: &mut &[u8], byte: u8) -> bool {
    let is_there = format.first() == Some(&byte);
    if is_there {
        *format = &format[1..];
    }
    is_there
}

/// Takes a width or a precision.
pub(super) fn take_count(format: &mut &[u8]) -> Option<usize> {
    let length = format
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let (digits, rest) = format.split_at(length);
    *format = rest;

    digits
        .iter()
        .map(|digit| usize::from(digit - b'0'))
        .reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
}

/// Takes the `2$` that chooses an argument by its number, and gives the position from 0.
pub(super) fn take_position(format: &mut &[u8]) -> Option<usize> {
    let mut rest = *format;
    let position = take_count(&mut rest)?.checked_sub(1)?;
    if !eat(&mut rest, b'$') {
        return None;
    }

    *format = rest;
    Some(position)
}
