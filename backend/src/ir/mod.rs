//! The mid-level IR: three-address code in basic blocks.
//!
//! A scalar variable whose address is never taken is one named register that may be assigned many
//! times, so that analyses speak of the user's own variables. In SSA form each register has one
//! definition and blocks start with phis. Aggregates and `long double` live in memory, and calls
//! pass only scalars.

mod asm;
mod check;
mod edit;
mod evaluate;
mod float_environment;
mod intrinsic;
mod parse;
mod print;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use glassc_hir::typed::LocalId;
use glassc_hir::{NodeId, Target};
use smallvec::SmallVec;
use smol_str::SmolStr;

pub(crate) use glassc_hir::returns_twice;

pub use self::asm::Asm;
pub(crate) use self::check::Check;
pub(crate) use self::float_environment::touches_float_environment;
pub(crate) use self::intrinsic::Intrinsic;
pub use self::parse::{parse, parse_all};
pub(crate) use self::print::variable_name;
pub use self::print::{Line, Names};
// The verifier needs dominators, so it stands above `analysis`. This is its public name.
pub use crate::verifier::{Form, verify};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u32);
entity_impl!(Reg, "%");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "B");

/// A piece of the frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

/// Something with a fixed address that the function names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Global(u32);
entity_impl!(Global, "global");

/// A pointer is the target's word. A narrower integer is an `I32` that holds its value, extended by
/// its own sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    pub fn word(target: Target) -> Self {
        if target == Target::Rv64 {
            Self::I64
        } else {
            Self::I32
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn bytes(self) -> u64 {
        if matches!(self, Self::I32 | Self::F32) {
            4
        } else {
            8
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// The name in the assembly.
    pub name: SmolStr,
    pub target: Target,
    /// In the order in which the calling convention places them.
    pub parameters: Vec<Reg>,
    pub variadic: bool,
    /// None, one, or the two halves of a small struct.
    pub results: SmallVec<[Type; 2]>,
    pub regs: PrimaryMap<Reg, RegInfo>,
    pub slots: PrimaryMap<Slot, SlotInfo>,
    pub globals: PrimaryMap<Global, GlobalInfo>,
    /// The first is the entry, and nothing jumps to it.
    pub blocks: PrimaryMap<Block, BasicBlock>,
    /// The function's name in its header, to which the prologue belongs.
    pub origin: Origin,
    /// The names of the functions whose code was inlined, as [`Origin::inlined`] counts them.
    pub inlined: Vec<SmolStr>,
}

/// The source expression or statement of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    pub node: NodeId,
    /// 0 for the function's own code, or else one more than a position in [`Function::inlined`].
    pub inlined: u32,
}

/// The source variable that a register or a slot stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: SmolStr,
    /// `None` in inlined code and in IR that was read from text.
    pub local: Option<LocalId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegInfo {
    pub ty: Type,
    pub variable: Option<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotInfo {
    pub size: u64,
    /// At most 16.
    pub align: u64,
    pub variable: Option<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlobalInfo {
    /// The name in the assembly.
    pub name: SmolStr,
    /// Whether it is sure to be this file's definition. If not, it may be in a shared library, and
    /// nothing is known of its contents.
    pub is_defined: bool,
    pub is_read_only: bool,
    /// For a string or another constant that lowering made up, the bytes to emit with the function.
    pub bytes: Option<Arc<[u8]>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BasicBlock {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    pub exit_origin: Origin,
}

/// An `I32` is sign-extended in `bits`. A float is its IEEE bits, zero-extended, so that a NaN
/// equals itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Const {
    pub ty: Type,
    pub bits: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operand {
    Reg(Reg),
    Const(Const),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Reg(Reg),
    Slot(Slot),
    Global(Global),
}

/// What a load or a store moves. The narrow ones are `I32` in a register; a store ignores their
/// sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    I8,
    U8,
    I16,
    U16,
    Whole(Type),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Copy {
        dst: Reg,
        src: Operand,
    },
    Unary {
        dst: Reg,
        op: UnaryOp,
        src: Operand,
    },
    Binary {
        dst: Reg,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    },
    /// An `I32` 1 or 0.
    Compare {
        dst: Reg,
        test: Test,
        left: Operand,
        right: Operand,
    },
    AddressOf {
        dst: Reg,
        address: Address,
    },
    Load {
        dst: Reg,
        access: Access,
        address: Address,
        volatile: bool,
    },
    Store {
        value: Operand,
        access: Access,
        address: Address,
        volatile: bool,
    },
    /// Never a call of `memset` or `memcpy`: a SysY program may define those names, and links no C
    /// library.
    Clear {
        address: Address,
        size: u64,
        align: u8,
    },
    CopyMemory {
        to: Address,
        from: Address,
        size: u64,
        align: u8,
    },
    Call(Box<Call>),
    Phi {
        dst: Reg,
        sources: Vec<(Block, Operand)>,
    },
    /// The line on which the instruction's origin stands, as an `I32`. It is filled in when code is
    /// printed or run.
    Line {
        dst: Reg,
    },
    /// The address of the first variadic argument. The rest follow it in memory, as the psABI lays
    /// them out.
    VariadicArea {
        dst: Reg,
    },
    /// `size` bytes of stack, aligned to 16. They lie under the address `below` that an earlier
    /// `Alloca` gave, which frees everything allocated since; with `None`, under all that is
    /// allocated now.
    Alloca {
        dst: Reg,
        size: Operand,
        below: Option<Reg>,
    },
    /// Only in checked IR: `index` should be less than `length`, unsigned. It has no effect.
    CheckIndex {
        index: Operand,
        length: u64,
    },
    /// Leaves the register or the slot without a value: in checked IR at a declaration that has no
    /// initialiser, and in SSA form at the entry.
    Forget(Base),
    /// Inline assembly.
    Asm(Box<Asm>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub callee: Callee,
    /// Each takes the next place that the psABI gives a scalar of its type.
    pub arguments: Vec<Operand>,
    /// For a variadic callee, how many of the arguments are fixed.
    pub fixed: Option<usize>,
    /// Empty if the result is not used.
    pub results: SmallVec<[Reg; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Direct(Global),
    Indirect(Operand),
}

/// The types of the operand and of the destination tell the widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// Flips every bit.
    Not,
    /// From the low bits of an `I32` to an `I32`.
    SignExtend8,
    SignExtend16,
    /// From `I32` to `I64`, and back.
    SignExtend,
    ZeroExtend,
    Truncate,
    SignedToFloat,
    UnsignedToFloat,
    /// Toward zero, saturating, as RISC-V does.
    FloatToSigned,
    FloatToUnsigned,
    /// Between `F32` and `F64`.
    FloatToFloat,
    /// The same bits as an integer or a float of the same size.
    Reinterpret,
}

/// Both operands have the destination's type. Integers wrap, and a shift takes its count modulo the
/// width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// Of signed integers or of floats.
    Div,
    DivUnsigned,
    Rem,
    RemUnsigned,
    /// The upper half of the double-width product.
    MulHigh,
    MulHighUnsigned,
    And,
    Or,
    Xor,
    Shl,
    /// Arithmetic.
    Shr,
    ShrUnsigned,
    /// `Add` whose left operand is a pointer, and whose result points into the same object.
    Offset,
}

/// With a NaN, every test but `Ne` fails. So a test of floats cannot be inverted by choosing
/// another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    LtUnsigned,
    LeUnsigned,
    GtUnsigned,
    GeUnsigned,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Jump(Block),
    Branch {
        test: Test,
        left: Operand,
        right: Operand,
        then: Block,
        otherwise: Block,
    },
    /// A jump table. The index is a word, and is within the table.
    Table {
        index: Operand,
        targets: Vec<Block>,
    },
    /// The values match [`Function::results`], or there are none where the source gave none.
    Return(SmallVec<[Operand; 2]>),
    /// A call whose results are the function's, made after the frame is gone. Its arguments fit in
    /// registers.
    TailCall(Box<Call>),
    /// Control never gets here: a call before it does not return.
    Unreachable,
    Trap,
}

impl Function {
    pub const ENTRY: Block = Block(0);

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Reg(reg) => self.regs[reg].ty,
            Operand::Const(constant) => constant.ty,
        }
    }
}
