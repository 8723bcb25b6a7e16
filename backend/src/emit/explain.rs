//! An instruction in words, as Markdown. For `addi sp, sp, -16`:
//!
//! > `sp` = `sp` + -16. This takes 16 bytes of stack.

use super::expansion::expansion;
use super::inline_asm::describe_inline;
use super::spelling::{LineNumbers, Speller};
use crate::codegen::Code;
use crate::machine::{Format, Imm, Inst, Opcode, Reg, RegSet, SlotInfo, SlotRole};

const WORD_SIZED: &str = "It works on the low 32 bits, and sign-extends the result to 64";
const TRUNCATING: &str =
    "`rtz` rounds toward zero, and a value out of range gives the nearest integer in range";

/// What the instruction does to its operands, and what the assembler makes of it if it is a
/// pseudo-instruction.
pub fn describe_instruction(code: &Code, inst: &Inst, line_numbers: LineNumbers<'_>) -> String {
    let speller = Speller::new(&code.function, line_numbers);
    let imm = speller.immediate(inst).to_string();
    if inst.op == Opcode::AsmText {
        // The line may be the compiler's own, as those of an atomic operation are.
        return describe_inline(&imm).unwrap_or_else(|| describe_unknown_line(&imm));
    }

    let mut sentences = vec![meaning(code, inst, &imm)];
    if inst.op.is_word_sized() && inst.op != Opcode::SextW {
        sentences.push(WORD_SIZED.into());
    }
    if inst.op.format() == Format::Truncating {
        sentences.push(TRUNCATING.into());
    }
    sentences.extend(purpose(code, inst));

    let mut text = sentences.join(". ") + ".";
    if let Some(expansion) = expansion(inst, &imm) {
        text += &format!("\n\nA pseudo-instruction: the assembler writes {expansion}.");
    }
    text
}

fn describe_unknown_line(line: &str) -> String {
    match line.strip_suffix(':').map(str::parse::<u32>) {
        Some(Ok(number)) => format!(
            "A local label: `{number}b` means the nearest one before, and `{number}f` the nearest after."
        ),
        _ => format!("{}.", Opcode::AsmText.meaning()),
    }
}

/// [`Opcode::meaning`], with this instruction's operands in its holes.
fn meaning(code: &Code, inst: &Inst, imm: &str) -> String {
    let [virtual_rd, virtual_rs1, virtual_rs2] = inst.virtuals;
    let rd = register(code, inst.rd, virtual_rd);
    let rs1 = source_register(code, inst.rs1, virtual_rs1);
    let rs2 = source_register(code, inst.rs2, virtual_rs2);

    let address = match inst.imm {
        Imm::Int(0) => format!("the address in {rs1}"),
        Imm::Int(offset) if offset < 0 => format!("{rs1} − {}", offset.unsigned_abs()),
        Imm::Int(offset) => format!("{rs1} + {offset}"),
        _ => format!("`{imm}`"),
    };
    let imm = match inst.imm {
        Imm::Int(_) | Imm::Line => imm.to_owned(),
        _ => format!("`{imm}`"),
    };

    inst.op
        .meaning()
        .replace("{rd}", &rd)
        .replace("{rs1}", &rs1)
        .replace("{rs2}", &rs2)
        .replace("{address}", &address)
        .replace("{imm}", &imm)
        .replace("{target}", &imm)
}

/// A physical register, with the variable of the virtual register that it stands for.
fn register(code: &Code, reg: Reg, virtual_reg: Reg) -> String {
    match code.function.variable(virtual_reg) {
        Some(variable) => format!("`{reg}` (`{}`)", variable.name),
        None => format!("`{reg}`"),
    }
}

fn source_register(code: &Code, reg: Reg, virtual_reg: Reg) -> String {
    if reg == Reg::ZERO {
        "0".into()
    } else {
        register(code, reg, virtual_reg)
    }
}

/// What the instruction is for, where the frame or the calling convention tells.
fn purpose(code: &Code, inst: &Inst) -> Option<String> {
    let moves_sp = inst.rd == Reg::SP && inst.rs1 == Reg::SP;

    match (inst.op, inst.imm) {
        (Opcode::Addi, Imm::Int(bytes)) if moves_sp => {
            let verb = if bytes < 0 { "takes" } else { "gives back" };
            Some(format!(
                "This {verb} {} bytes of stack",
                bytes.unsigned_abs()
            ))
        }
        (_, Imm::Passes(_, regs)) if regs.is_empty() => None,
        (Opcode::Ret, Imm::Passes(_, regs)) => Some(format!("The result is in {}", list(regs))),
        (_, Imm::Passes(_, regs)) => Some(format!("It passes {}", list(regs))),
        (Opcode::Jr, Imm::Table(_)) => {
            Some("The address came from the jump table of a `switch`".into())
        }
        _ => {
            let slot = code.slot_at(inst)?;
            purpose_of_slot(&code.function.slots[slot])
        }
    }
}

fn purpose_of_slot(slot: &SlotInfo) -> Option<String> {
    let variables = slot.variables.iter();
    let names: Vec<_> = variables
        .map(|variable| format!("`{}`", variable.name))
        .collect();

    let sentence = match (slot.role, names.first()) {
        (SlotRole::Saved(Reg::RA), _) => "That slot keeps the return address".into(),
        (SlotRole::Saved(reg), _) => format!("That slot keeps the caller's value of `{reg}`"),
        (SlotRole::Variadic, _) => "The variadic arguments are gathered there".into(),
        (SlotRole::Spill, None) => "A temporary was spilled there".into(),
        (SlotRole::Spill, _) => format!("The allocator spilled {} there", names.join(" and ")),
        (SlotRole::Incoming, None) => "The caller put an argument there".into(),
        (SlotRole::Incoming, Some(name)) => format!("The caller put {name} there"),
        (SlotRole::Local, None) => return None,
        (SlotRole::Local, Some(name)) => format!("That is in {name}"),
    };
    Some(sentence)
}

fn list(regs: RegSet) -> String {
    let names: Vec<_> = regs.iter().map(|reg| format!("`{reg}`")).collect();
    names.join(", ")
}
