//! Reads and assignments of a place whose type is `_Atomic`. Each is one atomic operation with the
//! strongest memory order (C17 6.2.6.1, 6.5.16.2).
//!
//! `+=`, `-=`, `&=`, `|=` and `^=` on integers have operations of their own. Any other change tries
//! again until no other thread has got in between:
//!
//! ```before
//! void count(_Atomic int *n) { ++*n; }
//! void triple(_Atomic int *n) { *n *= 3; }
//! ```
//! ```after
//! function count(n: i64) {
//! B0:
//!   %1 = call @__atomic_fetch_add_4(n, 1, 5)
//!   return
//! }
//! function triple(n: i64) {
//!   slot slot0, 4 align 4
//! B0:
//!   %1 = call @__atomic_load_4(n, 0)
//!   store [slot0], %1
//!   goto B1
//! B1:
//!   %2 = load [slot0]
//!   %3 = mul %2, 3
//!   %4: i64 = address [slot0]
//!   %5 = call @__atomic_compare_exchange_4(n, %4, %3, 5, 0)
//!   if %5 != 0 goto B2 else B1
//! B2:
//!   return
//! }
//! ```

use glassc_hir::Ty;
use glassc_hir::atomic::{Operation, Order, Update};
use glassc_hir::typed::{BinaryOp as SourceOp, ExprId, ExprKind};

use super::assignment::Modification;
use super::atomic::{Atomic, Change, order_operand};
use super::expression::Usage;
use super::place::Place;
use super::{Lowerer, Value};
use crate::ir::{BinaryOp, Operand};

/// A formula `OldValue op operand` that [`Operation::Fetch`] can compute.
struct SimpleUpdate {
    update: Update,
    operand: ExprId,
    /// For a pointer, the bytes of one element.
    scale: Option<i64>,
}

fn strongest() -> Operand {
    order_operand(Order::SequentiallyConsistent)
}

impl<'a> Lowerer<'a> {
    pub(super) fn read_atomic(&mut self, place: Place<'_>) -> Value {
        let object = self.atomic_at(place);
        self.access_atomically(Operation::Load, object, None, strongest())
    }

    pub(super) fn write_atomic(&mut self, place: Place<'_>, value: Value) -> Value {
        let object = self.atomic_at(place);
        self.access_atomically(Operation::Store, object, Some(value), strongest());
        value
    }

    /// `place op= operand`, where `formula` gives the new value. That value is `Void` if it is
    /// discarded and not needed on the way.
    pub(super) fn modify_atomic(
        &mut self,
        place: Place<'_>,
        operand: Value,
        formula: ExprId,
        new_usage: Usage,
    ) -> Change {
        let object = self.atomic_at(place);
        let evaluate = |this: &mut Self, expr, old_value| {
            this.evaluate_in(Modification { old_value, operand }, expr)
        };

        let Some(simple) = self.simple_update(formula, place.ty) else {
            return self.change_in_loop(object, strongest(), |this, old| {
                evaluate(this, formula, old)
            });
        };

        let step = evaluate(self, simple.operand, Value::Void);
        let step = match simple.scale {
            Some(scale) => Value::Scalar(self.code.immediate(BinaryOp::Mul, step.scalar(), scale)),
            None => self.convert(step, &self.body[simple.operand].ty, place.ty),
        };
        let old = self.fetch_and_update(simple.update, object, step, strongest());

        let new = match new_usage {
            Usage::Used => evaluate(self, formula, old),
            Usage::Discarded => Value::Void,
        };
        Change { old, new }
    }

    fn atomic_at<'t>(&mut self, place: Place<'t>) -> Atomic<'t> {
        Atomic {
            pointer: self.code.pointer(place.location.address()),
            ty: place.ty,
        }
    }

    /// These operators give the same low bits in any integer type, so conversions do not matter.
    fn simple_update(&self, formula: ExprId, object: &Ty) -> Option<SimpleUpdate> {
        let operation = &self.body[self.body.unconverted(formula)];

        match operation.kind {
            ExprKind::Offset {
                pointer,
                index,
                scale,
            } if self.body[pointer].kind == ExprKind::OldValue => {
                object.pointee()?;
                Some(SimpleUpdate {
                    update: Update::Add,
                    operand: index,
                    scale: Some(scale),
                })
            }
            ExprKind::Binary(op, _, operand) => {
                let is_plain_integer =
                    |ty: &Ty| ty.is_integer() && !ty.is_bool() && ty.bit_width().is_none();
                let is_simple = is_plain_integer(object) && is_plain_integer(&operation.ty);

                is_simple.then_some(SimpleUpdate {
                    update: update_for(op)?,
                    operand,
                    scale: None,
                })
            }
            _ => None,
        }
    }
}

fn update_for(op: SourceOp) -> Option<Update> {
    match op {
        SourceOp::Add => Some(Update::Add),
        SourceOp::Subtract => Some(Update::Subtract),
        SourceOp::And => Some(Update::And),
        SourceOp::Or => Some(Update::Or),
        SourceOp::Xor => Some(Update::Xor),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
