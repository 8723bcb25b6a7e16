//! The prefix operators (C17 6.5.3).
//!
//! `+`, `-` and `~` work on the promoted operand: if `c` is a `char`, `-c` is `-(int)c`.

use glassc_syntax::SyntaxKind::{self, Amp, Bang, Minus, MinusMinus, Plus, PlusPlus, Star, Tilde};

use super::assignment::Yields;
use super::conversions::Conversion;
use crate::check::Checker;
use crate::typed::{ExprId, ExprKind, UnaryOp};
use crate::{Code, NodeId, Ty, Value, surface};

impl Checker<'_> {
    pub(super) fn prefix(
        &mut self,
        operator: SyntaxKind,
        operand: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let operand = match operator {
            PlusPlus | MinusMinus => {
                return self.increment(operator, operand, Yields::NewValue, node);
            }
            Amp => self.expr(operand),
            Bang => self.condition(operand),
            _ => self.value(operand),
        };
        if self.is_broken(operand) {
            return self.broken(node);
        }

        match operator {
            Amp => self.address_of(operand, node),
            Star => self.dereference(operand, node),
            Bang => self.not(operand, node),
            _ => self.unary_arithmetic(operator, operand, node),
        }
    }

    /// `+`, `-` or `~`.
    fn unary_arithmetic(&mut self, operator: SyntaxKind, operand: ExprId, node: NodeId) -> ExprId {
        let ty = self.promotion(operand);

        match operator {
            Plus if ty.is_arithmetic() => self.conversion(operand, &ty, Conversion::Explicit, node),
            Minus if ty.is_arithmetic() => self.negation(operand, ty, node),
            Tilde if ty.is_integer() => self.complement(operand, ty, node),
            _ => {
                let spelling = operator.spelling().unwrap_or_default();
                let wanted = if operator == Tilde {
                    "an integer"
                } else {
                    "a number"
                };
                let given = self.written_type(operand);
                let message = format!("`{spelling}` takes {wanted}, not `{given}`");
                self.reject(Code::BadOperand, node, message)
            }
        }
    }

    fn negation(&mut self, operand: ExprId, ty: Ty, node: NodeId) -> ExprId {
        let operand = self.convert(operand, &ty);
        let value = self.body.constant(operand).map(|value| value.negated(&ty));
        self.add_folded(ExprKind::Unary(UnaryOp::Negate, operand), ty, node, value)
    }

    pub(super) fn complement(&mut self, operand: ExprId, ty: Ty, node: NodeId) -> ExprId {
        let operand = self.convert(operand, &ty);
        let bits = self.body.constant(operand).and_then(Value::as_int);
        let value = bits.map(|bits| Value::wrapped(!bits, &ty));
        self.add_folded(
            ExprKind::Unary(UnaryOp::Complement, operand),
            ty,
            node,
            value,
        )
    }

    pub(super) fn not(&mut self, operand: ExprId, node: NodeId) -> ExprId {
        let value = self.truth(operand).map(|truth| Value::Int((!truth).into()));
        let kind = ExprKind::Unary(UnaryOp::Not, operand);
        self.add_folded(kind, self.types.int(), node, value)
    }
}
