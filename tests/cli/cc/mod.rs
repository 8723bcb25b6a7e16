//! `glassc cc`, against the cross gcc that it stands in for.

mod builds;
mod debugging;
mod flags;
mod preprocessing;
mod warnings;

use crate::support::{Folder, Outcome};

const GCC: &str = "riscv64-linux-gnu-gcc";
const BARE_GCC: &str = "riscv64-unknown-elf-gcc";
const QEMU: &str = "qemu-riscv64";

/// `arguments` are separated by spaces.
fn tool(folder: &Folder, program: &str, arguments: &str) -> Outcome {
    let mut command = folder.command(program);
    Outcome::of(command.args(arguments.split_whitespace()), b"")
}
