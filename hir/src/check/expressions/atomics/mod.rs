//! gcc's `__atomic_` builtins, and the older `__sync_` ones. `<stdatomic.h>` is made of these.
//!
//! Each is rewritten to one of the few operations in [`crate::atomic`]:
//!
//! | builtin | becomes |
//! | --- | --- |
//! | `__atomic_load(p, to, order)` | `*to = load(p, order)` |
//! | `__atomic_add_fetch(p, n, order)` | `fetch_add(p, n, order) + n` |
//! | `__atomic_test_and_set(p, order)` | `exchange((unsigned char *)p, 1, order) != 0` |
//! | `__sync_lock_release(p)` | `store(p, 0, release)` |
//! | `__sync_val_compare_and_swap(p, a, b)` | `t = a, compare_exchange(p, &t, b, ...), t` |

mod names;
mod operands;

pub(super) use self::names::Call;
use self::names::{Builtin, Family};
use self::operands::Object;
use super::expansion::Expansion;
use crate::atomic::{Operation, SIGNAL_FENCE, THREAD_FENCE, Update};
use crate::check::Checker;
use crate::check::findings::count;
use crate::typed::{BinaryOp, ExprId};
use crate::{Code, IntKind, NodeId, Ty, surface};

impl Checker<'_> {
    pub(super) fn atomic_builtin(
        &mut self,
        call: Call<'_>,
        written: &[surface::Expr],
        node: NodeId,
    ) -> ExprId {
        let Some(arguments) = self.atomic_arguments(call, written, node) else {
            return self.broken(node);
        };

        let mut code = Expansion::new(self, node);
        match code.atomic(call, &arguments) {
            Some(result) => code.finish(result),
            None => self.broken(node),
        }
    }

    /// The arguments, with the order that a `__sync_` builtin implies. `None` after an error.
    fn atomic_arguments(
        &mut self,
        call: Call<'_>,
        written: &[surface::Expr],
        node: NodeId,
    ) -> Option<Vec<ExprId>> {
        let mut arguments = self.values(written);
        if arguments.iter().any(|&argument| self.is_broken(argument)) {
            return None;
        }

        let mut wanted = call.builtin.argument_count();
        if let Family::Sync(_) = call.family {
            // It may go on with a list of variables to protect, which gcc ignores too.
            wanted -= 1;
            arguments.truncate(wanted);
        }
        if arguments.len() != wanted {
            let wanted = count(wanted, "argument");
            let message = format!("`{}` takes {wanted}, not {}", call.name, written.len());
            self.report(Code::ArgumentCount, node, message);
            return None;
        }

        if let Family::Sync(order) = call.family {
            arguments.push(self.integer(order as i128, self.types.int(), node));
        }
        Some(arguments)
    }
}

impl Expansion<'_, '_> {
    /// `None` after an error.
    fn atomic(&mut self, call: Call<'_>, arguments: &[ExprId]) -> Option<ExprId> {
        match (call.builtin, arguments) {
            (Builtin::ThreadFence, &[order]) => Some(self.fence(THREAD_FENCE, order)),
            (Builtin::SignalFence, &[order]) => Some(self.fence(SIGNAL_FENCE, order)),
            (Builtin::IsLockFree, &[size, pointer]) => Some(self.is_lock_free(size, pointer)),
            _ => {
                let (&pointer, others) = arguments.split_first()?;
                let object = self.checker.atomic_object(call, pointer)?;
                self.on_object(call, &object, others)
            }
        }
    }

    fn on_object(&mut self, call: Call<'_>, object: &Object, others: &[ExprId]) -> Option<ExprId> {
        let boolean = self.checker.types.integer(IntKind::Bool);

        Some(match (call.builtin, others) {
            (Builtin::ByValue(operation), _) => self.by_value(call, operation, object, others)?,
            (Builtin::ByPointer(operation), _) => {
                self.by_pointer(call, operation, object, others)?
            }
            (Builtin::UpdateAndFetch(update), &[operand, order]) => {
                self.update_and_fetch(update, object, operand, order)
            }
            (Builtin::TestAndSet, &[order]) => {
                let one = self.int(1);
                let old = self.by_value(call, Operation::Exchange, object, &[one, order])?;
                self.convert(old, &boolean)
            }
            (Builtin::Clear | Builtin::LockRelease, &[order]) => {
                let zero = self.int(0);
                self.by_value(call, Operation::Store, object, &[zero, order])?
            }
            (Builtin::CompareAndSwap { gives_old }, &[expected, desired, order]) => {
                let expected = self.checker.atomic_value(object, expected);
                let old = self.variable(expected);
                let address = self.checker.address_of(old, self.node);

                let order = self.keep(order);
                let arguments = [address, desired, order, order];
                let swapped =
                    self.by_value(call, Operation::CompareExchange, object, &arguments)?;
                if !gives_old {
                    return Some(swapped);
                }
                self.run(swapped);
                old
            }
            _ => unreachable!("the arguments have been counted"),
        })
    }

    /// The forms that take values, such as `__atomic_store_n(p, value, order)`.
    fn by_value(
        &mut self,
        call: Call<'_>,
        operation: Operation,
        object: &Object,
        others: &[ExprId],
    ) -> Option<ExprId> {
        let checker = &mut *self.checker;
        let mut arguments = vec![object.pointer];

        match (operation, others) {
            (Operation::Fetch(_), &[operand, order]) => {
                let operand = checker.atomic_operand(object, operand);
                let old = self.fetch(operation, object, operand, order);
                return Some(self.convert(old, &object.ty));
            }
            (Operation::CompareExchange, &[expected, desired, ref weak @ .., success, failure]) => {
                checker.pointer_to_value(call, object, expected)?;
                arguments.push(expected);
                arguments.push(checker.atomic_value(object, desired));
                arguments.push(checker.memory_order(success, Some(operation)));
                // An exchange that fails is only a load.
                arguments.push(checker.memory_order(failure, Some(Operation::Load)));

                // A weak exchange may fail without a reason, but it need not.
                for &is_weak in weak {
                    self.run(is_weak);
                }
            }
            (_, &[ref values @ .., order]) => {
                for &value in values {
                    arguments.push(checker.atomic_value(object, value));
                }
                arguments.push(checker.memory_order(order, Some(operation)));
            }
            _ => unreachable!("the arguments have been counted"),
        }

        let result = match operation {
            Operation::Store => self.checker.types.void.clone(),
            Operation::CompareExchange => self.checker.types.integer(IntKind::Bool),
            _ => object.ty.clone(),
        };
        Some(self.call(&operation.typed_function(), arguments, result))
    }

    /// The forms that take the address of each value, such as `__atomic_store(p, &value, order)`.
    fn by_pointer(
        &mut self,
        call: Call<'_>,
        operation: Operation,
        object: &Object,
        others: &[ExprId],
    ) -> Option<ExprId> {
        let mut others = others.to_vec();
        let (new_value, old_value) = match operation {
            Operation::Load => (None, Some(0)),
            Operation::Exchange => (Some(0), Some(1)),
            Operation::CompareExchange => (Some(1), None),
            _ => (Some(0), None),
        };

        if let Some(position) = new_value {
            let pointer = self
                .checker
                .pointer_to_value(call, object, others[position])?;
            others[position] = self.checker.dereference(pointer, self.node);
        }
        let Some(position) = old_value else {
            return self.by_value(call, operation, object, &others);
        };

        let destination = others.remove(position);
        let destination = self.checker.pointer_to_value(call, object, destination)?;
        let old = self.by_value(call, operation, object, &others)?;
        self.store(destination, old);
        Some(self.nothing())
    }

    /// The new value is computed a second time, from the old one.
    fn update_and_fetch(
        &mut self,
        update: Update,
        object: &Object,
        operand: ExprId,
        order: ExprId,
    ) -> ExprId {
        let operand = self.checker.atomic_operand(object, operand);
        let operand = self.keep(operand);
        let old = self.fetch(Operation::Fetch(update), object, operand, order);

        let op = match update {
            Update::Add => BinaryOp::Add,
            Update::Subtract => BinaryOp::Subtract,
            Update::And | Update::Nand => BinaryOp::And,
            Update::Or => BinaryOp::Or,
            Update::Xor => BinaryOp::Xor,
        };
        let mut new = self.binary(old, op, operand);
        if update == Update::Nand {
            new = self.complement(new);
        }
        self.convert(new, &object.ty)
    }

    /// The old value, in the type of the operand.
    fn fetch(
        &mut self,
        fetch: Operation,
        object: &Object,
        operand: ExprId,
        order: ExprId,
    ) -> ExprId {
        let order = self.checker.memory_order(order, Some(fetch));
        let arguments = vec![object.pointer, operand, order];
        self.call(&fetch.typed_function(), arguments, self.ty(operand))
    }

    fn fence(&mut self, name: &str, order: ExprId) -> ExprId {
        let order = self.checker.memory_order(order, None);
        self.call(name, vec![order], self.checker.types.void.clone())
    }

    /// An object needs no lock if it is a register or a part of one, and is aligned to its size.
    fn is_lock_free(&mut self, size: ExprId, pointer: ExprId) -> ExprId {
        let types = &self.checker.types;
        let size_type = types.size();
        let boolean = types.integer(IntKind::Bool);

        let mut largest = self.checker.lock_free_bytes();
        if let Some(pointee) = self.ty(pointer).pointee().filter(|ty| !Ty::is_void(ty)) {
            largest = largest.min(self.checker.completed(pointee).align());
        }

        let size = self.checker.cast(size, &size_type, self.node);
        let size = self.keep(size);
        let less_one = self.with_number(size, BinaryOp::Subtract, 1);
        let is_small = self.with_number(less_one, BinaryOp::Less, largest as u32);
        let other_bits = self.binary(size, BinaryOp::And, less_one);
        let is_power_of_two = self.not(other_bits);

        let is_lock_free = self.binary(is_small, BinaryOp::And, is_power_of_two);
        self.convert(is_lock_free, &boolean)
    }
}
