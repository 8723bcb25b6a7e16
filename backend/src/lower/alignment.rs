//! `-mstrict-align`: a member of a packed struct is moved in pieces that are each aligned. Many
//! small cores trap on any other access.
//!
//! ```before
//! // -mstrict-align
//! struct __attribute__((packed)) Header { char kind; unsigned short length; };
//! int length(struct Header *header) { return header->length; }
//! ```
//! ```after
//! function length(header: i64) -> i32 {
//! B0:
//!   %1 = load.u8 [header + 1]
//!   %2 = load.u8 [header + 2]
//!   %3 = shl %2, 8
//!   %4 = or %1, %3
//!   return %4
//! }
//! ```
//!
//! As in gcc, a pointer is trusted to be aligned as its type says.

use glassc_hir::typed::{ExprId, ExprKind};

use super::abi::Shape;
use super::builder::Volatile;
use super::leaves::access;
use super::memory::align_at;
use super::place::Place;
use super::{Lowerer, Mode, Value};
use crate::ir::{Access, Address, Op, Operand, Type, UnaryOp};

/// No load or store needs more.
pub(super) const WELL_ALIGNED: u64 = 16;

impl Lowerer<'_> {
    /// The alignment that loads and stores may count on, at `offset` in an object of `align`.
    pub(super) fn usable_align(&self, align: u64, offset: u64) -> u64 {
        // The interpreter and the warnings follow whole values.
        if self.options.is_strictly_aligned && self.mode == Mode::Plain {
            align_at(align, offset).into()
        } else {
            WELL_ALIGNED
        }
    }

    /// The same as [`Self::usable_align`], for the object that an expression names.
    pub(super) fn align_of_place(&self, id: ExprId) -> u64 {
        if !self.options.is_strictly_aligned {
            return WELL_ALIGNED;
        }

        let expr = &self.body[id];
        match expr.kind {
            ExprKind::Member { base, field } => {
                let record = self.body[base].ty.definition();
                let offset = record.map_or(0, |record| record.fields[field as usize].offset);
                self.usable_align(self.align_of_place(base), offset)
            }
            ExprKind::Deref(pointer) | ExprKind::Index { pointer, .. } => {
                self.usable_align(self.align_of_pointee(pointer), expr.ty.align())
            }
            _ => self.usable_align(expr.ty.align(), 0),
        }
    }

    /// An array in a packed struct is no better aligned for being reached as `*(array + 1)`.
    fn align_of_pointee(&self, pointer: ExprId) -> u64 {
        match self.body[pointer].kind {
            ExprKind::AddressOf { place, .. } => self.align_of_place(place),
            ExprKind::Offset { pointer, scale, .. } => {
                self.usable_align(self.align_of_pointee(pointer), scale.unsigned_abs())
            }
            _ => WELL_ALIGNED,
        }
    }

    /// Reads a place that is misaligned. An aggregate is copied to where it is aligned.
    pub(super) fn read_misaligned(&mut self, place: Place<'_>) -> Value {
        let address = place.location.address();
        if let Some(access) = access(place.ty) {
            return Value::Scalar(self.load_aligned_to(
                address,
                access,
                place.align,
                place.volatile,
            ));
        }

        let copy = self.code.scratch(place.size(), place.needed_align());
        self.copy_in_pieces(copy, address, place);
        Value::Memory(copy)
    }

    pub(super) fn write_misaligned(&mut self, place: Place<'_>, value: Value) {
        let address = place.location.address();
        match access(place.ty) {
            Some(access) => {
                self.store_aligned_to(address, access, place.align, value.scalar(), place.volatile);
            }
            None => self.copy_in_pieces(address, value.address(), place),
        }
    }

    fn copy_in_pieces(&mut self, to: Address, from: Address, misaligned: Place<'_>) {
        if misaligned.volatile == Volatile::Yes {
            self.copy_volatile(to, from, Shape::of(misaligned.ty), misaligned.align);
            return;
        }

        self.code.push(Op::CopyMemory {
            to,
            from,
            size: misaligned.size(),
            align: align_at(misaligned.align, 0),
        });
    }

    /// Loads a scalar in pieces of at most `align` bytes.
    pub(super) fn load_aligned_to(
        &mut self,
        address: Address,
        access: Access,
        align: u64,
        volatile: Volatile,
    ) -> Operand {
        if align >= access.bytes() {
            return self.code.load(address, access, volatile);
        }

        let bits = self.load_bytes(address, access.bytes(), align, bits_type(access), volatile);
        match access {
            Access::I16 => self.narrow(bits, access),
            Access::Whole(ty) if ty.is_float() => self.code.unary(UnaryOp::Reinterpret, bits, ty),
            _ => bits,
        }
    }

    /// Stores a scalar in pieces of at most `align` bytes.
    pub(super) fn store_aligned_to(
        &mut self,
        address: Address,
        access: Access,
        align: u64,
        mut value: Operand,
        volatile: Volatile,
    ) {
        if align >= access.bytes() {
            self.code.store(address, access, value, volatile);
            return;
        }

        if access.ty().is_float() {
            value = self
                .code
                .unary(UnaryOp::Reinterpret, value, bits_type(access));
        }
        self.store_bytes(address, access.bytes(), align, value, volatile);
    }
}

/// The integer type that holds the bits of an access.
fn bits_type(access: Access) -> Type {
    if access.bytes() > 4 {
        Type::I64
    } else {
        Type::I32
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
