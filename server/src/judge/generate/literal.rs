//! Literals in every spelling, with a liking for the values at which compilers change their ways.

use super::Generator;
use super::interval::Interval;
use super::term::{Term, Type};

/// The limits of RISC-V's immediates, and of `int`.
const EDGES: &[i64] = &[
    255,
    256,
    2047,
    2048,
    2049,
    4095,
    4096,
    65535,
    65536,
    0x7fff_f800,
    0x7fff_ffff,
];

/// Each with the integer just below it.
const FLOAT_SPELLINGS: &[(&str, i64)] = &[
    (".5", 0),
    ("3.", 3),
    ("1e2", 100),
    ("25E-2", 0),
    ("1.5e+1", 15),
    ("03.14", 3),
    ("0x1.8p1", 3),
    ("0X.Ap-1", 0),
    ("0.0", 0),
];

impl Generator {
    pub(super) fn literal(&mut self, ty: Type) -> Term {
        match ty {
            Type::Int => self.int_literal(),
            Type::Float => self.float_literal(),
        }
    }

    fn int_literal(&mut self) -> Term {
        let value = match self.rng.u32(0..60) {
            0..30 => self.rng.i64(0..=10),
            30..42 => self.rng.i64(11..=999),
            42..46 => 1 << self.rng.u32(1..=30),
            46..54 => self.pick(EDGES),
            54..59 => self.rng.i64(1000..=i32::MAX.into()),
            _ => return Term::int(-i64::from(i32::MAX)).binary("-", Term::int(1)),
        };

        let text = match self.rng.u32(0..16) {
            0 => format!("0{value:o}"),
            1 => format!("0x{value:x}"),
            2 => format!("0X{value:X}"),
            _ => value.to_string(),
        };
        Term::atom(text, Type::Int, Interval::exactly(value))
    }

    fn float_literal(&mut self) -> Term {
        let (text, floor) = if self.one_in(4) {
            let (text, floor) = self.pick(FLOAT_SPELLINGS);
            (text.to_owned(), floor)
        } else {
            let floor = self.rng.i64(0..=30);
            (format!("{floor}.{}", self.rng.u32(0..100)), floor)
        };
        Term::atom(text, Type::Float, Interval::new(floor, floor + 1))
    }

    /// A number from 2 to `most`, which is often a power of two.
    pub(super) fn modulus(&mut self, most: i64) -> Term {
        let most = most.clamp(2, i32::MAX.into());
        if self.one_in(4) {
            Term::int(1 << most.ilog2())
        } else {
            Term::int(self.rng.i64((most / 2).max(2)..=most))
        }
    }
}
