//! An instruction in words, from its text alone. A version that was saved for a diff has only text.

use crate::machine::{Format, Opcode};

/// What an instruction such as `addi a0, a1, 4` does, as Markdown. `None` for a label or a
/// directive.
pub fn describe_text(instruction: &str) -> Option<String> {
    let mut words = instruction
        .split([' ', ','])
        .filter(|word| !word.is_empty());
    let mnemonic = words.next()?;
    let mut operands: Vec<_> = words.collect();

    let op = Opcode::named(spell_out_zero(mnemonic, &mut operands))?;
    let holes = holes(op);
    if operands.len() < holes.len() {
        return None;
    }

    let mut sentence = op.meaning().to_owned();
    for (hole, operand) in holes.iter().zip(operands) {
        sentence = sentence.replace(hole, &format!("`{operand}`"));
    }
    Some(sentence + ".")
}

/// Turns `beqz a0, L` into `beq a0, zero, L`, and `bgtz a0, L` into `blt zero, a0, L`. Returns the
/// mnemonic, which stays as it is for other instructions.
fn spell_out_zero<'a>(mnemonic: &'a str, operands: &mut Vec<&str>) -> &'a str {
    let (full_mnemonic, zero_position) = match mnemonic {
        "beqz" => ("beq", 1),
        "bnez" => ("bne", 1),
        "bltz" => ("blt", 1),
        "bgez" => ("bge", 1),
        "bgtz" => ("blt", 0),
        "blez" => ("bge", 0),
        _ => return mnemonic,
    };

    operands.insert(operands.len().min(zero_position), "zero");
    full_mnemonic
}

/// The hole in [`Opcode::meaning`] that each written operand fills.
fn holes(op: Opcode) -> &'static [&'static str] {
    match op.format() {
        Format::Constant => &["{rd}", "{imm}"],
        Format::Unary | Format::Truncating => &["{rd}", "{rs1}"],
        Format::Binary => &["{rd}", "{rs1}", "{rs2}"],
        Format::Immediate => &["{rd}", "{rs1}", "{imm}"],
        Format::Load => &["{rd}", "{address}"],
        Format::Store => &["{rs2}", "{address}"],
        Format::Branch => &["{rs1}", "{rs2}", "{target}"],
        Format::Target if op == Opcode::Jump => &["{target}", "{rd}"],
        Format::Target => &["{target}"],
        Format::Register => &["{rs1}"],
        Format::Bare => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_fill_the_meaning() {
        for (instruction, meaning) in [
            ("    addi    a0, a1, 4", Some("`a0` = `a1` + `4`.")),
            (
                "sd ra, 8(sp)",
                Some("Stores the 64 bits of `ra` at `8(sp)`."),
            ),
            (
                "blez a0, .L1",
                Some("Goes to `.L1` if `zero` ≥ `a0`, signed."),
            ),
            ("addi a0", None),
            (".Lf.B1:", None),
        ] {
            assert_eq!(describe_text(instruction).as_deref(), meaning);
        }
    }
}
