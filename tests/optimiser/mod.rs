//! The optimiser does not change what programs do.
//!
//! - `stages` verifies and interprets a program after each pass.
//! - `generator` writes random SysY programs.
//! - `edges` compares random C loops with gcc's.
//!
//! The tests of single passes stand beside them, in `backend/src/opt`.

mod edges;
pub(crate) mod generator;
mod stages;

use glassc_hir::{Dialect, Target};

use crate::support::qemu::{RV32, RV64};
use crate::support::{Folder, repository, seeds};

/// What a random program reads.
const INPUT: &str = "12345";

#[test]
fn each_pass_keeps_what_random_programs_print() {
    for seed in seeds(0..8) {
        println!("seed {seed}");
        let target = [Target::Rv64, Target::Rv32][seed as usize % 2];
        stages::check(&generator::program(seed), Dialect::SysY, target, INPUT);
    }
}

#[test]
fn random_programs_print_the_same_at_every_level() {
    if !RV64.is_installed() || !RV32.is_installed() {
        return;
    }

    for seed in seeds(8..12) {
        let source = generator::program(seed);
        let folder = Folder::with(&[("random.sy", &source)]);
        let machine = [RV64, RV32][seed as usize % 2];

        let output_at = |level: &str| {
            let target = machine.target;
            let compile = format!("compile random.sy {level} --target {target} -o random.s");
            folder.glassc(&compile).success();

            let outcome = machine.link_and_run(&folder, "random.s sysy.c", INPUT);
            outcome.success()
        };

        let expected = output_at("-O0");
        for level in ["-O1", "-O2", "-O3", "-Os"] {
            assert_eq!(
                output_at(level),
                expected,
                "seed {seed} at {level}\n{source}"
            );
        }
    }
}

/// After each pass, the C program must print what it prints under `glassc run`.
fn check_c_program(path: &str, targets: &[Target], input: &str) {
    let source = std::fs::read_to_string(repository(path)).unwrap();
    let folder = Folder::with(&[("a.c", &source)]);

    for &target in targets {
        let run = match target {
            Target::Rv64 => "run a.c --target rv64",
            Target::Rv32 => "run a.c --target rv32",
        };
        let expected = folder.glassc_with_input(run, input).stdout;
        assert!(!expected.is_empty(), "{path} printed nothing");

        let output = stages::check(&source, Dialect::C, target, input);
        assert_eq!(output, expected, "{path} on {target:?}");
    }
}

const BOTH_TARGETS: &[Target] = &[Target::Rv64, Target::Rv32];

#[test]
fn each_pass_keeps_the_control_flow_of_c() {
    check_c_program("tests/programs/control.c", BOTH_TARGETS, "");
}

#[test]
fn each_pass_keeps_the_integers_of_c() {
    check_c_program("tests/programs/integers.c", BOTH_TARGETS, "");
}

/// rv32 has no `__int128`.
#[test]
fn each_pass_keeps_the_extensions_of_c() {
    check_c_program("tests/run/extensions.c", &[Target::Rv64], "");
}

#[test]
fn each_pass_keeps_calls_of_the_c_library() {
    let input = "12 0x1f -3.5e2 word rest of line\nsecond\n";
    check_c_program("tests/run/library.c", BOTH_TARGETS, input);
}

#[test]
fn each_pass_keeps_errno() {
    check_c_program("tests/run/edges.c", BOTH_TARGETS, "");
}

#[test]
fn each_pass_keeps_the_example_in_c() {
    let input = std::fs::read_to_string(repository("examples/words.in")).unwrap();
    check_c_program("examples/words.c", BOTH_TARGETS, &input);
}
