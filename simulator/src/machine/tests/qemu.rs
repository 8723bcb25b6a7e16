//! Runs random instructions on random operands, here and under QEMU, and compares all results.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;

use super::Run;
use crate::image::Xlen;

/// Each has the operands of its instructions, and then their mnemonics. A case finds its operands
/// in `t0`, `t1` and `ft0` to `ft2`, and leaves its result in `t2`, `ft3` or the memory at `s1`.
/// `?` is a precision, `#` a small number, `@` a shift's amount, and `~` a rounding mode.
const BOTH_WIDTHS: &[(&str, &str)] = &[
    ("t2, t0, t1", "add sub and or xor sll srl sra slt sltu"),
    ("t2, t0, t1", "mul mulh mulhsu mulhu div divu rem remu"),
    (
        "t2, t0, t1",
        "sh1add sh2add sh3add andn orn xnor max maxu min minu rol ror",
    ),
    ("t2, t0, #", "addi andi ori xori slti sltiu"),
    ("t2, t0, @", "slli srli srai rori"),
    ("t2, t0", "clz ctz cpop sext.b sext.h zext.h orc.b rev8"),
    ("t2, 0x81234", "lui"),
    ("t0, t1, 1f; li t2, 1; 1:", "beq bne blt bge bltu bgeu"),
    ("t2, 3(s1)", "lb lbu lh lhu lw"),
    ("t1, 2(s1)", "sb sh sw"),
    ("ft3, 0(s1)", "flw fld"),
    ("ft1, 0(s1)", "fsw fsd"),
    (
        "t2, t1, (s1)",
        "amoswap.w amoadd.w amoand.w amoor.w amoxor.w",
    ),
    ("t2, t1, (s1)", "amomin.w amomax.w amominu.w amomaxu.w sc.w"),
    ("t3, (s1); sc.w t2, t1, (s1)", "lr.w"),
    ("ft3, ft0, ft1, ~", "fadd.? fsub.? fmul.? fdiv.?"),
    ("ft3, ft0, ft1, ft2, ~", "fmadd.? fmsub.? fnmadd.? fnmsub.?"),
    ("ft3, ft0, ~", "fsqrt.? fcvt.s.d"),
    ("ft3, ft0", "fcvt.d.s"),
    ("ft3, ft0, ft1", "fsgnj.? fsgnjn.? fsgnjx.? fmin.? fmax.?"),
    ("t2, ft0, ft1", "feq.? flt.? fle.?"),
    ("t2, ft0, ~", "fcvt.w.? fcvt.wu.?"),
    ("t2, ft0", "fclass.? fmv.x.w"),
    ("ft3, t0, ~", "fcvt.s.w fcvt.s.wu"),
    ("ft3, t0", "fcvt.d.w fcvt.d.wu fmv.w.x"),
];

const ONLY_RV64: &[(&str, &str)] = &[
    (
        "t2, t0, t1",
        "addw subw sllw srlw sraw mulw divw divuw remw remuw",
    ),
    (
        "t2, t0, t1",
        "add.uw sh1add.uw sh2add.uw sh3add.uw rolw rorw",
    ),
    ("t2, t0, #", "addiw"),
    ("t2, t0, 13", "slliw srliw sraiw roriw"),
    ("t2, t0, @", "slli.uw"),
    ("t2, t0", "clzw ctzw cpopw"),
    ("t2, 0(s1)", "ld lwu"),
    ("t1, 0(s1)", "sd"),
    (
        "t2, t1, (s1)",
        "amoswap.d amoadd.d amoand.d amomin.d amomaxu.d",
    ),
    ("t2, ft0, ~", "fcvt.l.? fcvt.lu.?"),
    ("ft3, t0, ~", "fcvt.?.l fcvt.?.lu"),
    ("t2, ft0", "fmv.x.d"),
    ("ft3, t0", "fmv.d.x"),
];

/// Each case has a record of six doublewords. They hold the memory at `s1`, then five operands,
/// of which the first three are replaced by `t2`, `ft3` and `fcsr`.
const RECORD_BYTES: usize = 48;

struct Case {
    instruction: String,
    record: [u64; 6],
    fcsr: u8,
}

/// Numbers at the edges of the ranges are likely.
fn integer(random: &mut Rng) -> u64 {
    match random.u8(..4) {
        0 => random.u64(..),
        1 => (random.i64(..) >> random.u32(..64)) as u64,
        2 => random.i64(-2..3) as u64,
        _ => (u64::MAX << [31, 32, 63][random.usize(..3)]).wrapping_sub(random.u64(..2)),
    }
}

/// Zeros, infinities, NaNs, tiny and huge numbers, and sums that end in a tie are all likely.
fn float(random: &mut Rng, is_single: bool) -> u64 {
    let (exponent_bits, fraction_bits) = if is_single { (8, 23) } else { (11, 52) };
    let largest = (1_u64 << exponent_bits) - 1;
    let exponent = match random.u8(..8) {
        0 => random.u64(..2),
        1 => largest - random.u64(..2),
        2 => random.u64(..=largest),
        3 => largest / 2 + [23, 24, 30, 31, 32, 52, 53, 62, 63, 64][random.usize(..10)],
        _ => largest / 2 + random.u64(..4) - 2,
    };
    let fraction = match random.u8(..4) {
        0 => 0,
        1 => u64::MAX << random.u32(..64),
        2 => 1 << random.u32(..64),
        _ => random.u64(..),
    } >> (64 - fraction_bits);

    let bits = (u64::from(random.bool()) << exponent_bits | exponent) << fraction_bits | fraction;
    let is_boxed = is_single && random.u8(..30) > 0;
    if is_boxed {
        bits | u64::MAX << 32
    } else {
        bits
    }
}

fn case(random: &mut Rng, operands: &str, mnemonic: &str, xlen: Xlen) -> Case {
    let mnemonic = mnemonic.replace('?', if random.bool() { "s" } else { "d" });
    let modes = ["rne", "rtz", "rdn", "rup", "rmm", "dyn", "dyn", "rne"];
    let operands = operands
        .replace('#', &random.i32(-2048..2048).to_string())
        .replace('@', &random.u32(..xlen.bits()).to_string())
        .replace('~', modes[random.usize(..modes.len())]);

    let is_single = !mnemonic.ends_with(".d");
    let [memory, mut a, b] = [(); 3].map(|()| integer(random));
    if mnemonic == "ctzw" {
        // QEMU 7 counts on into the upper half, where the specification stops at 32.
        a |= 1 << 32;
    }
    let [x, y, z] = [(); 3].map(|()| float(random, is_single));
    Case {
        instruction: format!("{mnemonic} {operands}"),
        record: [memory, a, b, x, y, z],
        fcsr: random.u8(..5) << 5 | random.u8(..2),
    }
}

/// A program that never reads the flags takes a shorter way through float arithmetic.
fn program(cases: &[Case], xlen: Xlen, reads_flags: bool) -> String {
    let (load, store) = if xlen == Xlen::Rv64 {
        ("ld", "sd")
    } else {
        ("lw", "sw")
    };
    let mut code = String::from(".globl _start\n_start: la s1, records\n");
    let mut data = String::from(".data\n.balign 8\nrecords:\n");

    for Case {
        instruction,
        record,
        fcsr,
    } in cases
    {
        let (before, after) = if reads_flags {
            (
                format!("li t3, {fcsr}; fscsr t3"),
                "frcsr t3; sw t3, 24(s1)",
            )
        } else {
            (format!("fsrmi {}", fcsr >> 5), "")
        };
        code += &format!(
            "{load} t0, 8(s1); {load} t1, 16(s1); li t2, 0
            fld ft0, 24(s1); fld ft1, 32(s1); fld ft2, 40(s1); fld ft3, 0(s1)
            {before}; {instruction}; {after}
            {store} t2, 8(s1); fsd ft3, 16(s1); addi s1, s1, {RECORD_BYTES}\n"
        );
        writeln!(
            data,
            ".dword {}",
            record.map(|it| format!("{it:#x}")).join(", ")
        )
        .unwrap();
    }

    let size = cases.len() * RECORD_BYTES;
    format!(
        "{code}li a0, 1; la a1, records; li a2, {size}; li a7, 64; ecall; li a0, 0; li a7, 93; ecall\n{data}"
    )
}

/// The program's output, or `None` if a tool is missing.
fn under_qemu(text: &str, xlen: Xlen) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.s"), text).unwrap();

    let bits = xlen.bits();
    let mut output = Vec::new();
    for command in [
        format!("riscv64-linux-gnu-as -march=rv{bits}g_zba_zbb -mno-relax -fno-pic a.s -o a.o"),
        format!("riscv64-linux-gnu-ld -m elf{bits}lriscv a.o -o a"),
        format!("qemu-riscv{bits} -cpu rv{bits},zba=true,zbb=true ./a"),
    ] {
        let (tool, arguments) = command.split_once(' ')?;
        let Ok(done) = Command::new(tool)
            .args(arguments.split(' '))
            .current_dir(&folder)
            .output()
        else {
            assert!(
                std::env::var_os("GLASSC_REQUIRE_TOOLS").is_none(),
                "{tool} is missing"
            );
            eprintln!("skipped: {tool} is missing");
            return None;
        };
        assert!(
            done.status.success(),
            "{}",
            String::from_utf8_lossy(&done.stderr)
        );
        output = done.stdout;
    }
    Some(output)
}

fn compare(seed: u64, xlen: Xlen, reads_flags: bool) {
    let mut random = Rng::with_seed(seed);
    let wide = if xlen == Xlen::Rv64 { ONLY_RV64 } else { &[] };

    let mut cases = Vec::new();
    for &(operands, mnemonics) in BOTH_WIDTHS.iter().chain(wide) {
        let count = if operands.contains('~') { 100 } else { 15 };
        for mnemonic in mnemonics.split(' ') {
            cases.extend((0..count).map(|_| case(&mut random, operands, mnemonic, xlen)));
        }
    }

    let text = program(&cases, xlen, reads_flags);
    let Some(expected) = under_qemu(&text, xlen) else {
        return;
    };
    assert_eq!(expected.len(), cases.len() * RECORD_BYTES);

    for is_careful in [false, true] {
        let mut run = Run {
            is_careful,
            ..Run::new(&text, xlen)
        };
        assert_eq!(run.finish(), Ok(0));
        assert_eq!(run.output.len(), expected.len());

        let records = run
            .output
            .chunks(RECORD_BYTES)
            .zip(expected.chunks(RECORD_BYTES));
        for (
            Case {
                instruction,
                record,
                fcsr,
            },
            (ours, theirs),
        ) in cases.iter().zip(records)
        {
            assert!(
                ours == theirs,
                "seed {seed}, {xlen:?}: {instruction} on {record:x?}, fcsr {fcsr:#x}\n{ours:02x?}\n{theirs:02x?}"
            );
        }
    }
}

#[test]
fn random_instructions_do_what_they_do_under_qemu() {
    let seeds = std::env::var("GLASSC_SEEDS").unwrap_or("0..1".into());
    let (first, end) = seeds.split_once("..").unwrap();

    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        compare(3 * seed, Xlen::Rv32, true);
        compare(3 * seed + 1, Xlen::Rv64, true);
        compare(3 * seed + 2, Xlen::Rv64, false);
    }
}
