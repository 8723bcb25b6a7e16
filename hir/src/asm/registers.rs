//! RISC-V's registers, as a clobber or a register variable names them.

use std::fmt;

const PER_BANK: usize = 32;

/// The calling convention's names for `x0`–`x31`, and then for `f0`–`f31`.
pub const REGISTER_NAMES: [&str; 2 * PER_BANK] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4",
    "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4",
    "t5", "t6", "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1",
    "fa2", "fa3", "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8",
    "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    Int,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(usize);

impl Register {
    pub const RETURN_ADDRESS: Self = Self(1);
    pub const FRAME_POINTER: Self = Self(8);
    /// `t0`. Those before it never hold a variable.
    const FIRST_GENERAL: Self = Self(5);

    /// It takes the convention's names, `fp`, and numbers such as `x10` and `f3`.
    pub fn named(name: &str) -> Option<Self> {
        if name == "fp" {
            return Some(Self::FRAME_POINTER);
        }
        if let Some(index) = REGISTER_NAMES.iter().position(|known| *known == name) {
            return Some(Self(index));
        }

        let (first, digits) = match name.split_at_checked(1)? {
            ("x", digits) => (0, digits),
            ("f", digits) => (PER_BANK, digits),
            _ => return None,
        };
        let number: usize = digits.parse().ok()?;
        (number < PER_BANK).then(|| Self(first + number))
    }

    /// Its position in [`REGISTER_NAMES`].
    pub fn index(self) -> usize {
        self.0
    }

    pub fn bank(self) -> Bank {
        if self.0 < PER_BANK {
            Bank::Int
        } else {
            Bank::Float
        }
    }

    /// Whether it can hold a variable, unlike `zero`, `ra`, `sp`, `gp` and `tp`.
    pub(crate) fn is_general(self) -> bool {
        self.0 >= Self::FIRST_GENERAL.0
    }

    /// Whether it is `sp`, `gp` or `tp`, each of which has one use throughout a program.
    pub(crate) fn is_fixed(self) -> bool {
        self.0 > Self::RETURN_ADDRESS.0 && !self.is_general()
    }

    /// The registers that an operand may be given. `s0` is left out, since the frame may need it.
    pub fn for_operands(bank: Bank) -> impl Iterator<Item = Self> {
        let all = (0..REGISTER_NAMES.len()).map(Self);
        all.filter(move |&register| {
            register.bank() == bank && register.is_general() && register != Self::FRAME_POINTER
        })
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REGISTER_NAMES[self.0])
    }
}
