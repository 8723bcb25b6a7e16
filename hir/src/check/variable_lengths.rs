//! When the expressions inside a type are evaluated (C17 6.5.3.4, 6.7.6.2).
//!
//! The length of `int[n + 1]` goes into a hidden local, and the assignment to it waits in `Checker::pending` until
//! the declaration or the expression that holds the type takes it.

use glassc_syntax::SyntaxKind;

use super::Checker;
use crate::surface::Operand;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Ty};

impl Checker<'_> {
    /// Checks an expression that names a type, and evaluates the lengths in that type before it.
    pub(super) fn after_lengths(
        &mut self,
        node: NodeId,
        check: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let earlier = self.pending.len();
        let expr = check(self);
        let mut operands = self.pending.split_off(earlier);
        if operands.is_empty() {
            return expr;
        }

        if !matches!(self.body[expr].kind, ExprKind::CompoundLiteral(..)) {
            operands.push(expr);
            return self.sequence(operands, node);
        }

        // A compound literal stays a place, as `*(lengths, &literal)`.
        operands.push(self.address_of(expr, node));
        let address = self.sequence(operands, node);
        self.dereference(address, node)
    }

    /// Checks something that only looks at the types that it names.
    pub(super) fn without_lengths<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.pending.len();
        let result = check(self);
        self.pending.truncate(earlier);
        result
    }

    /// `sizeof` or `_Alignof`. Only the `sizeof` of an array of variable length evaluates anything.
    pub(super) fn measure(
        &mut self,
        keyword: SyntaxKind,
        operand: &Operand,
        node: NodeId,
    ) -> ExprId {
        let earlier = self.pending.len();
        let (ty, expr) = self.operand(operand, Ty::has_variable_size);
        let is_size = keyword == SyntaxKind::SizeofKw;
        if !(is_size && ty.has_variable_size()) {
            self.pending.truncate(earlier);
        }

        if expr.is_some_and(|expr| self.is_bit_field(expr)) {
            return self.reject(
                Code::BadOperand,
                node,
                "a bit-field has no size or alignment in bytes",
            );
        }
        if ty.is_error() {
            return self.broken(node);
        }
        if !ty.is_complete() && !ty.is_void() && ty.signature().is_none() {
            return self.reject(
                Code::IncompleteType,
                node,
                format!("the size of `{ty}` is not known"),
            );
        }

        if is_size {
            return self.size_of(&ty, node);
        }
        let align = match expr.map(|expr| &self.body[expr].kind) {
            Some(&ExprKind::Local(local)) => self.body[local].align,
            _ => ty.align(),
        };
        self.integer(align, self.types.size(), node)
    }

    /// `typeof`, which evaluates an expression if a variable length is any part of its type.
    pub(super) fn type_of(&mut self, operand: &Operand) -> Ty {
        match self.operand(operand, Ty::is_variably_modified) {
            (_, Some(expr)) if self.is_bit_field(expr) => self.bad_type(
                Code::BadOperand,
                self.node(expr),
                "`typeof` cannot take a bit-field",
            ),
            (ty, _) => ty,
        }
    }

    /// The operand's type, and the expression if it is one. That becomes pending if its type `is_evaluated`.
    fn operand(
        &mut self,
        operand: &Operand,
        is_evaluated: fn(&Ty) -> bool,
    ) -> (Ty, Option<ExprId>) {
        let written = match operand {
            Operand::Type(name) => return (self.type_name(name), None),
            Operand::Expr(written) => written,
        };

        let first = self.body.exprs.len();
        let expr = self.expr(written);
        let ty = self.types.of_own_width(&self.body[expr].ty);

        // Without an effect nothing is read, so that `int (*p)[n] = malloc(sizeof *p)` is not a fault.
        if is_evaluated(&ty) && !self.in_prototype && self.has_effect_since(first) {
            let value = self.decayed(expr);
            self.pending.push(value);
        }
        (ty, Some(expr))
    }

    fn has_effect_since(&self, first: usize) -> bool {
        self.body.exprs[first..].iter().any(|expr| {
            matches!(
                expr.kind,
                ExprKind::Assign { .. }
                    | ExprKind::Modify { .. }
                    | ExprKind::Call { .. }
                    | ExprKind::Block(_)
                    | ExprKind::NextArgument(_)
            )
        })
    }
}
