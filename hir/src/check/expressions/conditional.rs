//! The conditional operator (C17 6.5.15). Both arms are converted to one type:
//!
//! | arms | result |
//! | --- | --- |
//! | `int` and `double` | `double`, by the usual arithmetic conversions |
//! | `int *` and `0` | `int *` |
//! | `int *` and `const void *` | `const void *` |
//! | `int *` and `long *` | `void *`, with a warning |

use super::pointers::pointees_agree;
use crate::check::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Ty, surface};

/// The type that two arms have in common.
enum ArmsType {
    Valid(Ty),
    /// The standard forbids the pair, but gcc takes it with a warning.
    Tolerated(Ty),
    Invalid,
}

impl Checker<'_> {
    /// `test ? then : otherwise`. In GNU C, `a ?: b` is `a ? a : b` with `a` evaluated once.
    pub(super) fn conditional(
        &mut self,
        test: &surface::Expr,
        then: Option<&surface::Expr>,
        otherwise: &surface::Expr,
        node: NodeId,
    ) -> ExprId {
        let mut test = self.condition(test);
        let then = match then {
            Some(then) => self.value_or_void(then),
            None if self.truth(test).is_some() => test,
            None => {
                let ty = self.ty(test).unqualified();
                let saved = self.temporary(test, ty.clone());
                test = saved.store;
                self.add(ExprKind::Local(saved.local), ty, node)
            }
        };
        let otherwise = self.value_or_void(otherwise);

        let ty = match self.check_arms(then, otherwise, node) {
            Some(ty) if !self.is_broken(test) => ty,
            _ => return self.broken(node),
        };
        let then = self.convert(then, &ty);
        let otherwise = self.convert(otherwise, &ty);

        let value = match self.truth(test) {
            Some(true) => self.body.constant(then),
            Some(false) => self.body.constant(otherwise),
            None => None,
        };
        let kind = ExprKind::Conditional(test, then, otherwise);
        self.add_folded(kind, ty, node, value)
    }

    /// The type of the result. `None` after an error.
    fn check_arms(&mut self, then: ExprId, otherwise: ExprId, node: NodeId) -> Option<Ty> {
        if self.is_broken(then) || self.is_broken(otherwise) {
            return None;
        }

        match self.arms_type(then, otherwise) {
            ArmsType::Valid(ty) => Some(ty),
            ArmsType::Tolerated(ty) => {
                self.warn_in_c(Code::TypeMismatch, node, self.arms_message(then, otherwise));
                (!self.is_sysy()).then_some(ty)
            }
            ArmsType::Invalid => {
                self.report(Code::TypeMismatch, node, self.arms_message(then, otherwise));
                None
            }
        }
    }

    fn arms_type(&self, then: ExprId, otherwise: ExprId) -> ArmsType {
        let first = self.ty(then).unqualified();
        let second = self.ty(otherwise).unqualified();

        if first.is_arithmetic() && second.is_arithmetic() {
            return ArmsType::Valid(self.common_type(then, otherwise));
        }
        if first.is_void() || second.is_void() {
            return ArmsType::Valid(self.types.void.clone());
        }

        match (first.pointee(), second.pointee()) {
            (Some(_), _) if self.is_null(otherwise) => ArmsType::Valid(first),
            (_, Some(_)) if self.is_null(then) => ArmsType::Valid(second),
            (Some(first), Some(second)) => self.common_pointer(first, second),
            (Some(_), None) if second.is_integer() => ArmsType::Tolerated(first),
            (None, Some(_)) if first.is_integer() => ArmsType::Tolerated(second),
            _ if first.matches_unqualified(&second) => ArmsType::Valid(first),
            _ => ArmsType::Invalid,
        }
    }

    /// For arms that point to `first` and `second`. The result has the qualifiers of both.
    fn common_pointer(&self, first: &Ty, second: &Ty) -> ArmsType {
        let pointee = if first.matches_unqualified(second) {
            first.composite(second)
        } else {
            self.types.void.clone()
        };
        let qualifiers = first.qualifiers().union(second.qualifiers());
        let pointer = self.types.pointer(&pointee.qualified(qualifiers));

        if pointees_agree(first, second) {
            ArmsType::Valid(pointer)
        } else {
            ArmsType::Tolerated(pointer)
        }
    }

    fn arms_message(&self, then: ExprId, otherwise: ExprId) -> String {
        let first = self.ty(then).unqualified();
        let second = self.ty(otherwise).unqualified();
        format!("the two sides of this `?:` are `{first}` and `{second}`")
    }
}
