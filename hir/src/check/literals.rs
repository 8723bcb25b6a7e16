//! The types and values of literals.

use std::sync::Arc;

use glassc_syntax::Name;
use glassc_syntax::literal::{self, Prefix};

use super::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, FloatKind, IntKind, Length, NodeId, Ty, Value, surface};

impl Checker<'_> {
    pub(super) fn number(&mut self, text: &str, node: NodeId) -> ExprId {
        let read = if literal::is_float(text) {
            self.float_literal(text)
        } else {
            self.integer_literal(text, node)
        };
        match read {
            Ok((value, ty, has_suffix)) => {
                if has_suffix {
                    self.not_sysy(node, "a number with a suffix");
                }
                self.add_folded(ExprKind::Constant, ty, node, Some(value))
            }
            Err(message) => self.reject(Code::BadLiteral, node, message),
        }
    }

    fn integer_literal(&mut self, text: &str, node: NodeId) -> Result<(Value, Ty, bool), String> {
        let literal::Integer {
            value,
            decimal,
            unsigned,
            longs,
        } = literal::integer(text)?;
        let (value, has_suffix) = (i128::from(value), unsigned || longs > 0);
        if self.is_sysy() && !has_suffix {
            // 2147483648 is there to be negated, and other bases may spell a negative number's bits.
            let fits = value <= if decimal { 1 << 31 } else { u32::MAX.into() };
            let read = (
                Value::wrapped(value, &self.types.int()),
                self.types.int(),
                false,
            );
            return fits
                .then_some(read)
                .ok_or_else(|| "this number does not fit in an `int`, which has 32 bits".into());
        }
        let sizes = [IntKind::Int, IntKind::Long, IntKind::LongLong]
            .into_iter()
            .skip(longs.into());
        let kinds = sizes
            .flat_map(|kind| {
                [
                    (!unsigned).then_some(kind),
                    (unsigned || !decimal).then_some(kind.unsigned()),
                ]
            })
            .flatten();
        let ty = kinds
            .map(|kind| self.types.integer(kind))
            .find(|ty| Value::wrapped(value, ty) == Value::Int(value));
        let ty = ty.unwrap_or_else(|| {
            self.strict(
                Code::BadLiteral,
                node,
                "this number does not fit in `long long`; write `u` after it",
            );
            // As in gcc, it takes the widest signed type.
            let is_narrow = self.types.target.word_bytes() < 8;
            self.types.integer(if is_narrow {
                IntKind::LongLong
            } else {
                IntKind::Int128
            })
        });
        Ok((Value::wrapped(value, &ty), ty, has_suffix))
    }

    fn float_literal(&self, text: &str) -> Result<(Value, Ty, bool), String> {
        if literal::is_hexadecimal(text) && !text.contains(['p', 'P']) {
            return Err("a hexadecimal float needs an exponent, such as `p0`".into());
        }
        let (digits, kind) = match text.split_at_checked(text.len() - 1) {
            Some((digits, "f" | "F")) => (digits, FloatKind::Float),
            Some((digits, "l" | "L")) => (digits, FloatKind::LongDouble),
            _ => (
                text,
                if self.is_sysy() {
                    FloatKind::Float
                } else {
                    FloatKind::Double
                },
            ),
        };
        if digits.ends_with(['e', 'E', 'p', 'P', '+', '-']) {
            return Err("this number's exponent has no digits".into());
        }
        let value =
            Value::parse_float(digits, kind).ok_or("this is not a valid floating-point number")?;
        Ok((value, self.types.float(kind), digits.len() < text.len()))
    }

    fn unit_type(&self, prefix: Prefix) -> Ty {
        self.types.integer(match prefix {
            Prefix::Narrow => IntKind::Char,
            Prefix::Utf16 => IntKind::UnsignedShort,
            Prefix::Utf32 => IntKind::Unsigned,
            Prefix::Wide => IntKind::Int,
        })
    }

    pub(super) fn character(&mut self, text: &str, node: NodeId) -> ExprId {
        match literal::character(text) {
            Ok((Prefix::Narrow, value)) => self.integer(value, self.types.int(), node),
            Ok((prefix, value)) => self.integer(value, self.unit_type(prefix), node),
            // The lexer has reported the missing quote.
            Err(_) if literal::split_quoted(text).is_none() => self.broken(node),
            Err(message) => self.reject(Code::BadLiteral, node, message),
        }
    }

    pub(super) fn string(&mut self, tokens: &[Name], node: NodeId) -> ExprId {
        let Some(parts) = tokens
            .iter()
            .map(|token| literal::split_quoted(token))
            .collect::<Option<Vec<_>>>()
        else {
            return self.broken(node);
        };
        let mut prefixes = parts
            .iter()
            .map(|(prefix, _)| *prefix)
            .filter(|prefix| *prefix != Prefix::Narrow);
        let prefix = prefixes.next().unwrap_or(Prefix::Narrow);
        if prefixes.any(|other| other != prefix) {
            return self.reject(
                Code::BadLiteral,
                node,
                "these strings have different prefixes, so they cannot be joined",
            );
        }
        let mut units = Vec::new();
        match parts
            .iter()
            .try_for_each(|(_, body)| literal::unescape(body, prefix, &mut units))
        {
            Ok(()) => self.string_of(units, self.unit_type(prefix), node),
            Err(message) => self.reject(Code::BadLiteral, node, message),
        }
    }

    pub(super) fn string_of(&mut self, mut units: Vec<u32>, unit: Ty, node: NodeId) -> ExprId {
        units.push(0);
        let width = unit.size().unwrap_or(1) as usize;
        let bytes: Arc<[u8]> = units
            .iter()
            .flat_map(|unit| unit.to_le_bytes().into_iter().take(width))
            .collect();
        let ty = self.array_of(unit, Some(Length::Known(units.len() as u64)), node, node);
        self.add(ExprKind::String(bytes), ty, node)
    }

    /// The name that `asm("name")` gives a symbol.
    pub(super) fn asm_label(&mut self, label: &surface::Expr) -> Option<Name> {
        let string = self.expr(label);
        let ExprKind::String(bytes) = &self.body[string].kind else {
            return None;
        };
        let name = str::from_utf8(&bytes[..bytes.len() - 1])
            .ok()
            .filter(|name| {
                name.starts_with(|first: char| !first.is_ascii_digit())
                    && name
                        .chars()
                        .all(|next| next.is_ascii_alphanumeric() || "_.$".contains(next))
            });
        let name = name.map(Name::from);
        if name.is_none() {
            self.report(
                Code::BadDeclaration,
                label.node,
                "an `asm` label must be a symbol's name",
            );
        }
        name
    }
}
