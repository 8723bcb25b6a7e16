//! Links assembly and C with a cross gcc, and runs the program under QEMU.

use super::{Folder, Outcome, has_tools};

#[derive(Clone, Copy)]
pub(crate) struct Machine {
    /// As `--target` spells it.
    pub(crate) target: &'static str,
    compiler: &'static str,
    flags: &'static str,
    emulator: &'static str,
}

pub(crate) const RV64: Machine = Machine {
    target: "rv64",
    compiler: "riscv64-linux-gnu-gcc",
    flags: "-static",
    emulator: "qemu-riscv64",
};

pub(crate) const RV32: Machine = Machine {
    target: "rv32",
    compiler: "riscv64-unknown-elf-gcc",
    flags: "-march=rv32imfd -mabi=ilp32d --specs=picolibc.specs -nostartfiles -T linux.ld rv32.c",
    emulator: "qemu-riscv32",
};

impl Machine {
    pub(crate) fn is_installed(self) -> bool {
        has_tools(&[self.compiler, self.emulator])
    }

    /// `inputs` are gcc's files and flags, separated by spaces. Among them, `sysy.c` is the SysY
    /// library.
    pub(crate) fn link_and_run(self, folder: &Folder, inputs: &str, stdin: &str) -> Outcome {
        folder.write("sysy.c", include_str!("../../server/src/run/sysy.c"));
        folder.write("rv32.c", include_str!("../../server/src/run/rv32.c"));
        folder.write("linux.ld", "SECTIONS {} INSERT AFTER .bss;\n");

        let arguments = format!("-w -o program {} {inputs} -lm", self.flags);
        let mut compiler = folder.command(self.compiler);
        Outcome::of(compiler.args(arguments.split_whitespace()), b"").success();

        let mut emulator = folder.command(self.emulator);
        Outcome::of(emulator.args(["-s", "256M", "./program"]), stdin.as_bytes())
    }
}
