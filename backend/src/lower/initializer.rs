//! Initialisers of local variables. The checker has flattened each into parts with offsets.
//!
//! What no part gives is cleared first, and then the parts are stored:
//!
//! ```before
//! int f(int n) { int a[3] = { n, [2] = 7 }; return a[1]; }
//! ```
//! ```after
//! function f(n) -> i32 {
//!   slot a, 12 align 4
//! B0:
//!   store [a + 4], 0
//!   store [a], n
//!   store [a + 8], 7
//!   %1 = load [a + 4]
//!   return %1
//! }
//! ```

use std::ops::Range;
use std::sync::Arc;

use glassc_hir::typed::{ExprKind, InitPart, Initializer, LocalId};
use rustc_hash::FxHashMap;

use super::abi::Shape;
use super::builder::{Sign, Volatile};
use super::memory::{Chunk, align_at};
use super::place::{Location, Place};
use super::{Anchor, Lowerer, Mode, Value};
use crate::ir::{Address, Op, Operand};

/// An initialiser of this many constants is copied from read-only data.
const MANY_CONSTANTS: usize = 32;
/// That data may have this many bytes for each constant. More would be mostly zeros.
const IMAGE_BYTES_PER_CONSTANT: u64 = 16;
/// The alignment that such data is sure to have.
const IMAGE_ALIGN: u64 = 4;

impl Lowerer<'_> {
    pub(super) fn initialise(&mut self, id: LocalId, initializer: &Initializer) {
        let local = &self.body[id];
        let place = self.local_place(id);
        self.hoist(Anchor::Initializer(id));
        self.code.at(local.node);

        if place.ty.is_scalar() {
            let value = match initializer.parts.last() {
                Some(part) => self.value(part.value),
                None => self.constant(0, place.ty),
            };
            self.code.at(local.node);
            self.write(place, value);
        } else if place.volatile == Volatile::Yes && self.mode == Mode::Plain {
            self.initialise_volatile(place, &initializer.parts);
        } else {
            self.set_writable(id, true);
            self.initialise_aggregate(place, local.align, &initializer.parts);
            self.set_writable(id, false);
        }
    }

    /// Clearing the gaps could write a member twice, or be dropped. So the value is made elsewhere.
    fn initialise_volatile(&mut self, object: Place<'_>, parts: &[InitPart]) {
        let align = object.ty.align();
        let address = self.code.aligned_scratch(object.size(), align);
        let draft = Place {
            location: Location::Memory(address),
            volatile: Volatile::No,
            ..object
        };

        self.initialise_aggregate(draft, align, parts);
        self.write(object, Value::Memory(address));
    }

    fn initialise_aggregate(&mut self, object: Place<'_>, align: u64, parts: &[InitPart]) {
        let start = object.location.address();
        let size = object.size();
        if let Some(image) = self.image(parts, size) {
            let from = self.code.constant_bytes(&image);
            self.code.push(Op::CopyMemory {
                to: start,
                from,
                size,
                align: align_at(align, IMAGE_ALIGN),
            });
            return;
        }

        self.clear_gaps(object, align, &self.gaps(parts, size));

        // `[first ... last] = value` gives one expression to many parts, and evaluates it once.
        let mut values = FxHashMap::default();
        for part in parts {
            let address = self.code.displaced(start, part.offset as i64);
            let value = *values
                .entry(part.value)
                .or_insert_with(|| self.value(part.value));
            self.store_part(object, part, address, value);
        }
    }

    fn store_part(&mut self, object: Place<'_>, part: &InitPart, address: Address, value: Value) {
        let expr = &self.body[part.value];
        self.code.at(expr.node);

        if let ExprKind::String(_) = expr.kind {
            self.code.push(Op::CopyMemory {
                to: address,
                from: value.address(),
                size: self.part_size(part).min(object.size() - part.offset),
                align: align_at(expr.ty.align().min(object.align), part.offset),
            });
            return;
        }

        // The sign of a bit-field matters only when it is read.
        let location = Location::member(address, part.bits, Sign::Unsigned);
        let place = Place {
            location,
            ty: &expr.ty,
            volatile: object.volatile,
            align: self.usable_align(object.align, part.offset),
        };
        self.write(place, value);
    }

    fn part_size(&self, part: &InitPart) -> u64 {
        let expr = &self.body[part.value];
        let size = expr.ty.size().unwrap_or(0);
        if let ExprKind::String(bytes) = &expr.kind {
            size.min(bytes.len() as u64)
        } else {
            size
        }
    }

    /// The bytes of an object that is mostly given, and all in constants.
    fn image(&self, parts: &[InitPart], size: u64) -> Option<Arc<[u8]>> {
        if parts.len() < MANY_CONSTANTS || size > IMAGE_BYTES_PER_CONSTANT * parts.len() as u64 {
            return None;
        }

        let mut image = vec![0; size as usize];
        for part in parts {
            if part.bits.is_some() {
                return None;
            }
            let constant = self.body.constant(part.value)?;
            let bytes = constant.bits(&self.body[part.value].ty).to_le_bytes();
            let size = self.part_size(part) as usize;
            image[part.offset as usize..][..size].copy_from_slice(&bytes[..size]);
        }
        Some(image.into())
    }

    /// The ranges of bytes that no part overwrites. A bit-field fills no byte.
    fn gaps(&self, parts: &[InitPart], size: u64) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let mut covered = 0;
        for part in parts.iter().filter(|part| part.bits.is_none()) {
            if part.offset > covered {
                gaps.push(covered..part.offset);
            }
            covered = covered.max(part.offset + self.part_size(part));
        }

        if size > covered {
            gaps.push(covered..size);
        }
        gaps
    }

    /// Zeroes the gaps, and perhaps more of the object.
    fn clear_gaps(&mut self, object: Place<'_>, align: u64, gaps: &[Range<u64>]) {
        let start = object.location.address();

        if let Some(scalars) = self.few_scalars(Shape::of(object.ty)) {
            for Chunk { offset, access } in scalars {
                let end = offset + access.bytes();
                if gaps.iter().any(|gap| gap.start < end && offset < gap.end) {
                    let address = self.code.displaced(start, offset as i64);
                    let zero = Operand::int(access.ty(), 0);
                    self.code.store(address, access, zero, object.volatile);
                }
            }
        } else if let (Some(first), Some(last)) = (gaps.first(), gaps.last()) {
            // One wide clear is cheaper than several narrow ones.
            let align = align_at(align, 0);
            let from = first.start - first.start % u64::from(align);
            let address = self.code.displaced(start, from as i64);
            self.code.push(Op::Clear {
                address,
                size: last.end - from,
                align,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
