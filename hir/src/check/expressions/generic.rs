//! Expressions that choose by type: `_Generic` (C17 6.5.1.1) and gcc's test of two types.
//!
//! `_Generic(1.0f, float: a, default: b)` is simply `a`. Every arm is checked, but only the chosen
//! one becomes a part of the function.

use crate::check::Checker;
use crate::surface::{self, Association, TypeName};
use crate::typed::ExprId;
use crate::{Code, NodeId, Ty};

impl Checker<'_> {
    pub(super) fn generic_selection(
        &mut self,
        selector: &surface::Expr,
        arms: &[Association],
        node: NodeId,
    ) -> ExprId {
        let selector = self.value_or_void(selector);
        let wanted = self
            .types
            .of_own_width(&self.body[selector].ty)
            .unqualified();

        let mut chosen = None;
        let mut default = None;
        let mut listed: Vec<Ty> = Vec::new();
        for (name, value) in arms {
            let ty = name.as_ref().map(|name| self.type_name(name));
            let value = self.expr(value);
            let Some(ty) = ty else {
                if default.is_some() {
                    let message = "this `_Generic` has two `default` arms";
                    return self.reject(Code::BadOperand, node, message);
                }
                default = Some(value);
                continue;
            };

            if ty.is_error() {
                return self.broken(node);
            }
            if !ty.is_complete() || ty.is_variably_modified() {
                let message =
                    format!("an arm of `_Generic` needs a type of fixed size, not `{ty}`");
                return self.reject(Code::IncompleteType, node, message);
            }

            let fits = !wanted.is_error() && ty.matches(&wanted);
            if (fits && chosen.is_some()) || listed.iter().any(|earlier| earlier.matches(&ty)) {
                let message = format!("two arms of this `_Generic` fit `{ty}`");
                return self.reject(Code::BadOperand, node, message);
            }
            if fits {
                chosen = Some(value);
            }
            listed.push(ty);
        }

        if wanted.is_error() {
            return self.broken(node);
        }
        chosen.or(default).unwrap_or_else(|| {
            let message = format!("no arm of this `_Generic` fits `{wanted}`");
            self.reject(Code::BadOperand, node, message)
        })
    }

    /// `__builtin_types_compatible_p(first, second)`
    pub(super) fn types_compatible(
        &mut self,
        [first, second]: &[TypeName; 2],
        node: NodeId,
    ) -> ExprId {
        let first = self.type_name(first);
        let second = self.type_name(second);
        self.integer(first.matches_unqualified(&second), self.types.int(), node)
    }
}
