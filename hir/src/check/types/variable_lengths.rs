//! When the expressions inside a type are evaluated (C17 6.5.3.4, 6.7.6.2).
//!
//! The length of `int[n + 1]` goes into a hidden local. The assignment to that local waits in
//! `Checker::pending_lengths`, until the declaration or the expression that holds the type takes
//! it:
//!
//! ```text
//! int a[n + 1];          length = n + 1;  int a[length];
//! sizeof(int[n + 1])     (length = n + 1, length * 4)
//! ```

use glassc_syntax::SyntaxKind;

use crate::check::Checker;
use crate::surface::Operand;
use crate::typed::{BinaryOp, ExprId, ExprKind, Stmt, StmtKind};
use crate::{Code, Length, NodeId, Ty, TyKind};

/// The operand of `sizeof`, `_Alignof` or `typeof`.
struct TypedOperand {
    ty: Ty,
    /// `None` if the operand is a type.
    expr: Option<ExprId>,
}

impl Checker<'_> {
    /// An array's length that is known only when the program runs.
    pub(super) fn variable_length(&mut self, length: ExprId) -> Length {
        if self.in_prototype {
            return Length::Variable(None);
        }

        let hidden = self.temporary(length, self.types.size());
        self.pending_lengths.push(hidden.store);
        Length::Variable(Some(hidden.local))
    }

    /// Makes a statement of each pending length, to stand before a declaration.
    pub(crate) fn emit_lengths(&mut self, node: NodeId, out: &mut Vec<Stmt>) {
        for store in self.pending_lengths.drain(..) {
            let kind = StmtKind::Expr(store);
            out.push(Stmt { kind, node });
        }
    }

    /// What gcc evaluates again for each name of a declaration: the `a[i++]` of
    /// `typeof(a[i++]) x, y`, but not the length in `typeof(int[i++]) x, y`. The specifiers'
    /// expressions start at the position `first`.
    pub(crate) fn operands_to_repeat(&self, first: usize) -> Vec<ExprId> {
        // A statement expression may have labels, which can stand only once.
        let mut exprs = self.body.exprs[first..].iter();
        if exprs.any(|expr| matches!(expr.kind, ExprKind::Block(_))) {
            return Vec::new();
        }

        let is_operand = |&expr: &ExprId| !self.body[expr].ty.is_integer();
        self.pending_lengths
            .iter()
            .copied()
            .filter(is_operand)
            .collect()
    }

    /// Checks an expression that names a type, and evaluates the lengths in that type before it.
    pub(crate) fn after_lengths(
        &mut self,
        node: NodeId,
        check: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let earlier = self.pending_lengths.len();
        let expr = check(self);
        let mut operands = self.pending_lengths.split_off(earlier);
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
    pub(crate) fn without_lengths<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.pending_lengths.len();
        let result = check(self);
        self.pending_lengths.truncate(earlier);
        result
    }

    /// `sizeof` or `_Alignof`. Only `sizeof` of an array of variable length evaluates anything.
    pub(crate) fn measure(
        &mut self,
        keyword: SyntaxKind,
        operand: &Operand,
        node: NodeId,
    ) -> ExprId {
        let earlier = self.pending_lengths.len();
        let TypedOperand { ty, expr } = self.typed_operand(operand, Ty::has_variable_size);
        let is_size = keyword == SyntaxKind::SizeofKw;
        if !(is_size && ty.has_variable_size()) {
            self.pending_lengths.truncate(earlier);
        }

        if expr.is_some_and(|expr| self.is_bit_field(expr)) {
            let message = "a bit-field has no size or alignment in bytes";
            return self.reject(Code::BadOperand, node, message);
        }
        if ty.is_error() {
            return self.broken(node);
        }
        if !ty.is_complete() && !ty.is_void() && ty.signature().is_none() {
            return self.reject_unknown_size(&ty, node);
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

    /// The size of a complete type, as an expression.
    pub(crate) fn size_of(&mut self, ty: &Ty, node: NodeId) -> ExprId {
        let size_type = self.types.size();
        let (TyKind::Array(element, length), None) = (ty.kind(), ty.size()) else {
            // GNU C gives `void` and functions the size 1.
            return self.integer(ty.size().unwrap_or(1), size_type, node);
        };

        let length = match *length {
            Length::Known(length) => self.integer(length, size_type, node),
            Length::Variable(Some(local)) => self.add(ExprKind::Local(local), size_type, node),
            // It is never evaluated, so any expression that is not a constant will do.
            _ if self.in_prototype => return self.add(ExprKind::Operand, size_type, node),
            _ => return self.reject_unknown_size(ty, node),
        };
        let element_size = self.size_of(element, node);
        self.arithmetic(BinaryOp::Multiply, length, element_size, node)
    }

    fn reject_unknown_size(&mut self, ty: &Ty, node: NodeId) -> ExprId {
        let message = format!("the size of `{ty}` is not known");
        self.reject(Code::IncompleteType, node, message)
    }

    /// `typeof`, which evaluates an expression if a variable length is any part of its type.
    pub(super) fn type_of(&mut self, operand: &Operand) -> Ty {
        let operand = self.typed_operand(operand, Ty::is_variably_modified);

        if let Some(expr) = operand.expr
            && self.is_bit_field(expr)
        {
            let message = "`typeof` cannot take a bit-field";
            return self.bad_type(Code::BadOperand, self.node(expr), message);
        }
        operand.ty
    }

    /// Checks an operand. An expression joins the pending lengths if its type `is_evaluated`.
    fn typed_operand(&mut self, operand: &Operand, is_evaluated: fn(&Ty) -> bool) -> TypedOperand {
        let written = match operand {
            Operand::Expr(written) => written,
            Operand::Type(name) => {
                let ty = self.type_name(name);
                return TypedOperand { ty, expr: None };
            }
        };

        let first = self.body.exprs.len();
        let expr = self.expr(written);
        let ty = self.types.of_own_width(&self.body[expr].ty);

        // Without a side effect it is not evaluated. So `int (*p)[n] = malloc(sizeof *p)` does not
        // read `p` before it has a value.
        if is_evaluated(&ty) && !self.in_prototype && self.has_effect_since(first) {
            let value = self.decayed(expr);
            self.pending_lengths.push(value);
        }
        TypedOperand {
            ty,
            expr: Some(expr),
        }
    }

    /// Whether any expression from the position `first` on may have a side effect.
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
