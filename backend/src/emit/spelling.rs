//! How instructions, their operands and labels are written: `addi    a0, a1, 4`.

use std::fmt::{self, Write};

use cranelift_entity::EntityRef;

use super::directives::{INDENT, private_name};
use crate::machine::{Block, Format, Function, Global, Imm, Inst, Opcode, Origin, Reg};

/// Most instructions are shorter than this, so their text is allocated once.
const USUAL_LINE_BYTES: usize = 32;

/// Spaces that reach from the start of the mnemonic to the column of the operands.
const PADDING: &str = "        ";

/// The source line on which an instruction's origin stands, counted from 1.
pub type LineNumbers<'a> = &'a dyn Fn(Origin) -> u32;

pub(super) struct Speller<'a> {
    function: &'a Function,
    line_numbers: LineNumbers<'a>,
    /// Before allocation, the name of each register.
    names: Option<&'a [String]>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(function: &'a Function, line_numbers: LineNumbers<'a>) -> Self {
        Self {
            function,
            line_numbers,
            names: None,
        }
    }

    /// A speller for code that still has virtual registers.
    pub(super) fn with_register_names(self, names: &'a [String]) -> Self {
        Self {
            names: Some(names),
            ..self
        }
    }

    pub(super) fn instruction(&self, inst: &Inst) -> String {
        if inst.op == Opcode::AsmText {
            return format!("{INDENT}{}", self.immediate(inst));
        }

        let zero_branch = ZeroBranch::of(inst);
        let mnemonic = match zero_branch {
            Some(branch) => branch.mnemonic,
            None => inst.op.mnemonic(),
        };

        let mut text = String::with_capacity(USUAL_LINE_BYTES);
        text += INDENT;
        text += mnemonic;
        if inst.op.format() != Format::Bare {
            // Even a long mnemonic gets one space.
            text += &PADDING[mnemonic.len().min(PADDING.len() - 1)..];
        }

        let written = match zero_branch {
            Some(branch) => write!(text, "{}, {}", self.reg(branch.reg), self.immediate(inst)),
            None => self.write_operands(inst, &mut text),
        };
        written.expect("a string takes any text");
        text
    }

    fn write_operands(&self, inst: &Inst, text: &mut String) -> fmt::Result {
        let [rd, rs1, rs2] = [inst.rd, inst.rs1, inst.rs2].map(|reg| self.reg(reg));
        let imm = self.immediate(inst);

        match inst.op.format() {
            Format::Constant => write!(text, "{rd}, {imm}"),
            Format::Unary => write!(text, "{rd}, {rs1}"),
            Format::Truncating => write!(text, "{rd}, {rs1}, rtz"),
            Format::Binary => write!(text, "{rd}, {rs1}, {rs2}"),
            Format::Immediate => write!(text, "{rd}, {rs1}, {imm}"),
            Format::Load => self.write_access(inst, rd, text),
            Format::Store => self.write_access(inst, rs2, text),
            Format::Branch => write!(text, "{rs1}, {rs2}, {imm}"),
            Format::Target if inst.op == Opcode::Jump => write!(text, "{imm}, {rd}"),
            Format::Target => write!(text, "{imm}"),
            Format::Register => write!(text, "{rs1}"),
            Format::Bare => Ok(()),
        }
    }

    /// The operands of a load or a store of the register `value`.
    ///
    /// One that names a symbol also names a register in which the assembler builds the address,
    /// unless `value` serves for that.
    fn write_access(&self, inst: &Inst, value: &str, text: &mut String) -> fmt::Result {
        let imm = self.immediate(inst);

        match inst.address_temporary().map(Reg::name) {
            None => write!(text, "{value}, {imm}({})", self.reg(inst.rs1)),
            Some(temporary) if temporary == value => write!(text, "{value}, {imm}"),
            Some(temporary) => write!(text, "{value}, {imm}, {temporary}"),
        }
    }

    /// The operand that is not a register.
    pub(super) fn immediate(&self, inst: &Inst) -> impl fmt::Display {
        fmt::from_fn(move |f| match inst.imm {
            Imm::Int(value) => write!(f, "{value}"),
            Imm::Global(global, offset) if inst.op == Opcode::Lui => {
                write!(f, "%hi({})", self.address(global, offset))
            }
            Imm::Global(global, offset) if inst.rs1 != Reg::ZERO => {
                write!(f, "%lo({})", self.address(global, offset))
            }
            Imm::Global(global, offset) => write!(f, "{}", self.address(global, offset)),
            Imm::Passes(Some(global), _) => self.write_symbol(global, f),
            Imm::Table(table) => f.write_str(&self.table(table)),
            Imm::Line => write!(f, "{}", (self.line_numbers)(inst.origin)),
            Imm::Slot(slot, 0) => write!(f, "{slot}"),
            Imm::Slot(slot, offset) => write!(f, "{slot}{offset:+}"),
            Imm::Label(block) if self.names.is_some() => write!(f, "{block}"),
            Imm::Label(label) => f.write_str(&self.label(label)),
            Imm::Text(line, _) => f.write_str(&self.function.globals[line].name),
            Imm::Passes(_, regs) if inst.op.is_asm() => {
                let names: Vec<_> = regs.iter().map(Reg::name).collect();
                f.write_str(&names.join(", "))
            }
            Imm::None | Imm::Passes(None, _) | Imm::Split => Ok(()),
        })
    }

    fn address(&self, global: Global, offset: i32) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            self.write_symbol(global, f)?;
            match offset {
                0 => Ok(()),
                _ => write!(f, "{offset:+}"),
            }
        })
    }

    fn write_symbol(&self, global: Global, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let info = &self.function.globals[global];
        match info.bytes {
            Some(_) => f.write_str(&private_name(&self.function.name, global.index())),
            None => f.write_str(&info.name),
        }
    }

    fn reg(&self, reg: Reg) -> &str {
        match self.names {
            Some(names) => &names[reg.index()],
            None => reg.name(),
        }
    }

    pub(super) fn label(&self, label: Block) -> String {
        format!(".L{}.{label}", self.function.name)
    }

    pub(super) fn table(&self, table: u32) -> String {
        format!(".L.table.{}.{table}", self.function.name)
    }
}

/// The shorter spelling of a branch that compares one register with zero, such as `beqz a0`.
#[derive(Clone, Copy)]
pub(super) struct ZeroBranch {
    mnemonic: &'static str,
    reg: Reg,
}

impl ZeroBranch {
    pub(super) fn of(inst: &Inst) -> Option<Self> {
        let branch = |mnemonic, reg| Some(Self { mnemonic, reg });

        match (inst.op, inst.rs1, inst.rs2) {
            (Opcode::Beq, reg, Reg::ZERO) | (Opcode::Beq, Reg::ZERO, reg) => branch("beqz", reg),
            (Opcode::Bne, reg, Reg::ZERO) | (Opcode::Bne, Reg::ZERO, reg) => branch("bnez", reg),
            (Opcode::Blt, reg, Reg::ZERO) => branch("bltz", reg),
            (Opcode::Blt, Reg::ZERO, reg) => branch("bgtz", reg),
            (Opcode::Bge, reg, Reg::ZERO) => branch("bgez", reg),
            (Opcode::Bge, Reg::ZERO, reg) => branch("blez", reg),
            _ => None,
        }
    }
}
