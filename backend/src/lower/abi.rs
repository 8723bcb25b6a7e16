//! How the RISC-V psABI passes each argument and result, with hardware floating point up to `double`.
//!
//! | type | on rv64 |
//! | --- | --- |
//! | `struct { float x; int n; }` | `fa0` and `a0` |
//! | `struct { int a, b, c; }` | `a0` and `a1` |
//! | `struct { long a, b, c; }` | the address of a copy in `a0` |
//!
//! Where the psABI and gcc 12 differ, as they do on members of no size, this follows gcc.

use glassc_hir::{Length, Ty, TyKind};
use smallvec::{SmallVec, smallvec};

use super::STACK_ALIGN;
use crate::ir::{Access, Type};

const ARGUMENT_REGISTERS: u64 = 8;

/// All that lowering needs to know of a type.
#[derive(Clone, Copy)]
pub(super) enum Shape<'a> {
    Void,
    Scalar(Type),
    /// An aggregate, or without a type a `long double`.
    Memory {
        size: u64,
        align: u64,
        ty: Option<&'a Ty>,
    },
}

impl<'a> Shape<'a> {
    pub(super) const LONG_DOUBLE: Self = Self::Memory {
        size: 16,
        align: 16,
        ty: None,
    };

    pub(super) fn of(ty: &'a Ty) -> Self {
        match access(ty) {
            Some(access) => Self::Scalar(access.ty()),
            None if ty.is_void() => Self::Void,
            None => Self::Memory {
                size: ty.size().unwrap_or(0),
                align: ty.align(),
                ty: Some(ty).filter(|ty| !ty.is_float()),
            },
        }
    }

    /// The alignment of its place among the arguments. A typedef can change that of a record, but not of a scalar.
    pub(super) fn argument_align(self, word: Type, is_variadic: bool) -> u64 {
        let align = match self {
            Self::Void => 1,
            Self::Scalar(ty) => ty.bytes(),
            Self::Memory { size: 0, .. } if is_variadic => 1,
            Self::Memory { size, align, ty } => match ty.and_then(Ty::definition) {
                Some(_) => align,
                None => size,
            },
        };

        let largest = if is_variadic {
            2 * word.bytes()
        } else {
            STACK_ALIGN
        };
        align.clamp(word.bytes(), largest)
    }
}

/// How a value of this type is loaded, if it fits in a register.
pub(super) fn access(ty: &Ty) -> Option<Access> {
    Some(
        match (
            ty.size().filter(|_| ty.is_scalar())?,
            ty.is_float(),
            ty.is_signed(),
        ) {
            (1, _, true) => Access::I8,
            (1, _, false) => Access::U8,
            (2, _, true) => Access::I16,
            (2, _, false) => Access::U16,
            (4, is_float, _) => Access::Whole(if is_float { Type::F32 } else { Type::I32 }),
            (8, is_float, _) => Access::Whole(if is_float { Type::F64 } else { Type::I64 }),
            _ => return None,
        },
    )
}

/// A scalar inside an aggregate.
pub(super) struct Leaf<'a> {
    pub(super) offset: u64,
    pub(super) size: u64,
    pub(super) ty: &'a Ty,
    pub(super) is_bit_field: bool,
}

/// The scalars of a type in order, unless it has more than `limit` of them, a union, or an array of no length.
pub(super) fn leaves(ty: &Ty, limit: usize) -> Option<Vec<Leaf<'_>>> {
    fn collect<'a>(ty: &'a Ty, offset: u64, limit: usize, all: &mut Vec<Leaf<'a>>) -> Option<()> {
        match ty.kind() {
            TyKind::Array(element, Length::Known(length @ 1..)) => {
                let size = element.size().filter(|&size| size > 0)?;
                (0..*length)
                    .try_for_each(|index| collect(element, offset + index * size, limit, all))?;
            }
            TyKind::Record(_, Some(record)) if !record.is_union => {
                for field in &record.fields {
                    collect(&field.ty, offset + field.offset, limit, all)?;
                    if let (Some(bits), Some(leaf)) = (field.bits, all.last_mut()) {
                        leaf.offset += u64::from(bits.shift / 8);
                        (leaf.size, leaf.is_bit_field) = (bits.width.div_ceil(8).into(), true);
                    }
                }
            }
            _ => all.push(Leaf {
                offset,
                size: access(ty)?.bytes(),
                ty,
                is_bit_field: false,
            }),
        }
        (all.len() <= limit).then_some(())
    }
    let mut all = Vec::new();
    collect(ty, 0, limit, &mut all).map(|()| all)
}

/// The float that fills the whole of a type, beside members of no size.
///
/// gcc passes such a struct as that float, even if an empty union or array keeps it from being taken apart. It does not
/// if the struct is aligned less than the float, or has a flexible array.
fn sole_float(ty: &Ty) -> Option<Type> {
    let size = ty.size()?;

    match ty.kind() {
        TyKind::Float(_) => access(ty).map(Access::ty),
        TyKind::Array(element, Length::Known(1)) if element.align() >= size => sole_float(element),
        TyKind::Record(_, Some(record)) if !record.is_union && record.align >= size => {
            let mut filled = record
                .fields
                .iter()
                .filter(|field| field.ty.size() != Some(0));
            let only = filled.next().filter(|_| filled.next().is_none())?;

            sole_float(&only.ty).filter(|float| float.bytes() == size)
        }
        _ => None,
    }
}

/// Some bytes of an aggregate that travel as one scalar.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) offset: u64,
    pub(super) size: u64,
    pub(super) align: u64,
    pub(super) ty: Type,
}

pub(super) enum Passing {
    Scalar(Type),
    Pieces {
        pieces: SmallVec<[Piece; 2]>,
        /// How many unused words go first, to align the pieces.
        padding: u64,
    },
    /// The address of a copy.
    Reference {
        size: u64,
        align: u64,
    },
}

/// Counts what the arguments so far have taken, as the back end will when it places each scalar.
pub(super) struct Convention {
    word: Type,
    /// Integer registers, and after them words of stack.
    words: u64,
    floats: u64,
}

impl Convention {
    pub(super) fn new(word: Type) -> Self {
        Self {
            word,
            words: 0,
            floats: 0,
        }
    }

    /// A result travels as a first argument would. If that is by reference, the caller's pointer is the first argument.
    pub(super) fn result(&mut self, shape: Shape<'_>) -> Passing {
        let passing = Self::new(self.word).argument(shape, false);
        self.words += u64::from(matches!(passing, Passing::Reference { .. }));
        passing
    }

    pub(super) fn argument(&mut self, shape: Shape<'_>, is_variadic: bool) -> Passing {
        let word = self.word.bytes();
        let (size, align, ty) = match shape {
            Shape::Void => (0, 1, None),
            Shape::Memory { size, align, ty } => (size, align, ty),
            Shape::Scalar(ty) => {
                if ty.is_float() && !is_variadic && self.floats < ARGUMENT_REGISTERS {
                    self.floats += 1;
                } else {
                    self.take_words(shape, ty.bytes(), is_variadic);
                }
                return Passing::Scalar(ty);
            }
        };

        let named = ty.filter(|_| !is_variadic);
        if let Some(pieces) = named.and_then(|ty| self.take_float_registers(ty)) {
            return Passing::Pieces { pieces, padding: 0 };
        }

        if size > 2 * word {
            self.words += 1;
            return Passing::Reference { size, align };
        }

        let piece = |offset| Piece {
            offset,
            size: word.min(size - offset),
            align,
            ty: self.word,
        };
        Passing::Pieces {
            pieces: (0..size).step_by(word as usize).map(piece).collect(),
            padding: self.take_words(shape, size, is_variadic),
        }
    }

    /// Returns how many words had to be skipped. A named argument is aligned only on the stack, and there even if it
    /// is empty.
    fn take_words(&mut self, shape: Shape<'_>, size: u64, is_variadic: bool) -> u64 {
        let word = self.word.bytes();
        let start = if is_variadic || self.words >= ARGUMENT_REGISTERS {
            let align = shape.argument_align(self.word, is_variadic);
            self.words.next_multiple_of(align / word)
        } else {
            self.words
        };

        let padding = start - self.words;
        self.words = start + size.div_ceil(word);
        padding
    }

    /// A struct of one or two floats, or of a float and an integer, goes member by member while registers remain.
    fn take_float_registers(&mut self, ty: &Ty) -> Option<SmallVec<[Piece; 2]>> {
        let pieces = self.members(ty)?;
        let floats = pieces.iter().filter(|piece| piece.ty.is_float()).count() as u64;
        let words = pieces.len() as u64 - floats;

        let has_room = self.floats + floats <= ARGUMENT_REGISTERS
            && (words == 0 || self.words < ARGUMENT_REGISTERS);
        if floats == 0 || !has_room {
            return None;
        }

        self.floats += floats;
        self.words += words;
        Some(pieces)
    }

    /// The members of a struct, if there are at most two and each is a float or an integer that fits in a register.
    fn members(&self, ty: &Ty) -> Option<SmallVec<[Piece; 2]>> {
        if let Some(float) = sole_float(ty) {
            return Some(smallvec![Piece {
                offset: 0,
                size: float.bytes(),
                align: ty.align(),
                ty: float,
            }]);
        }

        let piece = |leaf: &Leaf<'_>| {
            let register = if leaf.ty.is_integer() && leaf.size <= self.word.bytes() {
                self.word
            } else {
                Some(access(leaf.ty)?.ty()).filter(|register| register.is_float())?
            };
            Some(Piece {
                offset: leaf.offset,
                size: leaf.size,
                align: 1 << (ty.align() | leaf.offset).trailing_zeros(),
                ty: register,
            })
        };
        leaves(ty, 2)?.iter().map(piece).collect()
    }
}
