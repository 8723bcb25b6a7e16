//! The contents of a register: its bits, and a shadow that the program cannot see.

use crate::ir::{Const, Type};

/// Names the object that a pointer was derived from.
///
/// ```text
/// bits 31..8    the object's place in the table of objects
/// bits 7..4     its generation: how often that place had been used before, modulo 16
/// bits 3..0     clear, so that a memory cell can keep other flags there
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Provenance(pub(super) u32);

impl Provenance {
    pub(super) const NONE: Self = Self(0);
    /// How many places can be named.
    pub(super) const PLACES: usize = 1 << 24;

    pub(super) fn first_at(place: usize) -> Self {
        Self((place as u32) << 8)
    }

    pub(super) fn place(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// The provenance of the next object in the same place.
    pub(super) fn successor(self) -> Self {
        let place = self.0 & !0xff;
        let generation = self.0.wrapping_add(0x10) & 0xf0;
        Self(place | generation)
    }
}

/// What a new object holds.
#[derive(Clone, Copy)]
pub(super) enum Contents {
    Zeros,
    Unset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Value {
    /// As in [`crate::ir::Const`]: an `I32` is sign-extended, and an `F32` zero-extended.
    pub(super) bits: i64,
    pub(super) provenance: Provenance,
    /// One bit for each byte that comes from memory or a variable that was never written.
    pub(super) unset: u32,
}

impl Value {
    pub(super) const NULL: Self = Self {
        bits: 0,
        provenance: Provenance::NONE,
        unset: 0,
    };

    pub(super) const UNSET: Self = Self {
        bits: 0,
        provenance: Provenance::NONE,
        unset: 0xff,
    };

    pub(super) fn number(bits: i64) -> Self {
        Self {
            bits,
            ..Self::default()
        }
    }

    pub(super) fn double(number: f64) -> Self {
        Self::number(number.to_bits() as i64)
    }

    pub(super) fn float(number: f32) -> Self {
        Self::number(number.to_bits().into())
    }

    pub(super) fn is_null(self) -> bool {
        self.bits == 0
    }

    /// The bits as a constant of the IR, which knows how to compute with them.
    #[inline(always)]
    pub(super) fn typed(self, ty: Type) -> Const {
        Const {
            ty,
            bits: self.bits,
        }
    }

    /// A number that was computed from this value.
    #[inline(always)]
    pub(super) fn derived(self, bits: i64) -> Self {
        self.combined(self, bits)
    }

    /// A number that was computed from this value and another.
    #[inline(always)]
    pub(super) fn combined(self, other: Self, bits: i64) -> Self {
        Self {
            bits,
            provenance: Provenance::NONE,
            unset: self.unset | other.unset,
        }
    }

    /// The pointer this many bytes further on.
    #[inline(always)]
    pub(super) fn plus(self, bytes: i64) -> Self {
        Self {
            bits: self.bits.wrapping_add(bytes),
            ..self
        }
    }

    /// The value as a register of this type holds it.
    #[inline(always)]
    pub(super) fn fitted(self, ty: Type) -> Self {
        match ty {
            Type::I32 => Self {
                bits: (self.bits as i32).into(),
                unset: self.unset & 0xf,
                ..self
            },
            Type::F32 => Self {
                bits: (self.bits as u32).into(),
                unset: self.unset & 0xf,
                ..self
            },
            Type::I64 | Type::F64 => self,
        }
    }

    pub(super) fn as_double(self) -> f64 {
        f64::from_bits(self.bits as u64)
    }

    pub(super) fn as_float(self) -> f32 {
        f32::from_bits(self.bits as u32)
    }
}
