//! Expressions whose value does not depend on their variables. C does not call them constants, but
//! gcc takes them where it must have one:
//!
//! ```c
//! int n;
//! int zero = 0 * n, none = n - n, all = n | -1;
//! ```
//!
//! Elsewhere they stay as they are. So `(void *)(0 * n)` is no null pointer constant, which is how
//! Linux tells a constant from a variable.

use crate::Value;
use crate::check::Checker;
use crate::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};

/// How many operators deep to look.
const DEEPEST: u32 = 32;

impl Checker<'_> {
    /// The value of an expression where a constant is needed.
    pub(super) fn needed_constant(&self, expr: ExprId) -> Option<Value> {
        self.body.constant(expr).or_else(|| {
            let may_simplify = !self.is_sysy() && self.is_pure(expr, DEEPEST);
            may_simplify.then(|| self.simplified(expr))?
        })
    }

    /// Whether it only computes with integers and with variables that are not `volatile`.
    fn is_pure(&self, id: ExprId, depth: u32) -> bool {
        let expr = &self.body[id];
        if self.body.constant(id).is_some() {
            return true;
        }
        if depth == 0 || !expr.ty.is_integer() || expr.ty.is_volatile() {
            return false;
        }

        match &expr.kind {
            ExprKind::Local(_) | ExprKind::Global(_) => true,
            ExprKind::Convert { .. }
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Logical { .. }
            | ExprKind::Conditional(..) => {
                let mut operands = expr.kind.operands().into_iter();
                operands.all(|operand| self.is_pure(operand, depth - 1))
            }
            _ => false,
        }
    }

    fn simplified(&self, id: ExprId) -> Option<Value> {
        let expr = &self.body[id];
        if let Some(value) = self.body.constant(id) {
            return Some(value);
        }

        match expr.kind {
            ExprKind::Convert { operand, .. } => self
                .simplified(operand)?
                .converted(&self.body[operand].ty, &expr.ty),
            ExprKind::Unary(op, operand) => {
                let number = self.simplified(operand)?.as_int()?;
                let result = match op {
                    UnaryOp::Negate => number.wrapping_neg(),
                    UnaryOp::Complement => !number,
                    UnaryOp::Not => (number == 0).into(),
                };
                Some(Value::wrapped(result, &expr.ty))
            }
            ExprKind::Binary(op, left, right) => self.simplified_binary(op, left, right),
            ExprKind::Logical { all, ref operands } => self.simplified_logical(all, operands),
            ExprKind::Conditional(test, then, otherwise) => {
                let is_true = self.simplified(test)?.is_true();
                self.simplified(if is_true { then } else { otherwise })
            }
            _ => None,
        }
    }

    fn simplified_binary(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Value> {
        let ty = &self.body[left].ty;
        let zero = Value::Int(0);
        let one = Value::Int(1);

        match (self.simplified(left), self.simplified(right)) {
            (Some(left), Some(right)) => Value::binary(op, left, right, ty),
            (None, Some(right)) if op == BinaryOp::Remainder && right == one => Some(zero),
            (Some(known), None) | (None, Some(known)) => {
                let absorbing = match op {
                    BinaryOp::Multiply | BinaryOp::And => zero,
                    BinaryOp::Or => Value::wrapped(-1, ty),
                    _ => return None,
                };
                (known == absorbing).then_some(known)
            }
            // For these operators, any value of the variable gives the same result.
            (None, None) => {
                let cancels =
                    op.is_comparison() || matches!(op, BinaryOp::Subtract | BinaryOp::Xor);
                (cancels && self.are_same(left, right)).then(|| Value::binary(op, one, one, ty))?
            }
        }
    }

    /// One operand may decide, wherever it stands.
    fn simplified_logical(&self, all: bool, operands: &[ExprId]) -> Option<Value> {
        let mut result = Some(all);
        for &operand in operands {
            match self.simplified(operand) {
                Some(value) if value.is_true() != all => return Some(Value::Int((!all).into())),
                Some(_) => {}
                None => result = None,
            }
        }
        result.map(|truth| Value::Int(truth.into()))
    }

    /// Whether both read one variable.
    fn are_same(&self, left: ExprId, right: ExprId) -> bool {
        let [left, right] = [left, right].map(|expr| &self.body[self.body.unconverted(expr)].kind);
        matches!(left, ExprKind::Local(_) | ExprKind::Global(_)) && left == right
    }
}
