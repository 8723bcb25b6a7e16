//! Atomic operations on a value of any type. They become calls of libatomic, which instruction
//! selection replaces where it can.
//!
//! A value of 1, 2, 4 or 8 bytes travels as an unsigned integer. The last argument is the memory
//! order:
//!
//! ```before
//! void set(_Atomic float *shared, float x) { *shared = x; }
//! ```
//! ```after
//! function set(shared: i64, x: f32) {
//! B0:
//!   %2 = bits x
//!   call @__atomic_store_4(shared, %2, 5)
//!   return
//! }
//! ```
//!
//! A value of another size stays in memory, and the call takes its size and its address.

use glassc_hir::Ty;
use glassc_hir::atomic::{Operation, Order, SizedFunction, Update};
use glassc_hir::typed::{ExprId, ExprKind};

use super::abi::Shape;
use super::builder::{Comparison, Volatile};
use super::call::Argument;
use super::leaves::access;
use super::place::{Location, Place};
use super::{Lowerer, Value};
use crate::ir::{Access, Address, BinaryOp, Operand, Test, Type, UnaryOp};

/// The object of an atomic operation.
#[derive(Clone, Copy)]
pub(super) struct Atomic<'t> {
    pub(super) pointer: Operand,
    pub(super) ty: &'t Ty,
}

impl Atomic<'_> {
    fn size(self) -> u64 {
        self.ty.size().unwrap_or(0)
    }

    /// The unsigned integer of its size, if there is one.
    fn carrier(self) -> Option<Access> {
        match self.size() {
            1 => Some(Access::U8),
            2 => Some(Access::U16),
            4 => Some(Access::Whole(Type::I32)),
            8 => Some(Access::Whole(Type::I64)),
            _ => None,
        }
    }
}

/// The value of an object before and after a change.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) old: Value,
    pub(super) new: Value,
}

pub(super) fn order_operand(order: Order) -> Operand {
    Operand::int(Type::I32, order as i64)
}

impl Lowerer<'_> {
    /// The value of a call, if the checker has made it for an atomic builtin.
    pub(super) fn atomic_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: &[ExprId],
    ) -> Option<Value> {
        let body = self.body;
        let operation = self.atomic_operation(callee)?;
        let values: Vec<_> = arguments
            .iter()
            .map(|&argument| self.value(argument))
            .collect();
        self.code.at(body[id].node);

        let typed_like = match operation {
            Operation::Store => arguments[1],
            Operation::CompareExchange => arguments[2],
            _ => id,
        };
        let object = Atomic {
            pointer: values[0].scalar(),
            ty: &body[typed_like].ty,
        };

        let order = values[values.len() - 1].scalar();
        Some(match operation {
            Operation::Load => self.access_atomically(operation, object, None, order),
            Operation::Store | Operation::Exchange => {
                self.access_atomically(operation, object, Some(values[1]), order)
            }
            Operation::Fetch(update) => self.fetch_and_update(update, object, values[1], order),
            Operation::CompareExchange => {
                let expected = self.code.pointee(values[1].scalar());
                let orders = [values[3].scalar(), order];
                Value::Scalar(self.compare_exchange_unaligned(object, expected, values[2], orders))
            }
        })
    }

    fn atomic_operation(&self, callee: ExprId) -> Option<Operation> {
        let ExprKind::AddressOf { place, .. } = self.body[callee].kind else {
            return None;
        };
        let ExprKind::Global(symbol) = self.body[place].kind else {
            return None;
        };

        // A function that the program declares has a place in the text.
        let symbol = &self.body.facts[symbol];
        Operation::of_typed_function(&symbol.name).filter(|_| symbol.place.is_none())
    }

    /// Any operation but a compare-and-exchange. It gives the old value, unless it is a store.
    pub(super) fn access_atomically(
        &mut self,
        operation: Operation,
        object: Atomic<'_>,
        operand: Option<Value>,
        order: Operand,
    ) -> Value {
        let gives_old = operation != Operation::Store;
        let mut arguments = vec![object.pointer];
        arguments.extend(operand.map(|operand| self.carried(object, operand)));

        let Some(carrier) = object.carrier() else {
            let old = gives_old.then(|| self.code.scratch(object.size(), object.ty.align()));
            arguments.extend(old.map(|old| self.code.pointer(old)));
            arguments.push(order);

            self.call_libatomic(operation, object, arguments, Shape::Void);
            return old.map_or(Value::Void, Value::Memory);
        };

        arguments.push(order);
        if !gives_old {
            return self.call_libatomic(operation, object, arguments, Shape::Void);
        }
        let old = self.call_libatomic(operation, object, arguments, Shape::Scalar(carrier.ty()));
        self.unpacked(object, old.scalar())
    }

    /// Gives the old value.
    pub(super) fn fetch_and_update(
        &mut self,
        update: Update,
        object: Atomic<'_>,
        operand: Value,
        order: Operand,
    ) -> Value {
        if object.carrier().is_some() {
            return self.access_atomically(Operation::Fetch(update), object, Some(operand), order);
        }

        let change = self.change_in_loop(object, order, |this, old| {
            this.updated_int128(update, old, operand)
        });
        change.old
    }

    fn updated_int128(&mut self, update: Update, old: Value, operand: Value) -> Value {
        let op = match update {
            Update::Add => BinaryOp::Add,
            Update::Subtract => BinaryOp::Sub,
            Update::And | Update::Nand => BinaryOp::And,
            Update::Or => BinaryOp::Or,
            Update::Xor => BinaryOp::Xor,
        };
        let new = self.wide_arithmetic(op, old, operand);
        if update != Update::Nand {
            return new;
        }

        let ones = Value::Memory(self.code.constant_bytes(&[0xff; 16].into()));
        self.wide_arithmetic(BinaryOp::Xor, new, ones)
    }

    /// Computes the new value from the old one, until no other thread has got in between.
    pub(super) fn change_in_loop(
        &mut self,
        object: Atomic<'_>,
        order: Operand,
        new_from_old: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Change {
        let relaxed = order_operand(Order::Relaxed);
        let expected = self.aligned_room_for(object);
        let place = Place {
            volatile: Volatile::No,
            ..Place::new(Location::Memory(expected), object.ty)
        };
        let first = self.access_atomically(Operation::Load, object, None, relaxed);
        self.write(place, first);

        let again = self.code.new_block();
        let done = self.code.new_block();
        self.code.start(again);
        let old = self.read(place);
        let new = new_from_old(self, old);

        let has_stored = self.compare_exchange(object, expected, new, [order, relaxed]);
        self.code.branch(is_true(has_stored), done, again);
        self.code.start(done);
        Change { old, new }
    }

    /// A struct may be aligned less than the integer that carries it. So a copy stands in for the
    /// expected value.
    fn compare_exchange_unaligned(
        &mut self,
        object: Atomic<'_>,
        expected: Address,
        desired: Value,
        orders: [Operand; 2],
    ) -> Operand {
        let ty = &object.ty.unqualified();
        if object.carrier().is_none() || ty.align() >= object.size() || access(ty).is_some() {
            return self.compare_exchange(object, expected, desired, orders);
        }

        let copy = self.aligned_room_for(object);
        self.copy_object(copy, expected, Shape::of(ty), Volatile::No);
        let has_stored = self.compare_exchange(object, copy, desired, orders);

        let failed = self.code.new_block();
        let done = self.code.new_block();
        self.code.branch(is_true(has_stored), done, failed);
        self.code.start(failed);
        self.copy_object(expected, copy, Shape::of(ty), Volatile::No);
        self.code.start(done);
        has_stored
    }

    fn compare_exchange(
        &mut self,
        object: Atomic<'_>,
        expected: Address,
        desired: Value,
        [success, failure]: [Operand; 2],
    ) -> Operand {
        let expected = self.code.pointer(expected);
        let desired = self.carried(object, desired);

        let arguments = vec![object.pointer, expected, desired, success, failure];
        let boolean = Shape::Scalar(Type::I32);
        self.call_libatomic(Operation::CompareExchange, object, arguments, boolean)
            .scalar()
    }

    fn call_libatomic(
        &mut self,
        operation: Operation,
        object: Atomic<'_>,
        mut operands: Vec<Operand>,
        result: Shape<'_>,
    ) -> Value {
        let name = match SizedFunction::new(operation, object.size()) {
            Some(function) => function.name(),
            None => {
                operands.insert(0, self.code.word_constant(object.size() as i64));
                operation.generic_function()
            }
        };

        let argument = |operand| {
            let shape = Shape::Scalar(self.code.function.type_of(operand));
            Argument::new(Value::Scalar(operand), shape)
        };
        let arguments: Vec<_> = operands.into_iter().map(argument).collect();
        self.call_runtime(&name, &arguments, result)
    }

    /// A value as libatomic takes it: as an unsigned integer, or else by its address.
    fn carried(&mut self, object: Atomic<'_>, value: Value) -> Operand {
        match (object.carrier(), value) {
            (None, _) => self.code.pointer(value.address()),
            (Some(carrier), Value::Memory(address)) => {
                let align = object.ty.unqualified().align();
                self.load_bytes(address, object.size(), align, carrier.ty(), Volatile::No)
            }
            (Some(carrier), _) if object.ty.is_float() => {
                self.code
                    .unary(UnaryOp::Reinterpret, value.scalar(), carrier.ty())
            }
            (Some(carrier), _) if object.ty.is_signed() => self.narrow(value.scalar(), carrier),
            (Some(_), _) => value.scalar(),
        }
    }

    /// The value of the object's type that has the bits of an unsigned integer.
    fn unpacked(&mut self, object: Atomic<'_>, bits: Operand) -> Value {
        Value::Scalar(match access(object.ty) {
            Some(float) if object.ty.is_float() => {
                self.code.unary(UnaryOp::Reinterpret, bits, float.ty())
            }
            Some(integer) if object.ty.is_signed() => self.narrow(bits, integer),
            Some(_) => bits,
            None => {
                let room = self.aligned_room_for(object);
                self.store_bytes(room, object.size(), object.size(), bits, Volatile::No);
                return Value::Memory(room);
            }
        })
    }

    fn aligned_room_for(&mut self, object: Atomic<'_>) -> Address {
        let align = object.carrier().map_or(object.ty.align(), Access::bytes);
        self.code.scratch(object.size(), align)
    }
}

fn is_true(truth: Operand) -> Comparison {
    Comparison::new(Test::Ne, truth, Operand::int(Type::I32, 0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
