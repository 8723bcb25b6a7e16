//! Reading `const` variables and strings before the program runs.
//!
//! In SysY an element of a `const` array is a constant everywhere. gcc takes any part of a `const` variable for one
//! in the initialiser of a static object: `static int area = width * box.sides[1];`.

use std::ops::Range;

use super::Checker;
use super::addresses::StaticAddress;
use crate::typed::{Datum, DatumKind, ExprId, ExprKind};
use crate::{NodeId, Ty, Value};

#[derive(Clone, Copy)]
enum Contents<'a> {
    /// What is not zero.
    Data(&'a [Datum]),
    String(&'a [u8]),
}

/// Where an expression lies in an object whose contents are known.
struct ConstantPlace<'a> {
    contents: Contents<'a>,
    offset: u64,
}

impl Checker<'_> {
    /// Adds an element, a member or a `*`, with its value if that is known.
    pub(super) fn add_place(&mut self, kind: ExprKind, ty: Ty, node: NodeId) -> ExprId {
        let place = self.add(kind, ty, node);
        self.fold(place, self.stored_number(place));
        place
    }

    pub(super) fn is_constant_object(&self, expr: ExprId) -> bool {
        self.constant_place(expr).is_some()
    }

    fn constant_place(&self, mut expr: ExprId) -> Option<ConstantPlace<'_>> {
        if !self.folds_const || self.body[expr].ty.is_volatile() {
            return None;
        }

        let target = |pointer: ExprId| match self.body[pointer].kind {
            ExprKind::AddressOf { place, .. } => Some(place),
            _ => None,
        };
        let mut offset = 0;
        let contents = loop {
            match self.body[expr].kind {
                ExprKind::Global(id) => break Contents::Data(self.symbol(id).table.as_ref()?),
                ExprKind::Local(id) => break Contents::Data(self.local_tables.get(&id)?),
                ExprKind::String(ref bytes) if !self.is_sysy() => break Contents::String(bytes),
                ExprKind::Deref(pointer) => expr = target(pointer)?,
                ExprKind::Member { base, .. } => {
                    offset += self.field(expr)?.offset;
                    expr = base;
                }
                ExprKind::Index {
                    pointer,
                    index,
                    scale,
                } => {
                    let index = u64::try_from(self.body.constant(index)?.as_int()?).ok()?;
                    let start = index.checked_mul(scale as u64)?;
                    expr = target(pointer)?;
                    if start >= self.body[expr].ty.size()? {
                        return None;
                    }
                    offset += start;
                }
                _ => return None,
            }
        };
        Some(ConstantPlace { contents, offset })
    }

    fn end_of(&self, datum: &Datum) -> u64 {
        datum.offset
            + match datum.kind {
                DatumKind::Number { bytes, .. } => bytes.into(),
                DatumKind::Address(_) => self.types.target.word_bytes(),
            }
    }

    /// The data that have a byte in `range`.
    fn overlapping<'d>(&self, data: &'d [Datum], range: Range<u64>) -> &'d [Datum] {
        let rest = &data[data.partition_point(|datum| self.end_of(datum) <= range.start)..];
        &rest[..rest.partition_point(|datum| datum.offset < range.end)]
    }

    /// `None` if a byte belongs to an address.
    fn bytes_in(&self, contents: Contents<'_>, range: Range<u64>) -> Option<Vec<u8>> {
        let data = match contents {
            Contents::Data(data) => data,
            Contents::String(bytes) => {
                return Some(
                    bytes
                        .get(range.start as usize..range.end as usize)?
                        .to_vec(),
                );
            }
        };

        let byte_at = |offset| match self.overlapping(data, offset..offset + 1).first() {
            None => Some(0),
            Some(datum) => match datum.kind {
                DatumKind::Number { bits, .. } => {
                    Some((bits >> (8 * (offset - datum.offset))) as u8)
                }
                DatumKind::Address(_) => None,
            },
        };
        range.map(byte_at).collect()
    }

    fn stored_number(&self, expr: ExprId) -> Option<Value> {
        let ty = &self.body[expr].ty;
        let size = ty.size().filter(|_| ty.is_scalar())?;
        let ConstantPlace { contents, offset } = self.constant_place(expr)?;
        let Some(bits) = self.field(expr).and_then(|field| field.bits) else {
            let bytes = self.bytes_in(contents, offset..offset + size)?;
            return Some(Value::from_bytes(&bytes, ty));
        };

        let first = offset + u64::from(bits.shift / 8);
        let end = offset + u64::from((bits.shift + bits.width).div_ceil(8));
        let bytes = self.bytes_in(contents, first..end)?;
        let all = crate::constant::little_endian(&bytes);
        let own = (all >> (bits.shift % 8)) & ((1 << bits.width) - 1);
        Some(Value::from_bits(own, ty))
    }

    /// The address that the place `expr` holds. It is as wide as a pointer.
    pub(super) fn stored_address(&self, expr: ExprId) -> Option<StaticAddress> {
        if let Some(Value::Int(number)) = self.stored_number(expr) {
            let offset = number as i64;
            return Some(StaticAddress { base: None, offset });
        }

        let [
            Datum {
                kind: DatumKind::Address(address),
                ..
            },
        ] = &self.stored_data(expr)?[..]
        else {
            return None;
        };
        Some(StaticAddress {
            base: Some(address.0.clone()),
            offset: address.1,
        })
    }

    /// What the place `expr` holds, with offsets from its own start.
    pub(super) fn stored_data(&self, expr: ExprId) -> Option<Vec<Datum>> {
        let place = self.constant_place(expr)?;
        let Contents::Data(data) = place.contents else {
            return None;
        };
        let end = place.offset + self.body[expr].ty.size()?;

        // A datum reaches out of the place only if another member of a union was given.
        let moved = |datum: &Datum| {
            let offset = datum.offset.checked_sub(place.offset)?;
            let kind = datum.kind.clone();
            (self.end_of(datum) <= end).then_some(Datum { offset, kind })
        };
        self.overlapping(data, place.offset..end)
            .iter()
            .map(moved)
            .collect()
    }
}
