//! Moving bytes: loads and stores of any size, and copies of objects.
//!
//! An integer of an odd size, or with too little alignment, is moved in several chunks:
//!
//! ```before
//! struct Colour { unsigned char red, green, blue; };
//! struct Colour get(struct Colour *colour) { return *colour; }
//! ```
//! ```after
//! function get(colour: i64) -> i64 {
//! B0:
//!   %1 = load.u8 [colour]
//!   %2: i64 = zext %1
//!   %3 = load.u8 [colour + 1]
//!   %4: i64 = zext %3
//!   %5: i64 = shl %4, 8L
//!   %6: i64 = or %2, %5
//!   %7 = load.u8 [colour + 2]
//!   %8: i64 = sext %7
//!   %9: i64 = shl %8, 16L
//!   %10: i64 = or %6, %9
//!   return %10
//! }
//! ```

use super::abi::{STACK_ALIGN, Shape};
use super::builder::{Sign, Volatile};
use super::leaves::{access, leaves};
use super::{Lowerer, Mode};
use crate::ir::{Access, Address, BinaryOp, Op, Operand, Type};

/// Objects of up to this many scalars are copied and cleared one by one, so that the optimiser can
/// follow them.
const FEW_SCALARS: usize = 8;

/// The part of an object that one load or store moves.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub(super) offset: u64,
    pub(super) access: Access,
}

impl Chunk {
    pub(super) fn end(self) -> u64 {
        self.offset + self.access.bytes()
    }
}

impl Lowerer<'_> {
    /// Reads up to 8 bytes as the low part of a little-endian integer, and touches no other.
    pub(super) fn load_bytes(
        &mut self,
        start: Address,
        size: u64,
        align: u64,
        ty: Type,
        volatile: Volatile,
    ) -> Operand {
        let mut whole = None;
        for Chunk { offset, access } in chunks(size, align) {
            let address = self.code.displaced(start, offset as i64);
            let chunk = self.code.load(address, access, volatile);

            // Only the last chunk may set the bits above it.
            let is_last = offset + access.bytes() == size;
            let sign = if is_last {
                Sign::Signed
            } else {
                Sign::Unsigned
            };
            let chunk = self.code.resize(chunk, ty, sign);
            let chunk = self.code.immediate(BinaryOp::Shl, chunk, 8 * offset as i64);

            whole = match whole {
                Some(lower) => Some(self.code.binary(BinaryOp::Or, lower, chunk)),
                None => Some(chunk),
            };
        }
        whole.unwrap_or(Operand::int(ty, 0))
    }

    /// Writes the low `size` bytes of `whole`.
    pub(super) fn store_bytes(
        &mut self,
        start: Address,
        size: u64,
        align: u64,
        whole: Operand,
        volatile: Volatile,
    ) {
        for Chunk { offset, access } in chunks(size, align) {
            let address = self.code.displaced(start, offset as i64);
            let chunk = self
                .code
                .immediate(BinaryOp::ShrUnsigned, whole, 8 * offset as i64);
            let chunk = self.code.resize(chunk, access.ty(), Sign::Unsigned);
            self.code.store(address, access, chunk, volatile);
        }
    }

    pub(super) fn copy_object(
        &mut self,
        to: Address,
        from: Address,
        shape: Shape<'_>,
        volatile: Volatile,
    ) {
        let Shape::Memory {
            size: size @ 1..,
            align,
            ..
        } = shape
        else {
            return;
        };
        if volatile == Volatile::Yes && self.mode == Mode::Plain {
            self.copy_volatile(to, from, shape, align);
            return;
        }

        let Some(scalars) = self.few_scalars(shape) else {
            let align = align_at(align, 0);
            self.code.push(Op::CopyMemory {
                to,
                from,
                size,
                align,
            });
            return;
        };

        for chunk in scalars {
            self.copy_chunk(to, from, chunk, volatile);
        }
    }

    pub(super) fn copy_chunk(
        &mut self,
        to: Address,
        from: Address,
        chunk: Chunk,
        volatile: Volatile,
    ) {
        let Chunk { offset, access } = chunk;
        let destination = self.code.displaced(to, offset as i64);
        let source = self.code.displaced(from, offset as i64);

        let value = self.code.load(source, access, volatile);
        self.code.store(destination, access, value, volatile);
    }

    /// The scalars of a small object, if each is aligned and none is a bit-field.
    pub(super) fn few_scalars(&self, shape: Shape<'_>) -> Option<Vec<Chunk>> {
        // Checked code moves objects whole, since a member may well have no value yet.
        if self.mode == Mode::Checked {
            return None;
        }
        let Shape::Memory { size, align, ty } = shape else {
            return None;
        };
        let Some(ty) = ty else {
            return Some(chunks(size, self.code.word.bytes()).collect());
        };

        // Many small scalars are moved faster as a few words.
        let limit = (size as usize / 4).clamp(4, FEW_SCALARS);
        let mut scalars = Vec::new();
        for leaf in leaves(ty, limit)? {
            if leaf.is_bit_field || u64::from(align_at(align, leaf.offset)) < leaf.size {
                return None;
            }
            scalars.push(Chunk {
                offset: leaf.offset,
                access: access(leaf.ty)?,
            });
        }
        Some(scalars)
    }
}

/// Cuts `size` bytes into the widest accesses that `align` allows.
pub(super) fn chunks(size: u64, align: u64) -> impl Iterator<Item = Chunk> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let access = match (size - offset).min(align) {
            0 => return None,
            1 => Access::U8,
            2 | 3 => Access::U16,
            4..8 => Access::Whole(Type::I32),
            _ => Access::Whole(Type::I64),
        };

        let chunk = Chunk { offset, access };
        offset += access.bytes();
        Some(chunk)
    })
}

/// The alignment of what lies `offset` bytes into an object.
pub(super) fn align_at(align: u64, offset: u64) -> u8 {
    1 << (align | offset | STACK_ALIGN).trailing_zeros()
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
