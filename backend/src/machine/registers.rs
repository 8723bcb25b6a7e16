//! RISC-V's registers, their roles in the calling convention, and sets of them.
//!
//! | role         | integer    | float        | may a call change it? |
//! | ------------ | ---------- | ------------ | --------------------- |
//! | arguments    | `a0`–`a7`  | `fa0`–`fa7`  | yes: caller-saved     |
//! | temporaries  | `t0`–`t6`  | `ft0`–`ft11` | yes: caller-saved     |
//! | saved        | `s0`–`s11` | `fs0`–`fs11` | no: callee-saved      |

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use glassc_hir::asm::REGISTER_NAMES as NAMES;

use crate::ir::Type;

/// `x0`–`x31`, then `f0`–`f31`, then the virtual registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u32);

/// The register file that a register is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Float,
}

impl Class {
    pub fn of(ty: Type) -> Self {
        if ty.is_float() {
            Self::Float
        } else {
            Self::Int
        }
    }

    /// The index of `x0` or `f0`.
    fn first_index(self) -> usize {
        match self {
            Self::Int => 0,
            Self::Float => PER_CLASS,
        }
    }
}

const PER_CLASS: usize = 32;
/// `a0` is `x10`, and `fa0` is `f10`.
const FIRST_ARGUMENT: usize = 10;

impl Reg {
    /// How many physical registers there are.
    pub const PHYSICAL: usize = 64;
    /// Also stands for an operand that an instruction does not have.
    pub const ZERO: Self = Self(0);
    pub const RA: Self = Self(1);
    pub const SP: Self = Self(2);
    /// The frame pointer, in a function that allocates stack as it runs.
    pub const FP: Self = Self(8);
    pub(crate) const T0: Self = Self(5);
    /// Where the address of an indirect tail call waits while the epilogue runs.
    pub(crate) const T1: Self = Self(6);

    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// `a0`–`a7` or `fa0`–`fa7`.
    pub fn argument(class: Class, position: usize) -> Self {
        Self::new(class.first_index() + FIRST_ARGUMENT + position)
    }

    pub fn named(name: &str) -> Option<Self> {
        let index = NAMES.iter().position(|known| *known == name)?;
        Some(Self::new(index))
    }

    /// The ABI's name for a physical register.
    pub(crate) fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    pub fn is_virtual(self) -> bool {
        self.index() >= Self::PHYSICAL
    }

    /// The class of a physical register.
    pub fn class(self) -> Class {
        if self.index() < PER_CLASS {
            Class::Int
        } else {
            Class::Float
        }
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.get(self.index()) {
            Some(name) => f.pad(name),
            None => write!(f, "%{}", self.index() - Self::PHYSICAL),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of physical registers, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(u64);

impl RegSet {
    pub const EMPTY: Self = Self(0);
    /// `x10`–`x17` and `f10`–`f17`.
    pub const ARGUMENTS: Self = Self(0x0003_fc00_0003_fc00);
    /// `x5`–`x7`, `x28`–`x31`, `f0`–`f7` and `f28`–`f31`.
    pub const TEMPORARIES: Self = Self(0xf000_00ff_f000_00e0);
    /// `x8`, `x9`, `x18`–`x27`, and the float registers with the same numbers.
    pub const CALLEE_SAVED: Self = Self(0x0ffc_0300_0ffc_0300);
    pub const CALLER_SAVED: Self = Self(Self::ARGUMENTS.0 | Self::TEMPORARIES.0);
    /// All but `zero`, `ra`, `sp`, `gp` and `tp`.
    pub const ALLOCATABLE: Self = Self(Self::CALLER_SAVED.0 | Self::CALLEE_SAVED.0);

    /// `x8`–`x15` and `f8`–`f15`, which are all that most 2-byte instructions can name.
    pub(crate) const POPULAR: Self = Self(0x0000_ff00_0000_ff00);

    pub fn of_class(class: Class) -> Self {
        Self(u64::from(u32::MAX) << class.first_index())
    }

    /// Empty for a virtual register.
    pub fn of(reg: Reg) -> Self {
        Self(1u64.checked_shl(reg.0).unwrap_or(0))
    }

    /// `count` registers of each class, for showing spills in small functions. A third of them
    /// are callee-saved. The rest are argument registers, and then temporaries.
    pub fn limited(count: u8) -> Self {
        // An instruction may read two registers.
        let count = usize::from(count.max(2));
        Self::limited_class(Class::Int, count) | Self::limited_class(Class::Float, count)
    }

    fn limited_class(class: Class, count: usize) -> Self {
        let in_class = |set: Self| set & Self::of_class(class);

        // More than a third are callee-saved if the caller-saved ones run out.
        let missing = count.saturating_sub(in_class(Self::CALLER_SAVED).len());
        let callee_saved = missing.max(count / 3);

        in_class(Self::CALLEE_SAVED)
            .iter()
            .take(callee_saved)
            .chain(in_class(Self::ARGUMENTS).iter())
            .chain(in_class(Self::TEMPORARIES).iter())
            .take(count)
            .collect()
    }

    pub fn contains(self, reg: Reg) -> bool {
        self.0 & Self::of(reg).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The member with the lowest number.
    pub fn first(self) -> Option<Reg> {
        (self.0 != 0).then(|| Reg(self.0.trailing_zeros()))
    }

    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let reg = self.first()?;
            self -= Self::of(reg);
            Some(reg)
        })
    }

    /// The members, from the highest number down.
    pub(crate) fn descending(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let reg = Reg(self.0.checked_ilog2()?);
            self -= Self::of(reg);
            Some(reg)
        })
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        regs.into_iter()
            .fold(Self::EMPTY, |set, reg| set | Self::of(reg))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl SubAssign for RegSet {
    fn sub_assign(&mut self, other: Self) {
        self.0 &= !other.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sets_agree_with_the_names() {
        for reg in RegSet::ALLOCATABLE.iter() {
            let role = reg.name().trim_start_matches('f');
            assert_eq!(RegSet::ARGUMENTS.contains(reg), role.starts_with('a'));
            assert_eq!(RegSet::TEMPORARIES.contains(reg), role.starts_with('t'));
            assert_eq!(RegSet::CALLEE_SAVED.contains(reg), role.starts_with('s'));
        }
        assert_eq!(RegSet::ALLOCATABLE.len(), 27 + 32);
    }

    #[test]
    fn a_third_of_a_limited_set_is_callee_saved() {
        let names = RegSet::limited(3).iter().map(Reg::name);
        assert!(names.eq(["s0", "a0", "a1", "fs0", "fa0", "fa1"]));
    }
}
