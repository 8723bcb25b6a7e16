//! The meaning of each RISC-V instruction, as three-address code.
//!
//! It reads only mnemonics and operands, and knows nothing of the tiles. Every integer register is
//! as wide as the machine's, so an `add` in place of an `addw` gives a wrong result.

use glassc_hir::Target;

use super::assembler::Assembler;
use crate::ir::{self, Access, BinaryOp, Callee, Function, Op, Test, Type, UnaryOp};
use crate::tree::frame::Frame;
use crate::tree::tiling::{Format, Instruction, Operand, Tiling};

pub(super) fn meaning<'a>(
    tilings: impl Iterator<Item = &'a Tiling>,
    frame: &Frame,
    target: Target,
) -> Function {
    let held_as = |ty: Type| if ty.is_float() { ty } else { frame.word };
    let mut code = Assembler::new(frame, target, held_as);

    let tiles = tilings.flat_map(|tiling| &tiling.tiles);
    for instruction in tiles.flat_map(|tile| &tile.instructions) {
        let result = execute(instruction, &mut code);
        assert_eq!(result.is_some(), instruction.destination.is_some());
        if let (Some(destination), Some(result)) = (instruction.destination, result) {
            code.write(destination, result);
        }
    }
    code.finish()
}

fn execute(instruction: &Instruction, code: &mut Assembler<'_>) -> Option<ir::Operand> {
    let mnemonic = instruction.mnemonic.as_str();

    match (&instruction.format, &instruction.operands[..]) {
        (Format::Label, &[Operand::Label(label)]) => code.label(label),
        (Format::Call { .. }, _) => return call(instruction, code),
        (Format::Memory, [base, offset]) => {
            let access = access(mnemonic.replacen('l', "", 1).as_str());
            return Some(code.load(access, register(base, code), immediate(offset)));
        }
        (Format::Memory, [value, base, offset]) => {
            let access = access(mnemonic.replacen('s', "", 1).as_str());
            let value = code.resized(register(value, code), access.ty());
            code.store(access, value, register(base, code), immediate(offset));
        }
        (_, &[Operand::Label(label)]) if mnemonic == "j" => code.jump(label),
        (_, [left, right, Operand::Label(label)]) => {
            let test = test(mnemonic.strip_prefix('b').unwrap());
            code.branch(test, register(left, code), register(right, code), *label);
        }
        (_, operands) if mnemonic.starts_with('f') => return Some(float(mnemonic, operands, code)),
        (_, operands) => return Some(integer(mnemonic, operands, code)),
    }
    None
}

fn integer(mnemonic: &str, operands: &[Operand], code: &mut Assembler<'_>) -> ir::Operand {
    let word = code.frame.word;
    let (left, right) = match (mnemonic, operands) {
        ("li", &[Operand::Immediate(number)]) => return ir::Operand::int(word, number),
        ("la", [Operand::Symbol(name)]) => return code.symbol(name),
        ("mv", [source]) => return register(source, code),
        (_, [left, right]) => (left, right),
        _ => panic!("`{mnemonic}` has the wrong operands"),
    };

    let (mnemonic, ty) = match mnemonic.strip_suffix('w') {
        Some(rest) if word == Type::I64 => (rest, Type::I32),
        _ => (mnemonic, word),
    };
    let (stem, right) = match mnemonic.strip_suffix('i') {
        Some(stem) => (stem, ir::Operand::int(ty, immediate(right).into())),
        None => (mnemonic, code.resized(register(right, code), ty)),
    };
    let left = code.resized(register(left, code), ty);
    code.binary(operation(stem), left, right)
}

fn float(mnemonic: &str, operands: &[Operand], code: &mut Assembler<'_>) -> ir::Operand {
    let parts: Vec<_> = mnemonic[1..].split('.').collect();
    let left = register(&operands[0], code);

    match parts[..] {
        ["mv", width @ ("w" | "d"), "x"] => {
            let (integer, float) = match width {
                "w" => (Type::I32, Type::F32),
                _ => (Type::I64, Type::F64),
            };
            let bits = code.resized(left, integer);
            code.unary(UnaryOp::Reinterpret, bits, float)
        }
        ["cvt", to, from] => {
            let rounds_toward_zero = operands.last() == Some(&Operand::TowardZero);
            assert_eq!(rounds_toward_zero, !type_named(to).is_float());
            let value = code.resized(left, type_named(from));
            assert_eq!(code.type_of(value), type_named(from));
            code.unary(conversion(from, to), value, type_named(to))
        }
        [stem, letter] => {
            assert_eq!(code.type_of(left), type_named(letter));
            let right = register(&operands[operands.len() - 1], code);
            match stem {
                "mv" => left,
                "neg" => code.unary(UnaryOp::Neg, left, type_named(letter)),
                "eq" | "lt" | "le" => code.compute(Type::I32, |dst| Op::Compare {
                    dst,
                    test: test(stem),
                    left,
                    right,
                }),
                _ => code.binary(operation(stem), left, right),
            }
        }
        _ => panic!("`{mnemonic}` is no instruction"),
    }
}

fn call(instruction: &Instruction, code: &mut Assembler<'_>) -> Option<ir::Operand> {
    let Format::Call {
        argument_types,
        fixed,
    } = &instruction.format
    else {
        unreachable!("it is a call")
    };
    let callee = match &instruction.operands[0] {
        Operand::Symbol(name) => code.direct_callee(name),
        pointer => Callee::Indirect(register(pointer, code)),
    };

    let mut arguments = Vec::new();
    for (argument, &ty) in instruction.operands[1..].iter().zip(argument_types) {
        arguments.push(code.resized(register(argument, code), ty));
    }
    let result = instruction
        .destination
        .map(|temp| code.frame.temps[temp].ty);
    code.call(callee, arguments, *fixed, result)
}

fn register(operand: &Operand, code: &Assembler<'_>) -> ir::Operand {
    match *operand {
        Operand::Temp(temp) => code.read(temp),
        Operand::Zero => ir::Operand::int(code.frame.word, 0),
        _ => panic!("the operand should be a register"),
    }
}

fn immediate(operand: &Operand) -> i32 {
    let Operand::Immediate(number @ -2048..=2047) = *operand else {
        panic!("the operand should be a number of 12 bits")
    };
    number as i32
}

/// `name` is a load without its `l`, or a store without its `s`.
fn access(name: &str) -> Access {
    match name {
        "b" => Access::I8,
        "bu" => Access::U8,
        "h" => Access::I16,
        "hu" => Access::U16,
        "w" => Access::Whole(Type::I32),
        "d" => Access::Whole(Type::I64),
        "fw" => Access::Whole(Type::F32),
        "fd" => Access::Whole(Type::F64),
        _ => panic!("`{name}` is no width"),
    }
}

fn type_named(name: &str) -> Type {
    match name {
        "w" | "wu" => Type::I32,
        "l" | "lu" => Type::I64,
        "s" => Type::F32,
        "d" => Type::F64,
        _ => panic!("`{name}` is no type"),
    }
}

fn conversion(from: &str, to: &str) -> UnaryOp {
    match (from, to) {
        ("w" | "l", _) => UnaryOp::SignedToFloat,
        ("wu" | "lu", _) => UnaryOp::UnsignedToFloat,
        (_, "w" | "l") => UnaryOp::FloatToSigned,
        (_, "wu" | "lu") => UnaryOp::FloatToUnsigned,
        _ => UnaryOp::FloatToFloat,
    }
}

fn operation(stem: &str) -> BinaryOp {
    match stem {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        "mul" => BinaryOp::Mul,
        "div" => BinaryOp::Div,
        "divu" => BinaryOp::DivUnsigned,
        "rem" => BinaryOp::Rem,
        "remu" => BinaryOp::RemUnsigned,
        "and" => BinaryOp::And,
        "or" => BinaryOp::Or,
        "xor" => BinaryOp::Xor,
        "sll" => BinaryOp::Shl,
        "sra" => BinaryOp::Shr,
        "srl" => BinaryOp::ShrUnsigned,
        _ => panic!("`{stem}` is no operation"),
    }
}

fn test(name: &str) -> Test {
    match name {
        "eq" => Test::Eq,
        "ne" => Test::Ne,
        "lt" => Test::Lt,
        "le" => Test::Le,
        "gt" => Test::Gt,
        "ge" => Test::Ge,
        "ltu" => Test::LtUnsigned,
        "leu" => Test::LeUnsigned,
        "gtu" => Test::GtUnsigned,
        "geu" => Test::GeUnsigned,
        _ => panic!("`{name}` is no test"),
    }
}
