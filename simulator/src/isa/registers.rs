//! The registers and their names.

use std::fmt;

/// The names that the calling convention gives to `x0` to `x31`.
pub const INT_REGISTER_NAMES: [&str; 32] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4",
    "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4",
    "t5", "t6",
];

/// The names that the calling convention gives to `f0` to `f31`.
pub const FLOAT_REGISTER_NAMES: [&str; 32] = [
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2",
    "fa3", "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9",
    "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

/// A register and its number, which is below 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Register {
    Int(u8),
    Float(u8),
}

impl Register {
    /// Takes `a0` and `x10` alike.
    pub fn named(name: &str) -> Option<Register> {
        if name == "fp" {
            return Some(Register::Int(8));
        }

        match name.strip_prefix('f') {
            Some(digits) => {
                let number = position(&FLOAT_REGISTER_NAMES, name).or_else(|| numbered(digits));
                number.map(Register::Float)
            }
            None => {
                let number = position(&INT_REGISTER_NAMES, name);
                number
                    .or_else(|| numbered(name.strip_prefix('x')?))
                    .map(Register::Int)
            }
        }
    }

    pub fn number(self) -> u8 {
        match self {
            Register::Int(number) | Register::Float(number) => number,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Register::Int(number) => INT_REGISTER_NAMES[usize::from(number)],
            Register::Float(number) => FLOAT_REGISTER_NAMES[usize::from(number)],
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

fn position(names: &[&str; 32], name: &str) -> Option<u8> {
    (0..32).find(|&number| names[usize::from(number)] == name)
}

fn numbered(digits: &str) -> Option<u8> {
    let is_plain = digits == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    digits
        .parse()
        .ok()
        .filter(|&number| is_plain && number < 32)
}
