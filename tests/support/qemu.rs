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

pub(crate) const RV32: Machine = Machine::bare_metal("rv32", "-march=rv32imfd -mabi=ilp32d");

pub(crate) const BARE_METAL_GCC: &str = "riscv64-unknown-elf-gcc";
const PICOLIBC: &str = "--specs=picolibc.specs -nostartfiles -T linux.ld picolibc.c";

impl Machine {
    /// A machine that has picolibc. `flags` are gcc's `-march` and `-mabi`.
    pub(crate) const fn bare_metal(target: &'static str, flags: &'static str) -> Self {
        let is_32_bit = target.as_bytes()[2] == b'3';
        Self {
            target,
            compiler: BARE_METAL_GCC,
            flags,
            emulator: if is_32_bit {
                "qemu-riscv32"
            } else {
                "qemu-riscv64"
            },
        }
    }

    pub(crate) fn is_installed(self) -> bool {
        has_tools(&[self.compiler, self.emulator])
    }

    /// `inputs` are gcc's files and flags, separated by spaces. Among them, `sysy.c` is the SysY
    /// library.
    pub(crate) fn link_and_run(self, folder: &Folder, inputs: &str, stdin: &str) -> Outcome {
        folder.write("sysy.c", include_str!("../../server/src/run/sysy.c"));
        folder.write(
            "picolibc.c",
            include_str!("../../server/src/run/picolibc.c"),
        );
        folder.write("linux.ld", "SECTIONS {} INSERT AFTER .bss;\n");

        let library = if self.compiler == BARE_METAL_GCC {
            PICOLIBC
        } else {
            ""
        };
        let arguments = format!("-w -o program {} {library} {inputs} -lm", self.flags);
        let mut compiler = folder.command(self.compiler);
        Outcome::of(compiler.args(arguments.split_whitespace()), b"").success();

        let mut emulator = folder.command(self.emulator);
        Outcome::of(emulator.args(["-s", "256M", "./program"]), stdin.as_bytes())
    }
}
