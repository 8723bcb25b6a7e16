//! The pseudo-instructions that can stand for several instructions. They expand as in GNU as:
//!
//! ```text
//! li a0, 0x12345678   →   lui a0, 0x12345;  addiw a0, a0, 0x678
//! la a0, x            →   1: auipc a0, %pcrel_hi(x);  addi a0, a0, %pcrel_lo(1b)
//! call f              →   1: auipc ra, %pcrel_hi(f);  jalr ra, %pcrel_lo(1b)(ra)
//! ```

use std::ops::Range;

use super::Assembler;
use super::cursor::Cursor;
use super::diagnostic::{Code, Parsed, fault};
use super::fixup::{Field, Relocation, fits_in, normalised};
use super::operands::{
    Encoding, Pending, Reference, TableEntry, end_of_operands, float_register, int_register,
};
use super::value::Value;
use crate::image::Xlen;
use crate::isa::{Operand, Register, encode};

const ZERO: i64 = 0;
const RA: i64 = 1;
const T1: i64 = 6;

const PC_RELATIVE: Reference = Reference::Direct(Relocation::PcRelative);

#[derive(Clone, Copy)]
pub(super) enum Pseudo {
    LoadImmediate,
    /// `la`, which goes through the global offset table only after `.option pic`.
    LoadAddress,
    LoadAddressBy(Reference),
    Call,
    Tail,
    Jump,
    /// `lw a0, symbol`
    Load,
    /// `flw fa0, symbol, t0`
    FloatLoad,
    /// `sw a0, symbol, t0`
    Store,
    FloatStore,
    /// Venus has `seq`, `sne`, `sge` and `sle`.
    Compare,
}

pub(super) const PSEUDOS: &[(Pseudo, &[&str])] = &[
    (Pseudo::LoadImmediate, &["li"]),
    (Pseudo::LoadAddress, &["la"]),
    (Pseudo::LoadAddressBy(PC_RELATIVE), &["lla"]),
    (
        Pseudo::LoadAddressBy(Reference::Table(TableEntry::Address)),
        &["lga"],
    ),
    (
        Pseudo::LoadAddressBy(Reference::Table(TableEntry::ThreadOffset)),
        &["la.tls.ie"],
    ),
    (
        Pseudo::LoadAddressBy(Reference::Table(TableEntry::ModuleAndOffset)),
        &["la.tls.gd"],
    ),
    (Pseudo::Call, &["call"]),
    (Pseudo::Tail, &["tail"]),
    (Pseudo::Jump, &["jump"]),
    (Pseudo::Load, &["lb", "lbu", "lh", "lhu", "lw", "lwu", "ld"]),
    (Pseudo::FloatLoad, &["flw", "fld"]),
    (Pseudo::Store, &["sb", "sh", "sw", "sd"]),
    (Pseudo::FloatStore, &["fsw", "fsd"]),
    (
        Pseudo::Compare,
        &["seq", "sne", "sge", "sgeu", "sle", "sleu"],
    ),
];

/// An operand that is an address, and where it is written.
struct Target {
    value: Value,
    range: Range<usize>,
}

impl Pseudo {
    pub(super) fn named(mnemonic: &str) -> Option<Pseudo> {
        PSEUDOS
            .iter()
            .find(|(_, mnemonics)| mnemonics.contains(&mnemonic))
            .map(|&(pseudo, _)| pseudo)
    }

    /// Whether the operands are those of the pseudo-instruction, and not those of a machine
    /// instruction of the same name.
    pub(super) fn fits(self, cursor: Cursor) -> bool {
        let operands = cursor.rest();
        let has = |text| operands.iter().any(|token| token.text == text);
        let words = operands.iter().filter(|token| token.text != ",");
        let ends_in_register = operands
            .last()
            .is_some_and(|last| Register::named(last.text).is_some());

        match self {
            Pseudo::LoadImmediate => !has("%"),
            Pseudo::Load => operands.len() > 1 && !has("("),
            Pseudo::FloatLoad | Pseudo::Store | Pseudo::FloatStore => {
                words.count() >= 3 && !has("(") && ends_in_register
            }
            _ => true,
        }
    }
}

impl Assembler<'_> {
    pub(super) fn expand(&mut self, pseudo: Pseudo, mnemonic: &str, mut cursor: Cursor) -> Parsed {
        let cursor = &mut cursor;
        match pseudo {
            Pseudo::LoadImmediate => self.load_immediate(cursor)?,
            Pseudo::LoadAddress if self.is_pic => {
                self.load_address(cursor, Reference::Table(TableEntry::Address))?
            }
            Pseudo::LoadAddress => self.load_address(cursor, PC_RELATIVE)?,
            Pseudo::LoadAddressBy(reference) => self.load_address(cursor, reference)?,
            Pseudo::Call | Pseudo::Tail | Pseudo::Jump => self.far_jump(pseudo, cursor)?,
            Pseudo::Load | Pseudo::FloatLoad | Pseudo::Store | Pseudo::FloatStore => {
                self.access(pseudo, mnemonic, cursor)?
            }
            Pseudo::Compare => self.compare(mnemonic, cursor)?,
        }
        end_of_operands(cursor)
    }

    fn load_immediate(&mut self, cursor: &mut Cursor) -> Parsed {
        let rd = int_register(cursor)?;
        cursor.eat(",");
        let start = *cursor;
        let value = self.number(cursor, false)?;
        let range = cursor.since(start);

        match value
            .as_number()
            .map(|number| normalised(number, self.xlen))
        {
            Some(number) if self.xlen == Xlen::Rv32 && !fits_in(number, 4) => {
                return fault(
                    Code::ImmediateRange,
                    range,
                    format!("{number} does not fit in a register of 32 bits"),
                );
            }
            Some(number @ -2048..=2047) => self.emit(encode("addi", &[rd, ZERO, number])),
            Some(number) => self.load_number(rd, number),
            None => {
                let target = Target { value, range };
                let constant = Reference::Direct(Relocation::Constant);
                self.emit_part(encode("lui", &[rd]), Operand::Imm20, constant, &target);
                self.emit_part(
                    encode(self.add_word(), &[rd, rd]),
                    Operand::Imm12,
                    constant,
                    &target,
                );
            }
        }
        Ok(())
    }

    /// A number beyond 32 bits is built from the top: the rest, a shift, and the lowest 12 bits.
    fn load_number(&mut self, rd: i64, number: i64) {
        let lower = number << 52 >> 52;
        let upper = number.wrapping_sub(lower);

        if i32::try_from(number).is_err() {
            let shift = upper.trailing_zeros();
            self.load_number(rd, upper >> shift);
            self.emit(encode("slli", &[rd, rd, shift.into()]));
            if lower != 0 {
                self.emit(encode("addi", &[rd, rd, lower]));
            }
        } else if upper == 0 {
            self.emit(encode(self.add_word(), &[rd, ZERO, lower]));
        } else {
            self.emit(encode("lui", &[rd, upper >> 12]));
            if lower != 0 {
                self.emit(encode(self.add_word(), &[rd, rd, lower]));
            }
        }
    }

    /// The instruction that adds an immediate in 32 bits.
    fn add_word(&self) -> &'static str {
        match self.xlen {
            Xlen::Rv32 => "addi",
            Xlen::Rv64 => "addiw",
        }
    }

    fn load_address(&mut self, cursor: &mut Cursor, reference: Reference) -> Parsed {
        let rd = int_register(cursor)?;
        let target = self.target(cursor)?;
        if let Some(number) = target.value.as_number() {
            self.load_number(rd, normalised(number, self.xlen));
            return Ok(());
        }

        let load = if self.xlen == Xlen::Rv32 { "lw" } else { "ld" };
        let second = match reference {
            Reference::Table(TableEntry::Address | TableEntry::ThreadOffset) => {
                encode(load, &[rd, 0, rd])
            }
            _ => encode("addi", &[rd, rd]),
        };
        self.emit_pair(rd, reference, target, second, Operand::Imm12);
        Ok(())
    }

    /// `call f`, `call t0, f`, `tail f` or `jump label, t0`.
    fn far_jump(&mut self, pseudo: Pseudo, cursor: &mut Cursor) -> Parsed {
        let names_link = cursor
            .rest()
            .get(1)
            .is_some_and(|second| second.text == ",");
        let (link, mut temporary) = match pseudo {
            Pseudo::Call if names_link => (int_register(cursor)?, T1),
            Pseudo::Call => (RA, RA),
            _ => (ZERO, T1),
        };

        let target = self.target(cursor)?;
        if let Pseudo::Jump = pseudo {
            cursor.eat(",");
            temporary = int_register(cursor)?;
        } else {
            self.note_call(target.value);
        }

        let jump = encode("jalr", &[link, 0, temporary]);
        self.emit_pair(temporary, PC_RELATIVE, target, jump, Operand::LoadOffset);
        Ok(())
    }

    fn access(&mut self, pseudo: Pseudo, mnemonic: &str, cursor: &mut Cursor) -> Parsed {
        let register = match pseudo {
            Pseudo::FloatLoad | Pseudo::FloatStore => float_register(cursor)?,
            _ => int_register(cursor)?,
        };
        let target = self.target(cursor)?;

        let mut temporary = register;
        if !matches!(pseudo, Pseudo::Load) {
            cursor.eat(",");
            temporary = int_register(cursor)?;
        }

        let offset = match pseudo {
            Pseudo::Store | Pseudo::FloatStore => Operand::StoreOffset,
            _ => Operand::LoadOffset,
        };
        let access = encode(mnemonic, &[register, 0, temporary]);
        self.emit_pair(temporary, PC_RELATIVE, target, access, offset);
        Ok(())
    }

    fn compare(&mut self, mnemonic: &str, cursor: &mut Cursor) -> Parsed {
        let mut registers = [0; 3];
        for register in &mut registers {
            *register = int_register(cursor)?;
            cursor.eat(",");
        }

        let [rd, left, right] = registers;
        let less = if mnemonic.ends_with('u') {
            "sltu"
        } else {
            "slt"
        };
        let words = match mnemonic {
            "seq" => [encode("sub", &registers), encode("sltiu", &[rd, rd, 1])],
            "sne" => [encode("sub", &registers), encode("sltu", &[rd, ZERO, rd])],
            "sge" | "sgeu" => [encode(less, &registers), encode("xori", &[rd, rd, 1])],
            _ => [
                encode(less, &[rd, right, left]),
                encode("xori", &[rd, rd, 1]),
            ],
        };

        for word in words {
            self.emit(word);
        }
        Ok(())
    }

    fn target(&mut self, cursor: &mut Cursor) -> Parsed<Target> {
        cursor.eat(",");
        let start = *cursor;
        let value = self.address(cursor)?;
        Ok(Target {
            value,
            range: cursor.since(start),
        })
    }

    /// An `auipc` into `temporary`, and then `second` with the rest of the distance in `operand`.
    fn emit_pair(
        &mut self,
        temporary: i64,
        reference: Reference,
        target: Target,
        second: u32,
        operand: Operand,
    ) {
        let value = self.label_here();
        self.emit_part(
            encode("auipc", &[temporary]),
            Operand::Imm20,
            reference,
            &target,
        );

        let auipc = Target { value, ..target };
        self.emit_part(
            second,
            operand,
            Reference::Direct(Relocation::OfAuipc),
            &auipc,
        );
    }

    fn emit_part(&mut self, word: u32, operand: Operand, reference: Reference, target: &Target) {
        let pending = Pending {
            field: Field::Part(operand),
            reference,
            value: target.value,
            range: target.range.clone(),
        };
        self.emit_encoding(Encoding {
            word,
            pending: Some(pending),
        });
    }
}
