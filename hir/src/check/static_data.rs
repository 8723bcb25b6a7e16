//! The bytes of static objects, and the reason why an expression is not a constant.

use std::sync::Arc;

use super::Checker;
use crate::typed::{Datum, DatumKind, ExprId, ExprKind, InitPart, Initializer};
use crate::{Bits, Code, SymbolKind};

/// Appends the low `size` bytes of `bits`, but for the words that are zero.
fn append_number(data: &mut Vec<Datum>, offset: u64, size: u64, bits: u128) {
    let bytes = size.min(8);
    for word in 0..size / bytes {
        let bits = (bits >> (64 * word)) as u64 & (u64::MAX >> (64 - 8 * bytes));
        if bits != 0 {
            data.push(Datum {
                offset: offset + 8 * word,
                kind: DatumKind::Number {
                    bytes: bytes as u8,
                    bits,
                },
            });
        }
    }
}

/// Appends a bit-field byte by byte, since it may share its first with the one before it.
fn append_bit_field(data: &mut Vec<Datum>, offset: u64, field: Bits, bits: u128) {
    let placed = (bits & ((1 << field.width) - 1)) << field.shift;
    for (offset, byte) in (offset..).zip(placed.to_le_bytes()) {
        match data.last_mut() {
            Some(Datum {
                offset: last,
                kind: DatumKind::Number { bits: shared, .. },
            }) if *last == offset => {
                *shared |= u64::from(byte);
            }
            _ => append_number(data, offset, 1, byte.into()),
        }
    }
}

impl Checker<'_> {
    /// The bytes that an initialiser gives. With `needed_as`, the first part that is not constant is reported.
    pub(super) fn static_data(
        &mut self,
        initializer: &Initializer,
        needed_as: Option<&str>,
    ) -> Option<Arc<[Datum]>> {
        let mut data = Vec::new();
        for part in &initializer.parts {
            if self.append_part(part, &mut data).is_none() {
                needed_as
                    .filter(|_| !self.is_broken(part.value))
                    .inspect(|what| self.report_not_constant(part.value, what));
                return None;
            }
        }
        Some(data.into())
    }

    /// `None` if the part is not a constant.
    fn append_part(&self, part: &InitPart, data: &mut Vec<Datum>) -> Option<()> {
        let InitPart {
            offset,
            bits,
            value,
        } = *part;
        let ty = &self.body[value].ty;

        if !ty.is_scalar() {
            for datum in self.stored_data(value)? {
                data.push(Datum {
                    offset: offset + datum.offset,
                    ..datum
                });
            }
            return Some(());
        }

        let number = if let Some(constant) = self.body.constant(value) {
            constant.bits(ty)
        } else {
            let address = self.static_address(value)?;
            if let Some(base) = address.base {
                let kind = DatumKind::Address(Box::new((base, address.offset)));
                return bits.is_none().then(|| data.push(Datum { offset, kind }));
            }
            address.offset as u128
        };

        match bits {
            Some(field) => append_bit_field(data, offset, field, number),
            None => append_number(data, offset, ty.size()?, number),
        }
        Some(())
    }

    /// The symbol that `expr` is the name of.
    fn mentioned_at(&self, expr: ExprId) -> Option<&crate::Symbol> {
        let is_name = matches!(
            self.body[expr].kind,
            ExprKind::Local(_) | ExprKind::Global(_)
        );
        let mention = is_name.then(|| {
            self.body
                .facts
                .mentions
                .iter()
                .rfind(|mention| mention.node == self.node(expr))
        })??;
        Some(self.symbol(mention.symbol))
    }

    /// Reports the part of `expr` that keeps it from being a constant.
    pub(super) fn report_not_constant(&mut self, mut expr: ExprId, what: &str) {
        let varies = |operand: &ExprId| self.body.constant(*operand).is_none();
        let reason = loop {
            let culprit = match &self.body[expr].kind {
                ExprKind::Convert { operand, .. } | ExprKind::Unary(_, operand) => {
                    Some(*operand).filter(varies)
                }
                ExprKind::AddressOf {
                    place,
                    implicit: true,
                } => Some(*place),
                &ExprKind::Binary(_, left, right) => match [left, right].into_iter().find(varies) {
                    None => break "this divides by zero".into(),
                    operand => operand,
                },
                &ExprKind::Index { pointer, index, .. } if self.is_sysy() => {
                    match (varies(&index), self.body[expr].ty.is_const()) {
                        (true, _) => Some(index),
                        (_, true) => break "this is not an element of a constant array".into(),
                        (_, false) => Some(pointer),
                    }
                }
                ExprKind::Logical { operands, .. } => operands.iter().copied().find(varies),
                &ExprKind::Conditional(test, then, otherwise) => {
                    [test, then, otherwise].into_iter().find(varies)
                }
                ExprKind::Call { .. } => break "a call is made only when the program runs".into(),
                _ => None,
            };
            match (culprit, self.mentioned_at(expr)) {
                (Some(culprit), _) => expr = culprit,
                (_, Some(symbol))
                    if matches!(
                        symbol.kind,
                        SymbolKind::Local {
                            is_parameter: true,
                            ..
                        } | SymbolKind::PrototypeParameter
                    ) =>
                {
                    break format!("`{}` is a parameter", symbol.name);
                }
                (_, Some(symbol)) => break format!("`{}` is a variable", symbol.name),
                _ => break "this is not".into(),
            }
        };
        let declared = self.mentioned_at(expr).and_then(|symbol| symbol.place);
        self.report(
            Code::NotConstant,
            self.node(expr),
            format!("{what} must be a constant, but {reason}"),
        )
        .see(declared, "it is declared here");
    }
}
