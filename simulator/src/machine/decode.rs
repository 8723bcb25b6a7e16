//! Decodes machine code, once, before the run.
//!
//! ```text
//! 0x00452283    lw t0, 4(a0)    Load(Word), rd = t0, rs1 = a0, immediate = 4
//! ```
//!
//! The fields and their values are those of *The RISC-V Instruction Set Manual*, volume 1.

use super::float::{FloatOp, IntFormat, Precision};
use super::instruction::{AtomicOp, CsrOp, Instruction, Load, Op, Width};
use super::integer::{Condition, IntegerOp};
use super::registers::{Register, RegisterSet};
use crate::image::{Segment, Xlen};

/// One instruction for each four bytes, and then [`Op::End`].
pub(super) fn decode_all(code: &Segment, xlen: Xlen) -> Vec<Instruction> {
    let mut bytes = code.bytes.clone();
    bytes.resize(code.size.next_multiple_of(4) as usize, 0);

    let mut instructions: Vec<Instruction> = Vec::new();
    let mut previous = Fields(0);
    for (address, &word) in (code.address..).step_by(4).zip(bytes.as_chunks().0) {
        let fields = Fields(u32::from_le_bytes(word));
        let illegal = Instruction::of(Op::Illegal).with_immediate(fields.0 as i32);
        let mut instruction = decode(fields, address, xlen).unwrap_or(illegal);

        // A far jump may build its target in `ra`, and is no return.
        if instruction.op == Op::Return && previous.is_auipc_to(Register::RA) {
            instruction.op = Op::JumpRegister;
        }
        instructions.push(instruction);
        previous = fields;
    }

    instructions.push(Instruction::of(Op::End));
    instructions
}

fn decode(fields: Fields, address: u64, xlen: Xlen) -> Option<Instruction> {
    let is_rv64 = xlen == Xlen::Rv64;
    let upper = fields.0 as i32 & !0xfff;

    match fields.bits(0, 7) {
        0x03 => load(fields, is_rv64),
        0x07 => float_load(fields),
        0x0f if fields.funct3() <= 1 => Some(Instruction::of(Op::Compute(IntegerOp::Add))),
        0x13 => with_immediate(fields, is_rv64),
        0x17 => {
            // All addresses fit in 31 bits, so a sum that does not is wild in any case.
            let target = upper.wrapping_add(address as i32);
            Some(computation(IntegerOp::Add, fields).with_immediate(target))
        }
        0x1b if is_rv64 => word_with_immediate(fields),
        0x23 => store(fields, fields.rs2(), is_rv64),
        0x27 if fields.funct3() >= 2 => store(fields, Register::float(fields.bits(20, 5)), true),
        0x2f => atomic(fields, is_rv64),
        0x33 => with_registers(fields, is_rv64),
        0x37 => Some(computation(IntegerOp::Add, fields).with_immediate(upper)),
        0x3b if is_rv64 => word_with_registers(fields),
        0x43 => fused(FloatOp::MulAdd, fields),
        0x47 => fused(FloatOp::MulSub, fields),
        0x4b => fused(FloatOp::NegMulSub, fields),
        0x4f => fused(FloatOp::NegMulAdd, fields),
        0x53 => float(fields, is_rv64),
        0x63 => branch(fields),
        0x67 if fields.funct3() == 0 => Some(jump_register(fields)),
        0x6f => Some(jump(fields)),
        0x73 => system(fields),
        _ => None,
    }
}

// Integers

fn computation(op: IntegerOp, fields: Fields) -> Instruction {
    let op = match fields.rd() {
        Register::SP => Op::MoveStack(op),
        _ => Op::Compute(op),
    };
    Instruction::of(op).to(fields.rd())
}

fn with_immediate(fields: Fields, is_rv64: bool) -> Option<Instruction> {
    use IntegerOp::*;

    // A shift has its amount in the lower six bits of the immediate. RV32 has only five.
    let is_shift = is_rv64 || fields.bits(25, 1) == 0;
    let op = match (fields.funct3(), fields.bits(20, 12)) {
        (0, _) => Add,
        (2, _) => Slt,
        (3, _) => Sltu,
        (4, _) => Xor,
        (6, _) => Or,
        (7, _) => And,
        (1, 0x000..=0x03f) if is_shift => Sll,
        (5, 0x000..=0x03f) if is_shift => Srl,
        (5, 0x400..=0x43f) if is_shift => Sra,
        (5, 0x600..=0x63f) if is_shift => Ror,
        (1, 0x600) => Clz,
        (1, 0x601) => Ctz,
        (1, 0x602) => Cpop,
        (1, 0x604) => SextB,
        (1, 0x605) => SextH,
        (5, 0x287) => OrcB,
        (5, 0x6b8) if is_rv64 => Rev8,
        (5, 0x698) if !is_rv64 => Rev8,
        _ => return None,
    };

    let op = if is_rv64 { op } else { op.on_rv32() };
    let instruction = computation(op, fields).from([fields.rs1()]);
    Some(instruction.with_immediate(fields.immediate()))
}

fn word_with_immediate(fields: Fields) -> Option<Instruction> {
    use IntegerOp::*;

    let op = match (fields.funct3(), fields.bits(20, 12)) {
        (0, _) => Addw,
        (1, 0x000..=0x01f) => Sllw,
        (5, 0x000..=0x01f) => Srlw,
        (5, 0x400..=0x41f) => Sraw,
        (5, 0x600..=0x61f) => Rorw,
        (1, 0x080..=0x0bf) => SlliUw,
        (1, 0x600) => Clzw,
        (1, 0x601) => Ctzw,
        (1, 0x602) => Cpopw,
        _ => return None,
    };

    let instruction = computation(op, fields).from([fields.rs1()]);
    Some(instruction.with_immediate(fields.immediate()))
}

fn with_registers(fields: Fields, is_rv64: bool) -> Option<Instruction> {
    use IntegerOp::*;

    let op = match (fields.funct7(), fields.funct3()) {
        (0x00, funct3) => [Add, Sll, Slt, Sltu, Xor, Srl, Or, And][funct3],
        (0x01, funct3) => [Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu][funct3],
        (0x04, 4) if !is_rv64 && fields.rs2() == Register::ZERO => ZextH,
        (0x05, 4) => Min,
        (0x05, 5) => Minu,
        (0x05, 6) => Max,
        (0x05, 7) => Maxu,
        (0x10, 2) => Sh1add,
        (0x10, 4) => Sh2add,
        (0x10, 6) => Sh3add,
        (0x20, 0) => Sub,
        (0x20, 4) => Xnor,
        (0x20, 5) => Sra,
        (0x20, 6) => Orn,
        (0x20, 7) => Andn,
        (0x30, 1) => Rol,
        (0x30, 5) => Ror,
        _ => return None,
    };

    let op = if is_rv64 { op } else { op.on_rv32() };
    Some(computation(op, fields).from([fields.rs1(), fields.rs2()]))
}

fn word_with_registers(fields: Fields) -> Option<Instruction> {
    use IntegerOp::*;

    let op = match (fields.funct7(), fields.funct3()) {
        (0x00, 0) => Addw,
        (0x00, 1) => Sllw,
        (0x00, 5) => Srlw,
        (0x01, 0) => Mulw,
        (0x01, 4) => Divw,
        (0x01, 5) => Divuw,
        (0x01, 6) => Remw,
        (0x01, 7) => Remuw,
        (0x04, 0) => AddUw,
        (0x04, 4) if fields.rs2() == Register::ZERO => ZextH,
        (0x10, 2) => Sh1addUw,
        (0x10, 4) => Sh2addUw,
        (0x10, 6) => Sh3addUw,
        (0x20, 0) => Subw,
        (0x20, 5) => Sraw,
        (0x30, 1) => Rolw,
        (0x30, 5) => Rorw,
        _ => return None,
    };
    Some(computation(op, fields).from([fields.rs1(), fields.rs2()]))
}

// Memory

fn load(fields: Fields, is_rv64: bool) -> Option<Instruction> {
    let load = match fields.funct3() {
        0 => Load::Byte,
        1 => Load::Half,
        2 => Load::Word,
        3 if is_rv64 => Load::Double,
        4 => Load::UnsignedByte,
        5 => Load::UnsignedHalf,
        6 if is_rv64 => Load::UnsignedWord,
        _ => return None,
    };
    Some(load_into(fields.rd(), load, fields))
}

fn float_load(fields: Fields) -> Option<Instruction> {
    let load = match fields.funct3() {
        2 => Load::Float,
        3 => Load::Double,
        _ => return None,
    };
    Some(load_into(Register::float(fields.bits(7, 5)), load, fields))
}

fn load_into(rd: Register, load: Load, fields: Fields) -> Instruction {
    let instruction = Instruction::of(Op::Load(load)).to(rd).from([fields.rs1()]);
    instruction.with_immediate(fields.immediate())
}

fn store(fields: Fields, value: Register, may_be_double: bool) -> Option<Instruction> {
    let width = width(fields, may_be_double)?;
    let offset = fields.immediate() & !0x1f | fields.bits(7, 5) as i32;

    let instruction = Instruction::of(Op::Store(width)).from([fields.rs1(), value]);
    Some(instruction.with_immediate(offset))
}

fn width(fields: Fields, may_be_double: bool) -> Option<Width> {
    match fields.funct3() {
        0 => Some(Width::Byte),
        1 => Some(Width::Half),
        2 => Some(Width::Word),
        3 if may_be_double => Some(Width::Double),
        _ => None,
    }
}

fn atomic(fields: Fields, is_rv64: bool) -> Option<Instruction> {
    let width = width(fields, is_rv64).filter(|width| width.bytes() >= 4)?;
    let op = match fields.bits(27, 5) {
        0x00 => AtomicOp::Update(IntegerOp::Add),
        0x01 => AtomicOp::Swap,
        0x02 if fields.rs2() == Register::ZERO => AtomicOp::LoadReserved,
        0x03 => AtomicOp::StoreConditional,
        0x04 => AtomicOp::Update(IntegerOp::Xor),
        0x08 => AtomicOp::Update(IntegerOp::Or),
        0x0c => AtomicOp::Update(IntegerOp::And),
        0x10 => AtomicOp::Update(IntegerOp::Min),
        0x14 => AtomicOp::Update(IntegerOp::Max),
        0x18 => AtomicOp::Update(IntegerOp::Minu),
        0x1c => AtomicOp::Update(IntegerOp::Maxu),
        _ => return None,
    };

    let instruction = Instruction::of(Op::Atomic(op, width)).to(fields.rd());
    Some(instruction.from([fields.rs1(), fields.rs2()]))
}

// Floats

fn fused(op: FloatOp, fields: Fields) -> Option<Instruction> {
    let [rd, rs1, rs2, rs3] = [7, 15, 20, 27].map(|start| Register::float(fields.bits(start, 5)));
    Some(float_operation(op, fields)?.to(rd).from([rs1, rs2, rs3]))
}

fn float(fields: Fields, is_rv64: bool) -> Option<Instruction> {
    use FloatOp::*;

    let [fd, fs1, fs2] = [7, 15, 20].map(|start| Register::float(fields.bits(start, 5)));
    let binary = |op, rd| Some(float_operation(op, fields)?.to(rd).from([fs1, fs2]));
    let unary = |op, rd, rs1| Some(float_operation(op, fields)?.to(rd).from([rs1]));

    let format = fields.bits(25, 2);
    let fits_a_register = is_rv64 || format == 0;
    match (fields.bits(27, 5), fields.bits(20, 5), fields.funct3()) {
        (0x00, _, _) => binary(Add, fd),
        (0x01, _, _) => binary(Sub, fd),
        (0x02, _, _) => binary(Mul, fd),
        (0x03, _, _) => binary(Div, fd),
        (0x04, _, 0) => binary(CopySign, fd),
        (0x04, _, 1) => binary(CopyNegatedSign, fd),
        (0x04, _, 2) => binary(XorSign, fd),
        (0x05, _, 0) => binary(Min, fd),
        (0x05, _, 1) => binary(Max, fd),
        (0x08, source, _) if source == format ^ 1 => unary(Convert, fd, fs1),
        (0x0b, 0, _) => unary(Sqrt, fd, fs1),
        (0x14, _, 0) => binary(Le, fields.rd()),
        (0x14, _, 1) => binary(Lt, fields.rd()),
        (0x14, _, 2) => binary(Eq, fields.rd()),
        (0x18, int, _) => unary(ToInt(int_format(int, is_rv64)?), fields.rd(), fs1),
        (0x1a, int, _) => unary(FromInt(int_format(int, is_rv64)?), fd, fields.rs1()),
        (0x1c, 0, 0) if fits_a_register => unary(MoveToInt, fields.rd(), fs1),
        (0x1c, 0, 1) => unary(Class, fields.rd(), fs1),
        (0x1e, 0, 0) if fits_a_register => unary(MoveFromInt, fd, fields.rs1()),
        _ => None,
    }
}

fn float_operation(op: FloatOp, fields: Fields) -> Option<Instruction> {
    let precision = match fields.bits(25, 2) {
        0 => Precision::Single,
        1 => Precision::Double,
        _ => return None,
    };
    Some(Instruction::of(Op::Float(op, precision)).with_immediate(fields.funct3() as i32))
}

fn int_format(field: u32, is_rv64: bool) -> Option<IntFormat> {
    match field {
        0 => Some(IntFormat::I32),
        1 => Some(IntFormat::U32),
        2 if is_rv64 => Some(IntFormat::I64),
        3 if is_rv64 => Some(IntFormat::U64),
        _ => None,
    }
}

// Control

fn branch(fields: Fields) -> Option<Instruction> {
    let condition = match fields.funct3() {
        0 => Condition::Eq,
        1 => Condition::Ne,
        4 => Condition::Lt,
        5 => Condition::Ge,
        6 => Condition::Ltu,
        7 => Condition::Geu,
        _ => return None,
    };
    let low = fields.bits(7, 1) << 11 | fields.bits(25, 6) << 5 | fields.bits(8, 4) << 1;

    let instruction = Instruction::of(Op::Branch(condition)).from([fields.rs1(), fields.rs2()]);
    Some(instruction.with_immediate(fields.sign() << 12 | low as i32))
}

fn jump(fields: Fields) -> Instruction {
    let low = fields.bits(12, 8) << 12 | fields.bits(20, 1) << 11 | fields.bits(21, 10) << 1;
    let instruction = Instruction::of(Op::Jump).to(fields.rd());
    instruction.with_immediate(fields.sign() << 20 | low as i32)
}

fn jump_register(fields: Fields) -> Instruction {
    let op = match (fields.rd(), fields.rs1(), fields.immediate()) {
        (Register::ZERO, Register::RA, 0) => Op::Return,
        _ => Op::JumpRegister,
    };
    let instruction = Instruction::of(op).to(fields.rd()).from([fields.rs1()]);
    instruction.with_immediate(fields.immediate())
}

fn system(fields: Fields) -> Option<Instruction> {
    let op = match (fields.0, fields.funct3() % 4) {
        (0x0000_0073, _) => return Some(Instruction::of(Op::EnvironmentCall)),
        (0x0010_0073, _) => return Some(Instruction::of(Op::Ebreak)),
        (_, 1) => CsrOp::Write,
        (_, 2) => CsrOp::Set,
        (_, 3) => CsrOp::Clear,
        _ => return None,
    };

    let instruction = Instruction::of(Op::Csr(op, fields.bits(20, 12) as u16)).to(fields.rd());
    Some(if fields.funct3() < 4 {
        instruction.from([fields.rs1()])
    } else {
        instruction.with_immediate(fields.bits(15, 5) as i32)
    })
}

/// The bits of an instruction.
#[derive(Clone, Copy)]
struct Fields(u32);

impl Fields {
    fn bits(self, start: u32, count: u32) -> u32 {
        self.0 >> start & ((1 << count) - 1)
    }

    fn rd(self) -> Register {
        Register::int(self.bits(7, 5))
    }

    fn rs1(self) -> Register {
        Register::int(self.bits(15, 5))
    }

    fn rs2(self) -> Register {
        Register::int(self.bits(20, 5))
    }

    fn funct3(self) -> usize {
        self.bits(12, 3) as usize
    }

    fn funct7(self) -> u32 {
        self.bits(25, 7)
    }

    /// That of the I format.
    fn immediate(self) -> i32 {
        self.0 as i32 >> 20
    }

    /// 0 or -1. The sign of every immediate is the highest bit.
    fn sign(self) -> i32 {
        self.0 as i32 >> 31
    }

    fn is_auipc_to(self, register: Register) -> bool {
        self.bits(0, 7) == 0x17 && self.rd() == register
    }
}

impl Instruction {
    fn of(op: Op) -> Self {
        Self {
            op,
            rd: Register::DISCARDED,
            rs1: Register::ZERO,
            rs2: Register::ZERO,
            rs3: Register::ZERO,
            immediate: 0,
            reads: RegisterSet::EMPTY,
            writes: RegisterSet::EMPTY,
        }
    }

    fn to(mut self, rd: Register) -> Self {
        if rd != Register::ZERO {
            self.rd = rd;
            self.writes = RegisterSet::of(rd);
        }
        self
    }

    fn from<const COUNT: usize>(mut self, sources: [Register; COUNT]) -> Self {
        let operands = [&mut self.rs1, &mut self.rs2, &mut self.rs3];
        for (operand, source) in operands.into_iter().zip(sources) {
            *operand = source;
            self.reads |= RegisterSet::of(source);
        }
        self
    }

    fn with_immediate(self, immediate: i32) -> Self {
        Self { immediate, ..self }
    }
}
