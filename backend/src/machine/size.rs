//! How many bytes an instruction takes.
//!
//! With the C extension, the assembler writes an instruction in 2 bytes instead of 4 if it has a
//! *short form*. Most short forms ask for something in return:
//!
//! | instruction       | bytes | why                                               |
//! | ----------------- | ----- | ------------------------------------------------- |
//! | `lw a0, 8(a1)`    | 2     |                                                   |
//! | `lw t0, 8(a1)`    | 4     | `t0` is not one of the eight *popular* registers  |
//! | `add t0, t0, t1`  | 2     |                                                   |
//! | `add t0, t1, t2`  | 4     | the result is not *tied* to an operand's register |
//! | `addi a0, a0, 99` | 4     | the immediate has more than 6 bits                |

use glassc_hir::Target;

use super::Opcode::*;
use super::{Imm, Inst, Reg, RegSet, fits_immediate, split_immediate};

pub(crate) const SHORT_BYTES: u32 = 2;
pub(crate) const WORD_BYTES: u32 = 4;

/// A short load or store reaches this many values of its own size.
const SHORT_OFFSETS: i64 = 32;

/// What the registers of an instruction must be for it to take 2 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShortForm {
    /// Whether `rd`, `rs1` and `rs2` must be in [`RegSet::POPULAR`].
    pub(crate) needs_popular: [bool; 3],
    pub(crate) tie: Tie,
}

/// Which operand must be in the same register as the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tie {
    None,
    First,
    Either,
}

impl ShortForm {
    pub(crate) const ANY_REGISTERS: Self = Self::new([false; 3], Tie::None);

    const fn new(needs_popular: [bool; 3], tie: Tie) -> Self {
        Self { needs_popular, tie }
    }

    /// `None` if no choice of registers makes `inst` short. A branch's target is taken to be near.
    pub(crate) fn of(inst: &Inst, target: Target) -> Option<Self> {
        let is_tiny = matches!(inst.imm, Imm::Int(value) if fits_short_immediate(value));
        let is_rv32 = target == Target::Rv32;

        Some(match inst.op {
            Mv | J | Jr | Jalr | Ret | Ebreak => Self::ANY_REGISTERS,
            Addi if inst.rs1 == Reg::SP && inst.rd == Reg::SP => Self::ANY_REGISTERS,
            Addi if inst.rs1 == Reg::SP => Self::new([true, false, false], Tie::None),

            Addi | Addiw if is_tiny => Self::new([false; 3], Tie::First),
            Slli | SextW => Self::new([false; 3], Tie::First),
            Add => Self::new([false; 3], Tie::Either),
            Andi if is_tiny => Self::new([true, true, false], Tie::First),
            Srli | Srai => Self::new([true, true, false], Tie::First),
            Sub | Subw => Self::new([true; 3], Tie::First),
            And | Or | Xor | Addw => Self::new([true; 3], Tie::Either),

            Beq | Bne if inst.rs2 == Reg::ZERO => Self::new([false, true, false], Tie::None),

            Lw | Sw => Self::of_access(inst, 4)?,
            Flw | Fsw if is_rv32 => Self::of_access(inst, 4)?,
            Ld | Sd | Fld | Fsd => Self::of_access(inst, 8)?,
            _ => return None,
        })
    }

    fn of_access(inst: &Inst, width: i64) -> Option<Self> {
        if inst.rs1 == Reg::SP {
            return Some(Self::ANY_REGISTERS);
        }
        let Imm::Int(offset) = inst.imm else {
            return None;
        };

        let is_near = offset % width == 0 && (0..SHORT_OFFSETS * width).contains(&offset);
        let needs_popular = [inst.rd != Reg::ZERO, true, inst.rs2 != Reg::ZERO];
        let stores_zero = inst.rd == Reg::ZERO && inst.rs2 == Reg::ZERO;
        (is_near && !stores_zero).then_some(Self::new(needs_popular, Tie::None))
    }

    /// How many of its conditions these registers fail.
    pub(crate) fn unmet(self, [rd, rs1, rs2]: [Reg; 3]) -> u32 {
        let lacks = |needs: bool, reg| u32::from(needs && !RegSet::POPULAR.contains(reg));
        let is_tied = match self.tie {
            Tie::None => true,
            Tie::First => rd == rs1,
            Tie::Either => rd == rs1 || rd == rs2,
        };

        let [for_rd, for_rs1, for_rs2] = self.needs_popular;
        lacks(for_rd, rd) + lacks(for_rs1, rs1) + lacks(for_rs2, rs2) + u32::from(!is_tied)
    }
}

impl Inst {
    /// An estimate of its size with the C extension, before the linker shortens anything.
    pub(crate) fn bytes(&self, target: Target) -> u32 {
        if let (Li, Imm::Int(value)) = (self.op, self.imm) {
            return Expansion::of_li(value).bytes;
        }

        match ShortForm::of(self, target) {
            Some(form) if form.unmet(self.operands()) == 0 => SHORT_BYTES,
            _ if self.op == Unreachable => 0,
            _ => self.most_words() * WORD_BYTES,
        }
    }
}

/// Whether the 6-bit field of a short instruction can hold `value`.
pub(crate) fn fits_short_immediate(value: i64) -> bool {
    (-32..32).contains(&value)
}

/// The real instructions that the assembler makes of a `li`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Expansion {
    pub(crate) instructions: u32,
    pub(crate) bytes: u32,
}

impl Expansion {
    /// A number is its upper part plus its low 12 bits. The upper part is a `lui` if the number has
    /// 32 bits, and otherwise a smaller number that is shifted left.
    pub(crate) fn of_li(value: i64) -> Self {
        let nothing = Self {
            instructions: 0,
            bytes: 0,
        };
        if fits_immediate(value) {
            return nothing.then(fits_short_immediate(value));
        }

        let (high, low) = split_immediate(value);
        let upper_part = match i32::try_from(value) {
            Ok(_) => nothing.then(fits_short_immediate(high >> 12)),
            Err(_) => Self::of_li(high >> high.trailing_zeros()).then(true),
        };
        match low {
            0 => upper_part,
            _ => upper_part.then(fits_short_immediate(low)),
        }
    }

    /// With one more instruction.
    fn then(self, is_short: bool) -> Self {
        Self {
            instructions: self.instructions + 1,
            bytes: self.bytes + if is_short { SHORT_BYTES } else { WORD_BYTES },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::parse;

    #[test]
    fn sizes_are_those_of_the_assembler() {
        for (text, bytes) in [
            ("lw a0, 8(a1)", 2),
            ("lw t0, 8(a1)", 4),
            ("lw a0, 128(a1)", 4),
            ("sw zero, 8(a1)", 4),
            ("sd t0, 8(sp)", 2),
            ("add t0, t1, t0", 2),
            ("add t0, t1, t2", 4),
            ("sub a0, a1, a0", 4),
            ("addi a0, a0, 99", 4),
            ("li a0, -32", 2),
            ("li a0, 12345", 6),
            ("lla a0, table", 8),
        ] {
            let function = parse(&format!("B0:\n{text}"));
            let inst = function.insts().next().unwrap();
            assert_eq!(inst.bytes(Target::Rv64), bytes, "{text}");
        }
    }

    #[test]
    fn a_wide_number_takes_up_to_eight_instructions() {
        assert_eq!(Expansion::of_li(1 << 40).instructions, 2);
        assert_eq!(Expansion::of_li(0xffff_ffff).instructions, 3);
        assert_eq!(Expansion::of_li(0x1234_5678_9abc_def1).instructions, 8);
    }
}
