//! The kinds of operand, and where each lies in an instruction's word.

use std::ops::RangeInclusive;

use crate::image::Xlen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Rd,
    Rs1,
    Rs2,
    /// One register for both fields, as in `c.add`.
    RdRs1,
    Fd,
    Fs1,
    Fs2,
    Fs3,
    /// One register for both fields, as in `fmv.s`.
    Fs1Fs2,
    Imm12,
    /// The upper 20 bits of a value.
    Imm20,
    /// A shift of a whole register.
    Shift,
    /// A shift of 32 bits.
    WordShift,
    /// What stands before [`Operand::Base`] in a load. It may be left out.
    LoadOffset,
    StoreOffset,
    /// An atomic instruction has no offset, but a `0` may be written.
    ZeroOffset,
    /// `(rs1)`
    Base,
    BranchTarget,
    JumpTarget,
    Csr,
    CsrImm,
    /// If it is left out, it is `dyn`.
    Rounding,
    /// Of a conversion that never rounds. If it is left out, it is `rne`.
    UnusedRounding,
    Predecessors,
    Successors,
    /// `%tprel_add(symbol)`, a note for linkers that shorten code.
    TprelAdd,
    /// The fields that only `.insn` spells out.
    Opcode,
    Funct3,
    Funct7,
}

/// By their numbers. Two numbers are reserved.
pub(crate) const ROUNDING_MODES: [&str; 8] = ["rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"];

/// From the highest bit of a fence's set to the lowest.
pub(crate) const FENCE_LETTERS: &str = "iorw";

/// Some consecutive bits of a value, and their place in the word.
struct Slice {
    in_value: u32,
    in_word: u32,
    width: u32,
}

const fn slice(in_value: u32, in_word: u32, width: u32) -> Slice {
    Slice {
        in_value,
        in_word,
        width,
    }
}

impl Slice {
    fn mask(&self) -> u32 {
        (1 << self.width) - 1
    }
}

impl Operand {
    fn slices(self) -> &'static [Slice] {
        use Operand::*;
        match self {
            Rd | Fd => const { &[slice(0, 7, 5)] },
            Rs1 | Fs1 | Base | CsrImm => const { &[slice(0, 15, 5)] },
            Rs2 | Fs2 | WordShift => const { &[slice(0, 20, 5)] },
            Fs3 => const { &[slice(0, 27, 5)] },
            RdRs1 => const { &[slice(0, 7, 5), slice(0, 15, 5)] },
            Fs1Fs2 => const { &[slice(0, 15, 5), slice(0, 20, 5)] },
            Imm12 | LoadOffset | Csr => const { &[slice(0, 20, 12)] },
            Imm20 => const { &[slice(0, 12, 20)] },
            Shift => const { &[slice(0, 20, 6)] },
            StoreOffset => const { &[slice(0, 7, 5), slice(5, 25, 7)] },
            BranchTarget => {
                const {
                    &[
                        slice(1, 8, 4),
                        slice(5, 25, 6),
                        slice(11, 7, 1),
                        slice(12, 31, 1),
                    ]
                }
            }
            JumpTarget => {
                const {
                    &[
                        slice(1, 21, 10),
                        slice(11, 20, 1),
                        slice(12, 12, 8),
                        slice(20, 31, 1),
                    ]
                }
            }
            Rounding | UnusedRounding | Funct3 => const { &[slice(0, 12, 3)] },
            Predecessors => const { &[slice(0, 24, 4)] },
            Successors => const { &[slice(0, 20, 4)] },
            Opcode => const { &[slice(0, 0, 7)] },
            Funct7 => const { &[slice(0, 25, 7)] },
            ZeroOffset | TprelAdd => &[],
        }
    }

    /// The bits of the word for this value. Those of the value that have no place are dropped.
    pub(crate) fn encode(self, value: i64) -> u32 {
        let place =
            |slice: &Slice| ((value >> slice.in_value) as u32 & slice.mask()) << slice.in_word;
        self.slices().iter().map(place).sum()
    }

    pub(crate) fn decode(self, word: u32) -> i64 {
        let take = |slice: &Slice| (word >> slice.in_word & slice.mask()) << slice.in_value;
        let value = i64::from(
            self.slices()
                .iter()
                .fold(0, |value, slice| value | take(slice)),
        );

        // The highest bit of a signed field counts as negative.
        let sign = -self.range(Xlen::Rv64).start();
        (value ^ sign) - sign
    }

    pub(crate) fn range(self, xlen: Xlen) -> RangeInclusive<i64> {
        use Operand::*;
        match self {
            Imm12 | LoadOffset | StoreOffset => -2048..=2047,
            BranchTarget => -4096..=4094,
            JumpTarget => -(1 << 20)..=(1 << 20) - 2,
            Shift => 0..=i64::from(xlen.bits()) - 1,
            _ => {
                0..=self
                    .slices()
                    .first()
                    .map_or(0, |slice| i64::from(slice.mask()))
            }
        }
    }

    pub(crate) fn is_int_register(self) -> bool {
        use Operand::*;
        matches!(self, Rd | Rs1 | Rs2 | RdRs1 | Base)
    }

    pub(crate) fn is_float_register(self) -> bool {
        use Operand::*;
        matches!(self, Fd | Fs1 | Fs2 | Fs3 | Fs1Fs2)
    }

    /// What stands for it where a message shows how to write an instruction.
    pub(crate) fn placeholder(self) -> &'static str {
        use Operand::*;
        match self {
            Rd | RdRs1 => "rd",
            Rs1 => "rs1",
            Rs2 => "rs2",
            Fd => "fd",
            Fs1 | Fs1Fs2 => "fs1",
            Fs2 => "fs2",
            Fs3 => "fs3",
            Imm12 | Imm20 | CsrImm => "imm",
            Shift | WordShift => "shamt",
            LoadOffset | StoreOffset => "offset",
            Base => "(rs1)",
            BranchTarget | JumpTarget => "label",
            Csr => "csr",
            Predecessors => "pred",
            Successors => "succ",
            TprelAdd => "%tprel_add(symbol)",
            Opcode => "opcode",
            Funct3 => "funct3",
            Funct7 => "funct7",
            ZeroOffset | Rounding | UnusedRounding => "",
        }
    }

    /// Writes an instruction. `spell` gives the text of an operand, which may be empty.
    pub(crate) fn join(
        mnemonic: &str,
        operands: &[Operand],
        mut spell: impl FnMut(Operand) -> String,
    ) -> String {
        let mut text = String::from(mnemonic);
        let mut separator = " ";

        for &operand in operands {
            let spelling = spell(operand);
            if spelling.is_empty() {
                continue;
            }

            text += separator;
            text += &spelling;
            let is_offset = matches!(operand, Operand::LoadOffset | Operand::StoreOffset);
            separator = if is_offset { "" } else { ", " };
        }
        text
    }
}
