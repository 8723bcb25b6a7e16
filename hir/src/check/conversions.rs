//! C's implicit conversions, each made an expression of its own.

use super::{Checker, count};
use crate::typed::{ExprId, ExprKind, LocalId};
use crate::{Code, FloatKind, IntKind, Length, NodeId, Place, Ty, TyKind, Value, surface};

/// Why a value must have some type.
#[derive(Clone, Copy)]
pub(super) enum Use<'s> {
    Assignment,
    Initializer,
    Return,
    Argument {
        position: usize,
        callee: &'s str,
        declared: Option<Place>,
    },
}

/// How many dimensions a pointer's value has when seen as an array.
fn rank(pointer: &Ty) -> usize {
    let elements = std::iter::successors(pointer.pointee(), |ty| {
        if let TyKind::Array(element, _) = ty.kind() {
            Some(element)
        } else {
            None
        }
    });
    elements.count()
}

impl Checker<'_> {
    /// An expression whose value is needed.
    pub(super) fn value(&mut self, expr: &surface::Expr) -> ExprId {
        let expr = self.expr(expr);
        self.as_value(expr)
    }

    pub(super) fn as_value(&mut self, expr: ExprId) -> ExprId {
        if !self.body[expr].ty.is_void() {
            return self.decayed(expr);
        }
        let callee = if let ExprKind::Call { callee, .. } = self.body[expr].kind {
            self.named_callee(callee)
        } else {
            None
        };
        let (node, subject) = (
            self.node(expr),
            callee.as_ref().map_or("this expression is".into(), |it| {
                format!("`{}` returns", it.name)
            }),
        );
        let finding = self.report(
            Code::VoidValue,
            node,
            format!("{subject} `void`, so there is no value to use"),
        );
        finding.see(
            callee.and_then(|callee| callee.place),
            "it is declared here",
        );
        self.broken(node)
    }

    /// An expression that may be `void`.
    pub(super) fn effect(&mut self, expr: &surface::Expr) -> ExprId {
        let expr = self.expr(expr);
        self.decayed(expr)
    }

    pub(super) fn condition(&mut self, expr: &surface::Expr) -> ExprId {
        let value = self.value(expr);
        let ty = self.ty(value);
        if !ty.is_scalar() && !ty.is_error() {
            return self.reject(
                Code::BadOperand,
                expr.node,
                format!("`{ty}` is neither true nor false"),
            );
        }
        if ty.pointee().is_some() {
            self.not_sysy(expr.node, "an array as a condition");
        }
        value
    }

    /// An array becomes a pointer to its first element, and a function a pointer to itself.
    pub(super) fn decayed(&mut self, expr: ExprId) -> ExprId {
        let (ty, node) = (&self.body[expr].ty, self.node(expr));
        let pointer = match ty.kind() {
            TyKind::Array(element, _) => self.types.pointer(element),
            TyKind::Function(_) => self.types.pointer(ty),
            TyKind::Record(_, None) => {
                return self.reject(
                    Code::IncompleteType,
                    node,
                    format!("`{ty}` is not defined yet"),
                );
            }
            _ => return expr,
        };
        self.add(
            ExprKind::AddressOf {
                place: expr,
                implicit: true,
            },
            pointer,
            node,
        )
    }

    /// The type for a message: that of an array rather than of the pointer it became.
    pub(super) fn written_type(&self, expr: ExprId) -> Ty {
        match self.body[expr].kind {
            ExprKind::AddressOf {
                place,
                implicit: true,
            } => self.ty(place),
            _ => self.ty(expr).unqualified(),
        }
    }

    pub(super) fn convert(&mut self, operand: ExprId, to: &Ty) -> ExprId {
        let from = &self.body[operand].ty;
        let is_same = from.matches_unqualified(to)
            && (from.size(), from.is_signed()) == (to.size(), to.is_signed());
        if from.is_error() || (is_same && !to.is_error()) {
            return operand;
        }
        self.conversion(operand, to, true, self.node(operand))
    }

    pub(super) fn conversion(
        &mut self,
        mut operand: ExprId,
        to: &Ty,
        implicit: bool,
        node: NodeId,
    ) -> ExprId {
        // gcc extends the sign of a pointer.
        let from = &self.body[operand].ty;
        if from.pointee().is_some() && to.is_integer() && to.size() > from.size() {
            operand = self.conversion(operand, &self.types.difference(), implicit, node);
        }

        let value = self.converted_constant(operand, to, implicit);
        self.add_folded(
            ExprKind::Convert { operand, implicit },
            to.unqualified(),
            node,
            value,
        )
    }

    fn converted_constant(&self, operand: ExprId, to: &Ty, implicit: bool) -> Option<Value> {
        let from = &self.body[operand].ty;
        if let Some(value) = self.body.constant(operand) {
            return value.converted(from, to);
        }
        if to.is_bool() && self.in_static_initializer {
            return self.truth(operand).map(|truth| Value::Int(truth.into()));
        }

        // The traditional `offsetof` is an address that counts from zero.
        if from.pointee().is_none() || (implicit && !self.in_static_initializer) {
            return None;
        }
        let address = self
            .static_address(operand)
            .filter(|address| address.base.is_none())?;
        Value::Int(address.offset.into()).converted(from, to)
    }

    /// The type after the integer promotions.
    pub(super) fn promotion(&self, expr: ExprId) -> Ty {
        let ty = &self.body[expr].ty;
        match (ty.kind(), ty.bit_width()) {
            (TyKind::Int(kind), _) if *kind < IntKind::Int => self.types.int(),
            (TyKind::Int(kind), None) => self.types.integer(*kind),
            (TyKind::Int(_), Some(..32)) => self.types.int(),
            _ => self.types.of_own_width(ty).unqualified(),
        }
    }

    pub(super) fn promoted(&mut self, expr: ExprId) -> ExprId {
        self.convert(expr, &self.promotion(expr))
    }

    /// The type in which a value is passed where no parameter says.
    pub(super) fn argument_promotion(&self, ty: &Ty) -> Ty {
        match ty.kind() {
            TyKind::Int(kind) if *kind < IntKind::Int => self.types.int(),
            TyKind::Float(FloatKind::Float) => self.types.float(FloatKind::Double),
            _ => ty.widened().unqualified(),
        }
    }

    /// The usual arithmetic conversions (C17 6.3.1.8).
    pub(super) fn common_type(&self, left: ExprId, right: ExprId) -> Ty {
        let (a, b) = (self.promotion(left), self.promotion(right));
        match (a.kind(), b.kind()) {
            (TyKind::Float(x), TyKind::Float(y)) => self.types.float(*x.max(y)),
            // The type of a bit-field ranks by its width.
            (TyKind::Int(_), TyKind::Int(_)) if a.bit_width().or(b.bit_width()).is_some() => {
                std::cmp::max_by_key(a, b, |ty| (ty.precision(), !ty.is_signed()))
            }
            (TyKind::Int(x), TyKind::Int(y)) => {
                let (higher, lower) = if x > y { (&a, &b) } else { (&b, &a) };
                let loses_values = !lower.is_signed() && lower.size() == higher.size();
                self.types.integer(if loses_values {
                    x.max(y).unsigned()
                } else {
                    *x.max(y)
                })
            }
            (TyKind::Float(_) | TyKind::Error, _) => a,
            _ => b,
        }
    }

    pub(super) fn is_null(&self, expr: ExprId) -> bool {
        let ty = &self.body[expr].ty;
        self.body.constant(expr) == Some(Value::Int(0))
            && (ty.is_integer() || ty.pointee().is_some_and(|to| to.matches(&self.types.void)))
    }

    /// Converts as if by assignment (C17 6.5.16.1).
    pub(super) fn coerce(&mut self, value: ExprId, to: &Ty, reason: Use) -> ExprId {
        let (from, node) = (self.ty(value), self.node(value));
        if from.is_error() || to.is_error() {
            return self.broken(node);
        }
        let is_array = self.written_type(value).is_array() || from.is_array_parameter();
        let (fits, is_tolerated) = match (from.pointee(), to.pointee()) {
            _ if from.is_arithmetic() && to.is_arithmetic() => (true, true),
            (Some(source), Some(target)) => {
                let agree =
                    source.is_void() || target.is_void() || source.matches_unqualified(target);
                let only_sign_differs = !self.is_sysy()
                    && source.is_integer()
                    && target.is_integer()
                    && source.size() == target.size()
                    && source.size() == Some(1);
                if agree && source.is_const() && !target.is_const() && !self.is_sysy() {
                    self.strict(
                        Code::TypeMismatch,
                        node,
                        format!("converting `{from}` to `{to}` drops a `const`"),
                    );
                }
                (agree || only_sign_differs, true)
            }
            (None, Some(_)) => (
                self.is_null(value) && !(self.is_sysy() && to.is_array_parameter()),
                from.is_integer(),
            ),
            (Some(_), None) => (
                to.is_bool() && !(self.is_sysy() && is_array),
                to.is_integer(),
            ),
            (None, None) => (from.matches_unqualified(to), false),
        };
        if !fits {
            self.report_mismatch(value, to, reason, is_tolerated);
            if self.is_sysy() || !is_tolerated {
                return self.broken(node);
            }
        }
        self.convert(value, to)
    }

    fn report_mismatch(&mut self, value: ExprId, to: &Ty, reason: Use, is_tolerated: bool) {
        let (from, written, node) = (self.ty(value), self.written_type(value), self.node(value));
        let to = to.unqualified();
        let (mut code, mut message, declared) = match reason {
            Use::Assignment => (
                Code::TypeMismatch,
                format!("cannot assign `{written}` to `{to}`"),
                None,
            ),
            Use::Initializer => (
                Code::TypeMismatch,
                format!("cannot initialise `{to}` with `{written}`"),
                None,
            ),
            Use::Return => (
                Code::BadReturn,
                format!("this function returns `{to}`, not `{written}`"),
                None,
            ),
            Use::Argument {
                position,
                callee,
                declared,
            } => (
                Code::ArgumentType,
                format!(
                    "argument {} of {callee} must be `{to}`, not `{written}`",
                    position + 1
                ),
                declared,
            ),
        };
        let is_array = written.is_array() || from.is_array_parameter();
        match (from.pointee(), to.pointee()) {
            (Some(source), Some(target))
                if is_array && source.innermost().matches_unqualified(target.innermost()) =>
            {
                if rank(&from) == rank(&to) {
                    code = Code::RowLength;
                    message += ": the rows differ in length";
                } else {
                    code = Code::ArrayRank;
                    message += &format!(
                        ": it has {}, not {}",
                        count(rank(&from), "dimension"),
                        rank(&to)
                    );
                }
            }
            (Some(_), None)
                if is_array
                    && to.is_arithmetic()
                    && !matches!(written.kind(), TyKind::Array(_, Length::Known(_)) if self.is_string(value)) =>
            {
                code = if matches!(reason, Use::Argument { .. }) {
                    code
                } else {
                    Code::ArrayRank
                };
                message += &format!(
                    "; an element needs {} more",
                    count(rank(&from), "index").replace("indexs", "indices")
                );
            }
            _ => {}
        }
        let finding = if is_tolerated {
            self.strict(code, node, message)
        } else {
            self.report(code, node, message)
        };
        finding.see(declared, "the function is declared here");
    }

    fn is_string(&self, value: ExprId) -> bool {
        matches!(self.body[value].kind, ExprKind::AddressOf { place, .. } if matches!(self.body[place].kind, ExprKind::String(_)))
    }

    /// A hidden local, and the expression that stores `value` in it.
    pub(super) fn stored(&mut self, value: ExprId, ty: Ty) -> (LocalId, ExprId) {
        let (node, value) = (self.node(value), self.convert(value, &ty));
        let local = self.new_local("".into(), ty.clone(), node);
        let place = self.add(ExprKind::Local(local), ty.clone(), node);
        (local, self.add(ExprKind::Assign { place, value }, ty, node))
    }

    pub(super) fn cast(&mut self, operand: ExprId, to: &Ty, node: NodeId) -> ExprId {
        if to.is_void() {
            let operand = self.decayed(operand);
            return self.add(
                ExprKind::Convert {
                    operand,
                    implicit: false,
                },
                to.unqualified(),
                node,
            );
        }
        let operand = self.as_value(operand);
        let from = self.ty(operand);
        let mixes_float_and_pointer = (from.is_float() && to.pointee().is_some())
            || (to.is_float() && from.pointee().is_some());
        match () {
            () if from.is_error() || to.is_error() => self.broken(node),
            () if from.is_scalar() && to.is_scalar() && !mixes_float_and_pointer => {
                self.conversion(operand, to, false, node)
            }
            () if to.definition().is_some() && from.matches_unqualified(to) => {
                self.add(ExprKind::Comma([operand].into()), to.unqualified(), node)
            }
            () => self.cast_to_union(operand, to, node).unwrap_or_else(|| {
                self.reject(
                    Code::TypeMismatch,
                    node,
                    format!("cannot cast `{from}` to `{to}`"),
                )
            }),
        }
    }
}
