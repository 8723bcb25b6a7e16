//! Reading `const` variables and strings before the program runs.
//!
//! In SysY an element of a `const` array is a constant everywhere. gcc takes any part of a `const`
//! variable for a constant in the initialiser of a static object:
//!
//! ```c
//! const struct { int depth, sides[2]; } box = {1, {2, 3}};
//! int area = box.sides[0] * box.sides[1];
//! ```
//!
//! The symbol `box` keeps its bytes. Reading `box.sides[1]` adds up the offset, which is 8, and
//! takes the four bytes that lie there.

use std::ops::Range;

use super::addresses::StaticAddress;
use crate::check::Checker;
use crate::constant::little_endian;
use crate::typed::{Datum, DatumKind, ExprId, ExprKind};
use crate::{Bits, NodeId, Ty, Value};

#[derive(Clone, Copy)]
enum Contents<'a> {
    /// The parts that are not zero, in order.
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
    pub(crate) fn add_place(&mut self, kind: ExprKind, ty: Ty, node: NodeId) -> ExprId {
        let place = self.add(kind, ty, node);
        self.fold(place, self.stored_number(place));
        place
    }

    pub(crate) fn is_constant_object(&self, expr: ExprId) -> bool {
        self.constant_place(expr).is_some()
    }

    /// Walks from a place out to the object that holds it. `None` unless its contents are known.
    fn constant_place(&self, mut expr: ExprId) -> Option<ConstantPlace<'_>> {
        if !self.folds_const || self.body[expr].ty.is_volatile() {
            return None;
        }

        let mut offset = 0;
        let contents = loop {
            match self.body[expr].kind {
                ExprKind::Global(id) => break Contents::Data(self.symbol(id).table.as_ref()?),
                ExprKind::Local(id) => break Contents::Data(self.local_tables.get(&id)?),
                ExprKind::String(ref bytes) if !self.is_sysy() => break Contents::String(bytes),
                ExprKind::Deref(pointer) => expr = self.place_behind(pointer)?,
                ExprKind::Member { base, .. } => {
                    offset += self.field(expr)?.offset;
                    expr = base;
                }
                ExprKind::Index {
                    pointer,
                    index,
                    scale,
                } => {
                    expr = self.place_behind(pointer)?;
                    offset += self.element_offset(expr, index, scale)?;
                }
                _ => return None,
            }
        };
        Some(ConstantPlace { contents, offset })
    }

    /// The `place` of a pointer that is `&place`, or an array that has decayed.
    fn place_behind(&self, pointer: ExprId) -> Option<ExprId> {
        match self.body[pointer].kind {
            ExprKind::AddressOf { place, .. } => Some(place),
            _ => None,
        }
    }

    /// Where an element starts in `array`, if its index is a constant and in bounds.
    fn element_offset(&self, array: ExprId, index: ExprId, scale: i64) -> Option<u64> {
        let index = u64::try_from(self.body.constant(index)?.as_int()?).ok()?;
        let start = index.checked_mul(scale as u64)?;
        (start < self.body[array].ty.size()?).then_some(start)
    }

    /// The number that the place `expr` holds.
    fn stored_number(&self, expr: ExprId) -> Option<Value> {
        let ty = &self.body[expr].ty;
        let size = ty.size().filter(|_| ty.is_scalar())?;
        let place = self.constant_place(expr)?;

        if let Some(bits) = self.field(expr).and_then(|field| field.bits) {
            return Some(Value::from_bits(self.stored_bits(&place, bits)?, ty));
        }
        let bytes = self.bytes_in(place.contents, place.offset..place.offset + size)?;
        Some(Value::from_bytes(&bytes, ty))
    }

    /// The bits of a bit-field, moved down to bit 0.
    fn stored_bits(&self, place: &ConstantPlace, field: Bits) -> Option<u128> {
        let first = place.offset + u64::from(field.shift / 8);
        let end = place.offset + u64::from((field.shift + field.width).div_ceil(8));
        let bytes = self.bytes_in(place.contents, first..end)?;

        let mask = (1 << field.width) - 1;
        Some((little_endian(&bytes) >> (field.shift % 8)) & mask)
    }

    /// The address that the place `expr` holds. The place is as wide as a pointer.
    pub(super) fn stored_address(&self, expr: ExprId) -> Option<StaticAddress> {
        if let Some(Value::Int(number)) = self.stored_number(expr) {
            let offset = number as i64;
            return Some(StaticAddress { base: None, offset });
        }

        let [only] = &self.stored_data(expr)?[..] else {
            return None;
        };
        let DatumKind::Address(address) = &only.kind else {
            return None;
        };

        let (base, offset) = &**address;
        Some(StaticAddress {
            base: Some(base.clone()),
            offset: *offset,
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

    /// `None` if a byte belongs to an address.
    fn bytes_in(&self, contents: Contents<'_>, range: Range<u64>) -> Option<Vec<u8>> {
        match contents {
            Contents::Data(data) => range.map(|offset| self.byte_at(data, offset)).collect(),
            Contents::String(bytes) => {
                let wanted = bytes.get(range.start as usize..range.end as usize)?;
                Some(wanted.to_vec())
            }
        }
    }

    fn byte_at(&self, data: &[Datum], offset: u64) -> Option<u8> {
        let Some(datum) = self.overlapping(data, offset..offset + 1).first() else {
            return Some(0);
        };

        match datum.kind {
            DatumKind::Number { bits, .. } => Some((bits >> (8 * (offset - datum.offset))) as u8),
            DatumKind::Address(_) => None,
        }
    }

    /// The data that have a byte in `range`.
    fn overlapping<'d>(&self, data: &'d [Datum], range: Range<u64>) -> &'d [Datum] {
        let rest = &data[data.partition_point(|datum| self.end_of(datum) <= range.start)..];
        &rest[..rest.partition_point(|datum| datum.offset < range.end)]
    }

    fn end_of(&self, datum: &Datum) -> u64 {
        let size = match datum.kind {
            DatumKind::Number { bytes, .. } => bytes.into(),
            DatumKind::Address(_) => self.types.target.word_bytes(),
        };
        datum.offset + size
    }
}
