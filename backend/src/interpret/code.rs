//! The flat code that the interpreter runs.
//!
//! Every operand is a register of the frame, even a constant or an address. So the inner loop never
//! asks what kind of operand it has. The most frequent operations have an instruction of their own.

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::ir::{Access, BinaryOp, Check, Test, Type, UnaryOp};

/// A register, counted from the start of the frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Register(pub(super) u32);

impl Register {
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A position in the program's code.
pub(super) type Pc = u32;

/// The registers of `dst = left op right`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operands {
    pub(super) dst: Register,
    pub(super) left: Register,
    pub(super) right: Register,
}

/// The operands of a load or a store: a value, and the address `base + offset`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transfer {
    pub(super) value: Register,
    pub(super) base: Register,
    pub(super) offset: i32,
}

/// The operands of a branch: the two values that it compares, and its two targets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fork {
    pub(super) left: Register,
    pub(super) right: Register,
    pub(super) then: Pc,
    pub(super) otherwise: Pc,
}

#[derive(Debug)]
pub(super) enum Instruction {
    Copy {
        dst: Register,
        src: Register,
    },
    Add32(Operands),
    Sub32(Operands),
    Mul32(Operands),
    Div32(Operands),
    Rem32(Operands),
    Mul64(Operands),
    Offset32(Operands),
    Offset64(Operands),
    Binary(BinaryOp, Type, Operands),
    Unary {
        op: UnaryOp,
        from: Type,
        to: Type,
        dst: Register,
        src: Register,
    },
    Compare(Test, Type, Operands),
    AddressOf(Transfer),
    Load32(Transfer),
    Load(Access, Transfer),
    Store32(Transfer),
    Store {
        bytes: u8,
        transfer: Transfer,
    },
    Clear {
        pointer: Register,
        size: u64,
    },
    CopyMemory {
        to: Register,
        from: Register,
        size: u64,
    },
    Alloca {
        dst: Register,
        size: Register,
        /// Whatever lies on the stack below this address is released first.
        below: Option<Register>,
        /// A position in [`Routine::dynamic_arrays`].
        name: u32,
    },
    CheckIndex {
        index: Register,
        length: u64,
    },
    /// With the type of its left operand.
    Check(Check, Type, Operands),
    /// Makes a register unset.
    Forget(Register),
    /// Makes the whole stack slot at this address unset.
    ForgetSlot(Register),
    VariadicArea(Register),
    Call(Box<CallSite>),

    Jump(Pc),
    BranchEq(Fork),
    BranchLt(Fork),
    Branch(Test, Type, Fork),
    Table(Register, Box<[Pc]>),
    Return([Option<Register>; 2]),
    Unreachable,
    Trap,
    /// It stops the run, since the interpreter knows no RISC-V.
    Asm,
}

impl Instruction {
    pub(super) fn ends_block(&self) -> bool {
        matches!(
            self,
            Self::Jump(_)
                | Self::BranchEq(_)
                | Self::BranchLt(_)
                | Self::Branch(..)
                | Self::Table(..)
                | Self::Return(_)
                | Self::Unreachable
                | Self::Trap
        )
    }
}

/// Where an argument comes from, or where a result goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct TypedRegister {
    pub(super) register: Register,
    pub(super) ty: Type,
}

#[derive(Debug)]
pub(super) struct CallSite {
    pub(super) callee: Callee,
    pub(super) arguments: Box<[TypedRegister]>,
    pub(super) results: SmallVec<[TypedRegister; 2]>,
    /// Whether the caller's frame is gone before the callee's is made.
    pub(super) is_tail: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Callee {
    /// A position among the program's symbols.
    Symbol(u32),
    Pointer(Register),
}

/// What a register holds when its function is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Preset {
    Number(i64),
    AddressOf(u32),
    Unset,
}

/// A variable that lives in memory.
#[derive(Debug)]
pub(super) struct StackSlot {
    pub(super) name: SmolStr,
    pub(super) size: u64,
}

/// A decoded function. Its frame holds the parameters, the presets, the addresses of the slots and
/// then the temporaries.
#[derive(Debug)]
pub(super) struct Routine {
    /// Its position in the list of functions that was linked.
    pub(super) function: usize,
    pub(super) parameters: Vec<Type>,
    pub(super) variadic: bool,
    pub(super) presets: Vec<Preset>,
    pub(super) slots: Vec<StackSlot>,
    /// The names of its arrays of variable length.
    pub(super) dynamic_arrays: Vec<SmolStr>,
    /// How many registers its frame has.
    pub(super) registers: usize,
    /// Where each block starts.
    pub(super) blocks: Vec<Pc>,
}
