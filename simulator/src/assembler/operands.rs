//! Reads the operands of an instruction, each as the kind that a form expects.
//!
//! The kind must be known first, because `f1` is a register in `fmv.s f1, f2`, and a function in
//! `call f1`.

use std::ops::Range;

use super::Assembler;
use super::cursor::Cursor;
use super::diagnostic::{Code, Parsed, fault};
use super::fixup::{Field, Relocation, operand_bits};
use super::lexer::TokenKind;
use super::value::Value;
use crate::isa::{FENCE_LETTERS, Operand, ROUNDING_MODES, Register, csr_number};

/// An instruction whose operands have been read.
pub(super) struct Encoding {
    pub(super) word: u32,
    pub(super) pending: Option<Pending>,
}

/// An operand whose value is not known yet.
pub(super) struct Pending {
    pub(super) field: Field,
    pub(super) reference: Reference,
    pub(super) value: Value,
    pub(super) range: Range<usize>,
}

/// How an instruction refers to a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reference {
    Direct(Relocation),
    /// By the distance to an entry of the global offset table, which holds the value.
    Table(TableEntry),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TableEntry {
    Address,
    /// The distance of a thread-local variable from the thread pointer.
    ThreadOffset,
    /// The argument of `__tls_get_addr`: the number of a module, and then that distance.
    ModuleAndOffset,
}

const UPPER_MODIFIERS: &[(&str, Reference)] = &[
    ("hi", Reference::Direct(Relocation::Absolute)),
    ("pcrel_hi", Reference::Direct(Relocation::PcRelative)),
    ("tprel_hi", Reference::Direct(Relocation::TpRelative)),
    ("got_pcrel_hi", Reference::Table(TableEntry::Address)),
    (
        "tls_ie_pcrel_hi",
        Reference::Table(TableEntry::ThreadOffset),
    ),
    (
        "tls_gd_pcrel_hi",
        Reference::Table(TableEntry::ModuleAndOffset),
    ),
];

const LOWER_MODIFIERS: &[(&str, Reference)] = &[
    ("lo", Reference::Direct(Relocation::Absolute)),
    ("pcrel_lo", Reference::Direct(Relocation::OfAuipc)),
    ("tprel_lo", Reference::Direct(Relocation::TpRelative)),
];

/// The opcodes that `.insn` knows by name.
const OPCODES: &[(&str, i64)] = &[
    ("LOAD", 0x03),
    ("CUSTOM_0", 0x0b),
    ("MISC_MEM", 0x0f),
    ("OP_IMM", 0x13),
    ("STORE", 0x23),
    ("CUSTOM_1", 0x2b),
    ("OP", 0x33),
    ("CUSTOM_2", 0x5b),
    ("SYSTEM", 0x73),
    ("CUSTOM_3", 0x7b),
];

impl Assembler<'_> {
    /// Reads to the end of the statement. RARS and Venus need no commas.
    pub(super) fn operands(
        &mut self,
        cursor: &mut Cursor,
        operands: &[Operand],
        bits: u32,
    ) -> Parsed<Encoding> {
        let mut encoding = Encoding {
            word: bits,
            pending: None,
        };

        for (index, &operand) in operands.iter().enumerate() {
            if index > 0 && operand != Operand::Base {
                cursor.eat(",");
            }
            let bits = self.operand(cursor, operand, &mut encoding.pending)?;
            encoding.word |= bits;
        }

        end_of_operands(cursor)?;
        Ok(encoding)
    }

    fn operand(
        &mut self,
        cursor: &mut Cursor,
        operand: Operand,
        pending: &mut Option<Pending>,
    ) -> Parsed<u32> {
        use Operand::*;

        let value = match operand {
            Rd | Rs1 | Rs2 | RdRs1 => int_register(cursor)?,
            Fd | Fs1 | Fs2 | Fs3 | Fs1Fs2 => float_register(cursor)?,
            Base => base(cursor)?,
            LoadOffset | StoreOffset | ZeroOffset if is_at_base(*cursor) => 0,
            Rounding if cursor.is_at_end() => 7,
            UnusedRounding if cursor.is_at_end() => 0,
            Rounding | UnusedRounding => rounding_mode(cursor)?,
            Predecessors | Successors => fence_set(cursor)?,
            Csr => self.csr(cursor)?,
            Opcode => self.opcode(cursor)?,
            TprelAdd => {
                cursor.expect("%")?;
                cursor.expect("tprel_add")?;
                self.expression(cursor).map(|_| 0)?
            }
            _ => return self.immediate(cursor, operand, pending),
        };
        Ok(operand.encode(value))
    }

    fn immediate(
        &mut self,
        cursor: &mut Cursor,
        operand: Operand,
        pending: &mut Option<Pending>,
    ) -> Parsed<u32> {
        let start = *cursor;
        let is_target = matches!(operand, Operand::BranchTarget | Operand::JumpTarget);
        let modifier = modifier(cursor, operand)?;
        let value = if is_target {
            self.address(cursor)?
        } else {
            self.number(cursor, modifier.is_some())?
        };
        let range = cursor.since(start);

        if let (None, Some(number)) = (modifier, value.as_number()) {
            return operand_bits(operand, number, self.xlen)
                .or_else(|(code, message)| fault(code, range, message));
        }

        let (field, reference) = match modifier {
            Some(reference) => (Field::Part(operand), reference),
            None if is_target => (
                Field::Whole(operand),
                Reference::Direct(Relocation::PcRelative),
            ),
            None => (
                Field::Whole(operand),
                Reference::Direct(Relocation::Constant),
            ),
        };
        if pending.is_some() {
            return fault(
                Code::NotConstant,
                range,
                "only one operand can be defined further down",
            );
        }
        *pending = Some(Pending {
            field,
            reference,
            value,
            range,
        });
        Ok(0)
    }

    pub(super) fn address(&mut self, cursor: &mut Cursor) -> Parsed<Value> {
        if cursor.is_at_end() {
            return cursor.expected(Code::Operand, "a label");
        }
        self.expression(cursor)
    }

    /// An expression where the name of a register is a mistake, and not a symbol.
    pub(super) fn number(&mut self, cursor: &mut Cursor, has_modifier: bool) -> Parsed<Value> {
        let is_symbol = || {
            has_modifier
                || cursor
                    .peek()
                    .is_some_and(|name| self.symbols.is_defined(name.text))
        };
        if cursor.is_at_end() || (cursor.peek_register().is_some() && !is_symbol()) {
            return cursor.expected(Code::Operand, "a number");
        }
        self.expression(cursor)
    }

    fn csr(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        if let Some(number) = cursor.take(|name| csr_number(name.text)) {
            return Ok(number.into());
        }

        match cursor.peek() {
            Some(token) if token.kind != TokenKind::Name || self.symbols.is_defined(token.text) => {
                self.bounded(cursor, "the number of a CSR", Operand::Csr.range(self.xlen))
            }
            _ => cursor.expected(Code::Operand, "the name or the number of a CSR"),
        }
    }

    fn opcode(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        match cursor.take(|token| OPCODES.iter().find(|(name, _)| *name == token.text)) {
            Some(&(_, opcode)) => Ok(opcode),
            None => self.bounded(cursor, "the opcode", Operand::Opcode.range(self.xlen)),
        }
    }
}

pub(super) fn end_of_operands(cursor: &mut Cursor) -> Parsed {
    // RARS and Venus take a comma for a blank.
    cursor.eat(",");
    if cursor.is_at_end() {
        return Ok(());
    }
    cursor.expected(Code::Operand, "no more operands")
}

pub(super) fn int_register(cursor: &mut Cursor) -> Parsed<i64> {
    let Some(Register::Int(number)) = cursor.peek_register() else {
        return cursor.expected(Code::Operand, "an integer register");
    };
    cursor.advance();
    Ok(number.into())
}

pub(super) fn float_register(cursor: &mut Cursor) -> Parsed<i64> {
    let Some(Register::Float(number)) = cursor.peek_register() else {
        return cursor.expected(Code::Operand, "a floating-point register");
    };
    cursor.advance();
    Ok(number.into())
}

fn is_at_base(cursor: Cursor) -> bool {
    matches!(cursor.rest(), [open, register, ..] if open.text == "(" && Register::named(register.text).is_some())
}

fn base(cursor: &mut Cursor) -> Parsed<i64> {
    if !cursor.eat("(") {
        return cursor.expected(Code::Operand, "a register in parentheses");
    }
    let register = int_register(cursor)?;
    cursor.expect(")")?;
    Ok(register)
}

fn rounding_mode(cursor: &mut Cursor) -> Parsed<i64> {
    match cursor.take(|token| ROUNDING_MODES.iter().position(|&mode| mode == token.text)) {
        Some(mode) => Ok(mode as i64),
        None => cursor.expected(
            Code::Operand,
            "a rounding mode (rne, rtz, rdn, rup, rmm or dyn)",
        ),
    }
}

/// Some of the letters `iorw`, in that order. RARS takes the set as a number.
fn fence_set(cursor: &mut Cursor) -> Parsed<i64> {
    let set = cursor.take(|token| {
        let mut rest = token.text;
        let mut set = 0;
        for letter in FENCE_LETTERS.chars() {
            set = set << 1 | i64::from(rest.starts_with(letter));
            rest = rest.strip_prefix(letter).unwrap_or(rest);
        }

        let as_number = token
            .text
            .parse()
            .ok()
            .filter(|number| (0..16).contains(number));
        as_number.or(rest.is_empty().then_some(set))
    });
    set.map_or_else(
        || cursor.expected(Code::Operand, "some of the letters `iorw`"),
        Ok,
    )
}

/// Reads `%hi` or the like. It applies to the whole expression that follows.
fn modifier(cursor: &mut Cursor, operand: Operand) -> Parsed<Option<Reference>> {
    let allowed = match operand {
        Operand::Imm20 => UPPER_MODIFIERS,
        Operand::Imm12 | Operand::LoadOffset | Operand::StoreOffset => LOWER_MODIFIERS,
        _ => return Ok(None),
    };
    if !cursor.eat("%") {
        return Ok(None);
    }

    match cursor.take(|token| allowed.iter().find(|(name, _)| *name == token.text)) {
        Some(&(_, reference)) => Ok(Some(reference)),
        None => {
            let names: Vec<_> = allowed
                .iter()
                .map(|(name, _)| format!("`%{name}`"))
                .collect();
            cursor.expected(Code::Operand, &format!("one of {}", names.join(", ")))
        }
    }
}
