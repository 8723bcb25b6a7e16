//! Assignments: `x = y`, and those that read `x` first, such as `x += y` and `x++`.
//!
//! The place is evaluated once, and `i++` keeps a copy of the old value:
//!
//! ```before
//! void f(int *a, long i) { a[i++] += 5; }
//! ```
//! ```after
//! function f(a: i64, i: i64) {
//! B0:
//!   %2: i64 = i
//!   i: i64 = add i, 1L
//!   %3: i64 = mul %2, 4L
//!   %4: i64 = offset a, %3
//!   %5 = load [%4]
//!   %6 = add %5, 5
//!   store [%4], %6
//!   return
//! }
//! ```

use glassc_hir::typed::{ExprId, ExprKind};

use super::expression::Usage;
use super::place::{Location, Place};
use super::{Lowerer, Value};

/// The checker writes `x += y` as `x = OldValue + Operand`. These are the values of the two.
#[derive(Clone, Copy)]
pub(super) struct Modification {
    pub(super) old_value: Value,
    pub(super) operand: Value,
}

impl Modification {
    pub(super) const NONE: Self = Self {
        old_value: Value::Void,
        operand: Value::Void,
    };
}

impl Lowerer<'_> {
    pub(super) fn assignment(&mut self, id: ExprId, usage: Usage) -> Value {
        match self.body[id].kind {
            ExprKind::Assign { place, value } => {
                let new = self.value(value);
                let place = self.place(place);
                self.code.at(self.body[id].node);
                self.assign(place, new, usage)
            }
            ExprKind::Modify {
                place: target,
                operand,
                value,
                yields_old,
            } => {
                let operand = self.value(operand);
                let place = self.place(target);
                if place.ty.is_atomic() {
                    self.code.at(self.body[id].node);
                    return if yields_old {
                        self.modify_atomic(place, operand, value, Usage::Discarded)
                            .old
                    } else {
                        self.modify_atomic(place, operand, value, usage).new
                    };
                }

                self.code.at(self.body[target].node);
                let old = if yields_old && usage == Usage::Used {
                    self.snapshot(place)
                } else {
                    self.read(place)
                };

                let new = self.modified(place, old, operand, value);
                self.code.at(self.body[id].node);
                if yields_old {
                    self.write(place, new);
                    return old;
                }
                self.assign(place, new, usage)
            }
            _ => unreachable!("it is an assignment"),
        }
    }

    /// Evaluates `formula`, which gives a place its new value.
    fn modified(&mut self, place: Place<'_>, old: Value, operand: Value, formula: ExprId) -> Value {
        // A register is stepped in place, as in `i = add i, 1`, even if its old value is kept.
        let old_value = match place.location {
            Location::Register(_) => self.read(place),
            _ => old,
        };

        self.evaluate_in(Modification { old_value, operand }, formula)
    }

    /// The value of an expression that may use the placeholders of `modification`.
    pub(super) fn evaluate_in(&mut self, modification: Modification, expr: ExprId) -> Value {
        let outer = std::mem::replace(&mut self.modification, modification);
        let value = self.value(expr);
        self.modification = outer;
        value
    }

    /// Writes a place, and gives the value that it then has.
    fn assign(&mut self, place: Place<'_>, new: Value, usage: Usage) -> Value {
        if place.ty.is_atomic() {
            return self.write_atomic(place, new);
        }
        let stored = self.write(place, new);

        match place.location {
            Location::BitField(field) if usage == Usage::Used => {
                Value::Scalar(self.extract(stored.scalar(), 0, field.bits.width, field.sign))
            }
            _ => stored,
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
