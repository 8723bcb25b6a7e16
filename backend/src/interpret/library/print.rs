//! The conversions of `printf`, as glibc spells them.

use super::decimal::Decimal;
use super::{Modifier, Process, Step, Value, VariadicList, eat, misuse, take_count};

/// A wider field is taken for a mistake, rather than filling the host's memory.
const WIDEST: usize = 1 << 26;

/// A `double` or a `long double`, taken apart.
pub(super) struct Float {
    pub(super) is_negative: bool,
    /// "inf" or "nan".
    special: Option<&'static str>,
    /// With the leading bit, which a subnormal number lacks.
    mantissa: u128,
    fraction_bits: u32,
    /// The power of two of the leading bit.
    exponent: i64,
}

impl Float {
    fn new(bits: u128, exponent_bits: u32, fraction_bits: u32) -> Self {
        let (fraction, highest) = (bits & ((1 << fraction_bits) - 1), (1 << exponent_bits) - 1);
        let biased = (bits >> fraction_bits) as i64 & highest;
        let mantissa = fraction | u128::from(biased != 0) << fraction_bits;
        Self {
            is_negative: bits >> (exponent_bits + fraction_bits) != 0,
            special: (biased == highest).then_some(if fraction == 0 { "inf" } else { "nan" }),
            mantissa,
            fraction_bits,
            exponent: if mantissa == 0 {
                0
            } else {
                biased.max(1) - highest / 2
            },
        }
    }

    pub(super) fn of_double(number: f64) -> Self {
        Self::new(number.to_bits().into(), 11, 52)
    }
}

/// `%a`, without the sign.
pub(super) fn hexadecimal_float(
    float: &Float,
    precision: Option<usize>,
    keeps_point: bool,
) -> String {
    if let Some(name) = float.special {
        return name.into();
    }
    let all = float.fraction_bits as usize / 4;
    let places =
        precision.unwrap_or(all.saturating_sub(float.mantissa.trailing_zeros() as usize / 4));
    let kept = places.min(all);
    let dropped = 4 * (all - kept) as u32;
    let (mut digits, rest) = (
        float.mantissa >> dropped,
        float.mantissa & ((1 << dropped) - 1),
    );
    digits += u128::from(2 * rest + (digits & 1) > 1 << dropped);
    let digits = format!("{digits:0width$x}", width = kept + 1);
    let point = if places > 0 || keeps_point { "." } else { "" };
    format!(
        "0x{}{point}{}{}p{:+}",
        &digits[..1],
        &digits[1..],
        "0".repeat(places - kept),
        float.exponent
    )
}

#[derive(Default)]
struct Conversion {
    is_left: bool,
    is_alternative: bool,
    pads_with_zeros: bool,
    /// What stands before a number that is not negative.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
}

struct Printer<'a, 'p> {
    process: &'a mut Process<'p>,
    list: VariadicList,
    text: Vec<u8>,
}

pub(super) fn format(
    process: &mut Process<'_>,
    format: Value,
    list: VariadicList,
) -> Step<Vec<u8>> {
    let format = process.string(format)?;
    let (mut rest, mut printer) = (
        format.as_slice(),
        Printer {
            process,
            list,
            text: Vec::new(),
        },
    );
    while let Some(&byte) = rest.split_off_first() {
        if byte == b'%' {
            printer.convert(&mut rest)?
        } else {
            printer.text.push(byte)
        }
    }
    Ok(printer.text)
}

impl Printer<'_, '_> {
    fn argument(&mut self, bytes: usize) -> Step<u64> {
        let value = self.list.next(self.process, bytes)?;
        Ok(self.process.observe(value, "the output") as u64)
    }

    fn specification(&mut self, format: &mut &[u8]) -> Step<Conversion> {
        let mut conversion = Conversion::default();
        while let Some(flag) = format.first() {
            match flag {
                b'-' => conversion.is_left = true,
                b'#' => conversion.is_alternative = true,
                b'0' => conversion.pads_with_zeros = true,
                b'+' => conversion.plus = "+",
                b' ' => conversion.plus = conversion.plus.max(" "),
                _ => break,
            }
            format.split_off_first();
        }
        conversion.width = if eat(format, b'*') {
            let width = self.argument(4)? as i32;
            conversion.is_left |= width < 0;
            width.unsigned_abs() as usize
        } else {
            take_count(format).unwrap_or(0)
        };
        if eat(format, b'.') {
            let is_given = eat(format, b'*');
            conversion.precision = if is_given {
                usize::try_from(self.argument(4)? as i32).ok()
            } else {
                take_count(format).or(Some(0))
            };
        }
        Ok(conversion)
    }

    fn convert(&mut self, format: &mut &[u8]) -> Step {
        let mut conversion = self.specification(format)?;
        let modifier = Modifier::take(format);
        let Some(&letter) = format.split_off_first() else {
            return misuse("the format ends inside a conversion");
        };
        if conversion
            .width
            .max(conversion.precision.filter(|_| letter != b's').unwrap_or(0))
            > WIDEST
        {
            return misuse("the width or the precision is too large");
        }
        let (mut prefix, mut body) = match letter {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                self.integer(&mut conversion, modifier, letter)?
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                self.float(&mut conversion, modifier, letter)?
            }
            _ => {
                conversion.pads_with_zeros = false;
                (String::new(), self.other(&conversion, modifier, letter)?)
            }
        };
        if letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        let padding = |byte| vec![byte; conversion.width.saturating_sub(prefix.len() + body.len())];
        let (spaces, prefix) = (padding(b' '), prefix.as_bytes());
        self.text.extend(match conversion {
            Conversion { is_left: true, .. } => [prefix, &body, &spaces].concat(),
            Conversion {
                pads_with_zeros: true,
                ..
            } => [prefix, &padding(b'0'), &body].concat(),
            _ => [&spaces, prefix, &body].concat(),
        });
        Ok(())
    }

    fn integer(
        &mut self,
        conversion: &mut Conversion,
        modifier: Modifier,
        letter: u8,
    ) -> Step<(String, Vec<u8>)> {
        let bytes = modifier.integer_bytes(self.process);
        let bits = self.argument(bytes)?;
        let signed = (bits as i64) << (64 - 8 * bytes) >> (64 - 8 * bytes);
        let (prefix, digits) = match letter {
            b'd' | b'i' => (
                if signed < 0 { "-" } else { conversion.plus },
                signed.unsigned_abs().to_string(),
            ),
            b'u' => ("", bits.to_string()),
            b'o' => ("", format!("{bits:o}")),
            _ => (
                if conversion.is_alternative && bits != 0 {
                    "0x"
                } else {
                    ""
                },
                format!("{bits:x}"),
            ),
        };
        conversion.pads_with_zeros &= conversion.precision.is_none();
        let digits = digits.trim_start_matches('0');
        let zeros = conversion
            .precision
            .unwrap_or(1)
            .saturating_sub(digits.len());
        let zeros = zeros.max((letter == b'o' && conversion.is_alternative).into());
        Ok((prefix.into(), ("0".repeat(zeros) + digits).into()))
    }

    fn float(
        &mut self,
        conversion: &mut Conversion,
        modifier: Modifier,
        letter: u8,
    ) -> Step<(String, Vec<u8>)> {
        let float = if modifier == Modifier::LongDouble {
            // Two words are passed in place, and more by reference.
            let is_in_place = self.process.memory.word == 8;
            let place = if is_in_place {
                self.list.advance(self.process, 16)
            } else {
                self.list.pointer(self.process)?
            };
            Float::new(self.process.load_quad(place)?, 15, 112)
        } else {
            Float::of_double(f64::from_bits(self.argument(8)?))
        };
        let mut prefix = String::from(if float.is_negative {
            "-"
        } else {
            conversion.plus
        });
        if let Some(name) = float.special {
            conversion.pads_with_zeros = false;
            return Ok((prefix, name.into()));
        }
        let decimal = || {
            Decimal::new(
                float.mantissa,
                float.exponent - i64::from(float.fraction_bits),
            )
        };
        let (precision, is_alternative) =
            (conversion.precision.unwrap_or(6), conversion.is_alternative);
        let body = match letter.to_ascii_lowercase() {
            b'f' => decimal().fixed(precision, is_alternative),
            b'e' => decimal().scientific(precision, is_alternative),
            b'g' => decimal().general(precision, is_alternative),
            _ => {
                prefix += "0x";
                hexadecimal_float(&float, conversion.precision, is_alternative).split_off(2)
            }
        };
        Ok((prefix, body.into()))
    }

    fn other(&mut self, conversion: &Conversion, modifier: Modifier, letter: u8) -> Step<Vec<u8>> {
        Ok(match (letter, modifier) {
            (b'%', _) => vec![b'%'],
            (b'c', Modifier::None) => vec![self.argument(1)? as u8],
            (b's', Modifier::None) => {
                let pointer = self.list.pointer(self.process)?;
                self.process.string_within(
                    pointer,
                    conversion.precision.map_or(u64::MAX, |limit| limit as u64),
                )?
            }
            (b'p', _) => match self.argument(self.process.memory.word)? {
                0 => "(nil)".into(),
                address => format!("{address:#x}").into(),
            },
            (b'n', _) => {
                let (pointer, bytes) = (
                    self.list.pointer(self.process)?,
                    modifier.integer_bytes(self.process),
                );
                self.process
                    .memory
                    .store(pointer, bytes, Value::number(self.text.len() as i64))?;
                Vec::new()
            }
            (b'c' | b's', _) => return misuse("wide characters cannot be printed here"),
            _ => return misuse(format!("`%{}` is not a conversion", letter.escape_ascii())),
        })
    }
}
