//! How the RISC-V psABI passes each argument and result, with hardware floating point up to `double`.

use glassc_hir::{Length, Ty, TyKind};
use smallvec::SmallVec;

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
    /// With `padded`, an unused word goes first, so that the pieces start at an even place.
    Pieces {
        pieces: SmallVec<[Piece; 2]>,
        padded: bool,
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
                    self.take_words(ty.bytes(), ty.bytes(), is_variadic);
                }
                return Passing::Scalar(ty);
            }
        };
        if let Some(pieces) = ty
            .filter(|_| !is_variadic)
            .and_then(|ty| self.take_float_registers(ty))
        {
            Passing::Pieces {
                pieces,
                padded: false,
            }
        } else if size > 2 * word {
            self.words += 1;
            Passing::Reference { size, align }
        } else {
            let piece = |offset| Piece {
                offset,
                size: word.min(size - offset),
                align,
                ty: self.word,
            };
            let pieces = (0..size).step_by(word as usize).map(piece).collect();
            Passing::Pieces {
                pieces,
                padded: self.take_words(size, align, is_variadic),
            }
        }
    }

    /// Returns whether a word had to be skipped.
    fn take_words(&mut self, size: u64, align: u64, is_variadic: bool) -> bool {
        let is_wide = size > 0 && align > self.word.bytes();
        let padded =
            is_wide && self.words % 2 == 1 && (is_variadic || self.words >= ARGUMENT_REGISTERS);
        self.words += u64::from(padded) + size.div_ceil(self.word.bytes());
        padded
    }

    /// A struct of one or two floats, or of a float and an integer, goes member by member while registers remain.
    fn take_float_registers(&mut self, ty: &Ty) -> Option<SmallVec<[Piece; 2]>> {
        let piece = |leaf: &Leaf<'_>| {
            let is_integer = leaf.ty.is_integer() && leaf.size <= self.word.bytes();
            let register = if is_integer {
                self.word
            } else {
                access(leaf.ty)?.ty()
            };
            let align = 1 << (ty.align() | leaf.offset).trailing_zeros();
            (is_integer || register.is_float()).then_some(Piece {
                offset: leaf.offset,
                size: leaf.size,
                align,
                ty: register,
            })
        };
        let pieces: SmallVec<[Piece; 2]> =
            leaves(ty, 2)?.iter().map(piece).collect::<Option<_>>()?;
        let floats = pieces.iter().filter(|piece| piece.ty.is_float()).count() as u64;
        let words = pieces.len() as u64 - floats;
        if floats == 0
            || self.floats + floats > ARGUMENT_REGISTERS
            || (words > 0 && self.words >= ARGUMENT_REGISTERS)
        {
            return None;
        }
        self.floats += floats;
        self.words += words;
        Some(pieces)
    }
}
