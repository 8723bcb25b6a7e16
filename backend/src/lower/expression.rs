//! Expressions, for their value or for their effect alone. `condition` has the third context, in
//! which an expression picks a block.
//!
//! Operands are evaluated from left to right, each into a temporary:
//!
//! ```before
//! int g(int);
//! int f(int a, int b) { g(a); return (a + b) * -g(b); }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   call @g(a)
//!   %2 = add a, b
//!   %3 = call @g(b)
//!   %4 = neg %3
//!   %5 = mul %2, %4
//!   return %5
//! }
//! ```

use glassc_hir::typed::{Expr, ExprId, ExprKind};

use super::abi::Shape;
use super::{Anchor, Lowerer, Mode, Value};
use crate::ir::{Exit, Op, Type};

/// Whether the value of an expression is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Used,
    Discarded,
}

impl Lowerer<'_> {
    /// A chain such as `a + b + c + ...` may be too long for recursion. So one loop goes down its
    /// left operands, and another comes back up.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let body = self.body;
        let mut chain = Vec::new();
        let mut leftmost = id;
        self.hoist(Anchor::Expr(id));

        let mut value = loop {
            let expr = &body[leftmost];
            if let Some(value) = self.take_hoisted(leftmost) {
                break value;
            }
            if let Some(bits) = self.folded(leftmost) {
                break self.constant(bits, &expr.ty);
            }
            let Some(left) = left_operand(expr) else {
                break self.unchained_value(leftmost);
            };
            chain.push(expr);
            leftmost = left;
        };

        while let Some(expr) = chain.pop() {
            value = self.apply(expr, value);
            value = self.wrap(value, &expr.ty);
        }
        value
    }

    /// The checker's value for a constant expression.
    fn folded(&self, id: ExprId) -> Option<u128> {
        let expr = &self.body[id];
        let value = self.body.constant(id).filter(|_| expr.ty.is_scalar())?;
        if self.must_check(expr) {
            return None;
        }

        // As in gcc, a constant is rounded to nearest whatever the mode. An infinity or a NaN is
        // computed by the program, and so raises its flag.
        if self.may_change_rounding && value.is_finite_float() {
            return Some(value.bits(&expr.ty));
        }

        // Plain arithmetic is left to the optimiser, where a student can watch it being folded.
        let is_arithmetic = matches!(expr.kind, ExprKind::Binary(op, ..) if !op.is_comparison());
        if is_arithmetic
            && self.mode == Mode::Plain
            && matches!(Shape::of(&expr.ty), Shape::Scalar(_))
        {
            return None;
        }
        Some(value.bits(&expr.ty))
    }

    /// Finishes one operation of a chain, given the value of its left operand.
    fn apply(&mut self, expr: &Expr, left_value: Value) -> Value {
        let body = self.body;

        match expr.kind {
            ExprKind::Binary(op, left, right) => {
                let right_value = self.value(right);
                self.code.at(expr.node);
                self.check_operation(op, left_value, right_value, &body[left].ty);

                let result = match self.count_elements(op, left, left_value, right_value) {
                    Some(count) => count,
                    None => self.arithmetic(op, left_value, right_value, &body[left].ty),
                };
                self.tainted(op, result, [left_value, right_value])
            }
            ExprKind::Offset { index, scale, .. } => {
                let index = self.value(index).scalar();
                self.code.at(expr.node);
                self.check_index_is_set(index);
                let start = self.code.pointee(left_value.scalar());
                let moved = self.indexed(start, index, scale);
                Value::Scalar(self.code.pointer(moved))
            }
            ExprKind::Convert { operand, .. } => {
                self.code.at(expr.node);
                self.check_conversion(left_value, &body[operand].ty, &expr.ty);
                self.convert(left_value, &body[operand].ty, &expr.ty)
            }
            _ => unreachable!("only these have a left operand"),
        }
    }

    /// The value of an expression that is no operation of a chain.
    fn unchained_value(&mut self, id: ExprId) -> Value {
        let body = self.body;
        let expr = &body[id];
        self.code.at(expr.node);

        match expr.kind {
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::String(_)
            | ExprKind::Deref(_)
            | ExprKind::Index { .. }
            | ExprKind::Member { .. }
            | ExprKind::CompoundLiteral(..) => {
                let place = self.place(id);
                self.code.at(expr.node);
                if place.ty.is_atomic() {
                    self.read_atomic(place)
                } else {
                    self.read(place)
                }
            }
            ExprKind::AddressOf { place, .. } => {
                let address = self.address_of(place);
                self.code.at(expr.node);
                let pointer = self.code.pointer(address);
                Value::Scalar(self.limited_to_row(id, pointer))
            }
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand);
                self.code.at(expr.node);
                self.check_unary(op, value, &body[operand].ty);
                self.unary(op, value, &body[operand].ty)
            }
            ExprKind::Logical { .. } => self.truth_value(id),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(id, condition, then, otherwise)
            }
            ExprKind::Comma(ref operands) => self.comma(operands),
            ExprKind::Assign { .. } | ExprKind::Modify { .. } => self.assignment(id, Usage::Used),
            ExprKind::OldValue => self.modification.old_value,
            ExprKind::Operand => self.modification.operand,
            ExprKind::Call {
                callee,
                ref arguments,
            } => self.call(id, callee, arguments, Usage::Used),
            ExprKind::Block(ref block) => self.scope(&block.0, block.1),
            ExprKind::Line => {
                let line = self.code.compute(Type::I32, |dst| Op::Line { dst });
                Value::Scalar(line.into())
            }
            ExprKind::VariadicArea => {
                let word = self.code.word;
                let area = self.code.compute(word, |dst| Op::VariadicArea { dst });
                Value::Scalar(area.into())
            }
            ExprKind::NextArgument(list) => {
                let list = self.place(list);
                self.code.at(expr.node);
                self.next_argument(list, &expr.ty)
            }
            ExprKind::Alloca(size) => {
                let size = self.value(size).scalar();
                self.code.at(expr.node);
                Value::Scalar(self.code.alloca(size).into())
            }
            ExprKind::Trap => {
                self.code.end(Exit::Trap);
                Value::Void
            }
            ExprKind::Constant | ExprKind::Error => Value::Void,
            ExprKind::Binary(..) | ExprKind::Convert { .. } | ExprKind::Offset { .. } => {
                self.value(id)
            }
        }
    }

    fn comma(&mut self, operands: &[ExprId]) -> Value {
        let Some((&last, others)) = operands.split_last() else {
            return Value::Void;
        };
        for &operand in others {
            self.effect(operand);
        }
        self.value(last)
    }

    /// Evaluates an expression whose value nobody wants.
    pub(super) fn effect(&mut self, id: ExprId) {
        let expr = &self.body[id];
        self.hoist(Anchor::Expr(id));

        match expr.kind {
            _ if self.take_hoisted(id).is_some() => {}
            ExprKind::Assign { .. } | ExprKind::Modify { .. } => {
                self.assignment(id, Usage::Discarded);
            }
            ExprKind::Call {
                callee,
                ref arguments,
            } => {
                self.call(id, callee, arguments, Usage::Discarded);
            }
            ExprKind::Convert { operand, .. } if expr.ty.is_void() => self.effect(operand),
            ExprKind::Comma(ref operands) => {
                for &operand in operands {
                    self.effect(operand);
                }
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.either(condition, |this, holds| {
                    this.effect(if holds { then } else { otherwise });
                });
            }
            _ => {
                self.value(id);
            }
        }
    }
}

/// The operand through which a chain of operations goes on.
fn left_operand(expr: &Expr) -> Option<ExprId> {
    match expr.kind {
        ExprKind::Binary(_, left, _) => Some(left),
        ExprKind::Convert { operand, .. } => Some(operand),
        ExprKind::Offset { pointer, .. } => Some(pointer),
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
