//! A `volatile` access is never merged, split, moved or dropped. Each program drives a device that
//! prints the accesses that really reach it.

use crate::support::qemu::{Machine, RV32, RV64};
use crate::support::{Folder, repository};

fn folder_with(name: &str) -> Folder {
    let read =
        |name| std::fs::read_to_string(repository("tests/codegen/volatile").join(name)).unwrap();
    Folder::with(&[("a.c", &read(name)), ("device.c", &read("device.c"))])
}

/// What the device prints for a file of assembly. The device cannot read compressed instructions.
fn accesses(folder: &Folder, machine: Machine, assembly: &str) -> String {
    folder.write("a.s", format!(".option norvc\n{assembly}"));
    machine.link_and_run(folder, "a.s device.c", "").success()
}

fn check_each_level(name: &str, expected: &str) {
    let folder = folder_with(name);

    for machine in [RV64, RV32]
        .into_iter()
        .filter(|machine| machine.is_installed())
    {
        for level in ["-O0", "-O1", "-O2"] {
            let command = format!("compile a.c {level} --target {}", machine.target);
            let assembly = folder.glassc(&command).success();
            let printed = accesses(&folder, machine, &assembly);
            assert_eq!(printed.trim(), expected.trim(), "{command}");
        }
    }
}

#[test]
fn scalars() {
    check_each_level("scalars.c", include_str!("volatile/scalars.out"));
}

#[test]
fn a_struct_is_copied_member_by_member() {
    check_each_level("aggregates.c", include_str!("volatile/aggregates.out"));
}

/// No device can watch these, since the file itself defines them.
#[test]
fn variables_that_nothing_else_can_reach_are_still_accessed() {
    let program = "
        static volatile short never_read, never_written;
        int f(void) {
            volatile short local = 1;
            volatile signed char cleared[20] = {0};
            never_read = 1, never_read = 2, local = 2;
            return never_written - never_written + 0 * local;
        }";
    let folder = Folder::with(&[("a.c", program)]);

    for level in ["-O0", "-O1", "-O2"] {
        for target in ["rv64", "rv32"] {
            let command = format!("compile a.c {level} --target {target}");
            let assembly = folder.glassc(&command).success();
            let count = |mnemonic| {
                assembly
                    .split_whitespace()
                    .filter(|word| *word == mnemonic)
                    .count()
            };

            assert_eq!(count("sh"), 4, "{assembly}");
            assert_eq!(count("lh"), 3, "{assembly}");
            assert!(count("sb") >= 20, "{assembly}");
        }
    }
}
