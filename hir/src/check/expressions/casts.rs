//! Casts (C17 6.5.4).
//!
//! Anything may be cast to `void`. A scalar may be cast to any scalar, except between a pointer and
//! a floating type. GNU C adds two casts: of a record to its own type, and of a value to a union
//! that has a member of its type.

use super::conversions::Conversion;
use crate::check::Checker;
use crate::surface::{self, TypeName};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Ty};

impl Checker<'_> {
    /// `(to)operand`
    pub(super) fn cast_expression(
        &mut self,
        to: &TypeName,
        operand: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let to = self.type_name(to);
        let operand = self.expr(operand);
        self.cast(operand, &to, node)
    }

    pub(super) fn cast(&mut self, operand: ExprId, to: &Ty, node: NodeId) -> ExprId {
        if to.is_void() {
            let operand = self.decayed(operand);
            let kind = ExprKind::Convert {
                operand,
                implicit: false,
            };
            return self.add(kind, to.unqualified(), node);
        }

        let operand = self.as_value(operand);
        let from = self.ty(operand);
        if from.is_error() || to.is_error() {
            return self.broken(node);
        }

        if is_scalar_cast(&from, to) {
            return self.conversion(operand, to, Conversion::Explicit, node);
        }
        if to.definition().is_some() && from.matches_unqualified(to) {
            // A comma with one operand has the same value, but is not a place.
            return self.add(ExprKind::Comma([operand].into()), to.unqualified(), node);
        }
        if let Some(union) = self.cast_to_union(operand, to, node) {
            return union;
        }

        let message = format!("cannot cast `{from}` to `{to}`");
        self.reject(Code::TypeMismatch, node, message)
    }
}

fn is_scalar_cast(from: &Ty, to: &Ty) -> bool {
    let has_float = from.is_float() || to.is_float();
    let has_pointer = from.pointee().is_some() || to.pointee().is_some();

    from.is_scalar() && to.is_scalar() && !(has_float && has_pointer)
}
