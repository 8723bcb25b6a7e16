//! Bit-fields. A read shifts the field to the top of a register and back down, which extends it.
//! A write loads the bytes around the field, replaces its bits, and stores them again.
//!
//! ```before
//! struct Flags { int low : 3, middle : 5; };
//! int get(struct Flags *flags) { return flags->middle; }
//! void set(struct Flags *flags, int n) { flags->middle = n; }
//! ```
//! ```after
//! function get(flags: i64) -> i32 {
//! B0:
//!   %1 = load [flags]
//!   %2 = shl %1, 24
//!   %3 = shr %2, 27
//!   return %3
//! }
//! function set(flags: i64, n) {
//! B0:
//!   %2 = and n, 31
//!   %3 = shl %2, 3
//!   %4 = load [flags]
//!   %5 = and %4, -249
//!   %6 = or %5, %3
//!   store [flags], %6
//!   return
//! }
//! ```

use glassc_hir::{Bits, Ty};

use super::builder::{Sign, Volatile};
use super::{Lowerer, Value};
use crate::ir::{Address, BinaryOp, Operand, Type};

#[derive(Clone, Copy)]
pub(super) struct BitField {
    /// The start of the bytes that hold it.
    pub(super) address: Address,
    pub(super) bits: Bits,
    pub(super) sign: Sign,
}

impl BitField {
    /// The integer that its bytes are loaded into.
    fn container(self) -> Type {
        if self.bits.bytes > 4 {
            Type::I64
        } else {
            Type::I32
        }
    }

    /// The alignment with which its bytes may be moved, if their start has `usable`.
    fn align(self, usable: u64) -> u64 {
        if self.bits.bytes.is_power_of_two() {
            usable
        } else {
            1
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn read_bit_field(
        &mut self,
        field: BitField,
        align: u64,
        ty: Type,
        volatile: Volatile,
    ) -> Operand {
        let whole = self.load_container(field, align, volatile);
        let value = self.extract(whole, field.bits.shift, field.bits.width, field.sign);
        self.code.resize(value, ty, field.sign)
    }

    pub(super) fn write_bit_field(
        &mut self,
        field: BitField,
        align: u64,
        value: Operand,
        volatile: Volatile,
    ) {
        let Bits {
            shift,
            width,
            bytes,
        } = field.bits;
        let mask = (u64::MAX >> (64 - width)) as i64;

        let resized = self.code.resize(value, field.container(), Sign::Unsigned);
        let masked = self.code.immediate(BinaryOp::And, resized, mask);
        let shifted = self.code.immediate(BinaryOp::Shl, masked, shift.into());

        let old = self.load_container(field, align, volatile);
        let others = self.code.immediate(BinaryOp::And, old, !(mask << shift));
        let new = self.code.binary(BinaryOp::Or, others, shifted);
        self.store_bytes(
            field.address,
            bytes.into(),
            field.align(align),
            new,
            volatile,
        );
    }

    fn load_container(&mut self, field: BitField, align: u64, volatile: Volatile) -> Operand {
        let size = field.bits.bytes.into();
        self.load_bytes(
            field.address,
            size,
            field.align(align),
            field.container(),
            volatile,
        )
    }

    /// The `width` bits of `whole` from bit `shift` up, as a number.
    pub(super) fn extract(&mut self, whole: Operand, shift: u8, width: u8, sign: Sign) -> Operand {
        let other_bits = i64::from(self.code.function.type_of(whole).bits()) - i64::from(width);
        let bits_above = other_bits - i64::from(shift);
        let shift_right = match sign {
            Sign::Signed => BinaryOp::Shr,
            Sign::Unsigned => BinaryOp::ShrUnsigned,
        };

        let at_top = self.code.immediate(BinaryOp::Shl, whole, bits_above);
        self.code.immediate(shift_right, at_top, other_bits)
    }

    /// Wraps a result into the range of `ty`, if that is as narrow as some bit-field.
    pub(super) fn wrap(&mut self, value: Value, ty: &Ty) -> Value {
        match ty.bit_width() {
            Some(width) => Value::Scalar(self.extract(value.scalar(), 0, width, Sign::of(ty))),
            None => value,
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
