//! The real instructions that the assembler writes for a pseudo-instruction, as Markdown.
//! For `mv a0, a1`, that is `addi a0, a1, 0`.

use super::spelling::ZeroBranch;
use crate::machine::{Inst, Opcode, Reg, fits_immediate, split_immediate};

/// `None` for a real instruction. `imm` is the text of the operand that is not a register.
pub(super) fn expansion(inst: &Inst, imm: &str) -> Option<String> {
    use Opcode::*;
    let Inst {
        op, rd, rs1, rs2, ..
    } = *inst;

    if let Some(temporary) = inst.address_temporary() {
        return Some(relative_to_pc(temporary, op.mnemonic(), imm));
    }
    if ZeroBranch::of(inst).is_some() {
        return Some(format!("`{} {rs1}, {rs2}, {imm}`", op.mnemonic()));
    }

    Some(match op {
        Li => load_immediate(rd, imm),
        Lla => relative_to_pc(rd, "addi", imm),
        La => format!(
            "`auipc {rd}` and a load in position-independent code, \
             and otherwise the same as for `lla`"
        ),
        Call => relative_to_pc(Reg::RA, "jalr", imm),
        Tail => relative_to_pc(Reg::T1, "jr", imm),
        Jump => relative_to_pc(rd, "jr", imm),

        Mv => format!("`addi {rd}, {rs1}, 0`"),
        Neg => format!("`sub {rd}, zero, {rs1}`"),
        Negw => format!("`subw {rd}, zero, {rs1}`"),
        Not => format!("`xori {rd}, {rs1}, -1`"),
        SextW => format!("`addiw {rd}, {rs1}, 0`"),
        ZextW => format!("`add.uw {rd}, {rs1}, zero`"),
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

fn relative_to_pc(temporary: Reg, second: &str, symbol: &str) -> String {
    format!(
        "`auipc {temporary}` and `{second}`, with the distance to `{symbol}` split between them, \
         and the linker makes them one if it is near enough"
    )
}

fn load_immediate(rd: Reg, imm: &str) -> String {
    let Ok(value) = imm.parse::<i32>().map(i64::from) else {
        return "up to eight instructions that shift and add its parts".into();
    };
    if fits_immediate(value) {
        return format!("`addi {rd}, zero, {value}`");
    }

    // `lui` holds the 20 bits above the lowest 12.
    let (high, low) = split_immediate(value);
    let upper_bits = (high >> 12) & 0xf_ffff;
    if low == 0 {
        format!("`lui {rd}, {upper_bits:#x}`")
    } else {
        format!("`lui {rd}, {upper_bits:#x}` and then adds {low}")
    }
}

#[cfg(test)]
mod tests {
    use super::{Reg, load_immediate};

    #[test]
    fn a_constant_takes_more_instructions_as_it_grows() {
        for (constant, expansion) in [
            ("2047", "`addi ra, zero, 2047`"),
            ("2048", "`lui ra, 0x1` and then adds -2048"),
            ("-4096", "`lui ra, 0xfffff`"),
        ] {
            assert_eq!(load_immediate(Reg::RA, constant), expansion);
        }
    }
}
