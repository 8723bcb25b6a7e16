//! Writes a builtin out as plain C. An argument that is needed twice is evaluated only once:
//!
//! ```text
//! __builtin_isnan(f())        (t = f(), t != t)
//! ```
//!
//! A constant needs no temporary. So a builtin of constants gives a constant.

use super::binary::LogicalOp;
use crate::check::Checker;
use crate::typed::{BinaryOp, ExprId, ExprKind};
use crate::{Linked, NodeId, Parameter, Signature, Symbol, SymbolKind, Ty, Value};

/// The expressions for one call of a builtin.
pub(super) struct Expansion<'c, 'a> {
    pub(super) checker: &'c mut Checker<'a>,
    /// The call, to which all the new expressions belong.
    pub(super) node: NodeId,
    /// What runs before the result is computed.
    steps: Vec<ExprId>,
}

impl<'c, 'a> Expansion<'c, 'a> {
    pub(super) fn new(checker: &'c mut Checker<'a>, node: NodeId) -> Self {
        Self {
            checker,
            node,
            steps: Vec::new(),
        }
    }

    /// The whole expression: the steps, and then `result`.
    pub(super) fn finish(mut self, result: ExprId) -> ExprId {
        if self.steps.is_empty() {
            return result;
        }
        self.steps.push(result);
        self.checker.sequence(self.steps, self.node)
    }

    /// Evaluates an expression for its effects.
    pub(super) fn run(&mut self, step: ExprId) {
        if self.checker.body.constant(step).is_none() {
            self.steps.push(step);
        }
    }

    /// Evaluates `value` now. The result has that value, and may be used any number of times.
    pub(super) fn keep(&mut self, value: ExprId) -> ExprId {
        match self.checker.body.constant(value) {
            Some(constant) => self.constant(constant, self.ty(value)),
            None => self.variable(value),
        }
    }

    /// Like `keep`, but the result is always a place.
    pub(super) fn variable(&mut self, value: ExprId) -> ExprId {
        let ty = self.ty(value);
        let temporary = self.checker.temporary(value, ty.clone());

        self.steps.push(temporary.store);
        self.checker
            .add(ExprKind::Local(temporary.local), ty, self.node)
    }

    /// Adds the step `*pointer = value`.
    pub(super) fn store(&mut self, pointer: ExprId, value: ExprId) {
        let place = self.checker.dereference(pointer, self.node);
        let assignment = self.checker.assign(place, value, self.node);
        self.steps.push(assignment);
    }

    pub(super) fn ty(&self, value: ExprId) -> Ty {
        self.checker.ty(value).unqualified()
    }

    pub(super) fn constant(&mut self, value: Value, ty: Ty) -> ExprId {
        self.checker
            .add_folded(ExprKind::Constant, ty, self.node, Some(value))
    }

    pub(super) fn int(&mut self, number: impl Into<i128>) -> ExprId {
        let int = self.checker.types.int();
        self.checker.integer(number, int, self.node)
    }

    pub(super) fn convert(&mut self, value: ExprId, to: &Ty) -> ExprId {
        self.checker.convert(value, to)
    }

    pub(super) fn binary(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        self.checker.binary(op, left, right, self.node)
    }

    /// An operator whose right operand is an `int` constant.
    pub(super) fn with_number(&mut self, left: ExprId, op: BinaryOp, right: u32) -> ExprId {
        let right = self.int(right);
        self.binary(left, op, right)
    }

    pub(super) fn complement(&mut self, value: ExprId) -> ExprId {
        let ty = self.checker.promotion(value);
        self.checker.complement(value, ty, self.node)
    }

    pub(super) fn not(&mut self, value: ExprId) -> ExprId {
        self.checker.not(value, self.node)
    }

    /// `(void)0`
    pub(super) fn nothing(&mut self) -> ExprId {
        let zero = self.int(0);
        let void = self.checker.types.void.clone();
        self.checker.cast(zero, &void, self.node)
    }

    /// A call of a function that takes the arguments just as they are.
    pub(super) fn call(&mut self, name: &str, arguments: Vec<ExprId>, result: Ty) -> ExprId {
        let parameter = |&argument: &ExprId| Parameter {
            name: None,
            ty: self.ty(argument),
        };
        let ty = Ty::function(Signature {
            result: result.clone(),
            parameters: arguments.iter().map(parameter).collect(),
            variadic: false,
            is_prototype: true,
        });

        let kind = SymbolKind::Function(Linked::external(name.into()));
        let symbol = self
            .checker
            .add_symbol(Symbol::new(name.into(), kind, ty.clone()));
        let function = self.checker.add(ExprKind::Global(symbol), ty, self.node);

        let kind = ExprKind::Call {
            callee: self.checker.decayed(function),
            arguments: arguments.into(),
        };
        self.checker.add(kind, result, self.node)
    }

    /// `first && second`
    pub(super) fn and_then(&mut self, first: ExprId, second: ExprId) -> ExprId {
        let operands = [first, second].into();
        self.checker.logical(LogicalOp::And, operands, self.node)
    }
}
