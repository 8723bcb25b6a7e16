//! Shifts of 64-bit integers on RV32.
//!
//! Bits cross from one half, the *source*, into the other, the *destination*. In a shift to the
//! left the source is the low half, and in a shift to the right it is the high half.
//!
//! ```before
//! ; rv32
//! function f(x: i64) -> i64 {
//! B0:
//!   x = shl x, 3L
//!   return x
//! }
//! ```
//! ```after
//! B0:
//!   mv      x.low, a0
//!   mv      x.high, a1
//!   slli    v0, x.low, 3
//!   slli    v1, x.high, 3
//!   srli    v2, x.low, 29
//!   or      v3, v1, v2
//!   mv      x.low, v0
//!   mv      x.high, v3
//!   mv      a0, x.low
//!   mv      a1, x.high
//!   ret
//! ```

use super::pairs::Pair;
use super::{Selector, ZERO};
use crate::ir::BinaryOp;
use crate::machine::Opcode::{self, *};
use crate::machine::Reg;

const HALF_BITS: i64 = 32;

/// The two instructions for one kind of shift.
#[derive(Clone, Copy)]
struct ShiftOpcodes {
    by_register: Opcode,
    by_constant: Opcode,
}

const LEFT: ShiftOpcodes = ShiftOpcodes {
    by_register: Sll,
    by_constant: Slli,
};
const RIGHT_LOGICAL: ShiftOpcodes = ShiftOpcodes {
    by_register: Srl,
    by_constant: Srli,
};
const RIGHT_ARITHMETIC: ShiftOpcodes = ShiftOpcodes {
    by_register: Sra,
    by_constant: Srai,
};

/// The part that each half plays in a shift.
struct Shift {
    op: BinaryOp,
    source: Reg,
    destination: Reg,
    of_source: ShiftOpcodes,
    of_destination: ShiftOpcodes,
    /// Shifts the source the opposite way, which leaves just the bits that cross.
    of_crossing: ShiftOpcodes,
}

impl Selector<'_> {
    /// `count` is below 64.
    pub(super) fn shift_by_constant(&mut self, op: BinaryOp, value: Pair, count: i64) -> Pair {
        if count == 0 {
            return value;
        }

        let shift = Shift::new(op, value);
        let shifted =
            self.compute_immediate(shift.of_source.by_constant, shift.source, count % HALF_BITS);
        if count >= HALF_BITS {
            let emptied = self.emptied_source(&shift);
            return shift.result(emptied, shifted);
        }

        let kept =
            self.compute_immediate(shift.of_destination.by_constant, shift.destination, count);
        let crossing = self.compute_immediate(
            shift.of_crossing.by_constant,
            shift.source,
            HALF_BITS - count,
        );
        let joined = self.compute(Or, kept, crossing);
        shift.result(shifted, joined)
    }

    /// Computes the results for a count below 32 and for a larger one. A mask then chooses between
    /// them, so there is no branch.
    pub(super) fn shift_by_register(&mut self, op: BinaryOp, value: Pair, count: Reg) -> Pair {
        let shift = Shift::new(op, value);
        let shifted = self.compute(shift.of_source.by_register, shift.source, count);
        let kept = self.compute(shift.of_destination.by_register, shift.destination, count);

        // 32 − count is taken as 1 + (31 − count), which is right for a count of 0 too. A shift
        // reads five bits of its count, and in those `not` gives 31 − count.
        let by_one = self.compute_immediate(shift.of_crossing.by_constant, shift.source, 1);
        let rest = self.compute(Not, count, ZERO);
        let crossing = self.compute(shift.of_crossing.by_register, by_one, rest);
        let joined = self.compute(Or, kept, crossing);
        let emptied = self.emptied_source(&shift);

        // Bit 5 of the count tells whether it is 32 or more. It becomes the sign, and so a mask.
        let bit_as_sign = self.compute_immediate(Slli, count, 31 - 5);
        let is_large = self.sign_of(bit_as_sign);

        let source = self.choose(is_large, emptied, shifted);
        let destination = self.choose(is_large, shifted, joined);
        shift.result(source, destination)
    }

    /// `mask` is all ones or all zeros.
    fn choose(&mut self, mask: Reg, if_ones: Reg, if_zeros: Reg) -> Reg {
        let difference = self.compute(Xor, if_zeros, if_ones);
        let change = self.compute(And, difference, mask);
        self.compute(Xor, if_zeros, change)
    }

    /// What the source holds when all its own bits have gone.
    fn emptied_source(&mut self, shift: &Shift) -> Reg {
        match shift.op {
            BinaryOp::Shr => self.sign_of(shift.source),
            _ => ZERO,
        }
    }
}

impl Shift {
    fn new(op: BinaryOp, value: Pair) -> Self {
        if op == BinaryOp::Shl {
            return Self {
                op,
                source: value.low,
                destination: value.high,
                of_source: LEFT,
                of_destination: LEFT,
                of_crossing: RIGHT_LOGICAL,
            };
        }

        Self {
            op,
            source: value.high,
            destination: value.low,
            of_source: match op {
                BinaryOp::Shr => RIGHT_ARITHMETIC,
                _ => RIGHT_LOGICAL,
            },
            of_destination: RIGHT_LOGICAL,
            of_crossing: LEFT,
        }
    }

    /// The pair that has these new values for the two halves.
    fn result(&self, source: Reg, destination: Reg) -> Pair {
        match self.op {
            BinaryOp::Shl => Pair {
                low: source,
                high: destination,
            },
            _ => Pair {
                low: destination,
                high: source,
            },
        }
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
    fn a_large_count_empties_one_half() {
        check(
            "; rv32
            function f(x: i64) {
            B0:
              x = shr x, 40L
              return
            }",
            expect![[r#"
                B0:
                  mv      x.low, a0
                  mv      x.high, a1
                  srai    v0, x.high, 8
                  srai    v1, x.high, 31
                  mv      x.low, v0
                  mv      x.high, v1
                  ret
            "#]],
        );
    }

    #[test]
    fn an_unknown_count_needs_no_branch() {
        check(
            "; rv32
            function f(x: i64, n: i64) {
            B0:
              x = shru x, n
              return
            }",
            expect![[r#"
                B0:
                  mv      x.low, a0
                  mv      x.high, a1
                  mv      n.low, a2
                  mv      n.high, a3
                  srl     v0, x.high, n.low
                  srl     v1, x.low, n.low
                  slli    v2, x.high, 1
                  not     v3, n.low
                  sll     v4, v2, v3
                  or      v5, v1, v4
                  slli    v6, n.low, 26
                  srai    v7, v6, 31
                  xor     v8, v0, zero
                  and     v9, v8, v7
                  xor     v10, v0, v9
                  xor     v11, v5, v0
                  and     v12, v11, v7
                  xor     v13, v5, v12
                  mv      x.low, v13
                  mv      x.high, v10
                  ret
            "#]],
        );
    }
}
