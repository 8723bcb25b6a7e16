//! The disassembler: from a word to its text, its registers, and where it goes next.

use std::sync::LazyLock;

use super::csrs::csr_name;
use super::{
    FENCE_LETTERS, Form, ORDERINGS, Operand, ROUNDING_MODES, Register, aliases, instructions,
};
use crate::image::Xlen;

/// A word that is an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Decoded {
    form: &'static Form,
    word: u32,
}

/// How an instruction chooses the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    Next,
    /// To this distance in bytes, or to the next instruction.
    Branch(i64),
    /// `jal`, which goes this distance in bytes and leaves the return address in `link`.
    Jump {
        link: Register,
        distance: i64,
    },
    /// `jalr`
    Indirect {
        link: Register,
        base: Register,
    },
    /// `mret` and the like.
    LeaveTrap,
}

/// A form, with the bits of a word that are not operands.
struct Pattern {
    form: Form,
    mask: u32,
}

static INSTRUCTIONS: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| instructions::forms().map(Pattern::new).collect());
static ALIASES: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| aliases::printed().map(Pattern::new).collect());

/// The text of the instruction at `address`, with the usual pseudo-instructions. The target of a
/// branch is an address in hexadecimal. A word that is no instruction gives `None`.
pub fn disassemble(word: u32, address: u64, xlen: Xlen) -> Option<String> {
    let decoded = decode_with_aliases(word, xlen)?;
    Some(decoded.text(|distance| format!("{:#x}", address.wrapping_add_signed(distance))))
}

/// The machine instruction of a word, never a pseudo-instruction.
pub fn decode(word: u32, xlen: Xlen) -> Option<Decoded> {
    find(&INSTRUCTIONS, word, xlen)
}

/// Only for its text, since a pseudo-instruction hides some operands.
pub(crate) fn decode_with_aliases(word: u32, xlen: Xlen) -> Option<Decoded> {
    find(&ALIASES, word, xlen).or_else(|| decode(word, xlen))
}

fn find(patterns: &'static [Pattern], word: u32, xlen: Xlen) -> Option<Decoded> {
    let pattern = patterns
        .iter()
        .find(|pattern| pattern.matches(word, xlen))?;
    Some(Decoded {
        form: &pattern.form,
        word,
    })
}

impl Pattern {
    fn new(form: Form) -> Self {
        let ordering = if form.is_atomic() { ORDERINGS[0].1 } else { 0 };
        let free = form
            .operands
            .iter()
            .fold(ordering, |free, operand| free | operand.encode(-1));
        Self { form, mask: !free }
    }

    fn matches(&self, word: u32, xlen: Xlen) -> bool {
        let is_valid = |&operand: &Operand| {
            let value = operand.decode(word);
            match operand {
                Operand::Fs1Fs2 => Operand::Fs1.decode(word) == Operand::Fs2.decode(word),
                Operand::Rounding | Operand::UnusedRounding => {
                    !ROUNDING_MODES[value as usize].is_empty()
                }
                _ => operand.range(xlen).contains(&value),
            }
        };
        word & self.mask == self.form.bits
            && self.form.exists_on(xlen)
            && self.form.operands.iter().all(is_valid)
    }
}

impl Decoded {
    /// Without an ending such as `.aq`.
    pub fn mnemonic(&self) -> &'static str {
        self.form.mnemonic
    }

    /// `target` spells the place at a distance in bytes, for a branch or a jump.
    pub fn text(&self, target: impl Fn(i64) -> String) -> String {
        let is_ordering =
            |&&(_, bits): &&(&str, u32)| self.form.is_atomic() && self.word & bits == bits;
        let ending = ORDERINGS
            .iter()
            .find(is_ordering)
            .map_or("", |(ending, _)| ending);
        let mnemonic = [self.form.mnemonic, ending].concat();

        Operand::join(&mnemonic, self.form.operands, |operand| match operand {
            Operand::BranchTarget | Operand::JumpTarget => target(operand.decode(self.word)),
            _ => self.spell(operand),
        })
    }

    /// The register that it writes.
    pub fn destination(&self) -> Option<Register> {
        let first = *self.form.operands.first()?;
        self.register(first)
            .filter(|_| matches!(first, Operand::Rd | Operand::Fd))
    }

    /// The registers that it reads.
    pub fn sources(&self) -> impl Iterator<Item = Register> {
        let operands = self.form.operands.iter();
        let read = operands.filter(|operand| !matches!(operand, Operand::Rd | Operand::Fd));
        read.filter_map(|&operand| self.register(operand))
    }

    /// The signed immediate of an instruction such as `addi`.
    pub fn immediate(&self) -> Option<i64> {
        self.form
            .operands
            .contains(&Operand::Imm12)
            .then(|| Operand::Imm12.decode(self.word))
    }

    pub fn transfer(&self) -> Transfer {
        let field = |operand: Operand| operand.decode(self.word);
        let link = Register::Int(field(Operand::Rd) as u8);

        match self.form.mnemonic {
            "jal" => Transfer::Jump {
                link,
                distance: field(Operand::JumpTarget),
            },
            "jalr" => Transfer::Indirect {
                link,
                base: Register::Int(field(Operand::Base) as u8),
            },
            "uret" | "sret" | "mret" | "dret" => Transfer::LeaveTrap,
            _ if self.form.operands.contains(&Operand::BranchTarget) => {
                Transfer::Branch(field(Operand::BranchTarget))
            }
            _ => Transfer::Next,
        }
    }

    fn register(&self, operand: Operand) -> Option<Register> {
        let number = operand.decode(self.word) as u8;
        if operand.is_float_register() {
            return Some(Register::Float(number));
        }
        operand.is_int_register().then_some(Register::Int(number))
    }

    fn spell(&self, operand: Operand) -> String {
        let value = operand.decode(self.word);
        match (operand, self.register(operand)) {
            (Operand::Base, Some(register)) => format!("({register})"),
            (_, Some(register)) => register.to_string(),
            (Operand::Imm20, _) => format!("{value:#x}"),
            (Operand::Csr, _) => {
                csr_name(value as u16).map_or_else(|| format!("{value:#x}"), String::from)
            }
            (Operand::ZeroOffset, _) => String::new(),
            (Operand::Rounding, _) if value == 7 => String::new(),
            (Operand::UnusedRounding, _) if value == 0 => String::new(),
            (Operand::Rounding | Operand::UnusedRounding, _) => {
                ROUNDING_MODES[value as usize].into()
            }
            (Operand::Predecessors | Operand::Successors, _) if value != 0 => {
                let letters = FENCE_LETTERS.chars().zip([8, 4, 2, 1]);
                letters
                    .filter(|(_, bit)| value & bit != 0)
                    .map(|(letter, _)| letter)
                    .collect()
            }
            _ => value.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_read_as_a_person_would_write_them() {
        let text = |word| disassemble(word, 0x1000, Xlen::Rv64).unwrap();

        assert_eq!(text(0x0000_8067), "ret");
        assert_eq!(text(0xff01_0113), "addi sp, sp, -16");
        assert_eq!(text(0x0011_3423), "sd ra, 8(sp)");
        assert_eq!(text(0xfe05_1ee3), "bnez a0, 0xffc");
        assert_eq!(text(0x0cb5_27af), "amoswap.w.aq a5, a1, (a0)");
        assert_eq!(text(0xc005_1553), "fcvt.w.s a0, fa0, rtz");
        assert_eq!(text(0xf140_2573), "csrr a0, mhartid");
    }

    #[test]
    fn the_register_width_decides_what_is_an_instruction() {
        let (ld, shift_by_32) = (0x0005_3503, 0x0205_1513);
        for word in [ld, shift_by_32] {
            assert!(decode(word, Xlen::Rv64).is_some());
            assert!(decode(word, Xlen::Rv32).is_none());
        }
        assert!(decode(0, Xlen::Rv64).is_none());
    }
}
