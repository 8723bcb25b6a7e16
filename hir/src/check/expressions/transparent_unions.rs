//! GNU C's transparent unions. A parameter of such a type takes a value of any member's type:
//!
//! ```c
//! typedef union { struct inet *inet; struct local *local; } address
//!     __attribute__((transparent_union));
//! int connect(address to);
//!
//! connect(&socket)        // means connect((address){.local = &socket})
//! ```
//!
//! The union is passed as its first member would be. For an integer or a pointer that fills the
//! union, that is how the psABI passes the union anyway.

use crate::check::Checker;
use crate::typed::ExprId;
use crate::{Code, Field, NodeId, Ty};

/// A narrower integer is extended when it is passed, but a union is not.
const LEAST_BYTES: u64 = 4;

impl Checker<'_> {
    /// `ty` as a transparent union, if it can be one.
    pub(crate) fn transparent_union(&mut self, ty: Ty, node: NodeId) -> Ty {
        let is_passed_alike = |first: &Field| {
            let is_integer_or_pointer = first.ty.is_scalar() && !first.ty.is_float();
            is_integer_or_pointer && first.bits.is_none() && first.ty.size() == ty.size()
        };

        if let Some(union) = ty.definition()
            && union.is_union
            && union.size >= LEAST_BYTES
            && union.fields.first().is_some_and(is_passed_alike)
        {
            return ty.made_transparent();
        }

        if !ty.is_error() {
            let message = "`transparent_union` is ignored: it needs a union whose first member \
                           fills it, and is a pointer or an integer no smaller than `int`";
            self.warn_in_c(Code::BadDeclaration, node, message);
        }
        ty
    }

    /// The argument as a value of the parameter's type, if that is a transparent union with a
    /// member for it. Any other argument stays as it is.
    pub(super) fn in_transparent_union(&mut self, argument: ExprId, parameter: &Ty) -> ExprId {
        let from = self.ty(argument);
        let members = parameter.transparent_members();
        let types = || members.iter().map(|member| &member.ty);

        let exact = types().find(|ty| ty.matches_unqualified(&from));
        let pointer =
            || types().find(|ty| ty.pointee().is_some() && self.is_assignable(argument, ty));
        let Some(member) = exact.or_else(pointer) else {
            return argument;
        };

        let value = self.convert(argument, member);
        let union = self.cast_to_union(value, parameter, self.node(argument));
        union.unwrap_or(argument)
    }
}
