//! Expressions (C17 6.5). The operands are checked first, from left to right, and their types give
//! the type of the operator. An operator whose operands are constants is folded at once.
//!
//! There are four ways to check an expression, by what its context needs:
//!
//! | method | used for | an array or function | `void` |
//! | --- | --- | --- | --- |
//! | `expr` | the `a` of `&a` and `sizeof a` | stays as it is | is allowed |
//! | `value_or_void` | the statement `a;` | becomes a pointer | is allowed |
//! | `value` | the `a` of `a + 1` | becomes a pointer | is an error |
//! | `condition` | the `a` of `if (a)`, a scalar | becomes a pointer | is an error |
//!
//! - Operands: [`names`], [`literals`], [`places`], [`generic`].
//! - Operators: [`unary`], [`binary`], [`pointers`], [`conditional`], [`assignment`].
//! - Changes of type: [`conversions`], [`coercion`], [`casts`].
//! - Calls: [`calls`], [`formats`], [`known_functions`].
//! - Builtins: [`builtins`] has the map. [`atomics`] and [`variadic`] are families of their own.

mod assignment;
mod atomics;
mod binary;
mod bit_builtins;
mod builtins;
mod calls;
mod casts;
mod coercion;
mod conditional;
mod conversions;
mod expansion;
mod float_builtins;
mod formats;
mod generic;
mod known_functions;
mod literals;
mod names;
mod object_size;
mod overflow;
mod places;
mod pointers;
mod transparent_unions;
mod unary;
mod variadic;

pub use builtins::is_builtin;
pub(super) use coercion::Use;
pub(super) use known_functions::never_returns;

use self::assignment::Yields;
use super::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Role, surface};

impl Checker<'_> {
    /// An expression as it is written: it may be a place, an array or `void`.
    pub(super) fn expr(&mut self, expr: &surface::Expr) -> ExprId {
        use surface::ExprKind as Written;
        let node = expr.node;

        match &expr.kind {
            Written::Missing => self.broken(node),
            Written::Number(text) => self.number(text, node),
            Written::Numbers(_) => unreachable!("a list takes a run apart, or takes it whole"),
            Written::Character(text) => self.character(text, node),
            Written::String(tokens) => self.string(tokens, node),
            Written::Name(name) => self.name(name, node, Role::Read),
            Written::Block(block) => self.block_expression(block, node),
            Written::LabelAddress(label) => self.label_address(label, node),

            Written::Call(parts) => self.call(&parts[0], &parts[1..], node),
            Written::Index(parts) => self.index(&parts[0], &parts[1], node),
            Written::Member { arrow, parts } => {
                self.member_access(&parts.0, parts.1.as_ref(), *arrow, node)
            }

            Written::Prefix(operator, operand) => self.prefix(*operator, operand, node),
            Written::Postfix(operator, operand) => {
                self.increment(*operator, operand, Yields::OldValue, node)
            }
            Written::Chain(steps) => self.chain(steps, node),
            Written::Conditional(parts) => {
                self.conditional(&parts.0, parts.1.as_ref(), &parts.2, node)
            }
            Written::Assign(operator, parts) => {
                self.assignment(*operator, &parts[0], &parts[1], node)
            }
            Written::Comma(operands) => self.comma(operands, node),

            // These name a type, which may have variable lengths in it.
            Written::Cast(parts) => {
                self.after_lengths(node, |this| this.cast_expression(&parts.0, &parts.1, node))
            }
            Written::Measure(keyword, operand) => {
                self.after_lengths(node, |this| this.measure(*keyword, operand, node))
            }
            Written::CompoundLiteral(parts) => {
                self.after_lengths(node, |this| this.compound_literal(&parts.0, &parts.1, node))
            }
            Written::VaArg(parts) => {
                self.after_lengths(node, |this| this.va_arg(&parts.0, &parts.1, node))
            }
            Written::Offsetof(parts) => {
                self.after_lengths(node, |this| this.offset_of(&parts.0, &parts.1, node))
            }
            Written::Generic(parts) => {
                self.without_lengths(|this| this.generic_selection(&parts.0, &parts.1, node))
            }
            Written::TypesCompatible(types) => {
                self.without_lengths(|this| this.types_compatible(types, node))
            }
        }
    }

    /// An expression that is evaluated, and may be `void`.
    pub(super) fn value_or_void(&mut self, expr: &surface::Expr) -> ExprId {
        let expr = self.expr(expr);
        self.decayed(expr)
    }

    /// An expression whose value is needed.
    pub(super) fn value(&mut self, expr: &surface::Expr) -> ExprId {
        let expr = self.expr(expr);
        self.as_value(expr)
    }

    /// An expression that is tested against zero.
    pub(super) fn condition(&mut self, expr: &surface::Expr) -> ExprId {
        let value = self.value(expr);
        let ty = self.ty(value);

        if !ty.is_scalar() && !ty.is_error() {
            let message = format!("`{ty}` is neither true nor false");
            return self.reject(Code::BadOperand, expr.node, message);
        }
        if ty.pointee().is_some() {
            self.report_not_sysy(expr.node, "an array as a condition");
        }
        value
    }

    /// The value of an expression that has been checked already.
    pub(super) fn as_value(&mut self, expr: ExprId) -> ExprId {
        if !self.body[expr].ty.is_void() {
            return self.decayed(expr);
        }

        let callee = match self.body[expr].kind {
            ExprKind::Call { callee, .. } => self.named_callee(callee),
            _ => None,
        };
        let subject = match &callee {
            Some(function) => format!("`{}` returns", function.name),
            None => "this expression is".into(),
        };

        let node = self.node(expr);
        let message = format!("{subject} `void`, so there is no value to use");
        let declared = callee.and_then(|function| function.place);
        self.report(Code::VoidValue, node, message)
            .see(declared, "it is declared here");
        self.broken(node)
    }
}
