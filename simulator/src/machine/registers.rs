//! The registers, sets of them, and their roles in the calling convention.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use crate::isa::{self, FLOAT_REGISTER_NAMES, INT_REGISTER_NAMES};

/// One of `x0` to `x31` or of `f0` to `f31`, as an index into one table of all 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Register(u8);

impl Register {
    pub(super) const ZERO: Self = Self::int(0);
    pub(super) const RA: Self = Self::int(1);
    pub(super) const SP: Self = Self::int(2);
    pub(super) const GP: Self = Self::int(3);
    pub(super) const TP: Self = Self::int(4);
    pub(super) const A0: Self = Self::argument(0);
    pub(super) const A1: Self = Self::argument(1);
    pub(super) const A7: Self = Self::argument(7);
    pub(super) const FA0: Self = Self::float(10);

    /// Where a result for `x0` goes. Nothing reads it.
    pub(super) const DISCARDED: Self = Self(64);

    /// `x0` to `x31`. Only five bits of the number count.
    pub(super) const fn int(number: u32) -> Self {
        Self(number as u8 % 32)
    }

    /// `f0` to `f31`. Only five bits of the number count.
    pub(super) const fn float(number: u32) -> Self {
        Self(32 + number as u8 % 32)
    }

    /// `a0` to `a7`.
    pub(super) const fn argument(position: usize) -> Self {
        Self::int(10 + position as u32)
    }

    pub(super) fn is_float(self) -> bool {
        self.0 >= 32
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

impl From<isa::Register> for Register {
    fn from(register: isa::Register) -> Self {
        match register {
            isa::Register::Int(number) => Self::int(number.into()),
            isa::Register::Float(number) => Self::float(number.into()),
        }
    }
}

/// Its name in the calling convention, such as `s1`.
impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = if self.is_float() {
            &FLOAT_REGISTER_NAMES
        } else {
            &INT_REGISTER_NAMES
        };
        f.write_str(names[self.index() % 32])
    }
}

/// A set of registers. No instruction counts as reading or writing `x0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RegisterSet(u64);

impl RegisterSet {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const ALL: Self = Self(!1);

    /// `s0` to `s11`, and `fs0` to `fs11`.
    pub(super) const SAVED: Self = Self::in_both_files(0x0ffc_0300);
    /// `a0` to `a7`, and `fa0` to `fa7`.
    const ARGUMENTS: Self = Self::in_both_files(0x0003_fc00);
    /// `a0`, `a1`, `fa0` and `fa1`.
    pub(super) const RESULTS: Self = Self::in_both_files(0x0000_0c00);
    /// `t0` to `t6`, and `ft0` to `ft11`.
    const TEMPORARIES: Self = Self(0xf000_00ff << 32 | 0xf000_00e0);

    /// What a call may change, besides `ra`.
    pub(super) const CALLER_SAVED: Self = Self(Self::ARGUMENTS.0 | Self::TEMPORARIES.0);

    const fn in_both_files(numbers: u64) -> Self {
        Self(numbers << 32 | numbers)
    }

    pub(super) fn of(register: Register) -> Self {
        match register {
            Register::ZERO | Register::DISCARDED => Self::EMPTY,
            Register(number) => Self(1 << number),
        }
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub(super) fn contains(self, register: Register) -> bool {
        !(self & Self::of(register)).is_empty()
    }
}

/// Takes the registers out, the lowest first.
impl Iterator for RegisterSet {
    type Item = Register;

    fn next(&mut self) -> Option<Register> {
        let lowest = self.0.trailing_zeros();
        self.0 &= self.0.checked_sub(1)?;
        Some(Register(lowest as u8))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for RegisterSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl BitOrAssign for RegisterSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAndAssign for RegisterSet {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

#[cfg(test)]
mod tests {
    use super::RegisterSet;

    #[test]
    fn each_role_has_the_registers_that_are_named_for_it() {
        let roles = [
            (RegisterSet::SAVED, 's', 24),
            (RegisterSet::ARGUMENTS, 'a', 16),
            (RegisterSet::TEMPORARIES, 't', 19),
        ];

        for (set, letter, count) in roles {
            assert_eq!(set.count(), count);
            for register in set {
                let name = register.to_string();
                let number = name.trim_start_matches('f').strip_prefix(letter);
                assert!(number.is_some_and(|it| it.parse::<u8>().is_ok()), "{name}");
            }
        }
    }
}
