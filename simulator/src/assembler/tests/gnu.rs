//! Compares the bytes with those of GNU as and ld.

use std::process::Command;

use fastrand::Rng;

use super::image;
use crate::assembler::assemble;
use crate::image::{Access, Image, Xlen};
use crate::isa::{self, FLOAT_REGISTER_NAMES, Form, INT_REGISTER_NAMES, Operand};

const TOOLS: &str = "riscv64-linux-gnu-";
const EXTENSIONS: &str = "gh_zicbom_zicboz_zihintpause_zba_zbb_svinval";

/// The code and the variables, or `None` if the tools are missing.
fn by_gnu(text: &str, xlen: Xlen) -> Option<[Vec<u8>; 2]> {
    if Command::new(format!("{TOOLS}as"))
        .arg("--version")
        .output()
        .is_err()
    {
        assert!(
            std::env::var_os("GLASSC_REQUIRE_TOOLS").is_none(),
            "{TOOLS}as is missing"
        );
        eprintln!("skipped: {TOOLS}as is missing");
        return None;
    }

    let folder = tempfile::tempdir().unwrap();
    let run = |tool: &str, arguments: &str| {
        let mut command = Command::new(format!("{TOOLS}{tool}"));
        let output = command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    };

    let (bits, code, data) = (xlen.bits(), Image::TEXT_START, Image::DATA_START);
    std::fs::write(folder.path().join("a.s"), text).unwrap();
    run(
        "as",
        &format!("-march=rv{bits}{EXTENSIONS} -mno-relax -fno-pic a.s -o a.o"),
    );
    run(
        "ld",
        &format!("-melf{bits}lriscv --no-relax -Ttext={code:x} -Tdata={data:x} a.o -o a"),
    );

    Some([".text", ".data"].map(|section| {
        run("objcopy", &format!("-O binary -j {section} a bytes"));
        std::fs::read(folder.path().join("bytes")).unwrap()
    }))
}

fn assert_same_as_gnu(text: &str, xlen: Xlen) {
    let Some(expected) = by_gnu(text, xlen) else {
        return;
    };
    let image = image(text, xlen);

    for (access, expected) in [Access::Execute, Access::Write].into_iter().zip(expected) {
        let segment = image
            .segments
            .iter()
            .find(|segment| segment.access == access);
        let (start, mut bytes) =
            segment.map_or((0, Vec::new()), |it| (it.address, it.bytes.clone()));
        bytes.resize(segment.map_or(0, |segment| segment.size as usize), 0);

        for (address, (ours, theirs)) in (start..)
            .step_by(4)
            .zip(bytes.chunks(4).zip(expected.chunks(4)))
        {
            let line = || text.lines().nth(image.place_of(address)?.line as usize);
            assert_eq!(ours, theirs, "at {address:#x}: {:?}", line());
        }
        assert_eq!(bytes.len(), expected.len());
    }
}

fn random_operand(operand: Operand, xlen: Xlen, rng: &mut Rng) -> String {
    let range = operand.range(xlen);
    let number = [
        *range.start(),
        *range.end(),
        rng.i64(range.clone()),
        rng.i64(range),
    ][rng.usize(..4)];
    let mut register = |names: [&str; 32], letter| match rng.bool() {
        true => names[number as usize].to_owned(),
        false => format!("{letter}{number}"),
    };

    match operand {
        Operand::Base => format!("({})", register(INT_REGISTER_NAMES, 'x')),
        _ if operand.is_int_register() => register(INT_REGISTER_NAMES, 'x'),
        _ if operand.is_float_register() => register(FLOAT_REGISTER_NAMES, 'f'),
        Operand::BranchTarget | Operand::JumpTarget => format!(".{:+}", number & !1),
        Operand::Rounding => ["", "rne", "rtz", "rdn", "rup", "rmm", "dyn"][rng.usize(..7)].into(),
        Operand::Predecessors | Operand::Successors => {
            ["r", "w", "rw", "io", "iorw", "ow"][rng.usize(..6)].into()
        }
        Operand::ZeroOffset | Operand::UnusedRounding | Operand::TprelAdd => String::new(),
        _ => number.to_string(),
    }
}

fn is_of_gnu(form: &Form) -> bool {
    let is_of_rars = form.mnemonic == "b" || form.operands == [Operand::Rs1, Operand::Csr];
    !is_of_rars && !form.mnemonic.starts_with("c.")
}

#[test]
fn every_form_with_random_operands() {
    let mut rng = Rng::with_seed(1);
    for xlen in [Xlen::Rv32, Xlen::Rv64] {
        let mut text = String::new();
        for form in isa::all_forms().filter(|form| form.exists_on(xlen) && is_of_gnu(form)) {
            let is_atomic = isa::forms_of(&format!("{}.aq", form.mnemonic)).1 != 0;
            for ending in ["", ".aq", ".rl", ".aqrl"].repeat(8) {
                let mnemonic = [form.mnemonic, if is_atomic { ending } else { "" }].concat();
                text += &Operand::join(&mnemonic, form.operands, |operand| {
                    random_operand(operand, xlen, &mut rng)
                });
                text += "\n";
            }
        }
        assert_same_as_gnu(&text, xlen);
    }
}

#[test]
fn the_disassembly_of_a_random_word_assembles_to_that_word() {
    let mut rng = Rng::with_seed(2);
    for xlen in [Xlen::Rv32, Xlen::Rv64] {
        let mut instructions = 0;
        for word in std::iter::repeat_with(|| rng.u32(..) | 3).take(20_000) {
            let Some(decoded) = isa::decode(word, xlen) else {
                continue;
            };
            let text = decoded.text(|distance| distance.to_string());
            assert_eq!(assemble(&text, xlen).instructions[0].word, word, "{text}");
            instructions += 1;
        }
        assert!(instructions > 2000);
    }
}

#[test]
fn the_numbers_of_the_csrs() {
    let words = (0..4096).map(|number| isa::encode("csrrw", &[1, number, 1]));
    let lines = words.map(|word| isa::disassemble(word, 0, Xlen::Rv32).unwrap() + "\n");
    assert_same_as_gnu(&lines.collect::<String>(), Xlen::Rv32);
}

#[test]
fn li_of_random_numbers() {
    let mut rng = Rng::with_seed(3);
    for xlen in [Xlen::Rv32, Xlen::Rv64] {
        let mut line = || {
            let number = (rng.i64(..) >> rng.u32(..64) << rng.u32(..64))
                .wrapping_add(rng.i64(-1..=1) * rng.i64(2047..=2049));
            match xlen {
                Xlen::Rv32 => format!("li a0, {:#x}\n", number as u32),
                Xlen::Rv64 => format!("li a0, {number}\n"),
            }
        };
        assert_same_as_gnu(&(0..3000).map(|_| line()).collect::<String>(), xlen);
    }
}

#[test]
fn random_expressions() {
    fn expression(rng: &mut Rng, depth: u32) -> String {
        let operators = [
            "*", "|", "&", "^", "+", "-", "==", "!=", "<", "<=", ">", ">=", "&&", "||",
        ];
        match if depth == 0 { 0 } else { rng.u32(..7) } {
            0 => rng.u32(..20).to_string(),
            1 => format!(
                "{}({})",
                ["-", "~", "!"][rng.usize(..3)],
                expression(rng, depth - 1)
            ),
            2 => format!(
                "{} {} {}",
                expression(rng, depth - 1),
                ["/", "%", "<<", ">>"][rng.usize(..4)],
                rng.u32(1..9)
            ),
            _ => format!(
                "{} {} {}",
                expression(rng, depth - 1),
                operators[rng.usize(..operators.len())],
                expression(rng, depth - 1)
            ),
        }
    }

    let mut rng = Rng::with_seed(4);
    let lines: String = (0..2000)
        .map(|_| format!(".quad {}\n", expression(&mut rng, 3)))
        .collect();
    assert_same_as_gnu(&format!(".data\n{lines}"), Xlen::Rv64);
}

#[test]
fn branches_at_the_edge_of_their_reach() {
    let mut text = String::new();
    for gap in [4084, 4088, 4096, 4100] {
        text += &format!("1: bltu a0, a1, 2f\n.zero {gap}\n2: bgez a0, 1b\n");
    }
    assert_same_as_gnu(&text, Xlen::Rv64);
}

#[test]
fn directives_macros_and_relocations() {
    for xlen in [Xlen::Rv32, Xlen::Rv64] {
        assert_same_as_gnu(include_str!("everything.s"), xlen);
    }
}
