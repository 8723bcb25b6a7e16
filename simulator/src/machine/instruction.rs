//! An instruction as the simulator keeps it, after it has been decoded.

use super::float::{FloatOp, Precision};
use super::integer::{Condition, IntegerOp};
use super::registers::{Register, RegisterSet};

#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub(super) op: Op,
    pub(super) rd: Register,
    /// An operand that the instruction lacks is `x0`.
    pub(super) rs1: Register,
    pub(super) rs2: Register,
    pub(super) rs3: Register,
    /// For a branch or a direct jump, this is the distance in bytes. For a float operation, it is
    /// the field that chooses the rounding.
    pub(super) immediate: i32,
    pub(super) reads: RegisterSet,
    pub(super) writes: RegisterSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    /// The right operand is `rs2` plus the immediate, of which one is zero. So `add`, `addi`, `lui`
    /// and `auipc` are all the same operation.
    Compute(IntegerOp),
    /// The same, with the result in `sp`.
    MoveStack(IntegerOp),
    Float(FloatOp, Precision),
    Load(Load),
    Store(Width),
    Branch(Condition),
    /// `jal`. It is a call if it writes `ra`.
    Jump,
    /// `jalr`, other than `ret`.
    JumpRegister,
    Return,
    Atomic(AtomicOp, Width),
    Csr(CsrOp, u16),
    EnvironmentCall,
    Ebreak,
    /// The immediate has its bits.
    Illegal,
    /// Stands after the last instruction.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Byte = 1,
    Half = 2,
    Word = 4,
    Double = 8,
}

impl Width {
    pub(super) fn bytes(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Load {
    Byte,
    Half,
    Word,
    Double,
    UnsignedByte,
    UnsignedHalf,
    UnsignedWord,
    Float,
}

impl Load {
    pub(super) fn width(self) -> Width {
        match self {
            Self::Byte | Self::UnsignedByte => Width::Byte,
            Self::Half | Self::UnsignedHalf => Width::Half,
            Self::Word | Self::UnsignedWord | Self::Float => Width::Word,
            Self::Double => Width::Double,
        }
    }

    /// What the register gets, when these bits were read.
    #[inline(always)]
    pub(super) fn extend(self, bits: u64) -> u64 {
        match self {
            Self::Byte => bits as i8 as u64,
            Self::Half => bits as i16 as u64,
            Self::Word => bits as i32 as u64,
            Self::Float => bits | super::float::BOX,
            Self::Double | Self::UnsignedByte | Self::UnsignedHalf | Self::UnsignedWord => bits,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AtomicOp {
    LoadReserved,
    StoreConditional,
    Swap,
    Update(IntegerOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CsrOp {
    Write,
    Set,
    Clear,
}
