//! Where scalar arguments and results go, by the RISC-V psABI's conventions.
//!
//! - A float takes the next of `fa0` to `fa7`. It is passed like an integer if it is variadic, if
//!   those are used up, or if the ABI has no float registers of its size.
//! - An integer takes the next of `a0` to `a7`, and after those the next word of the stack.
//! - On RV32, eight bytes take two such words. If they are variadic, they start at an even
//!   register, which is why this call skips `a1`:
//!
//! ```before
//! ; rv32
//! function f(format, n: i64) {
//! B0:
//!   call @printf(format, ..., n)
//!   return
//! }
//! ```
//! ```after
//! B0:
//!   mv      format, a0
//!   mv      n.low, a1
//!   mv      n.high, a2
//!   mv      a0, format
//!   mv      a2, n.low
//!   mv      a3, n.high
//!   call    printf
//!   ret
//! ```

use glassc_hir::Machine;

use crate::machine::{Class, Reg, Type};

/// How many there are of each class.
const ARGUMENT_REGISTERS: usize = 8;

/// `sp` is a multiple of this at every call.
pub(super) const STACK_ALIGN: u64 = 16;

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
    word_bytes: u64,
    /// The size of the largest value that may go in a float register.
    float_bytes: u64,
    /// How many arguments, from the first, are not variadic.
    fixed: usize,
    arguments_placed: usize,
    ints_used: usize,
    floats_used: usize,
    stack_bytes: u64,
}

impl Convention {
    /// `fixed` is `None` unless the callee is variadic.
    pub(super) fn new(machine: &Machine, fixed: Option<usize>) -> Self {
        Self {
            word_bytes: machine.target().word_bytes(),
            float_bytes: machine.float_abi().bytes(),
            fixed: fixed.unwrap_or(usize::MAX),
            arguments_placed: 0,
            ints_used: 0,
            floats_used: 0,
            stack_bytes: 0,
        }
    }

    /// The place of the next argument.
    pub(super) fn place(&mut self, ty: Type) -> Placement {
        let is_variadic = self.arguments_placed >= self.fixed;
        self.arguments_placed += 1;

        let is_hard_float = ty.is_float() && ty.bytes() <= self.float_bytes;
        if is_hard_float && !is_variadic && self.floats_used < ARGUMENT_REGISTERS {
            let reg = Reg::argument(Class::Float, self.floats_used);
            self.floats_used += 1;
            return Placement::Whole(Location::Reg(reg));
        }
        if ty.bytes() <= self.word_bytes {
            return Placement::Whole(self.next_word());
        }

        if is_variadic {
            self.ints_used = self.ints_used.next_multiple_of(2);
        }
        if self.ints_used == ARGUMENT_REGISTERS {
            self.stack_bytes = self.stack_bytes.next_multiple_of(ty.bytes());
        }
        Placement::Halves([self.next_word(), self.next_word()])
    }

    fn next_word(&mut self) -> Location {
        if self.ints_used < ARGUMENT_REGISTERS {
            let reg = Reg::argument(Class::Int, self.ints_used);
            self.ints_used += 1;
            Location::Reg(reg)
        } else {
            let offset = self.stack_bytes;
            self.stack_bytes += self.word_bytes;
            Location::Stack(offset)
        }
    }

    /// How much of the stack the arguments so far take.
    pub(super) fn stack_bytes(&self) -> u64 {
        self.stack_bytes
    }

    /// The integer argument registers that are still free.
    pub(super) fn free_registers(&self) -> impl ExactSizeIterator<Item = Reg> + use<> {
        (self.ints_used..ARGUMENT_REGISTERS).map(|position| Reg::argument(Class::Int, position))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::isel::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(file!());
    }

    #[test]
    fn eight_bytes_may_straddle_the_last_register_and_the_stack() {
        check(
            "; rv32
            function f(n: i64) {
            B0:
              call @g(1, 2, 3, 4, 5, 6, 7, n, n)
              return
            }",
            expect![[r#"
                B0:
                  mv      n.low, a0
                  mv      n.high, a1
                  sw      n.high, 0(sp)
                  sw      n.low, 8(sp)
                  sw      n.high, 12(sp)
                  li      a0, 1
                  li      a1, 2
                  li      a2, 3
                  li      a3, 4
                  li      a4, 5
                  li      a5, 6
                  li      a6, 7
                  mv      a7, n.low
                  call    g
                  ret
            "#]],
        );
    }
}
