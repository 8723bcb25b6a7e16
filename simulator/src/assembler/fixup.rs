//! Fixups: the fields that are filled in once their values are known. ELF calls them relocations.

use super::diagnostic::{Code, Diagnostic, Span};
use super::sections::Position;
use super::value::Value;
use crate::image::Xlen;
use crate::isa::Operand;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixup {
    pub(crate) at: Position,
    pub(crate) field: Field,
    pub(crate) relocation: Relocation,
    pub(crate) value: Value,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// An operand of an instruction, which must hold the whole value.
    Whole(Operand),
    /// The upper 20 bits, or the lower 12, of a value that two instructions build.
    Part(Operand),
    /// This many bytes.
    Data(usize),
    /// A ULEB128 number that is padded to [`Field::LEB_SIZE`] bytes.
    Leb,
}

/// What is made of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relocation {
    /// The value itself, which must not be an address.
    Constant,
    Absolute,
    /// Its distance from the field.
    PcRelative,
    /// The value is the label of an `auipc`. This takes the distance that the `auipc` has.
    OfAuipc,
    /// Its distance from the thread pointer.
    TpRelative,
}

impl Field {
    pub(crate) const LEB_SIZE: usize = 5;

    pub(crate) fn size(self) -> usize {
        match self {
            Field::Whole(_) | Field::Part(_) => 4,
            Field::Data(size) => size,
            Field::Leb => Field::LEB_SIZE,
        }
    }
}

/// On RV32, `0xffffffff` is another way to write -1.
pub(super) fn normalised(number: i64, xlen: Xlen) -> i64 {
    match (xlen, u32::try_from(number)) {
        (Xlen::Rv32, Ok(unsigned)) => (unsigned as i32).into(),
        _ => number,
    }
}

/// Whether a number fits in this many bytes, either signed or unsigned.
pub(super) fn fits_in(number: i64, size: usize) -> bool {
    size >= 8 || (-(1 << (size * 8 - 1))..1 << (size * 8)).contains(&number)
}

/// The bits of an operand, or why it cannot hold the number.
pub(super) fn operand_bits(
    operand: Operand,
    number: i64,
    xlen: Xlen,
) -> Result<u32, (Code, String)> {
    let number = normalised(number, xlen);
    let range = operand.range(xlen);
    let (least, most) = (range.start(), range.end());

    let is_target = matches!(operand, Operand::BranchTarget | Operand::JumpTarget);
    if is_target && number % 2 != 0 {
        return Err((
            Code::Misaligned,
            "the target is an odd number of bytes away".into(),
        ));
    }
    if range.contains(&number) {
        return Ok(operand.encode(number));
    }

    let (noun, advice) = match operand {
        Operand::BranchTarget | Operand::JumpTarget => {
            let message = format!(
                "the target is {number} bytes away, but this reaches only from {least} to {most}; `call`, `tail` and `jump` reach further"
            );
            return Err((Code::BranchRange, message));
        }
        Operand::Imm12 => (
            "the immediate",
            "; put a larger one in a register with `li`",
        ),
        Operand::LoadOffset | Operand::StoreOffset => (
            "the offset",
            "; add a larger one to the base with `li` and `add`",
        ),
        Operand::Shift | Operand::WordShift => ("the shift", ""),
        _ => ("the immediate", ""),
    };
    Err((
        Code::ImmediateRange,
        format!("{noun} must be from {least} to {most}, but is {number}{advice}"),
    ))
}

impl Fixup {
    /// The bits to set in the field's bytes, for the number that the relocation gives.
    pub(crate) fn bits(&self, number: i64, xlen: Xlen) -> Result<u64, Diagnostic> {
        let too_large = |room: &str| {
            let message = format!("the value {number:#x} does not fit in {room}");
            Err(Diagnostic::error(Code::ImmediateRange, self.span, message))
        };

        match self.field {
            Field::Whole(operand) => match operand_bits(operand, number, xlen) {
                Ok(bits) => Ok(bits.into()),
                Err((code, message)) => Err(Diagnostic::error(code, self.span, message)),
            },
            Field::Part(Operand::Imm20) if !fits_in(number, 4) => too_large("32 bits"),
            // The lower part is signed, so the upper part is rounded to the nearest.
            Field::Part(Operand::Imm20) => Ok(Operand::Imm20.encode((number + 0x800) >> 12).into()),
            Field::Part(operand) => Ok(operand.encode(number).into()),
            Field::Data(size) if fits_in(number, size) => Ok(number as u64),
            Field::Data(size) => too_large(&format!("{} bits", size * 8)),
            Field::Leb if u32::try_from(number).is_err() => too_large("32 bits"),
            Field::Leb => {
                let groups = (0..Field::LEB_SIZE)
                    .map(|index| (number as u64 >> (7 * index) & 0x7f) << (8 * index));
                Ok(groups.sum::<u64>() | 0x8080_8080)
            }
        }
    }
}
