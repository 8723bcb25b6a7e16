//! Arithmetic and conversions on values that fit one register.

use super::{Selector, ZERO, integer_constant};
use crate::ir::{self, BinaryOp, Operand, UnaryOp};
use crate::machine::Opcode::{self, *};
use crate::machine::{Reg, Type, fits_immediate};

impl Selector<'_> {
    /// Whether a value of this type takes the `w` forms of RV64's instructions.
    fn is_narrow(&self, ty: Type) -> bool {
        ty == Type::I32 && self.word == Type::I64
    }

    pub(super) fn unary(&mut self, dst: ir::Reg, op: UnaryOp, src: Operand) {
        let (to, from) = (self.source.regs[dst].ty, self.source.type_of(src));
        let (rs, rd) = (self.value(src), self.reg(dst));
        let bits = self.word.bytes() as i64 * 8;
        let (is_double, is_long) = (
            to == Type::F64 || from == Type::F64,
            to == Type::I64 || from == Type::I64,
        );
        let conversion =
            |choices: [Opcode; 4]| choices[usize::from(is_double) * 2 + usize::from(is_long)];
        let opcode = match op {
            UnaryOp::Neg if self.is_narrow(to) => Negw,
            UnaryOp::Neg => [Neg, Neg, FnegS, FnegD][to as usize],
            UnaryOp::Not => Not,
            UnaryOp::SignExtend8 => return self.shift_up_and_down(rd, rs, bits - 8, Srai),
            UnaryOp::SignExtend16 => return self.shift_up_and_down(rd, rs, bits - 16, Srai),
            UnaryOp::ZeroExtend => return self.shift_up_and_down(rd, rs, 32, Srli),
            UnaryOp::SignExtend => Mv,
            UnaryOp::Truncate => SextW,
            UnaryOp::SignedToFloat => conversion([FcvtSW, FcvtSL, FcvtDW, FcvtDL]),
            UnaryOp::UnsignedToFloat => conversion([FcvtSWu, FcvtSLu, FcvtDWu, FcvtDLu]),
            UnaryOp::FloatToSigned => conversion([FcvtWS, FcvtLS, FcvtWD, FcvtLD]),
            UnaryOp::FloatToUnsigned => conversion([FcvtWuS, FcvtLuS, FcvtWuD, FcvtLuD]),
            UnaryOp::FloatToFloat | UnaryOp::Reinterpret if to == from => {
                return self.move_reg(to, rd, rs);
            }
            UnaryOp::FloatToFloat if to == Type::F32 => FcvtSD,
            UnaryOp::FloatToFloat => FcvtDS,
            UnaryOp::Reinterpret => [FmvXW, FmvXD, FmvWX, FmvDX][to as usize],
        };
        self.set(opcode, rd, rs, ZERO);
    }

    fn shift_up_and_down(&mut self, rd: Reg, rs: Reg, count: i64, down: Opcode) {
        let raised = self.with_immediate(Slli, rs, count);
        self.set_immediate(down, rd, raised, count);
    }

    pub(super) fn binary(
        &mut self,
        dst: ir::Reg,
        op: BinaryOp,
        mut left: Operand,
        mut right: Operand,
    ) {
        use BinaryOp as B;
        let (ty, rd) = (self.source.regs[dst].ty, self.reg(dst));
        if integer_constant(left).is_some()
            && matches!(op, B::Add | B::Offset | B::Mul | B::And | B::Or | B::Xor)
        {
            std::mem::swap(&mut left, &mut right);
        }
        let rs1 = self.value(left);
        if integer_constant(right)
            .is_some_and(|value| self.binary_with_constant(rd, op, ty, rs1, value))
        {
            return;
        }
        let rs2 = self.value(right);
        let narrow = self.is_narrow(ty);
        let int = |whole, word| if narrow { word } else { whole };
        let any =
            |whole, word, float, double| [int(whole, word), whole, float, double][ty as usize];
        let opcode = match op {
            B::Add | B::Offset => any(Add, Addw, FaddS, FaddD),
            B::Sub => any(Sub, Subw, FsubS, FsubD),
            B::Mul => any(Mul, Mulw, FmulS, FmulD),
            B::Div => any(Div, Divw, FdivS, FdivD),
            B::DivUnsigned => int(Divu, Divuw),
            B::Rem => int(Rem, Remw),
            B::RemUnsigned => int(Remu, Remuw),
            B::MulHigh | B::MulHighUnsigned if narrow => {
                let product = if op == B::MulHigh {
                    self.compute(Mul, rs1, rs2)
                } else {
                    let (rs1, rs2) = (
                        self.with_immediate(Slli, rs1, 32),
                        self.with_immediate(Slli, rs2, 32),
                    );
                    self.compute(Mulhu, rs1, rs2)
                };
                return self.set_immediate(Srai, rd, product, 32);
            }
            B::MulHigh => Mulh,
            B::MulHighUnsigned => Mulhu,
            B::And => And,
            B::Or => Or,
            B::Xor => Xor,
            B::Shl => int(Sll, Sllw),
            B::Shr => int(Sra, Sraw),
            B::ShrUnsigned => int(Srl, Srlw),
        };
        self.set(opcode, rd, rs1, rs2);
    }

    /// Emits the form with an immediate, if there is one.
    fn binary_with_constant(
        &mut self,
        rd: Reg,
        op: BinaryOp,
        ty: Type,
        rs1: Reg,
        value: i64,
    ) -> bool {
        let narrow = self.is_narrow(ty);
        let int = |whole, word| if narrow { word } else { whole };
        let count = value & (ty.bytes() as i64 * 8 - 1);
        let (opcode, value) = match op {
            BinaryOp::Add | BinaryOp::Offset => (int(Addi, Addiw), value),
            BinaryOp::Sub => (int(Addi, Addiw), value.wrapping_neg()),
            BinaryOp::Mul if value > 0 && value.count_ones() == 1 => {
                (int(Slli, Slliw), value.trailing_zeros().into())
            }
            BinaryOp::And => (Andi, value),
            BinaryOp::Or => (Ori, value),
            BinaryOp::Xor => (Xori, value),
            BinaryOp::Shl => (int(Slli, Slliw), count),
            BinaryOp::Shr => (int(Srai, Sraiw), count),
            BinaryOp::ShrUnsigned => (int(Srli, Srliw), count),
            _ => return false,
        };
        if value == 0 && opcode != Andi {
            self.move_reg(ty, rd, rs1);
        } else if fits_immediate(value) {
            self.set_immediate(opcode, rd, rs1, value);
        }
        fits_immediate(value)
    }
}
