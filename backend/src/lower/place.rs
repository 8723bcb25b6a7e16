//! Places (C's lvalues): where they are, and how they are read and written.
//!
//! A constant index or a member only changes the offset of an address. Other indices are scaled:
//!
//! ```before
//! struct Row { int id, cells[4]; };
//! int f(struct Row *row, long i) { return row[1].cells[i]; }
//! ```
//! ```after
//! function f(row: i64, i: i64) -> i32 {
//! B0:
//!   %2: i64 = mul i, 4L
//!   %3: i64 = offset row, %2
//!   %4 = load [%3 + 24]
//!   return %4
//! }
//! ```

use glassc_hir::typed::{ExprId, ExprKind, LocalId};
use glassc_hir::{Bits, Length, Symbol, Ty, TyKind, asm};

use super::abi::Shape;
use super::alignment::WELL_ALIGNED;
use super::bit_field::BitField;
use super::builder::{Sign, Volatile};
use super::leaves::access;
use super::{Lowerer, Mode, Value};
use crate::ir::{Address, Base, BinaryOp, GlobalInfo, Op, Operand, Reg};

#[derive(Clone, Copy)]
pub(super) enum Location {
    Register(Reg),
    Memory(Address),
    BitField(BitField),
    /// `sp`, `gp` or `tp`.
    Machine(asm::Register),
}

impl Location {
    /// A member of a struct, which is a bit-field if it has `bits`.
    pub(super) fn member(address: Address, bits: Option<Bits>, sign: Sign) -> Self {
        match bits {
            Some(bits) => Self::BitField(BitField {
                address,
                bits,
                sign,
            }),
            None => Self::Memory(address),
        }
    }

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
    pub(super) volatile: Volatile,
    /// The alignment that its loads and stores may count on.
    pub(super) align: u64,
}

impl<'a> Place<'a> {
    pub(super) fn new(location: Location, ty: &'a Ty) -> Self {
        let volatile = if ty.has_volatile_part() {
            Volatile::Yes
        } else {
            Volatile::No
        };
        Self {
            location,
            ty,
            volatile,
            align: WELL_ALIGNED,
        }
    }

    pub(super) fn size(self) -> u64 {
        self.ty.size().unwrap_or(0)
    }

    /// The alignment that it needs to be moved in the usual way.
    pub(super) fn needed_align(self) -> u64 {
        let align = if self.ty.is_scalar() {
            self.size()
        } else {
            self.ty.align()
        };
        align.min(WELL_ALIGNED)
    }

    fn is_misaligned(self) -> bool {
        matches!(self.location, Location::Memory(_))
            && self.size() > 0
            && self.align < self.needed_align()
    }
}

/// The highest index that an array allows.
#[derive(Clone, Copy)]
enum Bound {
    LastElement,
    /// Only the address is taken, as in `&a[length]`.
    OnePastEnd,
}

impl<'a> Lowerer<'a> {
    pub(super) fn place(&mut self, id: ExprId) -> Place<'a> {
        Place {
            align: self.align_of_place(id),
            ..self.locate(id)
        }
    }

    fn locate(&mut self, id: ExprId) -> Place<'a> {
        let body = self.body;
        let expr = &body[id];

        let address = match expr.kind {
            ExprKind::Local(local) if self.homes[local.index()].is_none() => {
                self.code.at(expr.node);
                self.outer_variable(local)
            }
            ExprKind::Local(local) => return self.local_place(local),
            ExprKind::CompoundLiteral(local, ref initializer) => {
                self.initialise(local, initializer);
                return self.local_place(local);
            }
            ExprKind::Member { base, field } => return self.member(base, field as usize, &expr.ty),
            ExprKind::Global(symbol) if let Some(register) = body.facts[symbol].register() => {
                return Place::new(Location::Machine(register), &expr.ty);
            }
            ExprKind::Global(symbol) => self.global_address(&body.facts[symbol]),
            ExprKind::String(ref bytes) => self.code.constant_bytes(bytes),
            ExprKind::Deref(pointer) => self.pointer_address(pointer),
            ExprKind::Index { .. } => self.element(id, Bound::LastElement),
            // A struct that a call or an operator gave.
            _ => self.value(id).address(),
        };
        Place::new(Location::Memory(address), &expr.ty)
    }

    pub(super) fn local_place(&self, local: LocalId) -> Place<'a> {
        let ty = &self.body[local].ty;
        Place {
            align: self.usable_align(ty.align(), 0),
            ..Place::new(self.home(local), ty)
        }
    }

    fn global_address(&mut self, symbol: &Symbol) -> Address {
        let linked = symbol
            .linked()
            .expect("a global has a name in the assembly");

        // The interpreter has one thread, so to it the variable is like any other.
        if symbol.is_thread_local() && self.mode == Mode::Plain {
            return self.thread_local_address(linked);
        }

        let global = self.code.global(GlobalInfo {
            name: linked.link.clone(),
            is_defined: linked.is_defined,
            is_read_only: symbol.ty.is_const() && !symbol.ty.has_volatile_part(),
            bytes: None,
        });

        if linked.never_returns {
            self.never_return.insert(global);
        }
        Address::new(Base::Global(global))
    }

    fn member(&mut self, base: ExprId, index: usize, ty: &'a Ty) -> Place<'a> {
        let record = self.body[base].ty.definition();
        let field = &record.expect("a member's record is complete").fields[index];

        let whole = self.locate(base);
        let address = self
            .code
            .displaced(whole.location.address(), field.offset as i64);
        let location = Location::member(address, field.bits, Sign::of(&field.ty));

        // The checker has given the member the qualifiers of its record.
        Place::new(location, ty)
    }

    /// `&place`, which may be just past the end of an array.
    pub(super) fn address_of(&mut self, place: ExprId) -> Address {
        match self.body[place].kind {
            ExprKind::Index { .. } => self.element(place, Bound::OnePastEnd),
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

    fn element(&mut self, id: ExprId, bound: Bound) -> Address {
        let ExprKind::Index {
            pointer,
            index,
            scale,
        } = self.body[id].kind
        else {
            unreachable!("it is an element")
        };
        let start = self.pointer_address(pointer);
        let index = self.value(index).scalar();
        self.code.at(self.body[id].node);

        if self.mode == Mode::Checked
            && let Some(length) = self.array_length(pointer)
        {
            let length = match bound {
                Bound::LastElement => length,
                Bound::OnePastEnd => length + 1,
            };
            self.code.push(Op::CheckIndex { index, length });
        } else {
            self.check_index_is_set(index);
        }
        self.indexed(start, index, scale)
    }

    /// `start + index * scale`.
    pub(super) fn indexed(&mut self, start: Address, index: Operand, scale: i64) -> Address {
        if let Some(index) = index.as_int() {
            return self.code.displaced(start, index.wrapping_mul(scale));
        }

        let bytes = self.code.immediate(BinaryOp::Mul, index, scale);
        let base = self.code.pointer(Address::new(start.base));
        let sum = self.code.binary(BinaryOp::Offset, base, bytes);
        Address {
            offset: start.offset,
            ..self.code.pointee(sum)
        }
    }

    /// The length of the array that decayed to `pointer`, if it can be trusted.
    fn array_length(&self, pointer: ExprId) -> Option<u64> {
        let body = self.body;
        let ExprKind::AddressOf {
            place,
            implicit: true,
        } = body[pointer].kind
        else {
            return None;
        };
        let array = &body[place];

        // The array at the end of a struct is often longer than it says.
        if let ExprKind::Member { base, field } = array.kind
            && let Some(record) = body[base].ty.definition()
            && (record.is_union || record.fields.len() == field as usize + 1)
        {
            return None;
        }

        match *array.ty.kind() {
            TyKind::Array(_, Length::Known(length @ 1..)) if !array.ty.has_variable_size() => {
                Some(length)
            }
            _ => None,
        }
    }

    pub(super) fn read(&mut self, place: Place<'_>) -> Value {
        let Place {
            location,
            ty,
            volatile,
            align,
        } = place;

        match (location, access(ty)) {
            (Location::Register(reg), _) => Value::Scalar(reg.into()),
            (Location::Machine(register), _) => Value::Scalar(self.read_machine(register)),
            _ if place.is_misaligned() => self.read_misaligned(place),
            (Location::Memory(address), Some(access)) => {
                Value::Scalar(self.code.load(address, access, volatile))
            }
            (Location::BitField(field), Some(access)) => {
                Value::Scalar(self.read_bit_field(field, align, access.ty(), volatile))
            }
            _ if ty.is_void() => Value::Void,
            _ if volatile == Volatile::Yes => {
                self.copy_to_scratch(location.address(), ty, volatile)
            }
            _ => Value::Memory(location.address()),
        }
    }

    /// The value of a place, safe from a later write to it.
    pub(super) fn snapshot(&mut self, place: Place<'_>) -> Value {
        match (place.location, self.read(place)) {
            (Location::Register(reg), Value::Scalar(src)) => {
                let ty = self.code.function.regs[reg].ty;
                let copy = self.code.compute(ty, |dst| Op::Copy { dst, src });
                Value::Scalar(copy.into())
            }
            (_, Value::Memory(address)) => self.copy_to_scratch(address, place.ty, Volatile::No),
            (_, value) => value,
        }
    }

    fn copy_to_scratch(&mut self, object: Address, ty: &Ty, volatile: Volatile) -> Value {
        let copy = self.code.scratch(ty.size().unwrap_or(0), ty.align());
        self.copy_object(copy, object, Shape::of(ty), volatile);
        Value::Memory(copy)
    }

    /// Returns the value that was written. For a bit-field it is not yet cut to the field's width.
    pub(super) fn write(&mut self, place: Place<'_>, value: Value) -> Value {
        let Place {
            location,
            ty,
            volatile,
            align,
        } = place;

        match location {
            Location::Register(reg) => {
                match self.mode {
                    Mode::Plain => self.code.assign(reg, value.scalar()),
                    Mode::Checked => self.code.assign_keeping_origin(reg, value.scalar()),
                }
                // The temporary that was to hold the value may be gone.
                return Value::Scalar(reg.into());
            }
            Location::Machine(register) => self.write_machine(register, value.scalar()),
            _ if place.is_misaligned() => self.write_misaligned(place, value),
            Location::Memory(address) => match access(ty) {
                Some(access) => self.code.store(address, access, value.scalar(), volatile),
                None => self.copy_object(address, value.address(), Shape::of(ty), volatile),
            },
            Location::BitField(field) => {
                self.write_bit_field(field, align, value.scalar(), volatile)
            }
        }
        value
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
