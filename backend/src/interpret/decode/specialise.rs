//! Chooses the instruction for an operation. A frequent case, such as adding two `int`s, has an
//! instruction of its own, so that the inner loop need not look at the operator and the type.

use crate::interpret::code::{Fork, Instruction, Operands, Transfer};
use crate::ir::{Access, BinaryOp, Test, Type};

pub(super) fn load(access: Access, transfer: Transfer) -> Instruction {
    match access {
        Access::Whole(Type::I32) => Instruction::Load32(transfer),
        _ => Instruction::Load(access, transfer),
    }
}

pub(super) fn store(access: Access, transfer: Transfer) -> Instruction {
    match access.bytes() as u8 {
        4 => Instruction::Store32(transfer),
        bytes => Instruction::Store { bytes, transfer },
    }
}

pub(super) fn binary(op: BinaryOp, ty: Type, operands: Operands) -> Instruction {
    match (op, ty) {
        (BinaryOp::Add, Type::I32) => Instruction::Add32(operands),
        (BinaryOp::Sub, Type::I32) => Instruction::Sub32(operands),
        (BinaryOp::Mul, Type::I32) => Instruction::Mul32(operands),
        (BinaryOp::Div, Type::I32) => Instruction::Div32(operands),
        (BinaryOp::Rem, Type::I32) => Instruction::Rem32(operands),
        (BinaryOp::Mul, Type::I64) => Instruction::Mul64(operands),
        (BinaryOp::Offset, Type::I32) => Instruction::Offset32(operands),
        (BinaryOp::Offset, Type::I64) => Instruction::Offset64(operands),
        _ => Instruction::Binary(op, ty, operands),
    }
}

/// Every signed test of integers is `==` or `<`, with its operands or its targets exchanged.
pub(super) fn branch(test: Test, ty: Type, fork: Fork) -> Instruction {
    let negated = |fork: Fork| Fork {
        then: fork.otherwise,
        otherwise: fork.then,
        ..fork
    };
    let mirrored = Fork {
        left: fork.right,
        right: fork.left,
        ..fork
    };

    match test {
        _ if ty.is_float() => Instruction::Branch(test, ty, fork),
        Test::Eq => Instruction::BranchEq(fork),
        Test::Ne => Instruction::BranchEq(negated(fork)),
        Test::Lt => Instruction::BranchLt(fork),
        Test::Ge => Instruction::BranchLt(negated(fork)),
        Test::Gt => Instruction::BranchLt(mirrored),
        Test::Le => Instruction::BranchLt(negated(mirrored)),
        _ => Instruction::Branch(test, ty, fork),
    }
}
