//! Places: the expressions that can be assigned to, and how they are read and written.

use glassc_hir::typed::{ExprId, ExprKind, LocalId};
use glassc_hir::{Bits, Length, Ty, TyKind};

use super::abi::{self, Shape};
use super::{Lowerer, Mode, Value};
use crate::ir::{Address, Base, BinaryOp, Op, Operand, Reg, Type};

#[derive(Clone, Copy)]
pub(super) enum Location {
    Register(Reg),
    Memory(Address),
    /// A bit-field, and whether it is signed.
    Bits(Address, Bits, bool),
}

impl Location {
    pub(super) fn address(self) -> Address {
        let Self::Memory(address) = self else {
            unreachable!("what has an address escapes, or is no scalar")
        };
        address
    }
}

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) location: Location,
    pub(super) ty: &'a Ty,
    pub(super) volatile: bool,
}

impl<'a> Place<'a> {
    pub(super) fn new(location: Location, ty: &'a Ty) -> Self {
        Self {
            location,
            ty,
            volatile: ty.is_volatile(),
        }
    }
}

/// The integer that holds a bit-field's bytes, and the alignment with which they may be moved.
fn container(bits: Bits) -> (Type, u64) {
    (
        if bits.bytes > 4 { Type::I64 } else { Type::I32 },
        if bits.bytes.is_power_of_two() { 8 } else { 1 },
    )
}

impl<'a> Lowerer<'a> {
    pub(super) fn local_place(&self, local: LocalId) -> Place<'a> {
        Place::new(self.homes[local.index()], &self.body[local].ty)
    }

    pub(super) fn place(&mut self, id: ExprId) -> Place<'a> {
        let (body, expr) = (self.body, &self.body[id]);
        let address = match expr.kind {
            ExprKind::Local(local) => return self.local_place(local),
            ExprKind::CompoundLiteral(local, ref initializer) => {
                self.initialise(local, initializer);
                return self.local_place(local);
            }
            ExprKind::Global(symbol) => {
                let symbol = &body.facts[symbol];
                let linked = symbol
                    .linked()
                    .expect("a global has a name in the assembly");
                let global = self.code.global(
                    &linked.link,
                    linked.is_defined,
                    symbol.ty.is_const() && !symbol.ty.is_volatile(),
                );
                if linked.never_returns {
                    self.never_return.insert(global);
                }
                Address::new(Base::Global(global))
            }
            ExprKind::String(ref bytes) => self.code.constant_bytes(bytes),
            ExprKind::Deref(pointer) => self.pointer_address(pointer),
            ExprKind::Index { .. } => self.element(id, false),
            ExprKind::Member { base, field } => {
                let field = &body[base]
                    .ty
                    .definition()
                    .expect("a member's record is complete")
                    .fields[field as usize];
                let whole = self.place(base);
                let address = self
                    .code
                    .displaced(whole.location.address(), field.offset as i64);
                let location = field.bits.map_or(Location::Memory(address), |bits| {
                    Location::Bits(address, bits, field.ty.is_signed())
                });
                return Place {
                    location,
                    ty: &expr.ty,
                    volatile: whole.volatile || expr.ty.is_volatile(),
                };
            }
            // A struct that a call or an operator gave.
            _ => self.value(id).address(),
        };
        Place::new(Location::Memory(address), &expr.ty)
    }

    /// `&place`, which may be just past the end of an array.
    pub(super) fn address_of(&mut self, place: ExprId) -> Address {
        match self.body[place].kind {
            ExprKind::Index { .. } => self.element(place, true),
            _ => self.place(place).location.address(),
        }
    }

    /// Where a pointer points, without putting it in a register if it is a known address.
    pub(super) fn pointer_address(&mut self, pointer: ExprId) -> Address {
        match self.body[pointer].kind {
            ExprKind::AddressOf { place, .. } => self.place(place).location.address(),
            _ => {
                let value = self.value(pointer).scalar();
                self.code.pointee(value)
            }
        }
    }

    fn element(&mut self, id: ExprId, may_be_end: bool) -> Address {
        let ExprKind::Index {
            pointer,
            index,
            scale,
        } = self.body[id].kind
        else {
            unreachable!("it is an element")
        };
        let (start, index) = (self.pointer_address(pointer), self.value(index).scalar());
        self.code.at(self.body[id].node);
        if let Some(length) = self.checked_length(pointer) {
            self.code.push(Op::CheckIndex {
                index,
                length: length + u64::from(may_be_end),
            });
        }
        self.indexed(start, index, scale)
    }

    pub(super) fn indexed(&mut self, start: Address, index: Operand, scale: i64) -> Address {
        if let Some(index) = index.as_int() {
            return self.code.displaced(start, index.wrapping_mul(scale));
        }
        let (bytes, base) = (
            self.code.immediate(BinaryOp::Mul, index, scale),
            self.code.pointer(Address::new(start.base)),
        );
        let sum = self.code.binary(BinaryOp::Offset, base, bytes);
        Address {
            offset: start.offset,
            ..self.code.pointee(sum)
        }
    }

    /// The length of the array that decayed to `pointer`. A struct's last array is often longer than it says.
    fn checked_length(&self, pointer: ExprId) -> Option<u64> {
        let body = self.body;
        let (
            Mode::Checked,
            &ExprKind::AddressOf {
                place,
                implicit: true,
            },
        ) = (self.mode, &body[pointer].kind)
        else {
            return None;
        };
        let TyKind::Array(_, Length::Known(length @ 1..)) = *body[place].ty.kind() else {
            return None;
        };
        let is_trailing = matches!(body[place].kind, ExprKind::Member { base, field }
            if body[base].ty.definition().is_some_and(|it| it.is_union || it.fields.len() == field as usize + 1));
        (!is_trailing && !body[place].ty.has_variable_size()).then_some(length)
    }

    pub(super) fn read(
        &mut self,
        Place {
            location,
            ty,
            volatile,
        }: Place<'_>,
    ) -> Value {
        Value::Scalar(match (location, abi::access(ty)) {
            (Location::Register(reg), _) => reg.into(),
            (Location::Memory(address), Some(access)) => self.load(address, access, volatile),
            (Location::Bits(address, bits, is_signed), Some(access)) => {
                let (unit, align) = container(bits);
                let whole = self.load_bytes(address, bits.bytes.into(), align, unit, volatile);
                let field = self.extract(whole, bits.shift, bits.width, is_signed);
                self.code.resize(field, access.ty(), is_signed)
            }
            _ if ty.is_void() => return Value::Void,
            _ if volatile => {
                let copy = self.code.scratch(ty.size().unwrap_or(0), ty.align());
                self.copy_object(copy, location.address(), Shape::of(ty), true);
                return Value::Memory(copy);
            }
            _ => return Value::Memory(location.address()),
        })
    }

    /// The value of a place, safe from a later write to it.
    pub(super) fn snapshot(&mut self, place: Place<'_>) -> Value {
        match (place.location, self.read(place)) {
            (Location::Register(reg), Value::Scalar(src)) => Value::Scalar(
                self.code
                    .compute(self.code.function.regs[reg].ty, |dst| Op::Copy { dst, src })
                    .into(),
            ),
            (_, Value::Memory(address)) => {
                let copy = self
                    .code
                    .scratch(place.ty.size().unwrap_or(0), place.ty.align());
                self.copy_object(copy, address, Shape::of(place.ty), false);
                Value::Memory(copy)
            }
            (_, value) => value,
        }
    }

    /// Returns where the value can be had from now on. For a bit-field it is still to be cut to width.
    pub(super) fn write(
        &mut self,
        Place {
            location,
            ty,
            volatile,
        }: Place<'_>,
        value: Value,
    ) -> Value {
        match (location, abi::access(ty)) {
            (Location::Register(reg), _) => {
                self.code
                    .assign(reg, value.scalar(), self.mode == Mode::Checked);
                return Value::Scalar(reg.into());
            }
            (Location::Memory(address), Some(access)) => {
                self.code.push(Op::Store {
                    value: value.scalar(),
                    access,
                    address,
                    volatile,
                });
            }
            (Location::Memory(address), None) => {
                self.copy_object(address, value.address(), Shape::of(ty), volatile)
            }
            (Location::Bits(address, bits, _), _) => {
                let ((unit, align), mask) =
                    (container(bits), (u64::MAX >> (64 - bits.width)) as i64);
                let field = self.code.resize(value.scalar(), unit, false);
                let field = self.code.immediate(BinaryOp::And, field, mask);
                let field = self.code.immediate(BinaryOp::Shl, field, bits.shift.into());
                let old = self.load_bytes(address, bits.bytes.into(), align, unit, volatile);
                let others = self
                    .code
                    .immediate(BinaryOp::And, old, !(mask << bits.shift));
                let new = self.code.binary(BinaryOp::Or, others, field);
                self.store_bytes(address, bits.bytes.into(), align, new, volatile);
            }
        }
        value
    }

    /// The `width` bits of `whole` from bit `shift` up, as a number.
    pub(super) fn extract(
        &mut self,
        whole: Operand,
        shift: u8,
        width: u8,
        is_signed: bool,
    ) -> Operand {
        let spare = i64::from(self.code.function.type_of(whole).bits()) - i64::from(width);
        let top = self
            .code
            .immediate(BinaryOp::Shl, whole, spare - i64::from(shift));
        self.code.immediate(
            if is_signed {
                BinaryOp::Shr
            } else {
                BinaryOp::ShrUnsigned
            },
            top,
            spare,
        )
    }
}
