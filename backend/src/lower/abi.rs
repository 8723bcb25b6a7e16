//! How the RISC-V psABI passes each argument and result.
//!
//! | type | with `lp64d` |
//! | --- | --- |
//! | `struct { float x; int n; }` | `fa0` and `a0` |
//! | `struct { int a, b, c; }` | `a0` and `a1` |
//! | `struct { long a, b, c; }` | the address of a copy in `a0` |
//!
//! A float that is wider than the ABI's float registers counts as an integer of its size, and a
//! struct that holds one is passed in words. With `ilp32` and `lp64`, that is every float.
//!
//! Where the psABI and gcc 12 differ, as they do on members of no size, this follows gcc.
//!
//! ```before
//! struct Mixed { float x; int n; };
//! void take(struct Mixed);
//! void give(struct Mixed *mixed) { take(*mixed); }
//! ```
//! ```after
//! function give(mixed: i64) {
//! B0:
//!   %1: f32 = load [mixed]
//!   %2 = load [mixed + 4]
//!   %3: i64 = sext %2
//!   call @take(%1, %3)
//!   return
//! }
//! ```

use glassc_hir::{Length, Machine, Ty, TyKind};
use smallvec::{SmallVec, smallvec};

use super::leaves::{Leaf, access, leaves};
use crate::ir::{Access, Type};

/// The stack pointer is always a multiple of this.
pub(super) const STACK_ALIGN: u64 = 16;
/// There are this many for integers (`a0` to `a7`), and as many for floats.
const ARGUMENT_REGISTERS: u64 = 8;

/// Whether an argument has a parameter, or is one of those that `...` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentKind {
    Named,
    Variadic,
}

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

    /// The alignment of its place among the arguments. A typedef can change that of a record, but
    /// not that of a scalar.
    pub(super) fn argument_align(self, word: Type, kind: ArgumentKind) -> u64 {
        let align = match self {
            Self::Void => 1,
            Self::Scalar(ty) => ty.bytes(),
            Self::Memory { size: 0, .. } if kind == ArgumentKind::Variadic => 1,
            Self::Memory { size, align, ty } => match ty.and_then(Ty::definition) {
                Some(_) => align,
                None => size,
            },
        };

        let largest = match kind {
            ArgumentKind::Named => STACK_ALIGN,
            ArgumentKind::Variadic => 2 * word.bytes(),
        };
        align.clamp(word.bytes(), largest)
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
    /// The size of the largest value that may go in a float register.
    float_bytes: u64,
    /// Integer registers, and after them words of stack.
    words: u64,
    floats: u64,
}

impl Convention {
    pub(super) fn new(machine: &Machine) -> Self {
        Self {
            word: Type::word(machine.target()),
            float_bytes: machine.float_abi().bytes(),
            words: 0,
            floats: 0,
        }
    }

    /// A result travels as a first argument would. If that is by reference, the caller's pointer is
    /// the first argument.
    pub(super) fn result(&mut self, shape: Shape<'_>) -> Passing {
        let mut fresh = Self {
            words: 0,
            floats: 0,
            ..*self
        };
        let passing = fresh.argument(shape, ArgumentKind::Named);
        if let Passing::Reference { .. } = passing {
            self.words += 1;
        }
        passing
    }

    /// Decides how the next argument travels, and counts what it takes.
    pub(super) fn argument(&mut self, shape: Shape<'_>, kind: ArgumentKind) -> Passing {
        let is_named = kind == ArgumentKind::Named;

        match shape {
            Shape::Void => self.in_words(shape, 0, 1, kind),
            Shape::Scalar(ty) => {
                if self.is_hard_float(ty) && is_named && self.floats < ARGUMENT_REGISTERS {
                    self.floats += 1;
                } else {
                    self.take_words(shape, ty.bytes(), kind);
                }
                Passing::Scalar(ty)
            }
            Shape::Memory { size, align, ty } => {
                if is_named
                    && let Some(ty) = ty
                    && let Some(pieces) = self.take_float_registers(ty)
                {
                    return Passing::Pieces { pieces, padding: 0 };
                }
                self.in_words(shape, size, align, kind)
            }
        }
    }

    fn is_hard_float(&self, ty: Type) -> bool {
        ty.is_float() && ty.bytes() <= self.float_bytes
    }

    /// The integer convention: up to two words travel as they are, and more go by reference.
    fn in_words(&mut self, shape: Shape<'_>, size: u64, align: u64, kind: ArgumentKind) -> Passing {
        let word = self.word.bytes();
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
            padding: self.take_words(shape, size, kind),
        }
    }

    /// Returns how many words had to be skipped. A named argument is aligned only on the stack, and
    /// there even if it is empty.
    fn take_words(&mut self, shape: Shape<'_>, size: u64, kind: ArgumentKind) -> u64 {
        let word = self.word.bytes();
        let start = if kind == ArgumentKind::Variadic || self.words >= ARGUMENT_REGISTERS {
            let align = shape.argument_align(self.word, kind);
            self.words.next_multiple_of(align / word)
        } else {
            self.words
        };

        let padding = start - self.words;
        self.words = start + size.div_ceil(word);
        padding
    }

    /// A struct of one or two floats, or of a float and an integer, goes member by member while
    /// registers remain.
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

    /// The members of a struct, if there are at most two and each is a float or an integer that
    /// fits in a register.
    fn members(&self, ty: &Ty) -> Option<SmallVec<[Piece; 2]>> {
        if let Some(float) = sole_float(ty).filter(|&float| self.is_hard_float(float)) {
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
                Some(access(leaf.ty)?.ty()).filter(|&register| self.is_hard_float(register))?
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

/// The float that fills the whole of a type, beside members of no size.
///
/// gcc passes such a struct as that float, even if an empty union or array keeps it from being
/// taken apart. It does not if the struct is aligned less than the float, or has a flexible array.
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

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
