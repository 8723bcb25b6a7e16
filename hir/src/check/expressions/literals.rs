//! The types and values of literals (C17 6.4.4, 6.4.5).
//!
//! | literal | in C, on rv64 | in SysY |
//! | --- | --- | --- |
//! | `2147483648` | `long` | `int`, so that `-2147483648` can be written |
//! | `0xffffffff` | `unsigned int` | the `int` -1 |
//! | `1.5` | `double` | `float` |
//!
//! [`glassc_syntax::literal`] reads the digits and the escapes.

use std::sync::Arc;

use glassc_syntax::Name;
use glassc_syntax::literal::{self, Prefix};

use crate::check::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Edition, FloatKind, IntKind, Length, NodeId, Ty, Value};

struct Number {
    value: Value,
    ty: Ty,
    has_suffix: bool,
}

impl Checker<'_> {
    pub(super) fn number(&mut self, text: &str, node: NodeId) -> ExprId {
        if text.contains('\'') && !self.is_c23() {
            return self.reject(Code::BadLiteral, node, "a `'` in a number needs `-std=c2x`");
        }

        let read = if literal::is_float(text) {
            literal::without_separators(text).and_then(|text| self.float_literal(&text))
        } else {
            self.integer_literal(text, node)
        };
        let number = match read {
            Ok(number) => number,
            Err(message) => return self.reject(Code::BadLiteral, node, message),
        };

        if number.has_suffix {
            self.report_not_sysy(node, "a number with a suffix");
        }
        self.add_folded(ExprKind::Constant, number.ty, node, Some(number.value))
    }

    fn integer_literal(&mut self, text: &str, node: NodeId) -> Result<Number, String> {
        let integer = literal::integer(text)?;
        let value = i128::from(integer.value);
        let has_suffix = integer.unsigned || integer.longs > 0;

        let ty = if self.is_sysy() && !has_suffix {
            // 2147483648 is there to be negated. Other bases may spell a negative number's bits.
            let most = if integer.decimal {
                1 << 31
            } else {
                u32::MAX.into()
            };
            if value > most {
                return Err("this number does not fit in an `int`, which has 32 bits".into());
            }
            self.types.int()
        } else {
            self.type_of_integer(&integer, node)
        };

        Ok(Number {
            value: Value::wrapped(value, &ty),
            ty,
            has_suffix,
        })
    }

    /// The first type that holds the number, of those that its base and suffix allow (C17 6.4.4.1).
    fn type_of_integer(&mut self, integer: &literal::Integer, node: NodeId) -> Ty {
        let value = i128::from(integer.value);
        let may_be_signed = !integer.unsigned;
        let may_be_unsigned = integer.unsigned || !integer.decimal;
        let holds = |kind| Value::wrapped(value, &self.types.integer(kind)) == Value::Int(value);

        let ranks = [IntKind::Int, IntKind::Long, IntKind::LongLong];
        for signed in ranks.into_iter().skip(integer.longs.into()) {
            if may_be_signed && holds(signed) {
                return self.types.integer(signed);
            }
            if may_be_unsigned && holds(signed.unsigned()) {
                return self.types.integer(signed.unsigned());
            }
        }

        let message = "this number does not fit in `long long`; write `u` after it";
        self.warn_in_c(Code::BadLiteral, node, message);

        // As in gcc, it takes the widest signed type.
        let widest = if self.has_int128() {
            IntKind::Int128
        } else {
            IntKind::LongLong
        };
        self.types.integer(widest)
    }

    fn float_literal(&self, text: &str) -> Result<Number, String> {
        if literal::is_hexadecimal(text) && !text.contains(['p', 'P']) {
            return Err("a hexadecimal float needs an exponent, such as `p0`".into());
        }

        let (digits, kind) = match text.split_at_checked(text.len() - 1) {
            Some((digits, "f" | "F")) => (digits, FloatKind::Float),
            Some((digits, "l" | "L")) => (digits, FloatKind::LongDouble),
            _ if self.is_sysy() => (text, FloatKind::Float),
            _ => (text, FloatKind::Double),
        };
        if digits.ends_with(['e', 'E', 'p', 'P', '+', '-']) {
            return Err("this number's exponent has no digits".into());
        }

        let value =
            Value::parse_float(digits, kind).ok_or("this is not a valid floating-point number")?;
        Ok(Number {
            value,
            ty: self.types.float(kind),
            has_suffix: digits.len() < text.len(),
        })
    }

    /// A character constant. Without a prefix it is an `int`.
    pub(super) fn character(&mut self, text: &str, node: NodeId) -> ExprId {
        match literal::character(text) {
            Ok((_, value)) if text.starts_with("u8") => self.utf8_character(value, node),
            Ok((Prefix::Narrow, byte @ 0x80..=0xff)) if self.code_options.is_char_signed => {
                self.integer(byte as i8, self.types.int(), node)
            }
            Ok((Prefix::Narrow, value)) => self.integer(value, self.types.int(), node),
            Ok((prefix, value)) => self.integer(value, self.unit_type(prefix), node),
            // The lexer has reported the missing quote.
            Err(_) if literal::split_quoted(text).is_none() => self.broken(node),
            Err(message) => self.reject(Code::BadLiteral, node, message),
        }
    }

    /// C23's `u8'a'`.
    fn utf8_character(&mut self, value: u32, node: NodeId) -> ExprId {
        if !self.is_c23() {
            return self.reject(Code::BadLiteral, node, "a `u8` character needs `-std=c2x`");
        }

        match u8::try_from(value) {
            Ok(byte) => self.integer(byte, self.types.integer(IntKind::UnsignedChar), node),
            Err(_) => self.reject(Code::BadLiteral, node, "a `u8` character must be one byte"),
        }
    }

    fn is_c23(&self) -> bool {
        self.code_options.standard.edition == Edition::C23
    }

    /// String literals that stand side by side, which make one string.
    pub(super) fn string(&mut self, tokens: &[Name], node: NodeId) -> ExprId {
        let pieces: Option<Vec<_>> = tokens
            .iter()
            .map(|token| literal::split_quoted(token))
            .collect();
        let Some(pieces) = pieces else {
            // The lexer has reported the missing quote.
            return self.broken(node);
        };

        // A piece without a prefix takes that of the others.
        let mut prefixes = pieces
            .iter()
            .map(|(prefix, _)| *prefix)
            .filter(|prefix| *prefix != Prefix::Narrow);
        let prefix = prefixes.next().unwrap_or(Prefix::Narrow);
        if prefixes.any(|other| other != prefix) {
            let message = "these strings have different prefixes, so they cannot be joined";
            return self.reject(Code::BadLiteral, node, message);
        }

        let mut units = Vec::new();
        for (_, text) in pieces {
            if let Err(message) = literal::unescape(text, prefix, &mut units) {
                return self.reject(Code::BadLiteral, node, message);
            }
        }
        self.string_of(units, self.unit_type(prefix), node)
    }

    /// An array of these code units and a terminator. Each has the type `unit`.
    pub(crate) fn string_of(&mut self, mut units: Vec<u32>, unit: Ty, node: NodeId) -> ExprId {
        units.push(0);
        let width = unit.size().unwrap_or(1) as usize;
        let bytes: Arc<[u8]> = units
            .iter()
            .flat_map(|unit| unit.to_le_bytes().into_iter().take(width))
            .collect();

        let ty = self.array_of(unit, Length::Known(units.len() as u64), node, node);
        self.add(ExprKind::String(bytes), ty, node)
    }

    /// The type of one code unit in a literal with this prefix.
    fn unit_type(&self, prefix: Prefix) -> Ty {
        self.types.integer(match prefix {
            Prefix::Narrow => IntKind::Char,
            Prefix::Utf16 => IntKind::UnsignedShort,
            Prefix::Utf32 => IntKind::Unsigned,
            Prefix::Wide => IntKind::Int,
        })
    }
}
