//! The layout of structs and unions, by the rules of the RISC-V psABI.
//!
//! ```c
//! struct example {    // 12 bytes, aligned to 4
//!     char c;         // byte 0
//!     int n;          // bytes 4 to 7: each member starts at a multiple of its alignment
//!     int low : 3;    // bits 0 to 2 of the `int` at byte 8
//!     int high : 5;   // bits 3 to 7 of the same `int`
//! };
//! ```
//!
//! A bit-field's *unit* is the aligned piece of memory, of its type's size, in which it starts.
//! `pack` is the limit on alignment that `#pragma pack` sets.

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use super::Ty;
use crate::ids::Place;

/// The definition of a struct or a union. Its size and alignment are in bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct Record {
    pub is_union: bool,
    /// Bit-fields of width zero are left out.
    pub fields: Vec<Field>,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// `None` for an anonymous struct or union, and for a bit-field that only pads.
    pub name: Option<Name>,
    pub ty: Ty,
    pub offset: u64,
    pub bits: Option<Bits>,
    pub place: Place,
}

/// A bit-field lies in the `bytes` bytes at its field's offset, read as one little-endian number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// The number of bits below the field.
    pub shift: u8,
    pub width: u8,
    pub bytes: u8,
}

/// An index of a record's members, so that a use of the record need not go through them all.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Members {
    /// The position of the field that has each name, or of the anonymous member that holds it.
    pub(crate) positions: FxHashMap<Name, usize>,
    /// Whether a member is `const`, at any depth.
    pub(crate) has_const: bool,
    /// The same for `volatile`.
    pub(crate) has_volatile: bool,
}

/// A member before it has an offset.
pub(crate) struct Member {
    pub(crate) name: Option<Name>,
    pub(crate) ty: Ty,
    /// For a bit-field, its number of bits.
    pub(crate) width: Option<u8>,
    /// The alignment that an attribute asks for.
    pub(crate) align: Option<u64>,
    pub(crate) packed: bool,
    pub(crate) place: Place,
}

impl Record {
    /// Gives each member its offset. Returns `None` if the size does not fit in 63 bits.
    pub(crate) fn lay_out(
        is_union: bool,
        members: Vec<Member>,
        least_align: u64,
        pack: Option<u64>,
    ) -> Option<Self> {
        let mut fields = Vec::new();
        let mut align = least_align;
        // The end of the members so far, in bits.
        let mut end = 0u128;

        for member in members {
            let free = if is_union { 0 } else { end };
            let start = member.first_bit(free, pack);
            end = end.max(start + member.width.map_or(member.type_bits(), u128::from));

            // A bit-field that only pads does not align its record.
            if member.name.is_some() || member.width.is_none() {
                align = align.max(member.alignment(pack));
            }
            if member.width != Some(0) {
                fields.push(member.into_field(start, pack));
            }
        }

        let size = i64::try_from(end.div_ceil(8).next_multiple_of(align.into())).ok()?;
        Some(Self {
            is_union,
            fields,
            size: size as u64,
            align,
        })
    }

    /// The fields that have names, those of anonymous members included, with their offsets in this
    /// record.
    pub fn named_fields(&self) -> Vec<Field> {
        let mut all = Vec::new();
        self.append_named_fields(0, &mut all);
        all
    }

    fn append_named_fields(&self, start: u64, all: &mut Vec<Field>) {
        for field in &self.fields {
            let offset = start + field.offset;
            match (&field.name, field.ty.definition()) {
                (Some(_), _) => all.push(Field {
                    offset,
                    ..field.clone()
                }),
                (None, Some(inner)) => inner.append_named_fields(offset, all),
                (None, None) => {}
            }
        }
    }
}

impl Member {
    fn type_bits(&self) -> u128 {
        u128::from(self.ty.size().unwrap_or(0)) * 8
    }

    /// For a bit-field, gcc lets `#pragma pack` overrule `packed`.
    fn alignment(&self, pack: Option<u64>) -> u64 {
        let is_packed = self.packed && !(self.width.is_some() && pack.is_some());
        let natural = if is_packed { 1 } else { self.ty.align() };
        natural
            .max(self.align.unwrap_or(1))
            .min(pack.unwrap_or(u64::MAX))
    }

    /// Whether a bit-field may lie across two units of its type's size.
    fn may_straddle(&self, pack: Option<u64>) -> bool {
        self.packed || pack.is_some()
    }

    /// Where the member starts, if the bits from `free` on are not taken.
    fn first_bit(&self, free: u128, pack: Option<u64>) -> u128 {
        let aligned = |bytes: u64| free.next_multiple_of(u128::from(bytes) * 8);
        let unit = self.type_bits();
        let width = match self.width {
            None => return aligned(self.alignment(pack)),
            Some(0) => return free.next_multiple_of(unit),
            Some(width) => u128::from(width),
        };

        let start = match self.align {
            Some(asked) => aligned(asked.min(pack.unwrap_or(u64::MAX))),
            None => free,
        };
        let would_straddle = start % unit + width > unit;
        if would_straddle && !self.may_straddle(pack) {
            start.next_multiple_of(unit)
        } else {
            start
        }
    }

    fn into_field(self, start: u128, pack: Option<u64>) -> Field {
        // A bit-field is read with its whole unit, or else with only the bytes that it touches.
        let is_in_unit = self.width.is_some() && !self.may_straddle(pack);
        let unit = if is_in_unit { self.type_bits() } else { 8 };
        let shift = (start % unit) as u8;
        let bits = self.width.map(|width| Bits {
            shift,
            width,
            bytes: (shift + width).next_multiple_of(unit as u8) / 8,
        });

        Field {
            name: self.name,
            ty: self.ty,
            offset: ((start - u128::from(shift)) / 8) as u64,
            bits,
            place: self.place,
        }
    }
}
