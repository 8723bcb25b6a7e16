//! Parses a format of `printf`.
//!
//! ```text
//! conversion = "%" [number "$"] {flag} [count] ["." [count]] [modifier] letter
//! count      = number | "*" [number "$"]
//! ```
//!
//! With `%2$d` the arguments are not used in their order, and the address of one depends on the
//! types of those before it. So the whole format is parsed before an argument is read.

use super::conversion::{Modifier, eat, take_count, take_position};
use crate::interpret::fault::{Step, misuse};

pub(super) enum Piece<'f> {
    Text(&'f [u8]),
    Conversion(Conversion),
}

pub(super) struct Conversion {
    pub(super) flags: Flags,
    pub(super) width: Option<Count>,
    pub(super) precision: Option<Count>,
    pub(super) modifier: Modifier,
    pub(super) letter: u8,
    /// The position of its argument. `%%` and `%m` have none.
    pub(super) argument: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub(super) is_left: bool,
    pub(super) is_alternative: bool,
    pub(super) pads_with_zeros: bool,
    /// What stands before a number that is not negative.
    pub(super) plus: &'static str,
}

/// A width or a precision.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Written(usize),
    /// The position of an `int`.
    Argument(usize),
}

pub(super) fn parse(format: &[u8]) -> Step<Vec<Piece<'_>>> {
    let mut parser = Parser {
        rest: format,
        next_argument: 0,
    };
    let mut pieces = Vec::new();
    while !parser.rest.is_empty() {
        pieces.push(parser.piece()?);
    }
    Ok(pieces)
}

struct Parser<'f> {
    rest: &'f [u8],
    next_argument: usize,
}

impl<'f> Parser<'f> {
    fn piece(&mut self) -> Step<Piece<'f>> {
        if eat(&mut self.rest, b'%') {
            return self.conversion().map(Piece::Conversion);
        }

        let length = self.rest.iter().take_while(|&&byte| byte != b'%').count();
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(Piece::Text(text))
    }

    fn conversion(&mut self) -> Step<Conversion> {
        let position = take_position(&mut self.rest);
        let flags = self.flags();
        let width = self.count();
        let precision = self.precision();

        let modifier = Modifier::take(&mut self.rest);
        let (modifier, letter) = match self.rest.split_off_first() {
            None => return misuse("the format ends inside a conversion"),
            Some(b'C') => (Modifier::Long, b'c'),
            Some(b'S') => (Modifier::Long, b's'),
            Some(&letter) if b"diuoxXbBfFeEgGaAcspnm%".contains(&letter) => (modifier, letter),
            Some(letter) => {
                return misuse(format!("`%{}` is not a conversion", letter.escape_ascii()));
            }
        };

        let argument = match letter {
            b'%' | b'm' => None,
            _ => Some(self.argument(position)),
        };
        Ok(Conversion {
            flags,
            width,
            precision,
            modifier,
            letter,
            argument,
        })
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        while let Some(flag) = self.rest.first() {
            match flag {
                b'-' => flags.is_left = true,
                b'#' => flags.is_alternative = true,
                b'0' => flags.pads_with_zeros = true,
                b'+' => flags.plus = "+",
                b' ' if flags.plus == "+" => {}
                b' ' => flags.plus = " ",
                // The "C" locale does not group digits.
                b'\'' => {}
                _ => break,
            }
            self.rest.split_off_first();
        }
        flags
    }

    /// A point without a count is the precision 0.
    fn precision(&mut self) -> Option<Count> {
        if !eat(&mut self.rest, b'.') {
            return None;
        }
        Some(self.count().unwrap_or(Count::Written(0)))
    }

    fn count(&mut self) -> Option<Count> {
        if !eat(&mut self.rest, b'*') {
            return take_count(&mut self.rest).map(Count::Written);
        }

        let position = take_position(&mut self.rest);
        Some(Count::Argument(self.argument(position)))
    }

    /// The position that the format names, or else the next.
    fn argument(&mut self, position: Option<usize>) -> usize {
        if let Some(position) = position {
            return position;
        }

        self.next_argument += 1;
        self.next_argument - 1
    }
}
