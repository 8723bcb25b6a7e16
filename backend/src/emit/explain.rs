//! Instructions and registers in words, as Markdown.

use super::LineNumbers;
use super::spelling::{Speller, against_zero};
use crate::machine::{
    Class, Code, Format, Imm, Inst, Opcode, Reg, RegSet, SlotRole, fits_immediate, split_immediate,
};

/// What the instruction does to its operands, and what the assembler makes of it if it is a pseudo-instruction.
pub fn describe_instruction(code: &Code, inst: &Inst, line_numbers: LineNumbers<'_>) -> String {
    let imm = Speller {
        function: &code.function,
        line_numbers,
        names: None,
    }
    .immediate(inst)
    .to_string();
    let named = |position: usize| {
        let reg = [inst.rd, inst.rs1, inst.rs2][position];
        match code.function.variable(inst.virtuals[position]) {
            _ if reg == Reg::ZERO && position > 0 => "0".into(),
            Some(variable) => format!("`{reg}` (`{}`)", variable.name),
            None => format!("`{reg}`"),
        }
    };
    let address = match inst.imm {
        Imm::Int(0) => format!("the address in {}", named(1)),
        Imm::Int(offset) => format!(
            "{} {} {}",
            named(1),
            if offset < 0 { '−' } else { '+' },
            offset.unsigned_abs()
        ),
        _ => format!("`{imm}`"),
    };
    let number = if let Imm::Int(_) | Imm::Line = inst.imm {
        imm.clone()
    } else {
        format!("`{imm}`")
    };
    let holes = [
        ("{rd}", named(0)),
        ("{rs1}", named(1)),
        ("{rs2}", named(2)),
        ("{address}", address),
    ];
    let holes = holes
        .into_iter()
        .chain([("{imm}", number.clone()), ("{target}", number)]);
    let mut sentences = vec![
        holes.fold(inst.op.meaning().to_owned(), |text, (hole, with)| {
            text.replace(hole, &with)
        }),
    ];
    if inst.op.is_word_sized() && inst.op != Opcode::SextW {
        sentences.push("It works on the low 32 bits, and sign-extends the result to 64".into());
    }
    if inst.op.format() == Format::Truncating {
        sentences.push(
            "`rtz` rounds toward zero, and a value out of range gives the nearest integer in range"
                .into(),
        );
    }
    sentences.extend(purpose(code, inst));
    let mut text = sentences.join(". ") + ".";
    if let Some(expansion) = expansion(inst, &imm) {
        text += &format!("\n\nA pseudo-instruction: the assembler writes {expansion}.");
    }
    text
}

/// What the instruction is for, where the frame or the calling convention tells.
fn purpose(code: &Code, inst: &Inst) -> Option<String> {
    let list = |regs: RegSet| {
        regs.iter()
            .map(|reg| format!("`{reg}`"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    Some(match (inst.op, inst.imm) {
        (Opcode::Addi, Imm::Int(bytes)) if [inst.rd, inst.rs1] == [Reg::SP; 2] => {
            format!(
                "This {} {} bytes of stack",
                if bytes < 0 { "takes" } else { "gives back" },
                bytes.unsigned_abs()
            )
        }
        (_, Imm::Passes(_, regs)) if regs.is_empty() => return None,
        (Opcode::Ret, Imm::Passes(_, regs)) => format!("The result is in {}", list(regs)),
        (_, Imm::Passes(_, regs)) => format!("It passes {}", list(regs)),
        (Opcode::Jr, Imm::Table(_)) => "The address came from the jump table of a `switch`".into(),
        _ => {
            let slot = &code.function.slots[code.slot_at(inst)?];
            let names: Vec<_> = slot
                .variables
                .iter()
                .map(|variable| format!("`{}`", variable.name))
                .collect();
            match slot.role {
                SlotRole::Saved(Reg::RA) => "That slot keeps the return address".into(),
                SlotRole::Saved(reg) => format!("That slot keeps the caller's value of `{reg}`"),
                SlotRole::Variadic => "The variadic arguments are gathered there".into(),
                SlotRole::Spill if names.is_empty() => "A temporary was spilled there".into(),
                SlotRole::Spill => format!("The allocator spilled {} there", names.join(" and ")),
                SlotRole::Incoming => format!(
                    "The caller put {} there",
                    names.first().map_or("an argument", |it| it)
                ),
                SlotRole::Local => format!("That is in {}", names.first()?),
            }
        }
    })
}

fn expansion(inst: &Inst, imm: &str) -> Option<String> {
    use Opcode::*;
    let &Inst {
        op, rd, rs1, rs2, ..
    } = inst;
    let relative = |temporary: Reg, second: &str| {
        format!(
            "`auipc {temporary}` and `{second}`, with the distance to `{imm}` split between them"
        )
    };
    let shortened = ", and the linker makes them one if it is near enough";
    if let Some(temporary) = inst.address_temporary() {
        return Some(relative(temporary, op.mnemonic()) + shortened);
    }
    Some(match op {
        _ if against_zero(inst).is_some() => format!("`{} {rs1}, {rs2}, {imm}`", op.mnemonic()),
        Li => match imm.parse::<i32>().ok().map(i64::from) {
            Some(value) if fits_immediate(value) => format!("`addi {rd}, zero, {value}`"),
            Some(value) => match split_immediate(value) {
                (high, 0) => format!("`lui {rd}, {:#x}`", high >> 12 & 0xf_ffff),
                (high, low) => format!(
                    "`lui {rd}, {:#x}` and then adds {low}",
                    high >> 12 & 0xf_ffff
                ),
            },
            None => "up to eight instructions that shift and add its parts".into(),
        },
        Lla => relative(rd, "addi") + shortened,
        La => format!(
            "`auipc {rd}` and a load in position-independent code, and otherwise the same as for `lla`"
        ),
        Call => relative(Reg::RA, "jalr") + shortened,
        Tail => relative(Reg::T1, "jr") + shortened,
        Jump => relative(rd, "jr") + shortened,
        Mv => format!("`addi {rd}, {rs1}, 0`"),
        Neg => format!("`sub {rd}, zero, {rs1}`"),
        Negw => format!("`subw {rd}, zero, {rs1}`"),
        Not => format!("`xori {rd}, {rs1}, -1`"),
        SextW => format!("`addiw {rd}, {rs1}, 0`"),
        Seqz => format!("`sltiu {rd}, {rs1}, 1`"),
        Snez => format!("`sltu {rd}, zero, {rs1}`"),
        FmvS => format!("`fsgnj.s {rd}, {rs1}, {rs1}`"),
        FmvD => format!("`fsgnj.d {rd}, {rs1}, {rs1}`"),
        FnegS => format!("`fsgnjn.s {rd}, {rs1}, {rs1}`"),
        FnegD => format!("`fsgnjn.d {rd}, {rs1}, {rs1}`"),
        J => format!("`jal zero, {imm}`"),
        Jr => format!("`jalr zero, 0({rs1})`"),
        Jalr => format!("`jalr ra, 0({rs1})`"),
        Ret => "`jalr zero, 0(ra)`".into(),
        _ => return None,
    })
}

/// The register's role in the calling convention, and the variables that it holds in `inst`.
pub fn describe_register(code: &Code, inst: &Inst, reg: Reg) -> String {
    let (letter, kind) = if reg.class() == Class::Int {
        ('x', "")
    } else {
        ('f', "floating-point ")
    };
    let number = reg.index() % 32;
    let role = match reg {
        Reg::ZERO => "always 0. What is written to it is lost".into(),
        Reg::RA => "the return address. Each call overwrites it, so a function that calls saves it first".into(),
        Reg::SP => "the stack pointer. The stack grows downward, and `sp` is a multiple of 16 at every call".into(),
        Reg::FP if code.function.has_frame_pointer => {
            "the frame pointer, since `sp` moves while this function runs. Callee-saved".into()
        }
        _ if RegSet::CALLEE_SAVED.contains(reg) => {
            format!(
                "a callee-saved {kind}register. It keeps its value across calls, so a function that uses it must restore it"
            )
        }
        _ if RegSet::ARGUMENTS.contains(reg) => {
            let ordinal = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"][number - 10];
            let result = [", and the result", ", and the second half of a result"].get(number - 10).unwrap_or(&"");
            format!("the {ordinal} {kind}argument{result}. Caller-saved: any call may change it")
        }
        _ => format!("a {kind}temporary. Caller-saved: any call may change it"),
    };
    let held = |position: usize| {
        let variable = code.function.variable(inst.virtuals[position])?;
        ([inst.rd, inst.rs1, inst.rs2][position] == reg).then_some(&variable.name)
    };
    let here = match (held(1).or(held(2)), held(0)) {
        (Some(read), Some(written)) if read != written => {
            format!("\n\nHere it holds `{read}`, and then `{written}`.")
        }
        (Some(name), _) => format!("\n\nHere it holds `{name}`."),
        (None, Some(name)) => format!("\n\nHere it receives `{name}`."),
        (None, None) => String::new(),
    };
    format!("`{reg}` ({letter}{number}): {role}.{here}")
}
