//! The instructions that the compiler uses: how each is spelled, and what it does.
//!
//! Some are pseudo-instructions, such as `li` and `call`, which the assembler expands.

use crate::ir::Type;

/// Which operands an instruction has, in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `rd, imm`
    Constant,
    /// `rd, rs1`
    Unary,
    /// `rd, rs1, rtz`
    Truncating,
    /// `rd, rs1, rs2`
    Binary,
    /// `rd, rs1, imm`
    Immediate,
    /// `rd, imm(rs1)`
    Load,
    /// `rs2, imm(rs1)`
    Store,
    /// `rs1, rs2, target`
    Branch,
    /// `target`
    Target,
    /// `rs1`
    Register,
    /// No operands.
    Bare,
}

/// One row of the table of opcodes.
struct Row {
    op: Opcode,
    mnemonic: &'static str,
    format: Format,
    meaning: &'static str,
}

/// Makes the enum [`Opcode`], and a [`Row`] for each of its variants, in the same order.
macro_rules! opcodes {
    ($($name:ident $mnemonic:literal $format:ident $meaning:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($name,)*
        }

        const TABLE: &[Row] = &[$(Row {
            op: Opcode::$name,
            mnemonic: $mnemonic,
            format: Format::$format,
            meaning: $meaning,
        },)*];
    };
}

opcodes! {
    // Constants and addresses
    Li "li" Constant "Puts the number {imm} in {rd}";
    Lui "lui" Constant "Puts {imm} × 4096 in {rd}";
    Lla "lla" Constant "Puts the address {imm}, which this file defines, in {rd}";
    La "la" Constant "Puts the address {imm} in {rd}, through the global offset table if need be";

    // Integer arithmetic
    Mv "mv" Unary "Copies {rs1} to {rd}";
    Neg "neg" Unary "{rd} = −{rs1}";
    Negw "negw" Unary "{rd} = −{rs1}";
    Not "not" Unary "{rd} = {rs1} with every bit flipped";
    SextW "sext.w" Unary "{rd} = the low 32 bits of {rs1}, sign-extended";
    Seqz "seqz" Unary "{rd} = 1 if {rs1} is zero, else 0";
    Snez "snez" Unary "{rd} = 1 if {rs1} is not zero, else 0";
    Add "add" Binary "{rd} = {rs1} + {rs2}";
    Addw "addw" Binary "{rd} = {rs1} + {rs2}";
    Sub "sub" Binary "{rd} = {rs1} − {rs2}";
    Subw "subw" Binary "{rd} = {rs1} − {rs2}";
    Mul "mul" Binary "{rd} = {rs1} × {rs2}";
    Mulw "mulw" Binary "{rd} = {rs1} × {rs2}";
    Div "div" Binary "{rd} = {rs1} ÷ {rs2}, signed, rounded toward zero";
    Divw "divw" Binary "{rd} = {rs1} ÷ {rs2}, signed, rounded toward zero";
    Divu "divu" Binary "{rd} = {rs1} ÷ {rs2}, unsigned";
    Divuw "divuw" Binary "{rd} = {rs1} ÷ {rs2}, unsigned";
    Rem "rem" Binary "{rd} = the remainder of {rs1} ÷ {rs2}, with the sign of {rs1}";
    Remw "remw" Binary "{rd} = the remainder of {rs1} ÷ {rs2}, with the sign of {rs1}";
    Remu "remu" Binary "{rd} = the remainder of {rs1} ÷ {rs2}, unsigned";
    Remuw "remuw" Binary "{rd} = the remainder of {rs1} ÷ {rs2}, unsigned";
    Sll "sll" Binary "{rd} = {rs1} shifted left by {rs2} bits";
    Sllw "sllw" Binary "{rd} = {rs1} shifted left by {rs2} bits";
    Srl "srl" Binary "{rd} = {rs1} shifted right by {rs2} bits, filling with zeros";
    Srlw "srlw" Binary "{rd} = {rs1} shifted right by {rs2} bits, filling with zeros";
    Sra "sra" Binary "{rd} = {rs1} shifted right by {rs2} bits, keeping its sign";
    Sraw "sraw" Binary "{rd} = {rs1} shifted right by {rs2} bits, keeping its sign";
    Addi "addi" Immediate "{rd} = {rs1} + {imm}";
    Addiw "addiw" Immediate "{rd} = {rs1} + {imm}";
    Slli "slli" Immediate "{rd} = {rs1} shifted left by {imm} bits";
    Slliw "slliw" Immediate "{rd} = {rs1} shifted left by {imm} bits";
    Srli "srli" Immediate "{rd} = {rs1} shifted right by {imm} bits, filling with zeros";
    Srliw "srliw" Immediate "{rd} = {rs1} shifted right by {imm} bits, filling with zeros";
    Srai "srai" Immediate "{rd} = {rs1} shifted right by {imm} bits, keeping its sign";
    Sraiw "sraiw" Immediate "{rd} = {rs1} shifted right by {imm} bits, keeping its sign";
    Mulh "mulh" Binary "{rd} = the upper half of the signed product {rs1} × {rs2}";
    Mulhu "mulhu" Binary "{rd} = the upper half of the unsigned product {rs1} × {rs2}";

    // Bits and comparisons
    And "and" Binary "{rd} = the bits set in both {rs1} and {rs2}";
    Andi "andi" Immediate "{rd} = the bits set in both {rs1} and {imm}";
    Or "or" Binary "{rd} = the bits set in {rs1} or in {rs2}";
    Ori "ori" Immediate "{rd} = the bits set in {rs1} or in {imm}";
    Xor "xor" Binary "{rd} = the bits in which {rs1} and {rs2} differ";
    Xori "xori" Immediate "{rd} = the bits in which {rs1} and {imm} differ";
    Slt "slt" Binary "{rd} = 1 if {rs1} < {rs2}, signed, else 0";
    Slti "slti" Immediate "{rd} = 1 if {rs1} < {imm}, signed, else 0";
    Sltu "sltu" Binary "{rd} = 1 if {rs1} < {rs2}, unsigned, else 0";
    Sltiu "sltiu" Immediate "{rd} = 1 if {rs1} < {imm}, unsigned, else 0";

    // Loads and stores
    Lb "lb" Load "Loads the signed byte at {address} into {rd}";
    Lbu "lbu" Load "Loads the unsigned byte at {address} into {rd}";
    Lh "lh" Load "Loads the signed 16 bits at {address} into {rd}";
    Lhu "lhu" Load "Loads the unsigned 16 bits at {address} into {rd}";
    Lw "lw" Load "Loads the signed 32 bits at {address} into {rd}";
    Lwu "lwu" Load "Loads the unsigned 32 bits at {address} into {rd}";
    Ld "ld" Load "Loads the 64 bits at {address} into {rd}";
    Flw "flw" Load "Loads the `float` at {address} into {rd}";
    Fld "fld" Load "Loads the `double` at {address} into {rd}";
    Sb "sb" Store "Stores the low byte of {rs2} at {address}";
    Sh "sh" Store "Stores the low 16 bits of {rs2} at {address}";
    Sw "sw" Store "Stores 32 bits of {rs2} at {address}";
    Sd "sd" Store "Stores the 64 bits of {rs2} at {address}";
    Fsw "fsw" Store "Stores the `float` in {rs2} at {address}";
    Fsd "fsd" Store "Stores the `double` in {rs2} at {address}";

    // Single precision
    FaddS "fadd.s" Binary "{rd} = {rs1} + {rs2}, rounded to the nearest `float`";
    FsubS "fsub.s" Binary "{rd} = {rs1} − {rs2}, rounded to the nearest `float`";
    FmulS "fmul.s" Binary "{rd} = {rs1} × {rs2}, rounded to the nearest `float`";
    FdivS "fdiv.s" Binary "{rd} = {rs1} ÷ {rs2}, rounded to the nearest `float`";
    FeqS "feq.s" Binary "{rd} = 1 if the `float` {rs1} = {rs2}, else 0; a NaN gives 0";
    FltS "flt.s" Binary "{rd} = 1 if the `float` {rs1} < {rs2}, else 0; a NaN gives 0";
    FleS "fle.s" Binary "{rd} = 1 if the `float` {rs1} ≤ {rs2}, else 0; a NaN gives 0";
    FmvS "fmv.s" Unary "Copies the `float` in {rs1} to {rd}";
    FnegS "fneg.s" Unary "{rd} = the `float` {rs1} with its sign flipped";
    FcvtSW "fcvt.s.w" Unary "{rd} = the signed 32-bit {rs1} as a `float`";
    FcvtWS "fcvt.w.s" Truncating "{rd} = the `float` {rs1} as a signed 32-bit integer";
    FcvtSWu "fcvt.s.wu" Unary "{rd} = the unsigned 32-bit {rs1} as a `float`";
    FcvtWuS "fcvt.wu.s" Truncating "{rd} = the `float` {rs1} as an unsigned 32-bit integer";
    FcvtSL "fcvt.s.l" Unary "{rd} = the signed 64-bit {rs1} as a `float`";
    FcvtLS "fcvt.l.s" Truncating "{rd} = the `float` {rs1} as a signed 64-bit integer";
    FcvtSLu "fcvt.s.lu" Unary "{rd} = the unsigned 64-bit {rs1} as a `float`";
    FcvtLuS "fcvt.lu.s" Truncating "{rd} = the `float` {rs1} as an unsigned 64-bit integer";

    // Double precision
    FaddD "fadd.d" Binary "{rd} = {rs1} + {rs2}, rounded to the nearest `double`";
    FsubD "fsub.d" Binary "{rd} = {rs1} − {rs2}, rounded to the nearest `double`";
    FmulD "fmul.d" Binary "{rd} = {rs1} × {rs2}, rounded to the nearest `double`";
    FdivD "fdiv.d" Binary "{rd} = {rs1} ÷ {rs2}, rounded to the nearest `double`";
    FeqD "feq.d" Binary "{rd} = 1 if the `double` {rs1} = {rs2}, else 0; a NaN gives 0";
    FltD "flt.d" Binary "{rd} = 1 if the `double` {rs1} < {rs2}, else 0; a NaN gives 0";
    FleD "fle.d" Binary "{rd} = 1 if the `double` {rs1} ≤ {rs2}, else 0; a NaN gives 0";
    FmvD "fmv.d" Unary "Copies the `double` in {rs1} to {rd}";
    FnegD "fneg.d" Unary "{rd} = the `double` {rs1} with its sign flipped";
    FcvtDW "fcvt.d.w" Unary "{rd} = the signed 32-bit {rs1} as a `double`";
    FcvtWD "fcvt.w.d" Truncating "{rd} = the `double` {rs1} as a signed 32-bit integer";
    FcvtDWu "fcvt.d.wu" Unary "{rd} = the unsigned 32-bit {rs1} as a `double`";
    FcvtWuD "fcvt.wu.d" Truncating "{rd} = the `double` {rs1} as an unsigned 32-bit integer";
    FcvtDL "fcvt.d.l" Unary "{rd} = the signed 64-bit {rs1} as a `double`";
    FcvtLD "fcvt.l.d" Truncating "{rd} = the `double` {rs1} as a signed 64-bit integer";
    FcvtDLu "fcvt.d.lu" Unary "{rd} = the unsigned 64-bit {rs1} as a `double`";
    FcvtLuD "fcvt.lu.d" Truncating "{rd} = the `double` {rs1} as an unsigned 64-bit integer";

    // Between the precisions, and between the classes of registers
    FcvtSD "fcvt.s.d" Unary "{rd} = the `double` {rs1}, rounded to a `float`";
    FcvtDS "fcvt.d.s" Unary "{rd} = the `float` {rs1} as a `double`";
    FmvXW "fmv.x.w" Unary "Copies 32 bits, unconverted, from {rs1} to the integer register {rd}";
    FmvWX "fmv.w.x" Unary "Copies 32 bits, unconverted, from {rs1} to the float register {rd}";
    FmvXD "fmv.x.d" Unary "Copies 64 bits, unconverted, from {rs1} to the integer register {rd}";
    FmvDX "fmv.d.x" Unary "Copies 64 bits, unconverted, from {rs1} to the float register {rd}";

    // Branches, jumps and calls
    Beq "beq" Branch "Goes to {target} if {rs1} = {rs2}";
    Bne "bne" Branch "Goes to {target} if {rs1} ≠ {rs2}";
    Blt "blt" Branch "Goes to {target} if {rs1} < {rs2}, signed";
    Bge "bge" Branch "Goes to {target} if {rs1} ≥ {rs2}, signed";
    Bltu "bltu" Branch "Goes to {target} if {rs1} < {rs2}, unsigned";
    Bgeu "bgeu" Branch "Goes to {target} if {rs1} ≥ {rs2}, unsigned";
    J "j" Target "Goes to {target}";
    Jump "jump" Target "Goes to {target}, too far away for `j`; the address is built in {rd}";
    Jr "jr" Register "Goes to the address in {rs1}";
    Call "call" Target "Calls {target}, leaving the return address in `ra`";
    Jalr "jalr" Register "Calls the function whose address is in {rs1}, leaving the return address in `ra`";
    Tail "tail" Target "Goes to the function {target}, which will return straight to our caller";
    Ret "ret" Bare "Returns to the caller, at the address in `ra`";
    Ebreak "ebreak" Bare "Stops the program with a trap";
    Unreachable "unreachable" Bare "Control never gets here";

    // Inline assembly
    AsmIn "asm.in" Target "The inline assembly that follows reads {target}";
    AsmText "asm" Bare "A line of inline assembly";
    AsmOut "asm.out" Target "The inline assembly before this has changed {target}";

    // Zba: address arithmetic
    Sh1add "sh1add" Binary "{rd} = {rs1} × 2 + {rs2}";
    Sh2add "sh2add" Binary "{rd} = {rs1} × 4 + {rs2}";
    Sh3add "sh3add" Binary "{rd} = {rs1} × 8 + {rs2}";
    AddUw "add.uw" Binary "{rd} = the unsigned low 32 bits of {rs1}, + {rs2}";
    Sh1addUw "sh1add.uw" Binary "{rd} = the unsigned low 32 bits of {rs1}, × 2 + {rs2}";
    Sh2addUw "sh2add.uw" Binary "{rd} = the unsigned low 32 bits of {rs1}, × 4 + {rs2}";
    Sh3addUw "sh3add.uw" Binary "{rd} = the unsigned low 32 bits of {rs1}, × 8 + {rs2}";
    SlliUw "slli.uw" Immediate "{rd} = the unsigned low 32 bits of {rs1}, shifted left by {imm} bits";
    ZextW "zext.w" Unary "{rd} = the low 32 bits of {rs1}, zero-extended";

    // Zbb: basic bit manipulation
    Andn "andn" Binary "{rd} = the bits set in {rs1} and not in {rs2}";
    Orn "orn" Binary "{rd} = the bits set in {rs1} or not set in {rs2}";
    Xnor "xnor" Binary "{rd} = the bits in which {rs1} and {rs2} agree";
    Clz "clz" Unary "{rd} = the number of zeros above the highest one in {rs1}";
    Clzw "clzw" Unary "{rd} = the number of zeros above the highest one in {rs1}";
    Ctz "ctz" Unary "{rd} = the number of zeros below the lowest one in {rs1}";
    Ctzw "ctzw" Unary "{rd} = the number of zeros below the lowest one in {rs1}";
    Cpop "cpop" Unary "{rd} = the number of ones in {rs1}";
    Cpopw "cpopw" Unary "{rd} = the number of ones in {rs1}";
    Min "min" Binary "{rd} = the smaller of {rs1} and {rs2}, signed";
    Minu "minu" Binary "{rd} = the smaller of {rs1} and {rs2}, unsigned";
    Max "max" Binary "{rd} = the larger of {rs1} and {rs2}, signed";
    Maxu "maxu" Binary "{rd} = the larger of {rs1} and {rs2}, unsigned";
    SextB "sext.b" Unary "{rd} = the low byte of {rs1}, sign-extended";
    SextH "sext.h" Unary "{rd} = the low 16 bits of {rs1}, sign-extended";
    ZextH "zext.h" Unary "{rd} = the low 16 bits of {rs1}, zero-extended";
    Rol "rol" Binary "{rd} = {rs1} rotated left by {rs2} bits";
    Rolw "rolw" Binary "{rd} = {rs1} rotated left by {rs2} bits";
    Ror "ror" Binary "{rd} = {rs1} rotated right by {rs2} bits";
    Rorw "rorw" Binary "{rd} = {rs1} rotated right by {rs2} bits";
    Rori "rori" Immediate "{rd} = {rs1} rotated right by {imm} bits";
    Roriw "roriw" Immediate "{rd} = {rs1} rotated right by {imm} bits";
    Rev8 "rev8" Unary "{rd} = {rs1} with its bytes in the opposite order";
}

impl Opcode {
    pub(crate) fn named(mnemonic: &str) -> Option<Self> {
        let row = TABLE.iter().find(|row| row.mnemonic == mnemonic)?;
        Some(row.op)
    }

    /// The load of a whole value of the type.
    pub(crate) fn load(ty: Type) -> Self {
        match ty {
            Type::I32 => Self::Lw,
            Type::I64 => Self::Ld,
            Type::F32 => Self::Flw,
            Type::F64 => Self::Fld,
        }
    }

    /// The store of a whole value of the type.
    pub(crate) fn store(ty: Type) -> Self {
        match ty {
            Type::I32 => Self::Sw,
            Type::I64 => Self::Sd,
            Type::F32 => Self::Fsw,
            Type::F64 => Self::Fsd,
        }
    }

    pub fn mnemonic(self) -> &'static str {
        TABLE[self as usize].mnemonic
    }

    pub fn format(self) -> Format {
        TABLE[self as usize].format
    }

    /// A sentence with a hole, such as `{rd}`, for each operand.
    pub fn meaning(self) -> &'static str {
        TABLE[self as usize].meaning
    }

    pub fn is_move(self) -> bool {
        matches!(self, Self::Mv | Self::FmvS | Self::FmvD)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Jalr)
    }

    /// Whether it is a line of inline assembly, or one of the marks around such lines.
    pub(crate) fn is_asm(self) -> bool {
        matches!(self, Self::AsmIn | Self::AsmText | Self::AsmOut)
    }

    /// Whether it is a conditional branch.
    pub(crate) fn is_branch(self) -> bool {
        self.format() == Format::Branch
    }

    pub(crate) fn accesses_memory(self) -> bool {
        matches!(self.format(), Format::Load | Format::Store)
    }

    /// Whether it only computes `rd` from its operands.
    pub(crate) fn is_pure(self) -> bool {
        use Format::*;
        matches!(
            self.format(),
            Constant | Unary | Truncating | Binary | Immediate
        )
    }

    /// Whether it is one of RV64's instructions that read the low 32 bits of their operands and
    /// sign-extend their result.
    pub fn is_word_sized(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Addw | Subw | Mulw | Divw | Divuw | Remw | Remuw | Sllw | Srlw | Sraw
        ) || matches!(self, Addiw | Slliw | Srliw | Sraiw | Negw | SextW)
            || matches!(self, Clzw | Ctzw | Cpopw | Rolw | Rorw | Roriw)
    }

    /// The branch that is taken when this one is not.
    pub(crate) fn inverted(self) -> Self {
        match self {
            Self::Beq => Self::Bne,
            Self::Bne => Self::Beq,
            Self::Blt => Self::Bge,
            Self::Bge => Self::Blt,
            Self::Bltu => Self::Bgeu,
            Self::Bgeu => Self::Bltu,
            _ => unreachable!("{self:?} is not a branch"),
        }
    }

    /// The cycles until the result is ready, on a simple in-order core.
    pub(crate) fn latency(self) -> u32 {
        use Opcode::*;
        match self {
            Div | Divw | Divu | Divuw | Rem | Remw | Remu | Remuw | FdivS | FdivD => 20,
            Mul | Mulw | Mulh | Mulhu | FaddS | FaddD | FsubS | FsubD | FmulS | FmulD => 3,
            _ if self.format() == Format::Load => 2,
            _ => 1,
        }
    }
}
