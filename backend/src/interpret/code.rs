//! The flat code that the interpreter runs.
//!
//! Every operand is a register of the frame, constants and addresses included, so the inner loop never asks what
//! kind of operand it has. The commonest operations have an instruction of their own.

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::ir::{Access, BinaryOp, Test, Type, UnaryOp};

/// A register, counted from the start of the frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Register(pub(super) u32);

/// A position in the program's code.
pub(super) type Pc = u32;

/// The destination and the two operands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Three(
    pub(super) Register,
    pub(super) Register,
    pub(super) Register,
);

/// The value that is loaded or stored, the pointer and the offset from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transfer(pub(super) Register, pub(super) Register, pub(super) i32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Fork {
    pub(super) left: Register,
    pub(super) right: Register,
    pub(super) then: Pc,
    pub(super) otherwise: Pc,
}

#[derive(Debug)]
pub(super) enum Instruction {
    Copy(Register, Register),
    Add32(Three),
    Sub32(Three),
    Mul32(Three),
    Div32(Three),
    Rem32(Three),
    Mul64(Three),
    Offset32(Three),
    Offset64(Three),
    Binary(BinaryOp, Type, Three),
    Unary {
        op: UnaryOp,
        from: Type,
        to: Type,
        dst: Register,
        src: Register,
    },
    Compare(Test, Type, Three),
    AddressOf(Transfer),
    Load32(Transfer),
    Load(Access, Transfer),
    Store32(Transfer),
    Store(u8, Transfer),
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
        below: Option<Register>,
        name: u32,
    },
    CheckIndex {
        index: Register,
        length: u64,
    },
    Forget(Register),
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
}

#[derive(Debug)]
pub(super) struct CallSite {
    pub(super) callee: Callee,
    pub(super) arguments: Box<[(Register, Type)]>,
    pub(super) results: SmallVec<[(Register, Type); 2]>,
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

/// A decoded function. Its frame holds the parameters, the presets, the slots' addresses and then the temporaries.
#[derive(Debug)]
pub(super) struct Routine {
    /// Its position in the list of functions that was linked.
    pub(super) function: usize,
    pub(super) parameters: Vec<Type>,
    pub(super) variadic: bool,
    pub(super) presets: Vec<Preset>,
    /// The name and the size of each.
    pub(super) slots: Vec<(SmolStr, u64)>,
    /// The names of its arrays of variable length.
    pub(super) dynamic: Vec<SmolStr>,
    pub(super) registers: usize,
    /// Where each block starts.
    pub(super) blocks: Vec<Pc>,
}
