//! The machine instructions: RV32 and RV64 with IMAFD, Zicsr, Zifencei, Zba and Zbb, and the
//! privileged ones.

use super::Form;
use super::Operand::{self, *};
use crate::image::Xlen;

/// Instructions with the same operands. Each has its mnemonic and its fixed bits.
struct Group {
    only: Option<Xlen>,
    operands: &'static [Operand],
    members: &'static [(&'static str, u32)],
}

const BOTH: Option<Xlen> = None;
const RV32: Option<Xlen> = Some(Xlen::Rv32);
const RV64: Option<Xlen> = Some(Xlen::Rv64);

pub(super) fn forms() -> impl Iterator<Item = Form> {
    GROUPS.iter().flat_map(|group| {
        group.members.iter().map(|&(mnemonic, bits)| Form {
            mnemonic,
            operands: group.operands,
            bits,
            only: group.only,
        })
    })
}

const GROUPS: &[Group] = &[
    // I: the base
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("add", 0x0000_0033),
            ("sub", 0x4000_0033),
            ("sll", 0x0000_1033),
            ("slt", 0x0000_2033),
            ("sltu", 0x0000_3033),
            ("xor", 0x0000_4033),
            ("srl", 0x0000_5033),
            ("sra", 0x4000_5033),
            ("or", 0x0000_6033),
            ("and", 0x0000_7033),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("addw", 0x0000_003b),
            ("subw", 0x4000_003b),
            ("sllw", 0x0000_103b),
            ("srlw", 0x0000_503b),
            ("sraw", 0x4000_503b),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Imm12],
        members: &[
            ("addi", 0x0000_0013),
            ("slti", 0x0000_2013),
            ("sltiu", 0x0000_3013),
            ("xori", 0x0000_4013),
            ("ori", 0x0000_6013),
            ("andi", 0x0000_7013),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, Imm12],
        members: &[("addiw", 0x0000_001b)],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Shift],
        members: &[
            ("slli", 0x0000_1013),
            ("srli", 0x0000_5013),
            ("srai", 0x4000_5013),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, WordShift],
        members: &[
            ("slliw", 0x0000_101b),
            ("srliw", 0x0000_501b),
            ("sraiw", 0x4000_501b),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Imm20],
        members: &[("lui", 0x0000_0037), ("auipc", 0x0000_0017)],
    },
    Group {
        only: BOTH,
        operands: &[Rd, LoadOffset, Base],
        members: &[
            ("lb", 0x0000_0003),
            ("lh", 0x0000_1003),
            ("lw", 0x0000_2003),
            ("lbu", 0x0000_4003),
            ("lhu", 0x0000_5003),
            ("jalr", 0x0000_0067),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, LoadOffset, Base],
        members: &[("ld", 0x0000_3003), ("lwu", 0x0000_6003)],
    },
    Group {
        only: BOTH,
        operands: &[Rs2, StoreOffset, Base],
        members: &[
            ("sb", 0x0000_0023),
            ("sh", 0x0000_1023),
            ("sw", 0x0000_2023),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rs2, StoreOffset, Base],
        members: &[("sd", 0x0000_3023)],
    },
    Group {
        only: BOTH,
        operands: &[Rs1, Rs2, BranchTarget],
        members: &[
            ("beq", 0x0000_0063),
            ("bne", 0x0000_1063),
            ("blt", 0x0000_4063),
            ("bge", 0x0000_5063),
            ("bltu", 0x0000_6063),
            ("bgeu", 0x0000_7063),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, JumpTarget],
        members: &[("jal", 0x0000_006f)],
    },
    Group {
        only: BOTH,
        operands: &[Predecessors, Successors],
        members: &[("fence", 0x0000_000f)],
    },
    Group {
        only: BOTH,
        operands: &[],
        members: &[
            ("ecall", 0x0000_0073),
            ("ebreak", 0x0010_0073),
            ("fence.tso", 0x8330_000f),
            ("fence.i", 0x0000_100f),
        ],
    },
    // Zicsr: control and status registers
    Group {
        only: BOTH,
        operands: &[Rd, Csr, Rs1],
        members: &[
            ("csrrw", 0x0000_1073),
            ("csrrs", 0x0000_2073),
            ("csrrc", 0x0000_3073),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Csr, CsrImm],
        members: &[
            ("csrrwi", 0x0000_5073),
            ("csrrsi", 0x0000_6073),
            ("csrrci", 0x0000_7073),
        ],
    },
    // M: multiplication and division
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("mul", 0x0200_0033),
            ("mulh", 0x0200_1033),
            ("mulhsu", 0x0200_2033),
            ("mulhu", 0x0200_3033),
            ("div", 0x0200_4033),
            ("divu", 0x0200_5033),
            ("rem", 0x0200_6033),
            ("remu", 0x0200_7033),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("mulw", 0x0200_003b),
            ("divw", 0x0200_403b),
            ("divuw", 0x0200_503b),
            ("remw", 0x0200_603b),
            ("remuw", 0x0200_703b),
        ],
    },
    // A: atomic operations
    Group {
        only: BOTH,
        operands: &[Rd, ZeroOffset, Base],
        members: &[("lr.w", 0x1000_202f)],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Rs2, ZeroOffset, Base],
        members: &[
            ("sc.w", 0x1800_202f),
            ("amoswap.w", 0x0800_202f),
            ("amoadd.w", 0x0000_202f),
            ("amoxor.w", 0x2000_202f),
            ("amoand.w", 0x6000_202f),
            ("amoor.w", 0x4000_202f),
            ("amomin.w", 0x8000_202f),
            ("amomax.w", 0xa000_202f),
            ("amominu.w", 0xc000_202f),
            ("amomaxu.w", 0xe000_202f),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, ZeroOffset, Base],
        members: &[("lr.d", 0x1000_302f)],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs2, ZeroOffset, Base],
        members: &[
            ("sc.d", 0x1800_302f),
            ("amoswap.d", 0x0800_302f),
            ("amoadd.d", 0x0000_302f),
            ("amoxor.d", 0x2000_302f),
            ("amoand.d", 0x6000_302f),
            ("amoor.d", 0x4000_302f),
            ("amomin.d", 0x8000_302f),
            ("amomax.d", 0xa000_302f),
            ("amominu.d", 0xc000_302f),
            ("amomaxu.d", 0xe000_302f),
        ],
    },
    // F and D: floating point
    Group {
        only: BOTH,
        operands: &[Fd, LoadOffset, Base],
        members: &[("flw", 0x0000_2007), ("fld", 0x0000_3007)],
    },
    Group {
        only: BOTH,
        operands: &[Fs2, StoreOffset, Base],
        members: &[("fsw", 0x0000_2027), ("fsd", 0x0000_3027)],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Fs1, Fs2, Fs3, Rounding],
        members: &[
            ("fmadd.s", 0x0000_0043),
            ("fmadd.d", 0x0200_0043),
            ("fmsub.s", 0x0000_0047),
            ("fmsub.d", 0x0200_0047),
            ("fnmsub.s", 0x0000_004b),
            ("fnmsub.d", 0x0200_004b),
            ("fnmadd.s", 0x0000_004f),
            ("fnmadd.d", 0x0200_004f),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Fs1, Fs2, Rounding],
        members: &[
            ("fadd.s", 0x0000_0053),
            ("fadd.d", 0x0200_0053),
            ("fsub.s", 0x0800_0053),
            ("fsub.d", 0x0a00_0053),
            ("fmul.s", 0x1000_0053),
            ("fmul.d", 0x1200_0053),
            ("fdiv.s", 0x1800_0053),
            ("fdiv.d", 0x1a00_0053),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Fs1, Rounding],
        members: &[
            ("fsqrt.s", 0x5800_0053),
            ("fsqrt.d", 0x5a00_0053),
            ("fcvt.s.d", 0x4010_0053),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Fs1, UnusedRounding],
        members: &[("fcvt.d.s", 0x4200_0053)],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Fs1, Fs2],
        members: &[
            ("fsgnj.s", 0x2000_0053),
            ("fsgnj.d", 0x2200_0053),
            ("fsgnjn.s", 0x2000_1053),
            ("fsgnjn.d", 0x2200_1053),
            ("fsgnjx.s", 0x2000_2053),
            ("fsgnjx.d", 0x2200_2053),
            ("fmin.s", 0x2800_0053),
            ("fmin.d", 0x2a00_0053),
            ("fmax.s", 0x2800_1053),
            ("fmax.d", 0x2a00_1053),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Fs1, Fs2],
        members: &[
            ("feq.s", 0xa000_2053),
            ("feq.d", 0xa200_2053),
            ("flt.s", 0xa000_1053),
            ("flt.d", 0xa200_1053),
            ("fle.s", 0xa000_0053),
            ("fle.d", 0xa200_0053),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Fs1, Rounding],
        members: &[
            ("fcvt.w.s", 0xc000_0053),
            ("fcvt.w.d", 0xc200_0053),
            ("fcvt.wu.s", 0xc010_0053),
            ("fcvt.wu.d", 0xc210_0053),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Fs1, Rounding],
        members: &[
            ("fcvt.l.s", 0xc020_0053),
            ("fcvt.l.d", 0xc220_0053),
            ("fcvt.lu.s", 0xc030_0053),
            ("fcvt.lu.d", 0xc230_0053),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Rs1, Rounding],
        members: &[("fcvt.s.w", 0xd000_0053), ("fcvt.s.wu", 0xd010_0053)],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Rs1, UnusedRounding],
        members: &[("fcvt.d.w", 0xd200_0053), ("fcvt.d.wu", 0xd210_0053)],
    },
    Group {
        only: RV64,
        operands: &[Fd, Rs1, Rounding],
        members: &[
            ("fcvt.s.l", 0xd020_0053),
            ("fcvt.d.l", 0xd220_0053),
            ("fcvt.s.lu", 0xd030_0053),
            ("fcvt.d.lu", 0xd230_0053),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Fs1],
        members: &[
            ("fclass.s", 0xe000_1053),
            ("fclass.d", 0xe200_1053),
            ("fmv.x.w", 0xe000_0053),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Fs1],
        members: &[("fmv.x.d", 0xe200_0053)],
    },
    Group {
        only: BOTH,
        operands: &[Fd, Rs1],
        members: &[("fmv.w.x", 0xf000_0053)],
    },
    Group {
        only: RV64,
        operands: &[Fd, Rs1],
        members: &[("fmv.d.x", 0xf200_0053)],
    },
    // Zba: addresses
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("sh1add", 0x2000_2033),
            ("sh2add", 0x2000_4033),
            ("sh3add", 0x2000_6033),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("add.uw", 0x0800_003b),
            ("sh1add.uw", 0x2000_203b),
            ("sh2add.uw", 0x2000_403b),
            ("sh3add.uw", 0x2000_603b),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, Shift],
        members: &[("slli.uw", 0x0800_101b)],
    },
    // Zbb: bit manipulation
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Rs2],
        members: &[
            ("andn", 0x4000_7033),
            ("orn", 0x4000_6033),
            ("xnor", 0x4000_4033),
            ("min", 0x0a00_4033),
            ("minu", 0x0a00_5033),
            ("max", 0x0a00_6033),
            ("maxu", 0x0a00_7033),
            ("rol", 0x6000_1033),
            ("ror", 0x6000_5033),
        ],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, Rs2],
        members: &[("rolw", 0x6000_103b), ("rorw", 0x6000_503b)],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Rs1, Shift],
        members: &[("rori", 0x6000_5013)],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1, WordShift],
        members: &[("roriw", 0x6000_501b)],
    },
    Group {
        only: BOTH,
        operands: &[Rd, Rs1],
        members: &[
            ("clz", 0x6000_1013),
            ("ctz", 0x6010_1013),
            ("cpop", 0x6020_1013),
            ("sext.b", 0x6040_1013),
            ("sext.h", 0x6050_1013),
            ("orc.b", 0x2870_5013),
        ],
    },
    Group {
        only: RV32,
        operands: &[Rd, Rs1],
        members: &[("zext.h", 0x0800_4033), ("rev8", 0x6980_5013)],
    },
    Group {
        only: RV64,
        operands: &[Rd, Rs1],
        members: &[
            ("zext.h", 0x0800_403b),
            ("rev8", 0x6b80_5013),
            ("clzw", 0x6000_101b),
            ("ctzw", 0x6010_101b),
            ("cpopw", 0x6020_101b),
        ],
    },
    // What only a kernel runs
    Group {
        only: BOTH,
        operands: &[],
        members: &[
            ("uret", 0x0020_0073),
            ("sret", 0x1020_0073),
            ("mret", 0x3020_0073),
            ("dret", 0x7b20_0073),
            ("wfi", 0x1050_0073),
            ("sfence.w.inval", 0x1800_0073),
            ("sfence.inval.ir", 0x1810_0073),
        ],
    },
    Group {
        only: BOTH,
        operands: &[Rs1, Rs2],
        members: &[
            ("sfence.vma", 0x1200_0073),
            ("sinval.vma", 0x1600_0073),
            ("hfence.vvma", 0x2200_0073),
            ("hfence.gvma", 0x6200_0073),
        ],
    },
    Group {
        only: BOTH,
        operands: &[ZeroOffset, Base],
        members: &[
            ("cbo.inval", 0x0000_200f),
            ("cbo.clean", 0x0010_200f),
            ("cbo.flush", 0x0020_200f),
            ("cbo.zero", 0x0040_200f),
        ],
    },
];
