//! C's conversions (C17 6.3). Each becomes an expression of its own, so later stages need not know
//! the rules.
//!
//! ```text
//! char c; unsigned u; int a[3];
//!
//! -c          -(int)c             the integer promotions
//! c + u       (unsigned)c + u     the usual arithmetic conversions
//! f(a)        f(&a[0])            an array decays to a pointer
//! ```
//!
//! Nothing here asks whether a conversion is allowed. [`super::coercion`] and [`super::casts`] do.

use crate::check::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, FloatKind, IntKind, NodeId, Ty, TyKind, Value};

const INT_BITS: u8 = 32;

/// Whether the program's text asks for a conversion.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conversion {
    Implicit,
    Explicit,
}

impl Checker<'_> {
    /// Converts `operand` to the type `to`, unless it has that type already.
    pub(crate) fn convert(&mut self, operand: ExprId, to: &Ty) -> ExprId {
        let from = &self.body[operand].ty;
        let is_same = from.matches_unqualified(to)
            && from.size() == to.size()
            && from.is_signed() == to.is_signed();

        if from.is_error() || (is_same && !to.is_error()) {
            return operand;
        }
        self.conversion(operand, to, Conversion::Implicit, self.node(operand))
    }

    /// Adds a conversion, even if it changes nothing.
    pub(super) fn conversion(
        &mut self,
        mut operand: ExprId,
        to: &Ty,
        how: Conversion,
        node: NodeId,
    ) -> ExprId {
        // gcc extends the sign of a pointer that becomes a wider integer.
        let from = &self.body[operand].ty;
        if from.pointee().is_some() && to.is_integer() && to.size() > from.size() {
            operand = self.conversion(operand, &self.types.difference(), how, node);
        }

        let value = self.converted_constant(operand, to, how);
        let kind = ExprKind::Convert {
            operand,
            implicit: how == Conversion::Implicit,
        };
        self.add_folded(kind, to.unqualified(), node, value)
    }

    fn converted_constant(&self, operand: ExprId, to: &Ty, how: Conversion) -> Option<Value> {
        let from = &self.body[operand].ty;
        if let Some(value) = self.body.constant(operand) {
            return value.converted(from, to);
        }
        if to.is_bool() && self.in_static_initializer {
            return self.truth(operand).map(|truth| Value::Int(truth.into()));
        }

        // The traditional `offsetof` is an address that counts from zero.
        let may_fold = how == Conversion::Explicit || self.in_static_initializer;
        if from.pointee().is_none() || !may_fold {
            return None;
        }
        let address = self
            .static_address(operand)
            .filter(|address| address.base.is_none())?;
        Value::Int(address.offset.into()).converted(from, to)
    }

    /// An array becomes a pointer to its first element, and a function a pointer to itself
    /// (C17 6.3.2.1). A struct that is not defined has no value, and is reported.
    pub(crate) fn decayed(&mut self, expr: ExprId) -> ExprId {
        let ty = &self.body[expr].ty;
        let node = self.node(expr);

        let pointer = match ty.kind() {
            TyKind::Array(element, _) => self.types.pointer(element),
            TyKind::Function(_) => self.types.pointer(ty),
            TyKind::Record(_, None) => {
                let message = format!("`{ty}` is not defined yet");
                return self.reject(Code::IncompleteType, node, message);
            }
            _ => return expr,
        };

        let kind = ExprKind::AddressOf {
            place: expr,
            implicit: true,
        };
        self.add(kind, pointer, node)
    }

    /// The type for a message: that of an array rather than of the pointer it became.
    pub(crate) fn written_type(&self, expr: ExprId) -> Ty {
        match self.body[expr].kind {
            ExprKind::AddressOf {
                place,
                implicit: true,
            } => self.ty(place),
            _ => self.ty(expr).unqualified(),
        }
    }

    /// The type after the integer promotions (C17 6.3.1.1).
    pub(crate) fn promotion(&self, expr: ExprId) -> Ty {
        let ty = &self.body[expr].ty;

        match (ty.kind(), ty.bit_width()) {
            (TyKind::Int(kind), _) if *kind < IntKind::Int => self.types.int(),
            // The plain integer type, without the name of an enum or a typedef.
            (TyKind::Int(kind), None) => self.types.integer(*kind),
            (TyKind::Int(_), Some(..INT_BITS)) => self.types.int(),
            _ => self.types.of_own_width(ty).unqualified(),
        }
    }

    /// The default argument promotions, for an argument that has no parameter (C17 6.5.2.2).
    pub(crate) fn argument_promotion(&self, ty: &Ty) -> Ty {
        match ty.kind() {
            TyKind::Int(kind) if *kind < IntKind::Int => self.types.int(),
            TyKind::Float(FloatKind::Float) => self.types.float(FloatKind::Double),
            _ => ty.widened().unqualified(),
        }
    }

    /// The type that the usual arithmetic conversions give two operands (C17 6.3.1.8).
    pub(super) fn common_type(&self, left: ExprId, right: ExprId) -> Ty {
        let left = self.promotion(left);
        let right = self.promotion(right);

        match (left.kind(), right.kind()) {
            (&TyKind::Float(first), &TyKind::Float(second)) => self.types.float(first.max(second)),
            // The type of a bit-field ranks by its width.
            (TyKind::Int(_), TyKind::Int(_))
                if left.bit_width().or(right.bit_width()).is_some() =>
            {
                std::cmp::max_by_key(left, right, |ty| (ty.precision(), !ty.is_signed()))
            }
            (&TyKind::Int(first), &TyKind::Int(second)) => {
                // The higher rank wins. It becomes unsigned if it cannot hold the other's values.
                let higher = first.max(second);
                let loses_values = !first.min(second).is_signed() && left.size() == right.size();
                self.types.integer(if loses_values {
                    higher.unsigned()
                } else {
                    higher
                })
            }
            (TyKind::Float(_) | TyKind::Error, _) => left,
            _ => right,
        }
    }
}
