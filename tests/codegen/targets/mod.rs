//! The machines that `-march` and `-mabi` name, and the flags that change the code.
//!
//! The assembler gets the same `-march` as glassc, so it refuses an instruction that the machine
//! lacks.

mod board;
mod flags;
mod machines;

use crate::support::Folder;
use crate::support::qemu::Machine;

pub(super) const RV32I: Machine = Machine::bare_metal("rv32i", "-march=rv32i -mabi=ilp32");
pub(super) const RV32IMAC: Machine = Machine::bare_metal("rv32imac", "-march=rv32imac -mabi=ilp32");
pub(super) const RV32IMAFC: Machine =
    Machine::bare_metal("rv32imafc", "-march=rv32imafc -mabi=ilp32f");
pub(super) const RV64I: Machine = Machine::bare_metal("rv64i", "-march=rv64i -mabi=lp64");
pub(super) const RV64IMAC: Machine = Machine::bare_metal("rv64imac", "-march=rv64imac -mabi=lp64");
pub(super) const RV64IMAFC: Machine =
    Machine::bare_metal("rv64imafc", "-march=rv64imafc -mabi=lp64f");

// gcc has no libraries for these, so only the assembler hears of all their extensions.
pub(super) const RV32GC_SOFT: Machine = Machine::bare_metal(
    "rv32gc/ilp32",
    "-march=rv32imac -mabi=ilp32 -Wa,-march=rv32gc",
);
pub(super) const RV64GC_SINGLE: Machine = Machine::bare_metal(
    "rv64gc/lp64f",
    "-march=rv64imafc -mabi=lp64f -Wa,-march=rv64gc",
);
const RV32_BITS: Machine = Machine::bare_metal(
    "rv32im_zba_zbb",
    "-march=rv32im -mabi=ilp32 -Wa,-march=rv32im_zba_zbb",
);
const RV64_BITS: Machine = Machine::bare_metal(
    "rv64im_zba_zbb",
    "-march=rv64im -mabi=lp64 -Wa,-march=rv64im_zba_zbb",
);

/// Checks that a program prints the same at each level as it does when gcc compiles it. Both
/// compilers get `flags`.
fn check_against_gcc(machine: Machine, flags: &str, text: &str) {
    if !machine.is_installed() {
        return;
    }
    let folder = Folder::with(&[("a.c", text)]);
    let expected = machine
        .link_and_run(&folder, &format!("{flags} a.c"), "")
        .success();
    assert!(!expected.is_empty());

    for level in 0..=2 {
        let command = format!(
            "compile a.c -o a.s -O{level} --target {} {flags}",
            machine.target
        );
        folder.glassc(command.trim_end()).success();
        let output = machine.link_and_run(&folder, "a.s", "").success();
        assert_eq!(output, expected, "{command}");
    }
}

/// The lines of a file's assembly, with one space between words.
fn assembly(text: &str, flags: &str) -> Vec<String> {
    let folder = Folder::with(&[("a.c", text)]);
    let output = folder.glassc(&format!("compile a.c {flags}")).success();
    let tidy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    output.lines().map(tidy).collect()
}

/// The mnemonics of a file's instructions, with a space between them.
fn mnemonics(text: &str, flags: &str) -> String {
    let lines = assembly(text, flags);
    let first_words = lines.iter().filter_map(|line| line.split(' ').next());
    let is_mnemonic =
        |word: &&str| !word.is_empty() && !word.starts_with('.') && !word.ends_with(':');
    first_words
        .filter(is_mnemonic)
        .collect::<Vec<_>>()
        .join(" ")
}
