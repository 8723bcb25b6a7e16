//! 64-bit integers on RV32, as pairs of registers.
//!
//! RISC-V has no carry flag. A sum has carried if it is less than an operand, which `sltu` tells.
//! Division, and conversion to and from floats, are calls of libgcc.
//!
//! ```before
//! ; rv32
//! function f(x: i64, y: i64) -> i64 {
//! B0:
//!   x = add x, y
//!   return x
//! }
//! ```
//! ```after
//! B0:
//!   mv      x.low, a0
//!   mv      x.high, a1
//!   mv      y.low, a2
//!   mv      y.high, a3
//!   add     v0, x.low, y.low
//!   sltu    v1, v0, x.low
//!   add     v2, x.high, y.high
//!   add     v3, v2, v1
//!   mv      x.low, v0
//!   mv      x.high, v3
//!   mv      a0, x.low
//!   mv      a1, x.high
//!   ret
//! ```
//!
//! A result is built in new registers and then moved, because its destination may be an operand.

use super::operands::integer_constant;
use super::{Selector, ZERO};
use crate::ir::{self, BinaryOp, Operand, UnaryOp};
use crate::machine::Opcode::{self, *};
use crate::machine::{Reg, Type};

pub(super) const HALF_BYTES: u64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) low: Reg,
    pub(super) high: Reg,
}

impl Pair {
    fn zero_extended(low: Reg) -> Self {
        Self { low, high: ZERO }
    }

    /// In their order in memory.
    pub(super) fn halves(self) -> [Reg; 2] {
        [self.low, self.high]
    }
}

impl Selector<'_> {
    pub(super) fn unary_pair(&mut self, dst: ir::Reg, op: UnaryOp, src: Operand) {
        let from = self.source.type_of(src);
        let to = self.source.regs[dst].ty;
        if let Some(routine) = conversion_routine(op, from, to) {
            self.call_routine(routine, vec![src], dst);
            return;
        }

        let rd = self.reg(dst);
        match (op, &self.parts(src)[..]) {
            (UnaryOp::Truncate, &[low, _]) => self.move_reg(Type::I32, rd, low),
            (UnaryOp::Reinterpret, &[low, high]) => self.join_double(rd, Pair { low, high }),
            (_, parts) => {
                let result = self.unary_giving_pair(op, parts);
                self.set_pair(dst, result);
            }
        }
    }

    fn unary_giving_pair(&mut self, op: UnaryOp, parts: &[Reg]) -> Pair {
        match (op, parts) {
            (UnaryOp::Reinterpret, &[double]) => self.split_double(double),
            (UnaryOp::SignExtend, &[low]) => Pair {
                low,
                high: self.sign_of(low),
            },
            (UnaryOp::ZeroExtend, &[low]) => Pair::zero_extended(low),
            (UnaryOp::Neg, &[low, high]) => {
                self.subtract(Pair::zero_extended(ZERO), Pair { low, high })
            }
            (UnaryOp::Not, &[low, high]) => Pair {
                low: self.compute(Not, low, ZERO),
                high: self.compute(Not, high, ZERO),
            },
            _ => unreachable!("{op:?} does not take or give an I64"),
        }
    }

    pub(super) fn binary_pair(
        &mut self,
        dst: ir::Reg,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    ) {
        if let Some(routine) = division_routine(op) {
            self.call_routine(routine, vec![left, right], dst);
        } else {
            let result = self.binary_giving_pair(op, left, right);
            self.set_pair(dst, result);
        }
    }

    fn binary_giving_pair(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Pair {
        let a = self.pair(left);

        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned);
        if is_shift && let Some(count) = integer_constant(right) {
            return self.shift_by_constant(op, a, count.rem_euclid(64));
        }

        let b = self.pair(right);
        match op {
            BinaryOp::Add | BinaryOp::Offset => self.add(a, b),
            BinaryOp::Sub => self.subtract(a, b),
            BinaryOp::And => self.bitwise(And, a, b),
            BinaryOp::Or => self.bitwise(Or, a, b),
            BinaryOp::Xor => self.bitwise(Xor, a, b),
            BinaryOp::Mul => self.multiply(a, b),
            BinaryOp::MulHighUnsigned => self.high_product_unsigned(a, b),
            BinaryOp::MulHigh => self.high_product_signed(a, b),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned => {
                self.shift_by_register(op, a, b.low)
            }
            BinaryOp::Div | BinaryOp::DivUnsigned | BinaryOp::Rem | BinaryOp::RemUnsigned => {
                unreachable!("libgcc divides")
            }
        }
    }

    /// The registers that hold the operand.
    pub(super) fn pair(&mut self, operand: Operand) -> Pair {
        match operand {
            Operand::Reg(reg) => {
                let low = self.reg(reg);
                let high = Reg::new(low.index() + 1);
                Pair { low, high }
            }
            Operand::Const(constant) => Pair {
                low: self.integer(constant.bits),
                high: self.integer(constant.bits >> 32),
            },
        }
    }

    pub(super) fn set_pair(&mut self, dst: ir::Reg, value: Pair) {
        let to = self.pair(Operand::Reg(dst));
        self.move_reg(Type::I32, to.low, value.low);
        self.move_reg(Type::I32, to.high, value.high);
    }

    /// All ones if `half` is negative, and otherwise zero.
    pub(super) fn sign_of(&mut self, half: Reg) -> Reg {
        self.compute_immediate(Srai, half, 31)
    }

    fn bitwise(&mut self, opcode: Opcode, a: Pair, b: Pair) -> Pair {
        let low = self.compute(opcode, a.low, b.low);
        let high = self.compute(opcode, a.high, b.high);
        Pair { low, high }
    }

    fn add(&mut self, a: Pair, b: Pair) -> Pair {
        let low = self.compute(Add, a.low, b.low);
        let carry = self.compute(Sltu, low, a.low);
        let high_sum = self.compute(Add, a.high, b.high);
        let high = self.compute(Add, high_sum, carry);
        Pair { low, high }
    }

    fn subtract(&mut self, a: Pair, b: Pair) -> Pair {
        let borrow = self.compute(Sltu, a.low, b.low);
        let high_difference = self.compute(Sub, a.high, b.high);
        let low = self.compute(Sub, a.low, b.low);
        let high = self.compute(Sub, high_difference, borrow);
        Pair { low, high }
    }

    /// The low 64 bits of the product. `a.high * b.high` lies wholly above them.
    fn multiply(&mut self, a: Pair, b: Pair) -> Pair {
        let product = self.product_of_halves(a.low, b.low);

        let low_by_high = self.compute(Mul, a.low, b.high);
        let high_by_low = self.compute(Mul, a.high, b.low);
        let cross_terms = self.compute(Add, low_by_high, high_by_low);

        Pair {
            low: product.low,
            high: self.compute(Add, product.high, cross_terms),
        }
    }

    fn product_of_halves(&mut self, x: Reg, y: Reg) -> Pair {
        let low = self.compute(Mul, x, y);
        let high = self.compute(Mulhu, x, y);
        Pair { low, high }
    }

    /// Long multiplication with 32-bit digits. No partial sum overflows.
    fn high_product_unsigned(&mut self, a: Pair, b: Pair) -> Pair {
        let lowest = self.multiply_and_add(a.low, b.low, ZERO);
        let first = self.multiply_and_add(a.high, b.low, lowest.high);
        let second = self.multiply_and_add(a.low, b.high, first.low);
        let highest = self.multiply_and_add(a.high, b.high, first.high);
        self.add(highest, Pair::zero_extended(second.high))
    }

    /// `x * y + carry`
    fn multiply_and_add(&mut self, x: Reg, y: Reg, carry: Reg) -> Pair {
        let product = self.product_of_halves(x, y);
        self.add(product, Pair::zero_extended(carry))
    }

    /// A negative factor, read as unsigned, adds the other factor to the upper half of the product.
    /// This takes that excess away again.
    fn high_product_signed(&mut self, a: Pair, b: Pair) -> Pair {
        let mut result = self.high_product_unsigned(a, b);

        for (factor, other) in [(a, b), (b, a)] {
            let sign = self.sign_of(factor.high);
            let excess = self.bitwise(
                And,
                other,
                Pair {
                    low: sign,
                    high: sign,
                },
            );
            result = self.subtract(result, excess);
        }
        result
    }

    /// A register that is zero just when the operands are equal.
    pub(super) fn difference_of_pairs(&mut self, left: Operand, right: Operand) -> Reg {
        let a = self.pair(left);
        let b = self.pair(right);

        let low = self.difference_of_halves(a.low, b.low);
        let high = self.difference_of_halves(a.high, b.high);
        self.compute(Or, low, high)
    }

    fn difference_of_halves(&mut self, x: Reg, y: Reg) -> Reg {
        if y == ZERO {
            x
        } else {
            self.compute(Xor, x, y)
        }
    }

    /// Sets `rd` to `left < right`. `less` is `slt` or `sltu`.
    pub(super) fn less_pair(&mut self, rd: Reg, less: Opcode, left: Operand, right: Operand) {
        let a = self.pair(left);
        let b = self.pair(right);

        // The low halves decide only between equal high ones, and have no sign. On values that are
        // 0 or 1, `x < y` means "`y` and not `x`".
        let low_is_less = self.compute(Sltu, a.low, b.low);
        let high_is_greater = self.compute(less, b.high, a.high);
        let is_less_by_low = self.compute(Sltu, high_is_greater, low_is_less);

        let high_is_less = self.compute(less, a.high, b.high);
        self.set(Or, rd, high_is_less, is_less_by_low);
    }
}

/// The function of libgcc that converts between a 64-bit integer and a float.
fn conversion_routine(op: UnaryOp, from: Type, to: Type) -> Option<&'static str> {
    match (op, from, to) {
        (UnaryOp::SignedToFloat, _, Type::F32) => Some("__floatdisf"),
        (UnaryOp::SignedToFloat, _, Type::F64) => Some("__floatdidf"),
        (UnaryOp::UnsignedToFloat, _, Type::F32) => Some("__floatundisf"),
        (UnaryOp::UnsignedToFloat, _, Type::F64) => Some("__floatundidf"),
        (UnaryOp::FloatToSigned, Type::F32, _) => Some("__fixsfdi"),
        (UnaryOp::FloatToSigned, Type::F64, _) => Some("__fixdfdi"),
        (UnaryOp::FloatToUnsigned, Type::F32, _) => Some("__fixunssfdi"),
        (UnaryOp::FloatToUnsigned, Type::F64, _) => Some("__fixunsdfdi"),
        _ => None,
    }
}

fn division_routine(op: BinaryOp) -> Option<&'static str> {
    match op {
        BinaryOp::Div => Some("__divdi3"),
        BinaryOp::DivUnsigned => Some("__udivdi3"),
        BinaryOp::Rem => Some("__moddi3"),
        BinaryOp::RemUnsigned => Some("__umoddi3"),
        _ => None,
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
    fn libgcc_divides() {
        check(
            "; rv32
            function f(x: i64) {
            B0:
              x = div x, 10L
              return
            }",
            expect![[r#"
                B0:
                  mv      x.low, a0
                  mv      x.high, a1
                  li      v0, 10
                  mv      a0, x.low
                  mv      a1, x.high
                  mv      a2, v0
                  mv      a3, zero
                  call    __divdi3
                  mv      x.low, a0
                  mv      x.high, a1
                  ret
            "#]],
        );
    }

    #[test]
    fn a_branch_compares_both_halves() {
        check(
            "; rv32
            function f(x: i64, y: i64) {
            B0:
              if x < y goto B1 else B2
            B1:
              return
            B2:
              trap
            }",
            expect![[r#"
                B0:
                  mv      x.low, a0
                  mv      x.high, a1
                  mv      y.low, a2
                  mv      y.high, a3
                  sltu    v1, x.low, y.low
                  slt     v2, y.high, x.high
                  sltu    v3, v2, v1
                  slt     v4, x.high, y.high
                  or      v0, v4, v3
                  bnez    v0, B1 else B2
                B1:
                  ret
                B2:
                  ebreak
            "#]],
        );
    }
}
