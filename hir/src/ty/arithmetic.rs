//! C's integer and floating types, with their names and their sizes on RISC-V.

use crate::options::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntKind {
    Bool,
    /// Plain `char` is unsigned on RISC-V, unless [`Ty::is_signed`](super::Ty::is_signed) says otherwise.
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    /// GNU C has these on rv64.
    Int128,
    UnsignedInt128,
}

impl IntKind {
    pub(super) const COUNT: usize = Self::UnsignedInt128 as usize + 1;

    pub fn is_signed(self) -> bool {
        matches!(
            self,
            Self::SignedChar | Self::Short | Self::Int | Self::Long | Self::LongLong | Self::Int128
        )
    }

    /// The unsigned type of the same rank.
    pub(crate) fn unsigned(self) -> Self {
        match self {
            Self::SignedChar => Self::UnsignedChar,
            Self::Short => Self::UnsignedShort,
            Self::Int => Self::Unsigned,
            Self::Long => Self::UnsignedLong,
            Self::LongLong => Self::UnsignedLongLong,
            Self::Int128 => Self::UnsignedInt128,
            already_unsigned => already_unsigned,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bool => "_Bool",
            Self::Char => "char",
            Self::SignedChar => "signed char",
            Self::UnsignedChar => "unsigned char",
            Self::Short => "short",
            Self::UnsignedShort => "unsigned short",
            Self::Int => "int",
            Self::Unsigned => "unsigned int",
            Self::Long => "long",
            Self::UnsignedLong => "unsigned long",
            Self::LongLong => "long long",
            Self::UnsignedLongLong => "unsigned long long",
            Self::Int128 => "__int128",
            Self::UnsignedInt128 => "unsigned __int128",
        }
    }

    pub(super) fn bytes(self, target: Target) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::SignedChar | Self::UnsignedChar => 1,
            Self::Short | Self::UnsignedShort => 2,
            Self::Int | Self::Unsigned => 4,
            Self::Long | Self::UnsignedLong => target.word_bytes(),
            Self::LongLong | Self::UnsignedLongLong => 8,
            Self::Int128 | Self::UnsignedInt128 => 16,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FloatKind {
    Float,
    Double,
    LongDouble,
}

impl FloatKind {
    pub(super) const COUNT: usize = Self::LongDouble as usize + 1;

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Double => "double",
            Self::LongDouble => "long double",
        }
    }

    pub(super) fn bytes(self) -> u64 {
        match self {
            Self::Float => 4,
            Self::Double => 8,
            Self::LongDouble => 16,
        }
    }
}
