//! The callee's side of a call: parameters, `return` and `va_arg`.
//!
//! A struct that arrives in registers is put together in the frame:
//!
//! ```before
//! struct Point { double x, y; };
//! double abscissa(struct Point point) { return point.x; }
//! ```
//! ```after
//! function abscissa(%0: f64, %1: f64) -> f64 {
//!   slot point, 16 align 8
//! B0:
//!   store [point], %0
//!   store [point + 8], %1
//!   %2: f64 = load [point]
//!   return %2
//! }
//! ```

use glassc_hir::Ty;
use glassc_hir::typed::{ExprId, LocalId};
use smallvec::{SmallVec, smallvec};

use super::abi::{ArgumentKind, Convention, Passing, STACK_ALIGN, Shape};
use super::builder::Volatile;
use super::place::{Location, Place};
use super::{Lowerer, Value};
use crate::ir::{Access, Address, Base, BinaryOp, Operand, Reg, Type};

impl<'a> Lowerer<'a> {
    /// Gives the function its signature, and moves each parameter to its home.
    pub(super) fn receive_parameters(&mut self) {
        let source = self.source;
        let mut convention = Convention::new(&self.options.machine);
        self.code.function.variadic = source.variadic;

        let results = &mut self.code.function.results;
        match convention.result(Shape::of(&source.result)) {
            Passing::Scalar(ty) => results.push(ty),
            Passing::Pieces { pieces, .. } => results.extend(pieces.iter().map(|piece| piece.ty)),
            Passing::Reference { .. } => {
                let pointer = self.new_parameter(self.code.word);
                self.result_address = Some(Address::new(Base::Reg(pointer)));
            }
        }

        if self.procedure.has_static_link() {
            convention.argument(Shape::Scalar(self.code.word), ArgumentKind::Named);
            self.receive_static_link();
        }
        for (local, passed_type) in &source.parameters {
            let passing = convention.argument(Shape::of(passed_type), ArgumentKind::Named);
            self.code.at(self.body[*local].node);
            self.receive(*local, passed_type, passing);
        }
        self.code.at(source.name);
    }

    /// In an old-style definition, `passed_type` may be wider than the parameter's own type.
    fn receive(&mut self, local: LocalId, passed_type: &Ty, passing: Passing) {
        let place = self.local_place(local);
        let word = self.code.word;

        match (passing, place.location) {
            (Passing::Scalar(_), Location::Register(reg))
                if passed_type.matches_unqualified(place.ty) =>
            {
                self.code.function.parameters.push(reg);
            }
            (Passing::Scalar(ty), _) => {
                let passed = Value::Scalar(self.new_parameter(ty).into());
                let converted = self.convert(passed, passed_type, place.ty);
                self.write(place, converted);
            }
            (Passing::Pieces { pieces, padding }, home) => {
                for _ in 0..padding {
                    self.new_parameter(word);
                }
                for piece in &pieces {
                    let reg = self.new_parameter(piece.ty);
                    self.store_piece(home.address(), piece, reg);
                }
            }
            // gcc aligns its copy no further than the stack, and nested functions look in the record.
            (Passing::Reference { align, .. }, home)
                if align > STACK_ALIGN || self.body.is_captured(local) =>
            {
                let copy = Address::new(Base::Reg(self.new_parameter(word)));
                self.copy_object(home.address(), copy, Shape::of(passed_type), Volatile::No);
            }
            (Passing::Reference { .. }, home) => self.adopt_copy(local, home.address()),
        }
    }

    /// Makes the caller's copy the home of a parameter. Its old home then takes no room.
    fn adopt_copy(&mut self, local: LocalId, old_home: Address) {
        let pointer = self.new_parameter(self.code.word);
        self.code.function.regs[pointer].variable = self.variable(local);
        self.homes[local.index()] = Some(Location::Memory(Address::new(Base::Reg(pointer))));

        if let Base::Slot(slot) = old_home.base {
            self.code.function.slots[slot].size = 0;
            self.code.function.slots[slot].variable = None;
        }
    }

    fn new_parameter(&mut self, ty: Type) -> Reg {
        let reg = self.code.function.temporary(ty);
        self.code.function.parameters.push(reg);
        reg
    }

    /// What `return` hands back in registers.
    pub(super) fn returned(&mut self, expr: ExprId) -> SmallVec<[Operand; 2]> {
        let shape = Shape::of(&self.source.result);
        let mut operands = smallvec![];
        if let Shape::Void = shape {
            self.effect(expr);
            return operands;
        }

        let value = self.value(expr);
        if let Passing::Pieces { pieces, .. } = Convention::new(&self.options.machine).result(shape)
        {
            for piece in &pieces {
                operands.push(self.load_piece(value.address(), piece));
            }
        } else if let Some(result) = self.result_address {
            self.copy_object(result, value.address(), shape, Volatile::No);
        } else {
            operands.push(value.scalar());
        }
        operands
    }

    /// `va_arg`. A `va_list` points at the next argument, and each takes whole words.
    pub(super) fn next_argument(&mut self, list: Place<'a>, ty: &'a Ty) -> Value {
        let word = self.code.word;
        let size = ty.size().unwrap_or(0);
        let is_reference = size > 2 * word.bytes();
        let align = Shape::of(ty).argument_align(word, ArgumentKind::Variadic);

        let mut start = self.snapshot(list).scalar();
        if !is_reference && align > word.bytes() {
            start = self.code.align_up(start, align);
        }

        let taken = if is_reference {
            word.bytes()
        } else {
            size.next_multiple_of(word.bytes())
        };
        let step = self.code.word_constant(taken as i64);
        let next = self.code.binary(BinaryOp::Offset, start, step);
        self.write(list, Value::Scalar(next));

        let mut address = self.code.pointee(start);
        if is_reference {
            let copy = self.code.load(address, Access::Whole(word), Volatile::No);
            address = self.code.pointee(copy);
        }
        self.read(Place::new(Location::Memory(address), ty))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
