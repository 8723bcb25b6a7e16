//! RISC-V's registers, their roles in the calling convention, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// `x0`–`x31`, then `f0`–`f31`, then the virtual registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Float,
}

const NAMES: [&str; Reg::PHYSICAL] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4",
    "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4",
    "t5", "t6", "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1",
    "fa2", "fa3", "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8",
    "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

impl Reg {
    pub const PHYSICAL: usize = 64;
    /// Also stands for an operand that an instruction does not have.
    pub const ZERO: Self = Self(0);
    pub const RA: Self = Self(1);
    pub const SP: Self = Self(2);
    /// The frame pointer, in a function that allocates stack as it runs.
    pub const FP: Self = Self(8);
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
        Self::new(if class == Class::Int { 10 } else { 42 } + position)
    }

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|it| *it == name).map(Self::new)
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
        if self.0 < 32 {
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

/// A set of physical registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(u64);

impl RegSet {
    pub const EMPTY: Self = Self(0);
    pub const ARGUMENTS: Self = Self(0x0003_fc00_0003_fc00);
    pub const TEMPORARIES: Self = Self(0xf000_00ff_f000_00e0);
    pub const CALLEE_SAVED: Self = Self(0x0ffc_0300_0ffc_0300);
    pub const CALLER_SAVED: Self = Self(Self::ARGUMENTS.0 | Self::TEMPORARIES.0);
    /// All but `zero`, `ra`, `sp`, `gp` and `tp`.
    pub const ALLOCATABLE: Self = Self(Self::CALLER_SAVED.0 | Self::CALLEE_SAVED.0);

    pub fn of_class(class: Class) -> Self {
        Self(if class == Class::Int {
            0xffff_ffff
        } else {
            0xffff_ffff << 32
        })
    }

    /// Empty for a virtual register.
    pub fn of(reg: Reg) -> Self {
        Self(1u64.checked_shl(reg.0).unwrap_or(0))
    }

    /// `count` registers of each class, for showing spills in small functions: a third of them callee-saved, the
    /// rest argument registers and then temporaries. No instruction could be given fewer than two.
    pub fn limited(count: u8) -> Self {
        let count = usize::from(count.max(2));
        let of_class = |class| {
            let part = |set: Self| (set & Self::of_class(class)).iter();
            let saved = (count / 3).max(count.saturating_sub(part(Self::CALLER_SAVED).count()));
            part(Self::CALLEE_SAVED)
                .take(saved)
                .chain(part(Self::ARGUMENTS))
                .chain(part(Self::TEMPORARIES))
                .take(count)
        };
        of_class(Class::Int).chain(of_class(Class::Float)).collect()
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

    pub fn first(self) -> Option<Reg> {
        (self.0 != 0).then(|| Reg(self.0.trailing_zeros()))
    }

    pub fn iter(mut self) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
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
