//! The ways to run the `main.c` of a folder. Each gives what the program prints.

use crate::support::Folder;
use crate::support::qemu::Machine;

/// With gcc, which defines `REFERENCE`.
pub(super) fn by_gcc(folder: &Folder, machine: Machine) -> String {
    machine
        .link_and_run(folder, "-O0 -DREFERENCE main.c", "")
        .success()
}

pub(super) fn compiled(folder: &Folder, machine: Machine, level: u64) -> String {
    let command = format!(
        "compile main.c -o main.s -O{level} --target {}",
        machine.target
    );
    folder.glassc(&command).success();
    machine.link_and_run(folder, "main.s", "").success()
}

pub(super) fn interpreted(folder: &Folder, machine: Machine) -> String {
    folder
        .glassc(&format!("run main.c --target {}", machine.target))
        .success()
}
