//! Arithmetic and conversions on values that fit one register.
//!
//! A constant from -2048 to 2047 goes into the instruction. On RV64, a 32-bit integer takes the
//! instructions whose names end in `w`, which keep it sign-extended.
//!
//! ```before
//! function f(n) -> i64 {
//! B0:
//!   small = sub n, 1
//!   large = add n, 5000
//!   scaled = mul 8, n
//!   wide: i64 = zext n
//!   return wide
//! }
//! ```
//! ```after
//! B0:
//!   mv      n, a0
//!   addiw   small, n, -1
//!   li      v0, 5000
//!   addw    large, n, v0
//!   slliw   scaled, n, 3
//!   slli    v1, n, 32
//!   srli    wide, v1, 32
//!   mv      a0, wide
//!   ret
//! ```

use super::operands::integer_constant;
use super::{Selector, ZERO};
use crate::ir::{self, BinaryOp, Operand, UnaryOp};
use crate::machine::Opcode::{self, *};
use crate::machine::{Reg, Type, fits_immediate};

/// An instruction with a constant for its second operand.
struct ImmediateForm {
    opcode: Opcode,
    value: i64,
}

impl Selector<'_> {
    pub(super) fn unary(&mut self, dst: ir::Reg, op: UnaryOp, src: Operand) {
        if self.is_pair(src) || self.is_pair(Operand::Reg(dst)) {
            self.unary_pair(dst, op, src);
            return;
        }

        let to = self.source.regs[dst].ty;
        let from = self.source.type_of(src);
        let rs = self.value(src);
        let rd = self.reg(dst);

        let word_bits = self.word.bytes() as i64 * 8;
        match op {
            UnaryOp::SignExtend8 => self.extend(rd, rs, word_bits - 8, Srai),
            UnaryOp::SignExtend16 => self.extend(rd, rs, word_bits - 16, Srai),
            UnaryOp::ZeroExtend => self.extend(rd, rs, 32, Srli),
            UnaryOp::FloatToFloat | UnaryOp::Reinterpret if to == from => self.move_reg(to, rd, rs),
            _ => self.set(self.unary_opcode(op, from, to), rd, rs, ZERO),
        }
    }

    /// Shifts the upper `count` bits out and back. `shift_right` decides what replaces them.
    fn extend(&mut self, rd: Reg, rs: Reg, count: i64, shift_right: Opcode) {
        let shifted = self.compute_immediate(Slli, rs, count);
        self.set_immediate(shift_right, rd, shifted, count);
    }

    fn unary_opcode(&self, op: UnaryOp, from: Type, to: Type) -> Opcode {
        use Type::{F32, F64, I32, I64};

        match (op, from, to) {
            (UnaryOp::Neg, _, F32) => FnegS,
            (UnaryOp::Neg, _, F64) => FnegD,
            (UnaryOp::Neg, ..) if self.takes_w_form(to) => Negw,
            (UnaryOp::Neg, ..) => Neg,
            (UnaryOp::Not, ..) => Not,

            // An `I32` is already sign-extended in its register.
            (UnaryOp::SignExtend, ..) => Mv,
            (UnaryOp::Truncate, ..) => SextW,

            (UnaryOp::SignedToFloat, I32, F32) => FcvtSW,
            (UnaryOp::SignedToFloat, I64, F32) => FcvtSL,
            (UnaryOp::SignedToFloat, I32, F64) => FcvtDW,
            (UnaryOp::SignedToFloat, I64, F64) => FcvtDL,
            (UnaryOp::UnsignedToFloat, I32, F32) => FcvtSWu,
            (UnaryOp::UnsignedToFloat, I64, F32) => FcvtSLu,
            (UnaryOp::UnsignedToFloat, I32, F64) => FcvtDWu,
            (UnaryOp::UnsignedToFloat, I64, F64) => FcvtDLu,

            (UnaryOp::FloatToSigned, F32, I32) => FcvtWS,
            (UnaryOp::FloatToSigned, F32, I64) => FcvtLS,
            (UnaryOp::FloatToSigned, F64, I32) => FcvtWD,
            (UnaryOp::FloatToSigned, F64, I64) => FcvtLD,
            (UnaryOp::FloatToUnsigned, F32, I32) => FcvtWuS,
            (UnaryOp::FloatToUnsigned, F32, I64) => FcvtLuS,
            (UnaryOp::FloatToUnsigned, F64, I32) => FcvtWuD,
            (UnaryOp::FloatToUnsigned, F64, I64) => FcvtLuD,

            (UnaryOp::FloatToFloat, _, F32) => FcvtSD,
            (UnaryOp::FloatToFloat, ..) => FcvtDS,

            (UnaryOp::Reinterpret, _, I32) => FmvXW,
            (UnaryOp::Reinterpret, _, I64) => FmvXD,
            (UnaryOp::Reinterpret, _, F32) => FmvWX,
            (UnaryOp::Reinterpret, _, F64) => FmvDX,

            _ => unreachable!("no one instruction does {op:?} from {from} to {to}"),
        }
    }

    pub(super) fn binary(
        &mut self,
        dst: ir::Reg,
        op: BinaryOp,
        mut left: Operand,
        mut right: Operand,
    ) {
        if self.is_pair(left) {
            self.binary_pair(dst, op, left, right);
            return;
        }

        // Only the second operand can be an immediate.
        if integer_constant(left).is_some() && can_swap_operands(op) {
            std::mem::swap(&mut left, &mut right);
        }

        let ty = self.source.regs[dst].ty;
        let rd = self.reg(dst);
        let rs1 = self.value(left);

        if let Some(form) = self.immediate_form(op, ty, right) {
            // With 0, each of these instructions but `andi` leaves its operand as it is.
            if form.value == 0 && form.opcode != Andi {
                self.move_reg(ty, rd, rs1);
            } else {
                self.set_immediate(form.opcode, rd, rs1, form.value);
            }
            return;
        }

        let rs2 = self.value(right);
        if matches!(op, BinaryOp::MulHigh | BinaryOp::MulHighUnsigned) && self.takes_w_form(ty) {
            self.high_product_of_words(op, rd, rs1, rs2);
        } else {
            self.set(self.binary_opcode(op, ty), rd, rs1, rs2);
        }
    }

    /// The instruction that has `right` inside it, if there is one.
    fn immediate_form(&self, op: BinaryOp, ty: Type, right: Operand) -> Option<ImmediateForm> {
        let constant = integer_constant(right)?;
        let sized = |plain, w_form| if self.takes_w_form(ty) { w_form } else { plain };
        let is_power_of_two = constant > 0 && constant.count_ones() == 1;

        // A shift takes its count modulo the width.
        let count = constant & (ty.bytes() as i64 * 8 - 1);

        let (opcode, value) = match op {
            BinaryOp::Add | BinaryOp::Offset => (sized(Addi, Addiw), constant),
            BinaryOp::Sub => (sized(Addi, Addiw), constant.wrapping_neg()),
            BinaryOp::Mul if is_power_of_two => (sized(Slli, Slliw), constant.ilog2().into()),
            BinaryOp::And => (Andi, constant),
            BinaryOp::Or => (Ori, constant),
            BinaryOp::Xor => (Xori, constant),
            BinaryOp::Shl => (sized(Slli, Slliw), count),
            BinaryOp::Shr => (sized(Srai, Sraiw), count),
            BinaryOp::ShrUnsigned => (sized(Srli, Srliw), count),
            _ => return None,
        };
        fits_immediate(value).then_some(ImmediateForm { opcode, value })
    }

    fn binary_opcode(&self, op: BinaryOp, ty: Type) -> Opcode {
        let sized = |plain, w_form| if self.takes_w_form(ty) { w_form } else { plain };

        match (op, ty) {
            (BinaryOp::Add | BinaryOp::Offset, Type::F32) => FaddS,
            (BinaryOp::Add | BinaryOp::Offset, Type::F64) => FaddD,
            (BinaryOp::Sub, Type::F32) => FsubS,
            (BinaryOp::Sub, Type::F64) => FsubD,
            (BinaryOp::Mul, Type::F32) => FmulS,
            (BinaryOp::Mul, Type::F64) => FmulD,
            (BinaryOp::Div, Type::F32) => FdivS,
            (BinaryOp::Div, Type::F64) => FdivD,

            (BinaryOp::Add | BinaryOp::Offset, _) => sized(Add, Addw),
            (BinaryOp::Sub, _) => sized(Sub, Subw),
            (BinaryOp::Mul, _) => sized(Mul, Mulw),
            (BinaryOp::Div, _) => sized(Div, Divw),
            (BinaryOp::DivUnsigned, _) => sized(Divu, Divuw),
            (BinaryOp::Rem, _) => sized(Rem, Remw),
            (BinaryOp::RemUnsigned, _) => sized(Remu, Remuw),
            (BinaryOp::MulHigh, _) => Mulh,
            (BinaryOp::MulHighUnsigned, _) => Mulhu,

            (BinaryOp::And, _) => And,
            (BinaryOp::Or, _) => Or,
            (BinaryOp::Xor, _) => Xor,
            (BinaryOp::Shl, _) => sized(Sll, Sllw),
            (BinaryOp::Shr, _) => sized(Sra, Sraw),
            (BinaryOp::ShrUnsigned, _) => sized(Srl, Srlw),
        }
    }

    /// `mulh` has no `w` form. But the whole product of two 32-bit numbers fits a register of RV64.
    fn high_product_of_words(&mut self, op: BinaryOp, rd: Reg, rs1: Reg, rs2: Reg) {
        let product = if op == BinaryOp::MulHigh {
            self.compute(Mul, rs1, rs2)
        } else {
            // The shifts drop the copies of the sign, and move the product to the upper 64 bits.
            let left = self.compute_immediate(Slli, rs1, 32);
            let right = self.compute_immediate(Slli, rs2, 32);
            self.compute(Mulhu, left, right)
        };
        self.set_immediate(Srai, rd, product, 32);
    }

    fn takes_w_form(&self, ty: Type) -> bool {
        ty == Type::I32 && self.word == Type::I64
    }
}

fn can_swap_operands(op: BinaryOp) -> bool {
    use BinaryOp as B;
    matches!(op, B::Add | B::Offset | B::Mul | B::And | B::Or | B::Xor)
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
    fn an_immediate_has_twelve_bits() {
        check(
            "function f(n) {
            B0:
              n = add n, 2047
              n = add n, 2048
              n = add n, -2048
              n = add n, -2049
              n = sub n, 2048
              n = sub n, -2048
              return
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  addiw   n, n, 2047
                  li      v0, 2048
                  addw    n, n, v0
                  addiw   n, n, -2048
                  li      v1, -2049
                  addw    n, n, v1
                  addiw   n, n, -2048
                  li      v2, -2048
                  subw    n, n, v2
                  ret
            "#]],
        );
    }

    #[test]
    fn zero_changes_nothing_except_in_and() {
        check(
            "function f(n) {
            B0:
              x = or n, 0
              y = and n, 0
              z = shl n, 32
              return
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  mv      x, n
                  andi    y, n, 0
                  mv      z, n
                  ret
            "#]],
        );
    }

    #[test]
    fn a_constant_stays_on_the_left_of_a_subtraction() {
        check(
            "function f(n) {
            B0:
              n = sub 5, n
              return
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  li      v0, 5
                  subw    n, v0, n
                  ret
            "#]],
        );
    }

    #[test]
    fn rv32_has_no_w_forms() {
        check(
            "; rv32
            function f(n) {
            B0:
              n = add n, 1
              n = mulhu n, n
              n = sext8 n
              return
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  addi    n, n, 1
                  mulhu   n, n, n
                  slli    v0, n, 24
                  srai    n, v0, 24
                  ret
            "#]],
        );
    }
}
