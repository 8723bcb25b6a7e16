//! Compiled code gets the same from the library as the interpreter does, under each convention.

use crate::support::{Folder, Outcome, has_tools};

const PROGRAMS: [&str; 2] = [
    include_str!("../run/library.c"),
    include_str!("conventions.c"),
];

/// The output and the exit status.
fn result(folder: &Folder, command: &str) -> (String, Option<i32>) {
    let outcome = folder.glassc_with_input(command, "12 2.5 word\nline\n");
    assert!(
        !outcome.stderr.contains("error["),
        "{command}: {}",
        outcome.stderr
    );
    (outcome.stdout, outcome.status)
}

#[test]
fn our_own_code_runs_as_on_the_interpreter() {
    for program in PROGRAMS {
        let folder = Folder::with(&[("a.c", program)]);
        for target in ["rv64", "rv32", "rv32i", "rv64imafc"] {
            let simulated = result(&folder, &format!("run --cycles --target {target} a.c"));
            assert_eq!(
                simulated,
                result(&folder, &format!("run --target {target} a.c")),
                "{target}"
            );
        }
    }
}

#[test]
fn gccs_code_runs_as_ours_does_on_the_interpreter() {
    if !has_tools(&["riscv64-linux-gnu-gcc"]) {
        return;
    }

    for program in PROGRAMS {
        let folder = Folder::with(&[("a.c", program)]);
        let mut gcc = folder.command("riscv64-linux-gnu-gcc");
        Outcome::of(
            gcc.args(["-O2", "-w", "-fstack-protector-all", "-S", "a.c"]),
            b"",
        )
        .success();
        assert_eq!(result(&folder, "run a.s"), result(&folder, "run a.c"));
    }
}
