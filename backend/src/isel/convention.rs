//! Where the RISC-V psABI puts scalar arguments, under lp64d and ilp32d.

use crate::machine::{Class, Reg, Type};

const ARGUMENT_REGISTERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Reg(Reg),
    /// An offset from `sp` at the call.
    Stack(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    Whole(Location),
    /// Eight bytes on RV32, the low half first.
    Halves([Location; 2]),
}

/// Hands out places to the arguments of one call, from left to right.
pub(super) struct Convention {
    word: u64,
    ints: usize,
    floats: usize,
    pub(super) stack: u64,
}

impl Convention {
    pub(super) fn new(word: Type) -> Self {
        Self {
            word: word.bytes(),
            ints: 0,
            floats: 0,
            stack: 0,
        }
    }

    pub(super) fn place(&mut self, ty: Type, is_variadic: bool) -> Placement {
        if ty.is_float() && !is_variadic && self.floats < ARGUMENT_REGISTERS {
            self.floats += 1;
            return Placement::Whole(Location::Reg(Reg::argument(Class::Float, self.floats - 1)));
        }
        if ty.bytes() <= self.word {
            return Placement::Whole(self.next_word());
        }
        if is_variadic {
            self.ints = self.ints.next_multiple_of(2);
        }
        if self.ints == ARGUMENT_REGISTERS {
            self.stack = self.stack.next_multiple_of(8);
        }
        Placement::Halves([self.next_word(), self.next_word()])
    }

    fn next_word(&mut self) -> Location {
        if self.ints < ARGUMENT_REGISTERS {
            self.ints += 1;
            Location::Reg(Reg::argument(Class::Int, self.ints - 1))
        } else {
            self.stack += self.word;
            Location::Stack(self.stack - self.word)
        }
    }

    /// The integer argument registers that are still free.
    pub(super) fn remaining(&self) -> impl ExactSizeIterator<Item = Reg> + use<> {
        (self.ints..ARGUMENT_REGISTERS).map(|position| Reg::argument(Class::Int, position))
    }
}
