//! The builtins behind `<stdarg.h>` (C17 7.16).
//!
//! On RISC-V a `va_list` is a `void *` that points at the next argument. So `va_start(list, last)`
//! and `va_copy(to, from)` are plain assignments, and `va_end` does nothing.

use glassc_syntax::SyntaxKind;

use crate::check::Checker;
use crate::surface::{self, TypeName};
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Role, Ty};

impl Checker<'_> {
    pub(super) fn va_start(
        &mut self,
        list: &surface::Expr,
        last: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let list = self.assignable_place(list, Role::Write);
        // The last parameter is not needed, but its name counts as used.
        self.expr(last);

        if !self.flow.is_variadic {
            let message = "`va_start` needs a function whose parameters end with `...`";
            return self.reject(Code::BadOperand, node, message);
        }

        let void = self.types.void.clone();
        let area = self.add(ExprKind::VariadicArea, self.types.pointer(&void), node);
        let start = self.assign(list, area, node);
        self.cast(start, &void, node)
    }

    pub(super) fn va_copy(
        &mut self,
        to: &surface::Expr,
        from: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let copy = self.assignment(SyntaxKind::Eq, to, from, node);
        self.cast(copy, &self.types.void.clone(), node)
    }

    pub(super) fn va_arg(&mut self, list: &surface::Expr, ty: &TypeName, node: NodeId) -> ExprId {
        let list = self.assignable_place(list, Role::Read);
        let ty = self.type_name(ty).unqualified();
        if self.is_broken(list) || ty.is_error() {
            return self.broken(node);
        }

        if !self.body[list].ty.pointee().is_some_and(Ty::is_void) {
            let message = "`va_arg` needs a `va_list`";
            return self.reject(Code::BadOperand, self.node(list), message);
        }
        if ty.size().is_none() || ty.is_array() {
            let message = format!("no argument can have the type `{ty}`");
            return self.reject(Code::IncompleteType, node, message);
        }

        // The caller has promoted the argument, so it is read in the promoted type.
        let passed_as = self.argument_promotion(&ty);
        if !passed_as.matches(&ty) {
            let message = format!("a `{ty}` arrives as `{passed_as}`; ask `va_arg` for that");
            self.warn_in_c(Code::ArgumentType, node, message);
        }
        let argument = self.add(ExprKind::NextArgument(list), passed_as, node);
        self.convert(argument, &ty)
    }
}
