//! Adding expressions and locals to the typed body.
//!
//! Expressions lie in one vector, with operands before their operators. Few are constants, so their
//! values lie in a second vector, to which an expression points.

use std::num::NonZeroU32;

use glassc_syntax::Name;

use super::Checker;
use crate::typed::{Expr, ExprId, ExprKind, Local, LocalId};
use crate::{NodeId, Ty, Value};

/// A local without a name, and the assignment that gives it its value.
pub(super) struct Temporary {
    pub(super) local: LocalId,
    pub(super) store: ExprId,
}

impl Checker<'_> {
    /// Adds an expression that is not a constant.
    pub(super) fn add(&mut self, kind: ExprKind, ty: Ty, node: NodeId) -> ExprId {
        let id = ExprId(self.body.exprs.len() as u32);

        self.body.is_flawed |= ty.is_error();
        self.body.exprs.push(Expr {
            kind,
            ty,
            node,
            value: None,
        });
        id
    }

    /// Adds an expression, with its value if it is a constant.
    pub(super) fn add_folded(
        &mut self,
        kind: ExprKind,
        ty: Ty,
        node: NodeId,
        value: Option<Value>,
    ) -> ExprId {
        let expr = self.add(kind, ty, node);
        self.fold(expr, value);
        expr
    }

    /// Gives `expr` its value, if it has one.
    pub(super) fn fold(&mut self, expr: ExprId, value: Option<Value>) {
        if let Some(value) = value {
            self.body.values.push(value);
            self.body.exprs[expr.0 as usize].value = NonZeroU32::new(self.body.values.len() as u32);
        }
    }

    /// Adds an integer constant, wrapped into the range of `ty`.
    pub(super) fn integer(&mut self, value: impl Into<i128>, ty: Ty, node: NodeId) -> ExprId {
        let value = Value::wrapped(value.into(), &ty);
        self.add_folded(ExprKind::Constant, ty, node, Some(value))
    }

    /// Adds a comma expression, which evaluates the operands in order and gives the last one.
    pub(super) fn sequence(&mut self, operands: Vec<ExprId>, node: NodeId) -> ExprId {
        let ty = match operands.last() {
            Some(&last) => self.ty(last).unqualified(),
            None => self.types.error.clone(),
        };
        self.add(ExprKind::Comma(operands.into()), ty, node)
    }

    pub(super) fn ty(&self, expr: ExprId) -> Ty {
        self.body[expr].ty.clone()
    }

    pub(super) fn node(&self, expr: ExprId) -> NodeId {
        self.body[expr].node
    }

    pub(super) fn new_local(&mut self, name: Name, ty: Ty, node: NodeId) -> LocalId {
        self.body.is_flawed |= ty.is_error();
        self.body.locals.push(Local {
            name,
            align: ty.align(),
            ty,
            node,
        });
        LocalId(self.body.locals.len() as u32 - 1)
    }

    /// Stores `value` in a new local, so that it is evaluated once and can be used many times.
    pub(super) fn temporary(&mut self, value: ExprId, ty: Ty) -> Temporary {
        let node = self.node(value);
        let value = self.convert(value, &ty);

        let local = self.new_local("".into(), ty.clone(), node);
        let place = self.add(ExprKind::Local(local), ty.clone(), node);
        let store = self.add(ExprKind::Assign { place, value }, ty, node);
        Temporary { local, store }
    }
}
