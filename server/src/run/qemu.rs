//! Links real assembly with a cross gcc, and runs it under QEMU.

use std::io::{self, ErrorKind, Read};
use std::process::{Command, ExitStatus, Output, Stdio};

use glassc_hir::{Extension, FloatAbi, Machine, Target};

use super::cleanup::{OwnedChild, PrivateFolder};

struct Toolchain {
    compiler: &'static str,
    flags: &'static [&'static str],
    runtime: &'static [RuntimeFile],
    /// Debian's packages for the compiler and its C library.
    packages: &'static str,
}

/// A file that is linked with every program.
struct RuntimeFile {
    name: &'static str,
    text: &'static str,
}

const SYSY: RuntimeFile = RuntimeFile {
    name: "sysy.c",
    text: include_str!("sysy.c"),
};

const LINUX: Toolchain = Toolchain {
    compiler: "riscv64-linux-gnu-gcc",
    flags: &["-static"],
    runtime: &[SYSY],
    packages: "gcc-riscv64-linux-gnu and libc6-dev-riscv64-cross",
};

const BARE_METAL: Toolchain = Toolchain {
    compiler: "riscv64-unknown-elf-gcc",
    // With a script of its own named, even an empty one, picolibc leaves out its layout for boards.
    flags: &["--specs=picolibc.specs", "-nostartfiles", "-T", "linux.ld"],
    runtime: &[
        SYSY,
        RuntimeFile {
            name: "picolibc.c",
            text: include_str!("picolibc.c"),
        },
        RuntimeFile {
            name: "linux.ld",
            text: "SECTIONS {} INSERT AFTER .bss;\n",
        },
    ],
    packages: "gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf",
};

/// The flags that choose the libraries for `machine`, and let the assembler take its instructions.
///
/// A toolchain has libraries for only some values of `-march`. So they are asked for with just the
/// extensions that they need.
fn machine_flags(machine: &Machine) -> Vec<String> {
    let mut flags = vec![format!("-Wa,-march={}", machine.march())];
    if !machine.is_bare_metal() {
        return flags;
    }

    let width = 8 * machine.target().word_bytes();
    let products = if machine.has(Extension::M) { "m" } else { "" };
    let floats = match machine.float_abi() {
        FloatAbi::Soft => "",
        FloatAbi::Single => "f",
        FloatAbi::Double => "fd",
    };
    flags.push(format!("-march=rv{width}i{products}{floats}"));
    flags.push(format!("-mabi={}", machine.mabi()));
    flags
}

/// Whether the compiler has no libraries for `machine`, and would take its default ones.
fn lacks_libraries(compiler: &str, machine: &Machine) -> bool {
    let mut question = Command::new(compiler);
    question
        .args(machine_flags(machine))
        .arg("-print-multi-directory");

    let is_default = |answer: Output| answer.stdout.trim_ascii() == b".";
    machine.is_bare_metal() && question.output().is_ok_and(is_default)
}

pub(crate) enum QemuError {
    /// A tool cannot be started, or a file cannot be written.
    Host(String),
    /// What the linker said.
    Program(String),
}

/// Says why a tool could not be started.
fn explained(error: &io::Error, tool: &str, packages: &str) -> String {
    match error.kind() {
        ErrorKind::NotFound => {
            format!(
                "--qemu needs `{tool}`, which is not on the PATH; on Debian, install {packages}"
            )
        }
        _ => format!("cannot start `{tool}`: {error}"),
    }
}

/// Runs the compiler, and gives what it said if it failed.
fn complaints(compiler: &mut Command) -> io::Result<Option<String>> {
    // In a group of its own it can be ended together with its assembler and linker.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(compiler, 0);
    compiler
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = OwnedChild::spawn(compiler)?;

    let mut said = Vec::new();
    if let Some(errors) = &mut child.0.stderr {
        errors.read_to_end(&mut said)?;
    }
    let has_failed = !child.0.wait()?.success();
    Ok(has_failed.then(|| String::from_utf8_lossy(&said).into_owned()))
}

/// A linked program in a temporary folder.
pub(crate) struct Executable {
    folder: PrivateFolder,
    emulator: &'static str,
}

impl Executable {
    /// `assemblies` has one text for each file of the program.
    pub(crate) fn link(assemblies: &[String], machine: &Machine) -> Result<Self, QemuError> {
        let tools = if machine.is_bare_metal() {
            BARE_METAL
        } else {
            LINUX
        };
        let emulator = match machine.target() {
            Target::Rv64 => "qemu-riscv64",
            Target::Rv32 => "qemu-riscv32",
        };
        let unwritable = |error| QemuError::Host(format!("cannot write a temporary file: {error}"));
        let folder = PrivateFolder::new("glassc-qemu").map_err(unwritable)?;

        let mut compiler = Command::new(tools.compiler);
        compiler
            .current_dir(folder.path())
            .env("TMPDIR", folder.path())
            .args(machine_flags(machine))
            .args(tools.flags)
            .args(["-w", "-o", "program"]);

        for (number, assembly) in (1..).zip(assemblies) {
            let name = format!("file{number}.s");
            std::fs::write(folder.path().join(&name), assembly).map_err(unwritable)?;
            compiler.arg(name);
        }
        for RuntimeFile { name, text } in tools.runtime {
            std::fs::write(folder.path().join(name), text).map_err(unwritable)?;
            // The linker script is named by a flag.
            if !tools.flags.contains(name) {
                compiler.arg(name);
            }
        }

        // On bare metal, `picolibc.c` stands in for libatomic.
        if !machine.is_bare_metal() {
            compiler.arg("-latomic");
        }
        match complaints(compiler.arg("-lm")) {
            Ok(None) => Ok(Self { folder, emulator }),
            Ok(Some(_)) if lacks_libraries(tools.compiler, machine) => {
                Err(QemuError::Host(format!(
                    "--qemu needs libraries for `-march={} -mabi={}`, which this `{}` lacks; on Debian, install {}",
                    machine.march(),
                    machine.mabi(),
                    tools.compiler,
                    tools.packages
                )))
            }
            Ok(Some(text)) => Err(QemuError::Program(format!(
                "the program does not link:\n{}",
                text.trim_end()
            ))),
            Err(error) => Err(QemuError::Host(explained(
                &error,
                tools.compiler,
                tools.packages,
            ))),
        }
    }

    pub(crate) fn spawn(
        &self,
        input: Stdio,
        output: Stdio,
        errors: Stdio,
    ) -> Result<OwnedChild, QemuError> {
        let mut emulator = Command::new(self.emulator);
        emulator
            .args(["-s", "512M"])
            .arg(self.folder.path().join("program"))
            .stdin(input)
            .stdout(output)
            .stderr(errors);
        OwnedChild::spawn(&mut emulator)
            .map_err(|error| QemuError::Host(explained(&error, self.emulator, "qemu-user")))
    }
}

/// The status as a shell gives it: 128 and the number of the signal, if one ended the program.
pub(crate) fn shell_status(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().unwrap_or(1) as u8
}
