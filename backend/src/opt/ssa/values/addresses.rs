//! Moves the constants in an address outward, until they become the offset of the access. Then
//! `a[i]` and `a[i + 1]` share a base:
//!
//! ```text
//! j = add i, 1
//! bytes = mul j, 4                bytes = mul i, 4
//! p = offset a, bytes             base = offset a, bytes
//! x = load [p]                    x = load [base + 4]
//! ```

use super::{Shape, Values};
use crate::analysis::Expression::{AddressOf, Binary, Unary};
use crate::ir::BinaryOp::{self, Add, Mul, Offset, Sub};
use crate::ir::{Address, Base, Callee, Op, Operand, Reg, Type, UnaryOp};

/// An `int` index stays this far from wrapping, since no array comes so close to 2³¹ elements.
const SMALL_INDEX: i64 = 1 << 20;
/// How many instructions deep in an index a constant is looked for.
const INDEX_DEPTH: u32 = 6;
/// RISC-V's immediates lie in `-IMMEDIATE_LIMIT..IMMEDIATE_LIMIT`.
const IMMEDIATE_LIMIT: i64 = 2048;

/// A pointer or an index, written as `varying + constant`.
#[derive(Clone, Copy)]
struct Split {
    varying: Operand,
    constant: i64,
}

impl Split {
    fn new(varying: Operand, constant: i64) -> Self {
        Self { varying, constant }
    }
}

/// The instructions that compute pointers.
impl Values<'_> {
    /// `address [p + 8]` is `offset p, 8`.
    pub(super) fn simplify_address_of(&mut self, address: Address) -> Option<Operand> {
        let Base::Reg(pointer) = address.base else {
            return None;
        };
        Some(self.immediate(Offset, pointer.into(), address.offset.into()))
    }

    /// Simplifies `offset pointer, bytes`.
    pub(super) fn simplify_offset(
        &mut self,
        pointer: Operand,
        bytes: Operand,
        ty: Type,
    ) -> Option<Operand> {
        match (bytes.as_int(), self.shape) {
            (Some(bytes), _) => self.merge_constant_offsets(pointer, bytes, ty),
            (None, Shape::NormalForm) => self.move_constants_outward(pointer, bytes, ty),
            (None, Shape::Machine) => None,
        }
    }

    /// `(p + 4) + 8` is `p + 12`.
    fn merge_constant_offsets(
        &mut self,
        pointer: Operand,
        bytes: i64,
        ty: Type,
    ) -> Option<Operand> {
        if let Some(AddressOf(address)) = self.definition(pointer) {
            return Some(self.address_of(displaced(address, bytes)?, ty));
        }

        let first = self.defined_as(Offset, pointer)?;
        let sum = first.constant.wrapping_add(bytes);
        if first.constant == 0 || !self.may_be_immediate(sum) {
            return None;
        }
        Some(self.immediate(Offset, first.inner, sum))
    }

    /// `(p + 4) + (i + 8)` is `(p + i) + 12`.
    fn move_constants_outward(
        &mut self,
        pointer: Operand,
        index: Operand,
        ty: Type,
    ) -> Option<Operand> {
        let pointer = self.split_pointer(pointer, ty);
        let index = match self.split_index(index, INDEX_DEPTH) {
            Some(split) => split,
            None if pointer.constant != 0 => Split::new(index, 0),
            None => return None,
        };

        let base = self.binary(Offset, pointer.varying, index.varying);
        Some(self.immediate(Offset, base, pointer.constant.wrapping_add(index.constant)))
    }

    fn split_pointer(&mut self, pointer: Operand, ty: Type) -> Split {
        if let Some(offset) = self.defined_as(Offset, pointer) {
            return Split::new(offset.inner, offset.constant);
        }

        if let Some(AddressOf(address)) = self.definition(pointer)
            && address.offset != 0
        {
            let start = self.address_of(Address::new(address.base), ty);
            return Split::new(start, address.offset.into());
        }
        Split::new(pointer, 0)
    }

    /// Takes out the constant that is added somewhere inside an index, if there is one.
    fn split_index(&mut self, index: Operand, depth: u32) -> Option<Split> {
        let depth = depth.checked_sub(1)?;

        if let Some(sum) = self.defined_as(Add, index) {
            return Some(Split::new(sum.inner, sum.constant));
        }

        if let Some(product) = self.defined_as(Mul, index) {
            let factor = product.constant;
            let inner = self.split_index(product.inner, depth)?;
            let varying = self.immediate(Mul, inner.varying, factor);
            return Some(Split::new(varying, inner.constant.wrapping_mul(factor)));
        }

        match self.definition(index)? {
            Binary(op @ (Add | Sub), left, right) => self.split_sum(op, left, right, depth),
            Unary(UnaryOp::SignExtend, narrow, ty) => {
                let narrow = self.split_index(narrow, depth)?;
                if !(-SMALL_INDEX..SMALL_INDEX).contains(&narrow.constant) {
                    return None;
                }

                let varying = self.unary(UnaryOp::SignExtend, narrow.varying, ty);
                Some(Split::new(varying, narrow.constant))
            }
            _ => None,
        }
    }

    /// `(i + 1) - (j + 3)` is `(i - j) + -2`.
    fn split_sum(
        &mut self,
        op: BinaryOp,
        left: Operand,
        right: Operand,
        depth: u32,
    ) -> Option<Split> {
        let split_left = self.split_index(left, depth);
        let split_right = self.split_index(right, depth);
        if split_left.is_none() && split_right.is_none() {
            return None;
        }

        let left = split_left.unwrap_or(Split::new(left, 0));
        let right = split_right.unwrap_or(Split::new(right, 0));
        let constant = if op == Add {
            left.constant.wrapping_add(right.constant)
        } else {
            left.constant.wrapping_sub(right.constant)
        };

        let varying = self.binary(op, left.varying, right.varying);
        Some(Split::new(varying, constant))
    }

    fn address_of(&mut self, address: Address, ty: Type) -> Operand {
        self.compute(ty, |dst| Op::AddressOf { dst, address })
    }
}

/// The instructions that use pointers.
impl Values<'_> {
    /// Moves what is constant in a pointer into the access or the call that uses it.
    pub(super) fn fold_addresses(&mut self, op: &mut Op) {
        op.for_each_address_mut(|address| *address = self.folded_address(*address));

        // A call through a pointer to a known function is a direct call.
        if let Op::Call(call) = op
            && let Callee::Indirect(pointer) = call.callee
            && let Some(AddressOf(Address { base, offset: 0 })) = self.definition(pointer)
            && let Base::Global(global) = base
        {
            call.callee = Callee::Direct(global);
        }
    }

    fn folded_address(&mut self, address: Address) -> Address {
        let Base::Reg(pointer) = address.base else {
            return address;
        };

        if let Some(AddressOf(object)) = self.definition(pointer.into()) {
            return displaced(object, address.offset.into()).unwrap_or(address);
        }

        if let Some(offset) = self.defined_as(Offset, pointer.into())
            && let Operand::Reg(inner) = offset.inner
            && let Some(folded) = displaced(through(inner, address.offset), offset.constant)
        {
            if self.may_be_immediate(folded.offset.into()) {
                return folded;
            }

            // It needs a new base anyway, which the copies in an unrolled loop can then share.
            if !self.may_be_immediate(address.offset.into()) {
                return self.split_large_offset(inner, folded.offset);
            }
        }

        if self.may_be_immediate(address.offset.into()) {
            address
        } else {
            self.split_large_offset(pointer, address.offset)
        }
    }

    /// Keeps the low 12 bits of the offset, read as a signed number, and adds the rest to the base.
    fn split_large_offset(&mut self, pointer: Reg, offset: i32) -> Address {
        let whole = i64::from(offset);
        let low = (whole + IMMEDIATE_LIMIT).rem_euclid(2 * IMMEDIATE_LIMIT) - IMMEDIATE_LIMIT;

        match self.immediate(Offset, pointer.into(), whole - low) {
            Operand::Reg(base) => through(base, low as i32),
            Operand::Const(_) => through(pointer, offset),
        }
    }

    /// Whether the shape allows this constant in an addition or an access.
    pub(super) fn may_be_immediate(&self, constant: i64) -> bool {
        match self.shape {
            Shape::NormalForm => true,
            Shape::Machine => (-IMMEDIATE_LIMIT..IMMEDIATE_LIMIT).contains(&constant),
        }
    }
}

/// `[pointer + offset]`.
fn through(pointer: Reg, offset: i32) -> Address {
    let base = Base::Reg(pointer);
    Address { base, offset }
}

/// The address that lies `bytes` further on, unless its offset would overflow.
fn displaced(address: Address, bytes: i64) -> Option<Address> {
    let bytes = i32::try_from(bytes).ok()?;
    let offset = address.offset.checked_add(bytes)?;
    Some(Address { offset, ..address })
}
