//! An instruction in words, from its text alone. That is all that is left of a version saved for a diff.

use crate::machine::{Format, Opcode};

/// What an instruction such as `addi a0, a1, 4` does, as Markdown. `None` for a label or a directive.
pub fn describe_text(instruction: &str) -> Option<String> {
    let mut words = instruction
        .split([' ', ','])
        .filter(|word| !word.is_empty());
    let mnemonic = words.next()?;
    let mut operands: Vec<_> = words.collect();

    // `beqz a0, L` is `beq a0, zero, L`, and `bgtz a0, L` is `blt zero, a0, L`.
    let (mnemonic, zero_at) = match mnemonic {
        "beqz" | "bnez" | "bltz" | "bgez" => (&mnemonic[..3], Some(1)),
        "bgtz" => ("blt", Some(0)),
        "blez" => ("bge", Some(0)),
        _ => (mnemonic, None),
    };
    if let Some(position) = zero_at {
        operands.insert(position.min(operands.len()), "zero");
    }

    let op = Opcode::named(mnemonic)?;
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
            (".Lf.1:", None),
        ] {
            assert_eq!(describe_text(instruction).as_deref(), meaning);
        }
    }
}
