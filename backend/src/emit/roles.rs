//! A register in words, as Markdown. For `a2`:
//!
//! > `a2` (x12): the third argument. Caller-saved: any call may change it.

use smol_str::SmolStr;

use crate::codegen::Code;
use crate::machine::{Class, Inst, Reg, RegSet};

const REGISTERS_IN_A_CLASS: usize = 32;
const ORDINALS: [&str; 8] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth",
];
const CALLER_SAVED: &str = "Caller-saved: any call may change it";

/// The register's role in the calling convention, and the variables that it holds in `inst`.
pub fn describe_register(code: &Code, inst: &Inst, reg: Reg) -> String {
    let mut text = if reg == Reg::FP && code.function.has_frame_pointer {
        let role = "the frame pointer, since `sp` moves while this function runs. Callee-saved";
        titled(reg, role)
    } else {
        describe_role(reg)
    };

    if let Some(contents) = contents(code, inst, reg) {
        text += "\n\n";
        text += &contents;
    }
    text
}

/// The register's role in the calling convention.
pub fn describe_role(reg: Reg) -> String {
    match special_role(reg) {
        Some(role) => titled(reg, role),
        None => titled(reg, &general_role(reg)),
    }
}

fn titled(reg: Reg, role: &str) -> String {
    let letter = match reg.class() {
        Class::Int => 'x',
        Class::Float => 'f',
    };
    let number = reg.index() % REGISTERS_IN_A_CLASS;
    format!("`{reg}` ({letter}{number}): {role}.")
}

fn special_role(reg: Reg) -> Option<&'static str> {
    Some(match reg.name() {
        "zero" => "always 0. What is written to it is lost",
        "ra" => {
            "the return address. Each call overwrites it, so a function that calls saves it first"
        }
        "sp" => {
            "the stack pointer. The stack grows downward, \
             and `sp` is a multiple of 16 at every call"
        }
        "gp" => "the global pointer. The start-up code sets it, and no function changes it",
        "tp" => "the thread pointer. It leads to the variables of this thread",
        _ => return None,
    })
}

fn general_role(reg: Reg) -> String {
    let kind = match reg.class() {
        Class::Int => "",
        Class::Float => "floating-point ",
    };

    if RegSet::CALLEE_SAVED.contains(reg) {
        return format!(
            "a callee-saved {kind}register. It keeps its value across calls, \
             so a function that uses it must restore it"
        );
    }
    if !RegSet::ARGUMENTS.contains(reg) {
        return format!("a {kind}temporary. {CALLER_SAVED}");
    }

    let position = reg.index() - Reg::argument(reg.class(), 0).index();
    let ordinal = ORDINALS[position];
    let result = match position {
        0 => ", and the result",
        1 => ", and the second half of a result",
        _ => "",
    };
    format!("the {ordinal} {kind}argument{result}. {CALLER_SAVED}")
}

/// A sentence on the variables that `inst` reads from the register and writes to it.
fn contents(code: &Code, inst: &Inst, reg: Reg) -> Option<String> {
    let variable_in = |operand: Reg, virtual_reg: Reg| -> Option<&SmolStr> {
        if operand != reg {
            return None;
        }
        Some(&code.function.variable(virtual_reg)?.name)
    };

    let [virtual_rd, virtual_rs1, virtual_rs2] = inst.virtuals;
    let read = variable_in(inst.rs1, virtual_rs1).or(variable_in(inst.rs2, virtual_rs2));
    let written = variable_in(inst.rd, virtual_rd);

    match (read, written) {
        (Some(read), Some(written)) if read != written => {
            Some(format!("Here it holds `{read}`, and then `{written}`."))
        }
        (Some(read), _) => Some(format!("Here it holds `{read}`.")),
        (None, Some(written)) => Some(format!("Here it receives `{written}`.")),
        (None, None) => None,
    }
}
