//! Makes the types whose size depends on the target: a `long` or a pointer has 8 bytes on rv64, and
//! 4 on rv32. Every scalar is aligned to its size.

use std::cell::OnceCell;

use super::{Data, FloatKind, IntKind, Ty, TyKind};
use crate::code_options::CodeOptions;
use crate::options::Target;

/// The basic types of one target. Each is made once, and then shared.
pub(crate) struct Types {
    pub(crate) target: Target,
    pub(crate) error: Ty,
    pub(crate) void: Ty,
    integers: [OnceCell<Ty>; IntKind::COUNT],
    floats: [OnceCell<Ty>; FloatKind::COUNT],
}

impl Types {
    pub(crate) fn new(target: Target) -> Self {
        Self {
            target,
            error: Ty::new(TyKind::Error, None, 1),
            void: Ty::new(TyKind::Void, None, 1),
            integers: Default::default(),
            floats: Default::default(),
        }
    }

    /// The types of a build, in which `-fsigned-char` may have changed plain `char`.
    pub(crate) fn with_flags(options: &CodeOptions) -> Self {
        let mut types = Self::new(options.machine.target());
        if options.is_char_signed {
            let mut data = Data::clone(&types.integer(IntKind::Char).0);
            data.is_signed_plain_char = true;
            types.integers[IntKind::Char as usize] = Ty(data.into()).into();
        }
        types
    }

    pub(crate) fn integer(&self, kind: IntKind) -> Ty {
        let make = || scalar(TyKind::Int(kind), kind.bytes(self.target));
        self.integers[kind as usize].get_or_init(make).clone()
    }

    pub(crate) fn float(&self, kind: FloatKind) -> Ty {
        let make = || scalar(TyKind::Float(kind), kind.bytes());
        self.floats[kind as usize].get_or_init(make).clone()
    }

    pub(crate) fn int(&self) -> Ty {
        self.integer(IntKind::Int)
    }

    /// What `sizeof`, `typeof` and `_Generic` see of the value of a bit-field: the smallest integer
    /// type that holds it.
    pub(crate) fn of_own_width(&self, ty: &Ty) -> Ty {
        let Some(width) = ty.bit_width() else {
            return ty.clone();
        };

        let signed = match width {
            0..=8 => IntKind::SignedChar,
            9..=16 => IntKind::Short,
            17..=32 => IntKind::Int,
            _ => IntKind::LongLong,
        };
        let kind = if ty.is_signed() {
            signed
        } else {
            signed.unsigned()
        };
        self.integer(kind).narrowed(width)
    }

    /// `ptrdiff_t`.
    pub(crate) fn difference(&self) -> Ty {
        match self.target {
            Target::Rv64 => self.integer(IntKind::Long),
            Target::Rv32 => self.integer(IntKind::Int),
        }
    }

    /// `size_t`.
    pub(crate) fn size(&self) -> Ty {
        match self.target {
            Target::Rv64 => self.integer(IntKind::UnsignedLong),
            Target::Rv32 => self.integer(IntKind::Unsigned),
        }
    }

    /// A pointer to the error type is the error type.
    pub(crate) fn pointer(&self, to: &Ty) -> Ty {
        if to.is_error() {
            return to.clone();
        }

        // Behind a pointer a record has no definition, so a list's node does not contain itself.
        let pointee = match to.definition() {
            Some(_) => to.defined_as(None),
            None => to.clone(),
        };
        scalar(TyKind::Pointer(pointee), self.target.word_bytes())
    }
}

fn scalar(kind: TyKind, bytes: u64) -> Ty {
    Ty::new(kind, Some(bytes), bytes)
}
