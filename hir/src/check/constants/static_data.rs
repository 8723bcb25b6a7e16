//! The bytes of static objects. Only what is not zero is kept, so a huge array costs little.
//!
//! ```text
//! struct { int a, b; char *p; } s = {0, 7, "x"};      offset 4: the 4 bytes of 7
//!                                                     offset 8: the address of "x"
//! ```

use std::sync::Arc;

use crate::check::Checker;
use crate::typed::{Datum, DatumKind, ExprKind, InitPart, Initializer};
use crate::{Bits, TyKind};

/// The most bytes that one datum holds. A wider number takes several.
const DATUM_BYTES: u64 = 8;

impl Checker<'_> {
    /// The bytes that an initialiser gives, if all its parts are constants.
    ///
    /// With `needed_as`, the first part that is not a constant is reported.
    pub(crate) fn static_data(
        &mut self,
        initializer: &Initializer,
        needed_as: Option<&str>,
    ) -> Option<Arc<[Datum]>> {
        let mut data = Vec::new();

        for part in &initializer.parts {
            if self.append_part(part, &mut data).is_none() {
                if let Some(what) = needed_as
                    && !self.is_broken(part.value)
                {
                    self.report_not_constant(part.value, what);
                }
                return None;
            }
        }
        Some(data.into())
    }

    /// `None` if the part is not a constant.
    fn append_part(&self, part: &InitPart, data: &mut Vec<Datum>) -> Option<()> {
        let ty = &self.body[part.value].ty;

        // A run of numbers in a table.
        if let (ExprKind::String(bytes), TyKind::Array(element, _)) =
            (&self.body[part.value].kind, ty.kind())
        {
            append_elements(data, part.offset, element.size()?, bytes);
            return Some(());
        }

        // A whole struct, which is copied from a `const` variable.
        if !ty.is_scalar() {
            for mut datum in self.stored_data(part.value)? {
                datum.offset += part.offset;
                data.push(datum);
            }
            return Some(());
        }

        let number = match self.needed_constant(part.value) {
            Some(constant) => constant.bits(ty),
            None => {
                let address = self.static_address(part.value)?;
                match address.base {
                    None => address.offset as u128,
                    // The linker cannot write an address into a bit-field.
                    Some(_) if part.bits.is_some() => return None,
                    Some(base) => {
                        let kind = DatumKind::Address(Box::new((base, address.offset)));
                        data.push(Datum {
                            offset: part.offset,
                            kind,
                        });
                        return Some(());
                    }
                }
            }
        };

        match part.bits {
            Some(field) => append_bit_field(data, part.offset, field, number),
            None => append_number(data, part.offset, ty.size()?, number),
        }
        Some(())
    }
}

/// Appends numbers of `size` bytes each, which lie side by side.
fn append_elements(data: &mut Vec<Datum>, offset: u64, size: u64, bytes: &[u8]) {
    let elements = bytes.chunks(size as usize);
    data.reserve(elements.len() + 1);

    for (index, element) in (0..).zip(elements) {
        let add_byte = |number: u128, &byte: &u8| number << 8 | u128::from(byte);
        let number = element.iter().rev().fold(0, add_byte);
        append_number(data, offset + index * size, size, number);
    }
}

/// Appends the low `size` bytes of `number`, but for the words that are zero.
fn append_number(data: &mut Vec<Datum>, offset: u64, size: u64, number: u128) {
    let bytes = size.min(DATUM_BYTES);
    let mask = u64::MAX >> (u64::from(u64::BITS) - 8 * bytes);

    for start in (0..size).step_by(bytes as usize) {
        let bits = (number >> (8 * start)) as u64 & mask;
        if bits != 0 {
            let kind = DatumKind::Number {
                bytes: bytes as u8,
                bits,
            };
            data.push(Datum {
                offset: offset + start,
                kind,
            });
        }
    }
}

/// Appends a bit-field byte by byte, since it may share its first byte with the field before it.
fn append_bit_field(data: &mut Vec<Datum>, offset: u64, field: Bits, number: u128) {
    let mask = (1 << field.width) - 1;
    let placed = (number & mask) << field.shift;

    for (offset, byte) in (offset..).zip(placed.to_le_bytes()) {
        if let Some(last) = data.last_mut()
            && last.offset == offset
            && let DatumKind::Number { bits, .. } = &mut last.kind
        {
            *bits |= u64::from(byte);
        } else {
            append_number(data, offset, 1, byte.into());
        }
    }
}
