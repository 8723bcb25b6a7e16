//! The tree language (Appel, section 7.1). An [`Exp`] gives a value, and a [`Stm`] has an effect.
//!
//! Operands are evaluated from left to right. The language differs from the book's in three ways:
//!
//! - A value has a type, since C has floats and integers of several widths.
//! - `UNOP` converts between those types, and negates a float.
//! - `SEQ` takes a list, so that a long function is not a deep tree.

use cranelift_entity::entity_impl;
use glassc_hir::NodeId;
use smol_str::SmolStr;

use crate::ir::{Access, BinaryOp, Const, Test, Type, UnaryOp};

/// A temporary: one of any number of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Temp(u32);
entity_impl!(Temp);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Label(pub(super) u32);

impl Label {
    /// The function's epilogue. `return` jumps here.
    pub(super) const DONE: Self = Self(0);
}

#[derive(Clone)]
pub(super) struct Exp {
    pub(super) kind: ExpKind,
    pub(super) ty: Type,
    pub(super) source: NodeId,
}

#[derive(Clone)]
pub(super) enum ExpKind {
    Const(Const),
    /// The address of a function, a global variable or a string.
    Name(SmolStr),
    Temp(Temp),
    Binop(BinaryOp, Box<Exp>, Box<Exp>),
    Unop(UnaryOp, Box<Exp>),
    Mem(Access, Box<Exp>),
    Call {
        /// The function, and then its arguments.
        operands: Vec<Exp>,
        /// For a variadic function, how many of the arguments are fixed.
        fixed: Option<usize>,
    },
    /// Runs the statement, and then gives the value of the expression.
    Eseq(Box<Stm>, Box<Exp>),
}

#[derive(Clone)]
pub(super) struct Stm {
    pub(super) kind: StmKind,
    pub(super) source: NodeId,
}

#[derive(Clone)]
pub(super) enum StmKind {
    /// The destination, which is a `TEMP` or a `MEM`, and the value.
    Move(Exp, Exp),
    /// Evaluates the expression, and discards its value.
    Exp(Exp),
    Jump(Label),
    Cjump(Cjump),
    Seq(Vec<Stm>),
    Label(Label),
}

#[derive(Clone)]
pub(super) struct Cjump {
    pub(super) test: Test,
    pub(super) left: Exp,
    pub(super) right: Exp,
    pub(super) if_true: Label,
    pub(super) if_false: Label,
}

impl Exp {
    pub(super) fn new(kind: ExpKind, ty: Type, source: NodeId) -> Self {
        Self { kind, ty, source }
    }

    pub(super) fn constant(ty: Type, bits: i64, source: NodeId) -> Self {
        Self::new(ExpKind::Const(Const::new(ty, bits)), ty, source)
    }

    pub(super) fn binop(op: BinaryOp, left: Self, right: Self, source: NodeId) -> Self {
        let ty = left.ty;
        Self::new(ExpKind::Binop(op, left.into(), right.into()), ty, source)
    }

    pub(super) fn unop(op: UnaryOp, operand: Self, ty: Type, source: NodeId) -> Self {
        Self::new(ExpKind::Unop(op, operand.into()), ty, source)
    }

    pub(super) fn mem(access: Access, address: Self, source: NodeId) -> Self {
        Self::new(ExpKind::Mem(access, address.into()), access.ty(), source)
    }

    /// The expression alone, if the statement is empty.
    pub(super) fn eseq(first: Stm, value: Self) -> Self {
        if first.is_empty() {
            return value;
        }

        let Self { ty, source, .. } = value;
        Self::new(ExpKind::Eseq(first.into(), value.into()), ty, source)
    }

    /// `self op constant`, with a constant of the same type.
    pub(super) fn with_constant(self, op: BinaryOp, constant: i64) -> Self {
        let Self { ty, source, .. } = self;
        Self::binop(op, self, Self::constant(ty, constant, source), source)
    }

    /// The value of an integer `CONST`.
    pub(super) fn as_int(&self) -> Option<i64> {
        match self.kind {
            ExpKind::Const(constant) if !self.ty.is_float() => Some(constant.bits),
            _ => None,
        }
    }

    pub(super) fn as_temp(&self) -> Option<Temp> {
        match self.kind {
            ExpKind::Temp(temp) => Some(temp),
            _ => None,
        }
    }

    pub(super) fn is_call(&self) -> bool {
        matches!(self.kind, ExpKind::Call { .. })
    }
}

impl Stm {
    pub(super) fn new(kind: StmKind, source: NodeId) -> Self {
        Self { kind, source }
    }

    pub(super) fn assign(destination: Exp, value: Exp, source: NodeId) -> Self {
        Self::new(StmKind::Move(destination, value), source)
    }

    pub(super) fn jump(target: Label, source: NodeId) -> Self {
        Self::new(StmKind::Jump(target), source)
    }

    pub(super) fn label(label: Label, source: NodeId) -> Self {
        Self::new(StmKind::Label(label), source)
    }

    /// Leaves out the empty statements. A single statement needs no `SEQ`.
    pub(super) fn seq(mut statements: Vec<Self>, source: NodeId) -> Self {
        statements.retain(|statement| !statement.is_empty());
        if statements.len() == 1 {
            return statements.remove(0);
        }
        Self::new(StmKind::Seq(statements), source)
    }

    pub(super) fn empty(source: NodeId) -> Self {
        Self::seq(Vec::new(), source)
    }

    fn is_empty(&self) -> bool {
        matches!(&self.kind, StmKind::Seq(statements) if statements.is_empty())
    }
}
