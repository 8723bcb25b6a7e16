//! RISC-V instructions whose registers are still temporaries, and what each costs.

use smol_str::SmolStr;

use crate::ir::Type;
use crate::tree::language::{Label, Temp};

const MULTIPLICATION_COST: u64 = 3;
const DIVISION_COST: u64 = 20;
/// An assembler builds a constant of more than 32 bits with up to eight instructions.
const WIDE_CONSTANT_COST: u64 = 6;

#[derive(Clone)]
pub(in crate::tree) struct Instruction {
    pub(in crate::tree) mnemonic: SmolStr,
    pub(in crate::tree) format: Format,
    pub(in crate::tree) destination: Option<Temp>,
    pub(in crate::tree) operands: Vec<Operand>,
}

#[derive(Clone, PartialEq)]
pub(in crate::tree) enum Format {
    Plain,
    /// The last two operands are a base and an offset.
    Memory,
    /// The only operand is the label that stands here.
    Label,
    /// The operands are the function and its arguments. It stands for the call together with the
    /// moves that the calling convention asks for.
    Call {
        argument_types: Vec<Type>,
        fixed: Option<usize>,
    },
}

#[derive(Clone, PartialEq)]
pub(in crate::tree) enum Operand {
    Temp(Temp),
    /// The register `zero`.
    Zero,
    Immediate(i64),
    Symbol(SmolStr),
    Label(Label),
    /// The rounding mode `rtz`.
    TowardZero,
}

/// Whether an instruction can hold the number as an immediate or an offset.
pub(super) fn fits_12_bits(number: i64) -> bool {
    (-2048..2048).contains(&number)
}

/// Roughly the cycles that a simple processor takes.
pub(super) fn cost(mnemonic: &str, format: &Format, first_operand: Option<&Operand>) -> u64 {
    match (format, mnemonic, first_operand) {
        (Format::Label, ..) => 0,
        (Format::Call { argument_types, .. }, ..) => 1 + argument_types.len() as u64,
        (_, "li", Some(&Operand::Immediate(number))) => cost_of_constant(number),
        (_, "la", _) => 2,
        _ if mnemonic.contains("mul") => MULTIPLICATION_COST,
        _ if mnemonic.contains("div") || mnemonic.contains("rem") => DIVISION_COST,
        _ => 1,
    }
}

/// `li` stands for an `addi`, a `lui`, or both.
fn cost_of_constant(number: i64) -> u64 {
    if i32::try_from(number).is_err() {
        WIDE_CONSTANT_COST
    } else if fits_12_bits(number) || number.trailing_zeros() >= 12 {
        1
    } else {
        2
    }
}
