//! What is known before the program runs: the bytes of static objects, addresses, and elements of `const` arrays.

use std::sync::Arc;

use super::Checker;
use crate::typed::{
    AddressBase, BinaryOp, Datum, DatumKind, ExprId, ExprKind, InitPart, Initializer,
};
use crate::{Code, SymbolKind, Ty, Value};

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

    fn append_part(
        &self,
        &InitPart {
            offset,
            bits,
            value,
        }: &InitPart,
        data: &mut Vec<Datum>,
    ) -> Option<()> {
        let (ty, end) = (&self.body[value].ty, self.extent(data));
        let mut number = |offset, bytes, bits| match data.last_mut() {
            _ if bits == 0 => {}
            // Bit-fields share bytes.
            Some(Datum {
                offset: at,
                kind:
                    DatumKind::Number {
                        bytes: 1,
                        bits: shared,
                    },
            }) if (*at, bytes) == (offset, 1) => *shared |= bits,
            // Another member of the same union was given first.
            _ if offset < end => {}
            _ => data.push(Datum {
                offset,
                kind: DatumKind::Number { bytes, bits },
            }),
        };
        let constant = self.body.constant(value).map(|value| value.bits(ty));
        let address = constant
            .is_none()
            .then(|| self.static_address(value))
            .flatten();
        match (
            constant.or(address
                .as_ref()
                .filter(|(base, _)| base.is_none())
                .map(|(_, at)| *at as u128)),
            bits,
        ) {
            (Some(all), Some(field)) => {
                let all = (all & ((1 << field.width) - 1)) << field.shift;
                (0..u64::from(field.bytes))
                    .for_each(|byte| number(offset + byte, 1, (all >> (8 * byte)) as u64 & 0xff));
            }
            (Some(all), None) => {
                let bytes = ty.size()?.min(8);
                (0..ty.size()? / bytes).for_each(|half| {
                    number(
                        offset + 8 * half,
                        bytes as u8,
                        (all >> (64 * half)) as u64 & (u64::MAX >> (64 - 8 * bytes)),
                    )
                });
            }
            (None, None) if ty.is_scalar() => {
                let (base, at) = address?;
                data.push(Datum {
                    offset,
                    kind: DatumKind::Address(Box::new((base?, at))),
                });
            }
            (None, _) => self.append_copy(value, offset, data)?,
        }
        Some(())
    }

    /// GNU C lets a compound literal initialise a static struct.
    fn append_copy(&self, value: ExprId, offset: u64, data: &mut Vec<Datum>) -> Option<()> {
        match &self.body[value].kind {
            ExprKind::Global(id) => {
                data.extend(self.symbol(*id).table.as_ref()?.iter().map(|it| Datum {
                    offset: it.offset + offset,
                    kind: it.kind.clone(),
                }));
                Some(())
            }
            ExprKind::CompoundLiteral(_, inner) => inner.parts.iter().try_for_each(|it| {
                self.append_part(
                    &InitPart {
                        offset: it.offset + offset,
                        ..*it
                    },
                    data,
                )
            }),
            _ => None,
        }
    }

    /// The offset at which `data` ends.
    pub(super) fn extent(&self, data: &[Datum]) -> u64 {
        data.last().map_or(0, |last| match last.kind {
            DatumKind::Number { bytes, .. } => last.offset + u64::from(bytes),
            DatumKind::Address(_) => last.offset + self.types.target.word_bytes(),
        })
    }

    /// The value of an address constant: a symbol or a string, or else nothing, and an offset from it.
    pub(super) fn static_address(&self, mut expr: ExprId) -> Option<(Option<AddressBase>, i64)> {
        let integer = |expr| Some(self.body.constant(expr)?.as_int()? as i64);
        let (mut offset, mut is_place) = (0i64, false);
        loop {
            let ty = &self.body[expr].ty;
            if !is_place && (ty.size() != Some(self.types.target.word_bytes()) || ty.is_float()) {
                return None;
            }
            if let Some(value) = integer(expr).filter(|_| !is_place) {
                return Some((None, offset.wrapping_add(value)));
            }
            let step;
            (expr, step, is_place) = match (&self.body[expr].kind, is_place) {
                (ExprKind::Global(id), true) => {
                    return Some((
                        Some(AddressBase::Symbol(self.symbol(*id).linked()?.link.clone())),
                        offset,
                    ));
                }
                (ExprKind::String(bytes), true) => {
                    return Some((Some(AddressBase::String(bytes.clone())), offset));
                }
                (&ExprKind::Member { base, .. }, true) => {
                    (base, self.field(expr)?.offset as i64, true)
                }
                (&ExprKind::Deref(pointer), true) => (pointer, 0, false),
                (
                    &ExprKind::Index {
                        pointer,
                        index,
                        scale,
                    },
                    true,
                )
                | (
                    &ExprKind::Offset {
                        pointer,
                        index,
                        scale,
                    },
                    false,
                ) => (pointer, integer(index)?.wrapping_mul(scale), false),
                (&ExprKind::AddressOf { place, .. }, false) => (place, 0, true),
                (&ExprKind::Convert { operand, .. }, false) => (operand, 0, false),
                (&ExprKind::Binary(BinaryOp::Add, left, right), false) => {
                    (left, integer(right)?, false)
                }
                (&ExprKind::Binary(BinaryOp::Subtract, left, right), false) => {
                    (left, integer(right)?.wrapping_neg(), false)
                }
                (&ExprKind::Conditional(test, then, otherwise), false) => (
                    if self.body.constant(test)?.is_true() {
                        then
                    } else {
                        otherwise
                    },
                    0,
                    false,
                ),
                _ => return None,
            };
            offset = offset.wrapping_add(step);
        }
    }

    /// An element of a SysY `const` array at constant indices that are all in range.
    pub(super) fn constant_element<'k>(
        &'k self,
        mut element: &'k ExprKind,
        ty: &Ty,
    ) -> Option<Value> {
        let mut offset = 0;
        let table = loop {
            let &ExprKind::Index {
                pointer,
                index,
                scale,
            } = element
            else {
                return None;
            };
            let ExprKind::AddressOf {
                place: array,
                implicit: true,
            } = self.body[pointer].kind
            else {
                return None;
            };
            let at = u64::try_from(self.body.constant(index)?.as_int()?)
                .ok()?
                .checked_mul(scale as u64)?;
            offset += Some(at).filter(|&at| Some(at) < self.body[array].ty.size())?;
            element = &self.body[array].kind;
            if let Some(symbol) = self.mentioned_at(array) {
                break symbol.table.as_ref()?;
            }
        };
        let word = |offset| match table
            .binary_search_by_key(&offset, |datum| datum.offset)
            .map(|found| &table[found].kind)
        {
            Ok(DatumKind::Number { bits, .. }) => Some(u128::from(*bits)),
            Ok(DatumKind::Address(_)) => None,
            Err(_) => Some(0),
        };
        Some(Value::from_bits(
            word(offset)?
                | if ty.size() == Some(16) {
                    word(offset + 8)? << 64
                } else {
                    0
                },
            ty,
        ))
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
