//! A text in Koopa IR, as a tree.

use std::fmt;
use std::rc::Rc;

use super::Span;
use crate::ir::{BinaryOp, Test};

/// The size of an `i32`, and of a pointer on the course's target.
pub(super) const WORD_BYTES: u64 = 4;

pub(super) enum Item<'t> {
    Global {
        name: Name<'t>,
        ty: Type,
        value: Value<'t>,
    },
    Declaration(Name<'t>, Signature),
    Function(Function<'t>),
}

/// A symbol, with its `@` or `%`.
#[derive(Clone, Copy)]
pub(super) struct Name<'t> {
    pub(super) text: &'t str,
    pub(super) span: Span,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Type {
    Int,
    Pointer(Rc<Type>),
    Array(Rc<Type>, u64),
}

#[derive(Clone)]
pub(super) struct Signature {
    pub(super) parameters: Vec<Type>,
    pub(super) result: Option<Type>,
}

pub(super) struct Function<'t> {
    pub(super) name: Name<'t>,
    pub(super) parameters: Vec<(Name<'t>, Type)>,
    pub(super) result: Option<Type>,
    /// There is at least one.
    pub(super) blocks: Vec<Block<'t>>,
}

pub(super) struct Block<'t> {
    pub(super) label: Name<'t>,
    /// In SSA form, these do the work of phis.
    pub(super) parameters: Vec<(Name<'t>, Type)>,
    pub(super) statements: Vec<Statement<'t>>,
    pub(super) exit: Exit<'t>,
    pub(super) exit_span: Span,
}

pub(super) struct Statement<'t> {
    pub(super) result: Option<Name<'t>>,
    pub(super) op: Op<'t>,
    pub(super) span: Span,
}

pub(super) enum Op<'t> {
    Alloc(Type),
    Load(Name<'t>),
    Store(Value<'t>, Name<'t>),
    GetPointer(Name<'t>, Value<'t>),
    GetElementPointer(Name<'t>, Value<'t>),
    Binary(Operator, Value<'t>, Value<'t>),
    Call(Invocation<'t>),
}

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Arithmetic(BinaryOp),
    Comparison(Test),
}

/// A function or a block, with its arguments.
pub(super) struct Invocation<'t> {
    pub(super) name: Name<'t>,
    pub(super) arguments: Vec<Value<'t>>,
}

pub(super) enum Exit<'t> {
    Jump(Invocation<'t>),
    Branch(Value<'t>, Box<[Invocation<'t>; 2]>),
    Return(Option<Value<'t>>),
}

pub(super) struct Value<'t> {
    pub(super) kind: ValueKind<'t>,
    pub(super) span: Span,
}

pub(super) enum ValueKind<'t> {
    Symbol(&'t str),
    Number(i32),
    Undefined,
    /// This and the next are only in initialisers.
    Zeros,
    List(Vec<Value<'t>>),
}

impl<'t> Name<'t> {
    /// What the linker calls it.
    pub(super) fn without_sigil(self) -> &'t str {
        &self.text[1..]
    }
}

impl Type {
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Array(element, length) => element.size() * length,
            _ => WORD_BYTES,
        }
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => write!(out, "i32"),
            Self::Pointer(pointee) => write!(out, "*{pointee}"),
            Self::Array(element, length) => write!(out, "[{element}, {length}]"),
        }
    }
}

impl<'t> Exit<'t> {
    pub(super) fn targets(&self) -> &[Invocation<'t>] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => &targets[..],
            Self::Return(_) => &[],
        }
    }
}

impl<'t> Block<'t> {
    /// The symbols that it defines, in order.
    pub(super) fn definitions(&self) -> impl Iterator<Item = Name<'t>> {
        let parameters = self.parameters.iter().map(|(name, _)| *name);
        parameters.chain(
            self.statements
                .iter()
                .filter_map(|statement| statement.result),
        )
    }

    /// The symbols that it uses, other than as the address of a `load` or a `store`.
    pub(super) fn symbols_used_as_values(&self) -> Vec<&'t str> {
        let mut symbols = Vec::new();
        let mut values = Vec::new();

        for statement in &self.statements {
            match &statement.op {
                Op::Alloc(_) | Op::Load(_) => {}
                Op::Store(value, _) => values.push(value),
                Op::GetPointer(pointer, index) | Op::GetElementPointer(pointer, index) => {
                    symbols.push(pointer.text);
                    values.push(index);
                }
                Op::Binary(_, left, right) => values.extend([left, right]),
                Op::Call(call) => values.extend(&call.arguments),
            }
        }

        values.extend(
            self.exit
                .targets()
                .iter()
                .flat_map(|target| &target.arguments),
        );
        if let Exit::Branch(value, _) | Exit::Return(Some(value)) = &self.exit {
            values.push(value);
        }

        for value in values {
            if let ValueKind::Symbol(symbol) = value.kind {
                symbols.push(symbol);
            }
        }
        symbols
    }
}
