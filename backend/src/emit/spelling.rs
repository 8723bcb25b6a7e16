//! How instructions, their operands and labels are written.

use std::fmt::{self, Write};

use cranelift_entity::EntityRef;

use super::{INDENT, LineNumbers, data};
use crate::machine::{Block, Format, Function, Global, Imm, Inst, Opcode, Reg};

pub(super) struct Speller<'a> {
    pub(super) function: &'a Function,
    pub(super) line_numbers: LineNumbers<'a>,
    /// Before allocation, the name of each register.
    pub(super) names: Option<&'a [String]>,
}

impl Speller<'_> {
    fn reg(&self, reg: Reg) -> &str {
        self.names
            .map_or_else(|| reg.name(), |names| &names[reg.index()])
    }

    pub(super) fn label(&self, label: Block) -> String {
        format!(".L{}.{}", self.function.name, label.index())
    }

    pub(super) fn table(&self, table: u32) -> String {
        format!(".L.table.{}.{table}", self.function.name)
    }

    fn symbol(&self, global: Global, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let info = &self.function.globals[global];
        match info.bytes {
            Some(_) => f.write_str(&data::private_name(&self.function.name, global.index())),
            None => f.write_str(&info.name),
        }
    }

    /// The operand that is not a register.
    pub(super) fn immediate(&self, inst: &Inst) -> impl fmt::Display {
        fmt::from_fn(move |f| match inst.imm {
            Imm::Int(value) => write!(f, "{value}"),
            Imm::Global(global, 0) | Imm::Passes(Some(global), _) => self.symbol(global, f),
            Imm::Global(global, offset) => self
                .symbol(global, f)
                .and_then(|()| write!(f, "{offset:+}")),
            Imm::Table(table) => f.write_str(&self.table(table)),
            Imm::Line => write!(f, "{}", (self.line_numbers)(inst.origin)),
            Imm::Slot(slot, 0) => write!(f, "{slot}"),
            Imm::Slot(slot, offset) => write!(f, "{slot}{offset:+}"),
            Imm::Label(block) if self.names.is_some() => write!(f, "{block}"),
            Imm::Label(label) => f.write_str(&self.label(label)),
            Imm::None | Imm::Passes(None, _) | Imm::Split => Ok(()),
        })
    }

    pub(super) fn instruction(&self, inst: &Inst) -> String {
        let (op, imm) = (inst.op, self.immediate(inst));
        let [rd, rs1, rs2] = [inst.rd, inst.rs1, inst.rs2].map(|reg| self.reg(reg));
        let mut text = String::with_capacity(32);
        let against_zero = against_zero(inst);
        let mnemonic = against_zero.map_or(op.mnemonic(), |(mnemonic, _)| mnemonic);
        text.extend([INDENT, mnemonic]);
        if op.format() != Format::Bare {
            text.push_str(&"        "[mnemonic.len().min(7)..]);
        }
        let written = match (op.format(), against_zero) {
            (_, Some((_, reg))) => write!(text, "{}, {imm}", self.reg(reg)),
            (Format::Constant, _) => write!(text, "{rd}, {imm}"),
            (Format::Unary, _) => write!(text, "{rd}, {rs1}"),
            (Format::Truncating, _) => write!(text, "{rd}, {rs1}, rtz"),
            (Format::Binary, _) => write!(text, "{rd}, {rs1}, {rs2}"),
            (Format::Immediate, _) => write!(text, "{rd}, {rs1}, {imm}"),
            (Format::Load | Format::Store, _) => {
                let value = if op.format() == Format::Load { rd } else { rs2 };
                match inst.address_temporary().map(Reg::name) {
                    None => write!(text, "{value}, {imm}({rs1})"),
                    Some(temporary) if temporary == value => write!(text, "{value}, {imm}"),
                    Some(temporary) => write!(text, "{value}, {imm}, {temporary}"),
                }
            }
            (Format::Branch, _) => write!(text, "{rs1}, {rs2}, {imm}"),
            (Format::Target, _) if op == Opcode::Jump => write!(text, "{imm}, {rd}"),
            (Format::Target, _) => write!(text, "{imm}"),
            (Format::Register, _) => write!(text, "{rs1}"),
            (Format::Bare, _) => Ok(()),
        };
        written.expect("a string takes any text");
        text
    }
}

/// The shorter spelling of a branch that compares one register with zero.
pub(super) fn against_zero(inst: &Inst) -> Option<(&'static str, Reg)> {
    Some(match (inst.op, inst.rs1, inst.rs2) {
        (Opcode::Beq, reg, Reg::ZERO) | (Opcode::Beq, Reg::ZERO, reg) => ("beqz", reg),
        (Opcode::Bne, reg, Reg::ZERO) | (Opcode::Bne, Reg::ZERO, reg) => ("bnez", reg),
        (Opcode::Blt, reg, Reg::ZERO) => ("bltz", reg),
        (Opcode::Blt, Reg::ZERO, reg) => ("bgtz", reg),
        (Opcode::Bge, reg, Reg::ZERO) => ("bgez", reg),
        (Opcode::Bge, Reg::ZERO, reg) => ("blez", reg),
        _ => return None,
    })
}
