//! The conversions of `printf`, as glibc spells them.
//!
//! Each conversion becomes a field: a prefix, a body, and padding up to the width.
//!
//! ```text
//! printf("%#08x", 255)    0x0000ff    the prefix "0x", four zeros, the body "ff"
//! ```

use super::call::{Libc, VariadicList};
use super::conversion::Modifier;
use super::errno::Errno;
use super::float::Float;
use super::format::{Conversion, Count, Flags, Piece, parse};
use crate::interpret::fault::{Step, misuse};
use crate::interpret::value::Value;

/// A wider field is taken for a mistake, rather than filling the host's memory.
const WIDEST: usize = 1 << 26;

pub(super) struct Printed {
    pub(super) text: Vec<u8>,
    /// What `printf` returns: the length, or -1 if it met a wide character that the locale lacks.
    pub(super) result: i32,
}

pub(super) fn format(libc: &mut Libc<'_>, format: Value, list: VariadicList) -> Step<Printed> {
    let format = libc.string(format)?;
    let pieces = parse(&format)?;
    let arguments = locate_arguments(libc, &pieces, list)?;
    let mut printer = Printer {
        libc,
        arguments,
        text: Vec::new(),
    };

    for piece in &pieces {
        match piece {
            Piece::Text(text) => printer.text.extend(*text),
            Piece::Conversion(conversion) => {
                let Some(field) = printer.convert(conversion)? else {
                    printer.libc.set_errno(Errno::NotACharacter)?;
                    return Ok(Printed {
                        text: printer.text,
                        result: -1,
                    });
                };
                printer.text.extend(field);
            }
        }
    }

    let result = printer.text.len() as i32;
    Ok(Printed {
        text: printer.text,
        result,
    })
}

/// The address of each argument that the format uses.
fn locate_arguments(
    libc: &Libc<'_>,
    pieces: &[Piece<'_>],
    mut list: VariadicList,
) -> Step<Vec<Value>> {
    // A position that is used twice gets the smaller size.
    let mut sizes = Vec::new();
    for piece in pieces {
        let Piece::Conversion(conversion) = piece else {
            continue;
        };
        for count in [conversion.width, conversion.precision] {
            if let Some(Count::Argument(position)) = count {
                sizes.push((position, 4));
            }
        }
        if let Some(position) = conversion.argument {
            sizes.push((position, argument_bytes(libc, conversion)));
        }
    }
    sizes.sort_unstable();
    sizes.dedup_by_key(|&mut (position, _)| position);

    let mut addresses = Vec::new();
    for (position, bytes) in sizes {
        if position != addresses.len() {
            return misuse(format!(
                "the format uses argument {} but not argument {}",
                position + 1,
                addresses.len() + 1
            ));
        }
        addresses.push(list.advance(libc, bytes));
    }
    Ok(addresses)
}

fn argument_bytes(libc: &Libc<'_>, conversion: &Conversion) -> usize {
    let word = libc.word;
    match conversion.letter.to_ascii_lowercase() {
        b'f' | b'e' | b'g' | b'a' if conversion.modifier != Modifier::LongDouble => 8,
        // Two words are passed in place, and more by reference.
        b'f' | b'e' | b'g' | b'a' if word == 8 => 16,
        b'd' | b'i' | b'u' | b'o' | b'x' | b'b' => conversion.modifier.integer_bytes(word),
        _ => word,
    }
}

/// The flags of a conversion, with the values of its `*`s.
#[derive(Clone, Copy)]
struct Layout {
    flags: Flags,
    width: usize,
    precision: Option<usize>,
}

impl Layout {
    /// A field of the whole width. Zeros go between the prefix, such as `-0x`, and the body.
    fn pad(self, prefix: &[u8], body: &[u8], allows_zeros: bool) -> Vec<u8> {
        let padding = |byte| vec![byte; self.width.saturating_sub(prefix.len() + body.len())];
        if self.flags.is_left {
            [prefix, body, &padding(b' ')].concat()
        } else if self.flags.pads_with_zeros && allows_zeros {
            [prefix, &padding(b'0'), body].concat()
        } else {
            [&padding(b' '), prefix, body].concat()
        }
    }

    /// For a string, the precision is a limit on its length.
    fn longest_text(self) -> usize {
        self.precision.unwrap_or(usize::MAX)
    }

    fn text(self, text: &[u8]) -> Vec<u8> {
        self.pad(b"", text, false)
    }

    /// The precision is the least number of digits, and `least_zeros` of them are leading zeros.
    fn integer(self, prefix: &str, digits: &str, least_zeros: usize) -> Vec<u8> {
        let digits = digits.trim_start_matches('0');
        let zeros = self.precision.unwrap_or(1).saturating_sub(digits.len());
        let body = "0".repeat(zeros.max(least_zeros)) + digits;
        self.pad(prefix.as_bytes(), body.as_bytes(), self.precision.is_none())
    }

    fn sign(self, is_negative: bool) -> &'static str {
        if is_negative { "-" } else { self.flags.plus }
    }
}

struct Printer<'a, 'p> {
    libc: &'a mut Libc<'p>,
    /// The address of each argument.
    arguments: Vec<Value>,
    /// What has been printed so far.
    text: Vec<u8>,
}

impl Printer<'_, '_> {
    fn number(&mut self, address: Value, bytes: usize) -> Step<u64> {
        let value = self.libc.machine.load(address, bytes)?;
        Ok(self.libc.observe(value, "the output") as u64)
    }

    fn pointer(&self, address: Value) -> Step<Value> {
        self.libc.machine.load(address, self.libc.word)
    }

    fn count(&mut self, count: Option<Count>) -> Step<Option<i64>> {
        Ok(match count {
            None => None,
            Some(Count::Written(count)) => Some(count.min(i32::MAX as usize) as i64),
            Some(Count::Argument(position)) => {
                Some((self.number(self.arguments[position], 4)? as i32).into())
            }
        })
    }

    fn layout(&mut self, conversion: &Conversion) -> Step<Layout> {
        let width = self.count(conversion.width)?.unwrap_or(0);
        let precision = self.count(conversion.precision)?;
        let mut layout = Layout {
            flags: conversion.flags,
            width: width.unsigned_abs() as usize,
            precision: precision.and_then(|precision| precision.try_into().ok()),
        };
        layout.flags.is_left |= width < 0;

        let digits = layout.precision.filter(|_| conversion.letter != b's');
        if layout.width.max(digits.unwrap_or(0)) > WIDEST {
            return misuse("the width or the precision is too large");
        }
        Ok(layout)
    }

    /// The field, or `None` for a wide character that the locale lacks.
    fn convert(&mut self, conversion: &Conversion) -> Step<Option<Vec<u8>>> {
        let layout = self.layout(conversion)?;
        let argument = match conversion.argument {
            Some(position) => self.arguments[position],
            None => Value::NULL,
        };

        let is_wide = matches!(conversion.modifier, Modifier::Long | Modifier::LongLong);
        match conversion.letter {
            b'c' if is_wide => {
                let byte = narrow(self.number(argument, 4)?);
                Ok(byte.map(|byte| layout.text(&[byte])))
            }
            b's' if is_wide => {
                let text = self.wide_string(self.pointer(argument)?, layout.longest_text())?;
                Ok(text.map(|text| layout.text(&text)))
            }
            letter => {
                let mut field = self.field(conversion, layout, argument)?;
                if letter.is_ascii_uppercase() {
                    field.make_ascii_uppercase();
                }
                Ok(Some(field))
            }
        }
    }

    /// The field of a conversion without wide characters. `%X` gives the field of `%x`, and so on.
    fn field(&mut self, conversion: &Conversion, layout: Layout, argument: Value) -> Step<Vec<u8>> {
        let modifier = conversion.modifier;
        let integer_bytes = modifier.integer_bytes(self.libc.word);

        Ok(match conversion.letter.to_ascii_lowercase() {
            b'%' => vec![b'%'],
            b'c' => layout.text(&[self.number(argument, 1)? as u8]),
            b's' => {
                let string = self.pointer(argument)?;
                let limit = layout.longest_text() as u64;
                layout.text(&self.libc.string_within(string, limit)?)
            }
            b'm' => {
                let mut message = self.libc.last_error()?.into_bytes();
                message.truncate(layout.longest_text());
                layout.text(&message)
            }
            b'p' => pointer(layout, self.number(argument, self.libc.word)?),
            b'n' => {
                let count = Value::number(self.text.len() as i64);
                let target = self.pointer(argument)?;
                self.libc.machine.store(target, integer_bytes, count)?;
                Vec::new()
            }
            letter @ (b'f' | b'e' | b'g' | b'a') => {
                float(layout, &self.float(argument, modifier)?, letter)
            }
            letter => {
                let bits = self.number(argument, integer_bytes)?;
                integer(layout, bits, integer_bytes, letter)
            }
        })
    }

    fn wide_string(&mut self, start: Value, limit: usize) -> Step<Option<Vec<u8>>> {
        let mut text = Vec::new();
        while text.len() < limit {
            match narrow(self.number(start.plus(4 * text.len() as i64), 4)?) {
                None => return Ok(None),
                Some(0) => break,
                Some(byte) => text.push(byte),
            }
        }
        Ok(Some(text))
    }

    fn float(&mut self, argument: Value, modifier: Modifier) -> Step<Float> {
        if modifier != Modifier::LongDouble {
            return Ok(Float::of_double(f64::from_bits(self.number(argument, 8)?)));
        }

        let is_in_place = self.libc.word == 8;
        let place = if is_in_place {
            argument
        } else {
            self.pointer(argument)?
        };
        Ok(Float::of_quad(self.libc.load_quad(place)?))
    }
}

/// The "C" locale has only ASCII.
fn narrow(wide: u64) -> Option<u8> {
    u8::try_from(wide).ok().filter(u8::is_ascii)
}

fn pointer(layout: Layout, address: u64) -> Vec<u8> {
    if address == 0 {
        return layout.text(b"(nil)");
    }

    let prefix = format!("{}0x", layout.flags.plus);
    layout.integer(&prefix, &format!("{address:x}"), 0)
}

fn integer(layout: Layout, bits: u64, bytes: usize, letter: u8) -> Vec<u8> {
    let is_alternative = layout.flags.is_alternative;
    let has_prefix = is_alternative && bits != 0;
    let prefix = |prefix| if has_prefix { prefix } else { "" };

    match letter {
        b'u' => layout.integer("", &bits.to_string(), 0),
        b'o' => layout.integer("", &format!("{bits:o}"), is_alternative.into()),
        b'x' => layout.integer(prefix("0x"), &format!("{bits:x}"), 0),
        b'b' => layout.integer(prefix("0b"), &format!("{bits:b}"), 0),
        _ => {
            let unused_bits = 64 - 8 * bytes;
            let signed = (bits as i64) << unused_bits >> unused_bits;
            let digits = signed.unsigned_abs().to_string();
            layout.integer(layout.sign(signed < 0), &digits, 0)
        }
    }
}

fn float(layout: Layout, float: &Float, letter: u8) -> Vec<u8> {
    let mut prefix = String::from(layout.sign(float.is_negative));
    if let Some(name) = float.special {
        return layout.pad(prefix.as_bytes(), name.as_bytes(), false);
    }

    let precision = layout.precision.unwrap_or(6);
    let is_alternative = layout.flags.is_alternative;
    let body = match letter {
        b'f' => float.decimal().fixed(precision, is_alternative),
        b'e' => float.decimal().scientific(precision, is_alternative),
        b'g' => float.decimal().general(precision, is_alternative),
        _ => {
            prefix += "0x";
            float
                .hexadecimal(layout.precision, is_alternative)
                .split_off("0x".len())
        }
    };
    layout.pad(prefix.as_bytes(), body.as_bytes(), true)
}
