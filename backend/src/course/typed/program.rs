//! What Koopa IR and LLVM's IR have in common, without their spelling: typed values that are each
//! defined once, in basic blocks, and variables that are cells of memory.

use std::rc::Rc;
use std::sync::Arc;

use glassc_hir::typed::BinaryOp;
use smol_str::SmolStr;

use crate::course::Source;

#[derive(Default)]
pub(super) struct Program {
    /// The functions that are called but not defined.
    pub(super) declarations: Vec<Header>,
    /// Each has its terminator.
    pub(super) strings: Vec<(Arc<[u8]>, Source)>,
    pub(super) globals: Vec<Global>,
    pub(super) functions: Vec<Function>,
    /// Otherwise only the functions are written, and the rest is there to be named.
    pub(super) is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Void,
    /// The result of a comparison.
    Truth,
    /// Only a string has these.
    Char,
    Int,
    Float,
    /// `putf` takes its floats as these.
    Double,
    Pointer(Rc<Type>),
    Array(Rc<Type>, u64),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Signature {
    pub(super) parameters: Vec<Type>,
    pub(super) is_variadic: bool,
    pub(super) result: Type,
}

pub(super) struct Header {
    pub(super) name: SmolStr,
    pub(super) signature: Rc<Signature>,
    pub(super) is_exported: bool,
    /// For a declaration, the first call.
    pub(super) source: Source,
}

pub(super) struct Global {
    pub(super) name: SmolStr,
    pub(super) ty: Type,
    pub(super) is_constant: bool,
    pub(super) is_exported: bool,
    /// The scalars that do not start as zero, in order.
    pub(super) cells: Vec<Cell>,
    pub(super) source: Source,
}

/// The first value of one scalar of a global.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// It counts scalars, row after row.
    pub(super) index: u64,
    pub(super) bits: u64,
}

pub(super) struct Function {
    pub(super) header: Header,
    /// The first of them hold the parameters.
    pub(super) variables: Vec<Variable>,
    /// The first is the entry, and nothing jumps to it. All can be reached.
    pub(super) blocks: Vec<Block>,
    pub(super) temporary_count: usize,
}

pub(super) struct Variable {
    pub(super) name: SmolStr,
    pub(super) ty: Type,
    pub(super) source: Source,
}

pub(super) struct Block {
    pub(super) label: SmolStr,
    pub(super) source: Source,
    pub(super) insts: Vec<Inst>,
    pub(super) exit: Exit,
    pub(super) exit_source: Source,
}

pub(super) struct Inst {
    /// The temporary that it defines, and that one's type.
    pub(super) result: Option<(usize, Type)>,
    pub(super) op: Op,
    pub(super) source: Source,
}

pub(super) enum Op {
    Load(Value),
    Store {
        value: Value,
        address: Value,
    },
    /// From the address of an array to that of one of its elements.
    Element {
        array: Value,
        index: Value,
    },
    /// From the address of an element to that of another.
    Offset {
        pointer: Value,
        index: Value,
    },
    /// A comparison gives a [`Type::Truth`].
    Binary(BinaryOp, Value, Value),
    /// Of a float. `0 - x` would lose the sign of a zero.
    Negate(Value),
    Convert(Value),
    Call {
        name: SmolStr,
        signature: Rc<Signature>,
        arguments: Vec<Value>,
    },
}

/// Its targets are positions in [`Function::blocks`].
pub(super) enum Exit {
    Jump(usize),
    Branch {
        test: Value,
        then: usize,
        otherwise: usize,
    },
    Return(Option<Value>),
}

#[derive(Clone)]
pub(super) struct Value {
    pub(super) kind: ValueKind,
    pub(super) ty: Type,
}

#[derive(Clone)]
pub(super) enum ValueKind {
    /// By its bits. An array or a pointer can only be 0.
    Constant(u64),
    Temporary(usize),
    Parameter(usize),
    /// The address of one of [`Function::variables`].
    Variable(usize),
    /// The address of one of [`Program::globals`].
    Global(usize),
    /// The address of the first character of one of [`Program::strings`].
    String(usize),
}

impl Type {
    pub(super) fn pointer(self) -> Self {
        Self::Pointer(Rc::new(self))
    }

    /// What a pointer points to, or an array holds.
    pub(super) fn inner(&self) -> &Self {
        match self {
            Self::Pointer(inner) | Self::Array(inner, _) => inner,
            _ => unreachable!("it is a pointer or an array"),
        }
    }

    /// For an array, the type of its scalars.
    pub(super) fn scalar(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.scalar(),
            _ => self,
        }
    }

    pub(super) fn scalar_count(&self) -> u64 {
        match self {
            Self::Array(element, length) => element.scalar_count() * length,
            _ => 1,
        }
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

impl Value {
    pub(super) fn int(value: i32) -> Self {
        Self::constant(u64::from(value as u32), Type::Int)
    }

    pub(super) fn constant(bits: u64, ty: Type) -> Self {
        let kind = ValueKind::Constant(bits);
        Self { kind, ty }
    }
}

impl Exit {
    pub(super) fn targets_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(target) => vec![target],
            Self::Branch {
                then, otherwise, ..
            } => vec![then, otherwise],
            Self::Return(_) => Vec::new(),
        }
    }
}

/// A part of a global's first value: the whole, a row, or a scalar.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub(super) ty: &'a Type,
    /// The index of its first scalar.
    start: u64,
    /// Empty if it is all zeros.
    pub(super) cells: &'a [Cell],
}

impl Global {
    pub(super) fn whole(&self) -> Part<'_> {
        Part {
            ty: &self.ty,
            start: 0,
            cells: &self.cells,
        }
    }
}

impl Part<'_> {
    /// The elements of an array. `None` for a scalar.
    pub(super) fn elements(self) -> Option<impl Iterator<Item = Self>> {
        let Type::Array(ty, length) = self.ty else {
            return None;
        };

        let width = ty.scalar_count();
        let mut rest = self.cells;
        Some((0..*length).map(move |position| {
            let start = self.start + position * width;
            let cells;
            (cells, rest) = rest.split_at(rest.partition_point(|cell| cell.index < start + width));
            Self { ty, start, cells }
        }))
    }

    /// How many items it takes to write it, where a part that is all zeros is one item.
    pub(super) fn written_length(self) -> u64 {
        let Type::Array(element, length) = self.ty else {
            return 1;
        };

        let width = element.scalar_count();
        let row_of = |cell: &Cell| (cell.index - self.start) / width;
        let mut items = *length;
        for cells in self
            .cells
            .chunk_by(|cell, next| row_of(cell) == row_of(next))
        {
            let start = self.start + row_of(&cells[0]) * width;
            items += Part {
                ty: element,
                start,
                cells,
            }
            .written_length()
                - 1;
        }
        if self.cells.is_empty() { 1 } else { items }
    }
}
