//! The layout of structs and unions by the RISC-V psABI.

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use crate::{Place, Ty};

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
    pub shift: u8,
    pub width: u8,
    pub bytes: u8,
}

/// What uses of a struct or a union ask about its members, so that none has to go through them all.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Members {
    /// The position of the field that has each name, or of the anonymous member that holds it.
    pub(crate) positions: FxHashMap<Name, usize>,
    /// Whether a member is `const`, at any depth.
    pub(crate) has_const: bool,
}

/// A member before it has an offset.
pub(crate) struct Member {
    pub(crate) name: Option<Name>,
    pub(crate) ty: Ty,
    pub(crate) width: Option<u8>,
    pub(crate) align: Option<u64>,
    pub(crate) packed: bool,
    pub(crate) place: Place,
}

impl Record {
    /// `pack` limits the alignment of each member. `None` if the size does not fit in 63 bits.
    pub(crate) fn lay_out(
        is_union: bool,
        members: Vec<Member>,
        least_align: u64,
        pack: Option<u64>,
    ) -> Option<Self> {
        // Positions are in bits.
        let (mut fields, mut align, mut next, mut end) = (Vec::new(), least_align, 0u128, 0u128);
        for Member {
            name,
            ty,
            width,
            align: asked,
            packed,
            place,
        } in members
        {
            let own_align = if packed { 1 } else { ty.align() }
                .max(asked.unwrap_or(1))
                .min(pack.unwrap_or(u64::MAX));
            let (unit, mut start) = (
                u128::from(ty.size().unwrap_or(0)) * 8,
                if is_union { 0 } else { next },
            );
            let (offset, bits) = match width {
                None => {
                    start = start.next_multiple_of(u128::from(own_align) * 8);
                    (start, None)
                }
                Some(0) => (start.next_multiple_of(unit), None),
                Some(width) if packed || pack.is_some() => {
                    let shift = (start % 8) as u8;
                    (
                        start / 8 * 8,
                        Some(Bits {
                            shift,
                            width,
                            bytes: (shift + width).div_ceil(8),
                        }),
                    )
                }
                Some(width) => {
                    start = start.next_multiple_of(asked.map_or(1, |asked| u128::from(asked) * 8));
                    if start % unit + u128::from(width) > unit {
                        start = start.next_multiple_of(unit);
                    }
                    (
                        start / unit * unit,
                        Some(Bits {
                            shift: (start % unit) as u8,
                            width,
                            bytes: (unit / 8) as u8,
                        }),
                    )
                }
            };
            next = if width == Some(0) {
                offset
            } else {
                start + width.map_or(unit, u128::from)
            };
            end = end.max(next);
            if name.is_some() || width.is_none() {
                align = align.max(own_align);
            }
            if width != Some(0) {
                fields.push(Field {
                    name,
                    ty,
                    offset: (offset / 8) as u64,
                    bits,
                    place,
                });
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

    /// The fields that have names, those of anonymous members included, with their offsets in this record.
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
