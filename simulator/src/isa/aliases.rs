//! The pseudo-instructions that stand for one machine instruction, and the compressed mnemonics.
//!
//! An alias has the bits of its instruction. A field that it has no operand for is zero, unless
//! the alias fixes it. So `not rd, rs1` is `xori` with the immediate fixed at -1.

use super::Operand::{self, *};
use super::{Form, instructions};
use crate::image::Xlen;

#[derive(Clone, Copy)]
struct Alias {
    mnemonic: &'static str,
    instruction: &'static str,
    operands: &'static [Operand],
    fixed: Option<(Operand, i64)>,
    only: Option<Xlen>,
}

const fn alias(
    mnemonic: &'static str,
    instruction: &'static str,
    operands: &'static [Operand],
) -> Alias {
    Alias {
        mnemonic,
        instruction,
        operands,
        fixed: None,
        only: None,
    }
}

impl Alias {
    const fn with(mut self, field: Operand, value: i64) -> Self {
        self.fixed = Some((field, value));
        self
    }

    const fn on_rv32(mut self) -> Self {
        self.only = Some(Xlen::Rv32);
        self
    }

    fn form(&self) -> Form {
        let mut instructions = instructions::forms();
        let instruction = instructions
            .find(|form| form.mnemonic == self.instruction)
            .expect("an alias names an instruction");

        Form {
            mnemonic: self.mnemonic,
            operands: self.operands,
            bits: instruction.bits | self.fixed.map_or(0, |(field, value)| field.encode(value)),
            only: self.only.or(instruction.only),
        }
    }
}

/// Those that the disassembler prefers to their instructions. The first that fits wins.
pub(super) fn printed() -> impl Iterator<Item = Form> {
    PRINTED.iter().map(Alias::form)
}

pub(super) fn others() -> impl Iterator<Item = Form> {
    [OF_GNU, WITH_IMMEDIATES, OF_RARS, COMPRESSED]
        .into_iter()
        .flatten()
        .map(Alias::form)
}

const RA: i64 = 1;
const FFLAGS: i64 = 1;
const FRM: i64 = 2;
const FCSR: i64 = 3;

const PRINTED: &[Alias] = &[
    alias("nop", "addi", &[]),
    alias("li", "addi", &[Rd, Imm12]),
    alias("mv", "addi", &[Rd, Rs1]),
    alias("not", "xori", &[Rd, Rs1]).with(Imm12, -1),
    alias("neg", "sub", &[Rd, Rs2]),
    alias("negw", "subw", &[Rd, Rs2]),
    alias("sext.w", "addiw", &[Rd, Rs1]),
    alias("zext.w", "add.uw", &[Rd, Rs1]),
    alias("seqz", "sltiu", &[Rd, Rs1]).with(Imm12, 1),
    alias("snez", "sltu", &[Rd, Rs2]),
    alias("sltz", "slt", &[Rd, Rs1]),
    alias("sgtz", "slt", &[Rd, Rs2]),
    alias("beqz", "beq", &[Rs1, BranchTarget]),
    alias("bnez", "bne", &[Rs1, BranchTarget]),
    alias("bgez", "bge", &[Rs1, BranchTarget]),
    alias("bltz", "blt", &[Rs1, BranchTarget]),
    alias("blez", "bge", &[Rs2, BranchTarget]),
    alias("bgtz", "blt", &[Rs2, BranchTarget]),
    alias("j", "jal", &[JumpTarget]),
    alias("jal", "jal", &[JumpTarget]).with(Rd, RA),
    alias("ret", "jalr", &[]).with(Rs1, RA),
    alias("jr", "jalr", &[Rs1]),
    alias("jalr", "jalr", &[Rs1]).with(Rd, RA),
    alias("fmv.s", "fsgnj.s", &[Fd, Fs1Fs2]),
    alias("fmv.d", "fsgnj.d", &[Fd, Fs1Fs2]),
    alias("fneg.s", "fsgnjn.s", &[Fd, Fs1Fs2]),
    alias("fneg.d", "fsgnjn.d", &[Fd, Fs1Fs2]),
    alias("fabs.s", "fsgnjx.s", &[Fd, Fs1Fs2]),
    alias("fabs.d", "fsgnjx.d", &[Fd, Fs1Fs2]),
    alias("unimp", "csrrw", &[]).with(Csr, 0xc00),
    alias("csrr", "csrrs", &[Rd, Csr]),
    alias("csrw", "csrrw", &[Csr, Rs1]),
    alias("csrs", "csrrs", &[Csr, Rs1]),
    alias("csrc", "csrrc", &[Csr, Rs1]),
    alias("csrwi", "csrrwi", &[Csr, CsrImm]),
    alias("csrsi", "csrrsi", &[Csr, CsrImm]),
    alias("csrci", "csrrci", &[Csr, CsrImm]),
    // The two sets of a fence lie where an immediate would.
    alias("fence", "fence", &[]).with(Imm12, 0xff),
    alias("pause", "fence", &[]).with(Imm12, 0x10),
];

const OF_GNU: &[Alias] = &[
    alias("move", "addi", &[Rd, Rs1]),
    alias("zext.b", "andi", &[Rd, Rs1]).with(Imm12, 0xff),
    alias("add", "add", &[Rd, Rs1, Rs2, TprelAdd]),
    alias("sgt", "slt", &[Rd, Rs2, Rs1]),
    alias("sgtu", "sltu", &[Rd, Rs2, Rs1]),
    alias("bgt", "blt", &[Rs2, Rs1, BranchTarget]),
    alias("ble", "bge", &[Rs2, Rs1, BranchTarget]),
    alias("bgtu", "bltu", &[Rs2, Rs1, BranchTarget]),
    alias("bleu", "bgeu", &[Rs2, Rs1, BranchTarget]),
    alias("jr", "jalr", &[LoadOffset, Base]),
    alias("jr", "jalr", &[Rs1, Imm12]),
    alias("jalr", "jalr", &[LoadOffset, Base]).with(Rd, RA),
    alias("jalr", "jalr", &[Rd, Rs1]),
    alias("jalr", "jalr", &[Rd, Rs1, Imm12]),
    alias("jalr", "jalr", &[Rs1, Imm12]).with(Rd, RA),
    alias("scall", "ecall", &[]),
    alias("sbreak", "ebreak", &[]),
    alias("fgt.s", "flt.s", &[Rd, Fs2, Fs1]),
    alias("fgt.d", "flt.d", &[Rd, Fs2, Fs1]),
    alias("fge.s", "fle.s", &[Rd, Fs2, Fs1]),
    alias("fge.d", "fle.d", &[Rd, Fs2, Fs1]),
    alias("fmv.x.s", "fmv.x.w", &[Rd, Fs1]),
    alias("fmv.s.x", "fmv.w.x", &[Fd, Rs1]),
    alias("frflags", "csrrs", &[Rd]).with(Csr, FFLAGS),
    alias("frrm", "csrrs", &[Rd]).with(Csr, FRM),
    alias("frcsr", "csrrs", &[Rd]).with(Csr, FCSR),
    alias("frsr", "csrrs", &[Rd]).with(Csr, FCSR),
    alias("fsflags", "csrrw", &[Rs1]).with(Csr, FFLAGS),
    alias("fsflags", "csrrw", &[Rd, Rs1]).with(Csr, FFLAGS),
    alias("fsflagsi", "csrrwi", &[CsrImm]).with(Csr, FFLAGS),
    alias("fsflagsi", "csrrwi", &[Rd, CsrImm]).with(Csr, FFLAGS),
    alias("fsrm", "csrrw", &[Rs1]).with(Csr, FRM),
    alias("fsrm", "csrrw", &[Rd, Rs1]).with(Csr, FRM),
    alias("fsrmi", "csrrwi", &[CsrImm]).with(Csr, FRM),
    alias("fsrmi", "csrrwi", &[Rd, CsrImm]).with(Csr, FRM),
    alias("fscsr", "csrrw", &[Rs1]).with(Csr, FCSR),
    alias("fscsr", "csrrw", &[Rd, Rs1]).with(Csr, FCSR),
    alias("fssr", "csrrw", &[Rs1]).with(Csr, FCSR),
    alias("fssr", "csrrw", &[Rd, Rs1]).with(Csr, FCSR),
    alias("rdcycle", "csrrs", &[Rd]).with(Csr, 0xc00),
    alias("rdtime", "csrrs", &[Rd]).with(Csr, 0xc01),
    alias("rdinstret", "csrrs", &[Rd]).with(Csr, 0xc02),
    alias("rdcycleh", "csrrs", &[Rd]).with(Csr, 0xc80).on_rv32(),
    alias("rdtimeh", "csrrs", &[Rd]).with(Csr, 0xc81).on_rv32(),
    alias("rdinstreth", "csrrs", &[Rd])
        .with(Csr, 0xc82)
        .on_rv32(),
    alias("sfence.vma", "sfence.vma", &[]),
    alias("sfence.vma", "sfence.vma", &[Rs1]),
    alias("hfence.vvma", "hfence.vvma", &[]),
    alias("hfence.vvma", "hfence.vvma", &[Rs1]),
    alias("hfence.gvma", "hfence.gvma", &[]),
    alias("hfence.gvma", "hfence.gvma", &[Rs1]),
];

/// GNU as lets the `i` of a mnemonic be left out.
const WITH_IMMEDIATES: &[Alias] = &[
    alias("add", "addi", &[Rd, Rs1, Imm12]),
    alias("addw", "addiw", &[Rd, Rs1, Imm12]),
    alias("and", "andi", &[Rd, Rs1, Imm12]),
    alias("or", "ori", &[Rd, Rs1, Imm12]),
    alias("xor", "xori", &[Rd, Rs1, Imm12]),
    alias("slt", "slti", &[Rd, Rs1, Imm12]),
    alias("sltu", "sltiu", &[Rd, Rs1, Imm12]),
    alias("sll", "slli", &[Rd, Rs1, Shift]),
    alias("srl", "srli", &[Rd, Rs1, Shift]),
    alias("sra", "srai", &[Rd, Rs1, Shift]),
    alias("ror", "rori", &[Rd, Rs1, Shift]),
    alias("sllw", "slliw", &[Rd, Rs1, WordShift]),
    alias("srlw", "srliw", &[Rd, Rs1, WordShift]),
    alias("sraw", "sraiw", &[Rd, Rs1, WordShift]),
    alias("rorw", "roriw", &[Rd, Rs1, WordShift]),
    alias("csrw", "csrrwi", &[Csr, CsrImm]),
    alias("csrs", "csrrsi", &[Csr, CsrImm]),
    alias("csrc", "csrrci", &[Csr, CsrImm]),
    alias("csrrw", "csrrwi", &[Rd, Csr, CsrImm]),
    alias("csrrs", "csrrsi", &[Rd, Csr, CsrImm]),
    alias("csrrc", "csrrci", &[Rd, Csr, CsrImm]),
];

const OF_RARS: &[Alias] = &[
    alias("b", "jal", &[JumpTarget]),
    alias("csrw", "csrrw", &[Rs1, Csr]),
    alias("csrs", "csrrs", &[Rs1, Csr]),
    alias("csrc", "csrrc", &[Rs1, Csr]),
];

const COMPRESSED: &[Alias] = &[
    alias("c.nop", "addi", &[]),
    alias("c.li", "addi", &[Rd, Imm12]),
    alias("c.lui", "lui", &[Rd, Imm20]),
    alias("c.mv", "add", &[Rd, Rs2]),
    alias("c.addi", "addi", &[RdRs1, Imm12]),
    alias("c.addiw", "addiw", &[RdRs1, Imm12]),
    alias("c.addi16sp", "addi", &[RdRs1, Imm12]),
    alias("c.addi4spn", "addi", &[Rd, Rs1, Imm12]),
    alias("c.andi", "andi", &[RdRs1, Imm12]),
    alias("c.slli", "slli", &[RdRs1, Shift]),
    alias("c.srli", "srli", &[RdRs1, Shift]),
    alias("c.srai", "srai", &[RdRs1, Shift]),
    alias("c.add", "add", &[RdRs1, Rs2]),
    alias("c.addw", "addw", &[RdRs1, Rs2]),
    alias("c.sub", "sub", &[RdRs1, Rs2]),
    alias("c.subw", "subw", &[RdRs1, Rs2]),
    alias("c.and", "and", &[RdRs1, Rs2]),
    alias("c.or", "or", &[RdRs1, Rs2]),
    alias("c.xor", "xor", &[RdRs1, Rs2]),
    alias("c.lw", "lw", &[Rd, LoadOffset, Base]),
    alias("c.lwsp", "lw", &[Rd, LoadOffset, Base]),
    alias("c.ld", "ld", &[Rd, LoadOffset, Base]),
    alias("c.ldsp", "ld", &[Rd, LoadOffset, Base]),
    alias("c.flw", "flw", &[Fd, LoadOffset, Base]).on_rv32(),
    alias("c.flwsp", "flw", &[Fd, LoadOffset, Base]).on_rv32(),
    alias("c.fld", "fld", &[Fd, LoadOffset, Base]),
    alias("c.fldsp", "fld", &[Fd, LoadOffset, Base]),
    alias("c.sw", "sw", &[Rs2, StoreOffset, Base]),
    alias("c.swsp", "sw", &[Rs2, StoreOffset, Base]),
    alias("c.sd", "sd", &[Rs2, StoreOffset, Base]),
    alias("c.sdsp", "sd", &[Rs2, StoreOffset, Base]),
    alias("c.fsw", "fsw", &[Fs2, StoreOffset, Base]).on_rv32(),
    alias("c.fswsp", "fsw", &[Fs2, StoreOffset, Base]).on_rv32(),
    alias("c.fsd", "fsd", &[Fs2, StoreOffset, Base]),
    alias("c.fsdsp", "fsd", &[Fs2, StoreOffset, Base]),
    alias("c.beqz", "beq", &[Rs1, BranchTarget]),
    alias("c.bnez", "bne", &[Rs1, BranchTarget]),
    alias("c.j", "jal", &[JumpTarget]),
    alias("c.jal", "jal", &[JumpTarget]).with(Rd, RA).on_rv32(),
    alias("c.jr", "jalr", &[Rs1]),
    alias("c.jalr", "jalr", &[Rs1]).with(Rd, RA),
    alias("c.ebreak", "ebreak", &[]),
    alias("c.unimp", "csrrw", &[]).with(Csr, 0xc00),
];
