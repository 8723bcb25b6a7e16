//! Finds the form that an instruction's operands fit, and adds its word to the section.

use super::cursor::Cursor;
use super::diagnostic::{Code, Fault, Parsed, Severity, fault};
use super::fixup::{Field, Fixup, Relocation};
use super::object::Instruction;
use super::operands::{Encoding, Pending, Reference, TableEntry};
use super::pseudo::Pseudo;
use super::sections::{GapKind, SectionKind};
use super::symbols::Definition;
use super::value::Value;
use super::{Assembler, extensions};
use crate::isa::{self, Form, Operand};

/// The formats of `.insn`. Some have two ways to write their operands.
const FORMATS: &[(&str, &[Operand])] = {
    use Operand::*;
    &[
        ("r", &[Opcode, Funct3, Funct7, Rd, Rs1, Rs2]),
        ("i", &[Opcode, Funct3, Rd, Rs1, Imm12]),
        ("i", &[Opcode, Funct3, Rd, LoadOffset, Base]),
        ("s", &[Opcode, Funct3, Rs2, StoreOffset, Base]),
        ("b", &[Opcode, Funct3, Rs1, Rs2, BranchTarget]),
        ("sb", &[Opcode, Funct3, Rs1, Rs2, BranchTarget]),
        ("u", &[Opcode, Rd, Imm20]),
        ("j", &[Opcode, Rd, JumpTarget]),
        ("uj", &[Opcode, Rd, JumpTarget]),
    ]
};

/// Why the operands do not fit one form.
struct Mismatch {
    fault: Fault,
    tokens_left: usize,
    operands: &'static [Operand],
}

impl Assembler<'_> {
    /// `mnemonic` is in lower case, and the cursor is after it.
    pub(super) fn instruction(&mut self, mnemonic: &str, cursor: Cursor) -> Parsed {
        let (forms, ordering) = isa::forms_of(mnemonic);
        let xlen = self.xlen;
        let mut usable = forms.iter().filter(|form| form.exists_on(xlen)).peekable();
        let pseudo = Pseudo::named(mnemonic);

        if usable.peek().is_none() && (pseudo.is_none() || !forms.is_empty()) {
            return self.unknown_instruction(mnemonic, forms, cursor);
        }
        if let Some(pseudo) = pseudo.filter(|pseudo| pseudo.fits(cursor)) {
            return self.expand(pseudo, mnemonic, cursor);
        }

        let candidates = usable.map(|form| (form.operands, form.bits | ordering));
        self.emit_first_fit(mnemonic, candidates, cursor)
    }

    /// `.insn r 0x33, 0, 0, a0, a1, a2`, or `.insn 0x13`, or `.insn 4, 0x13`.
    pub(super) fn insn_directive(&mut self, cursor: &mut Cursor) -> Parsed {
        if let Some(format) = cursor.take(|token| {
            FORMATS
                .iter()
                .any(|(name, _)| *name == token.text)
                .then_some(token.text)
        }) {
            let candidates = FORMATS.iter().filter(|(name, _)| *name == format);
            self.emit_first_fit(
                &format!(".insn {format}"),
                candidates.map(|&(_, operands)| (operands, 0)),
                *cursor,
            )?;
            cursor.take_rest();
            return Ok(());
        }

        let mut word = self.constant(cursor)?;
        if cursor.eat(",") {
            word = self.constant(cursor)?;
        }
        match u32::try_from(word) {
            Ok(word) if word & 3 == 3 => self.emit(word),
            _ => {
                return fault(
                    Code::Unsupported,
                    cursor.whole(),
                    "`.insn` is supported only for instructions of 4 bytes",
                );
            }
        }
        Ok(())
    }

    fn emit_first_fit(
        &mut self,
        mnemonic: &str,
        candidates: impl Iterator<Item = (&'static [Operand], u32)>,
        start: Cursor,
    ) -> Parsed {
        let mut mismatches = Vec::new();
        for (operands, bits) in candidates {
            let mut cursor = start;
            match self.operands(&mut cursor, operands, bits) {
                Ok(encoding) => {
                    self.emit_encoding(encoding);
                    return Ok(());
                }
                Err(fault) => mismatches.push(Mismatch {
                    fault,
                    tokens_left: cursor.rest().len(),
                    operands,
                }),
            }
        }

        // The form that was read furthest is most likely the one that was meant.
        let nearest = mismatches
            .into_iter()
            .min_by_key(|mismatch| mismatch.tokens_left);
        let Mismatch {
            mut fault,
            operands,
            ..
        } = nearest.expect("there is a candidate");
        if fault.code == Code::Operand {
            let usage = Operand::join(mnemonic, operands, |operand| operand.placeholder().into());
            fault.message += &format!("; the form is `{usage}`");
        }
        Err(fault)
    }

    fn unknown_instruction(&self, mnemonic: &str, forms: &[Form], cursor: Cursor) -> Parsed {
        let head = cursor.head();
        let (code, message) = match (
            forms.first().and_then(|form| form.only),
            extensions::of(mnemonic),
        ) {
            (Some(only), _) => {
                let (own, target) = (only.bits(), self.xlen.bits());
                (
                    Code::WrongTarget,
                    format!("`{mnemonic}` exists only on RV{own}, but the target is RV{target}"),
                )
            }
            (None, Some(extension)) => (
                Code::Unsupported,
                format!(
                    "`{mnemonic}` belongs to the extension {extension}, which is not supported"
                ),
            ),
            (None, None) => (
                Code::UnknownInstruction,
                format!("there is no instruction `{}`", head.text),
            ),
        };
        fault(code, head.range(), message)
    }

    pub(super) fn emit(&mut self, word: u32) {
        let (span, section) = (self.statement, self.section());
        let at = section.end;
        section.skip(4);
        section.alignment = section.alignment.max(4);

        match section.kind {
            SectionKind::Unstated => section.kind = SectionKind::Code,
            SectionKind::Code => {}
            _ => self.warn_of_code_in_data(),
        }
        self.instructions.push(Instruction { at, word, span });
    }

    pub(super) fn emit_encoding(&mut self, Encoding { word, pending }: Encoding) {
        let at = self.section().end;
        self.emit(word);
        let Some(Pending {
            field,
            reference,
            value,
            range,
        }) = pending
        else {
            return;
        };

        let (relocation, value) = match reference {
            Reference::Direct(relocation) => (relocation, value),
            Reference::Table(entry) => (Relocation::PcRelative, self.table_entry(entry, value)),
        };
        self.fixups.push(Fixup {
            at,
            field,
            relocation,
            value,
            span: self.span(range),
        });

        if field == Field::Whole(Operand::BranchTarget) {
            let gap = GapKind::Branch {
                instruction: self.instructions.len() - 1,
                fixup: self.fixups.len() - 1,
            };
            let span = self.statement;
            self.section().push_gap(gap, span);
        }
        if field == Field::Whole(Operand::JumpTarget) && word & Operand::Rd.encode(-1) != 0 {
            self.note_call(value);
        }
    }

    pub(super) fn note_call(&mut self, callee: Value) {
        if let Value {
            symbol: Some(symbol),
            addend: 0,
        } = callee
        {
            self.symbols.all[symbol.index()].is_function = true;
        }
    }

    /// Once for each stretch of instructions.
    fn warn_of_code_in_data(&mut self) {
        let current = self.sections.current;
        if self
            .instructions
            .last()
            .is_none_or(|last| last.at.section != current)
        {
            let message = format!(
                "this instruction is in the section `{}`, where it cannot run; put `.text` before it",
                self.section().name
            );
            self.report(Severity::Warning, Code::CodeInData, self.statement, message);
        }
    }

    /// The address of an entry in this file's global offset table.
    fn table_entry(&mut self, entry: TableEntry, value: Value) -> Value {
        if let Some(&address) = self.table_entries.get(&(entry, value)) {
            return address;
        }

        let size = self.xlen.bytes() as usize;
        let table = self.sections.find_or_add(".got", SectionKind::Constants);
        table.alignment = size as u64;
        let start = table.end;
        if entry == TableEntry::ModuleAndOffset {
            table.push(&1u64.to_le_bytes()[..size]);
        }

        let relocation = if entry == TableEntry::Address {
            Relocation::Absolute
        } else {
            Relocation::TpRelative
        };
        self.fixups.push(Fixup {
            at: table.end,
            field: Field::Data(size),
            relocation,
            value,
            span: self.statement,
        });
        table.skip(size as u64);

        let address = Value::of(
            self.symbols
                .unnamed(Definition::Label(start), self.statement),
        );
        self.table_entries.insert((entry, value), address);
        address
    }
}
