//! The cross gcc, which assembles, links, and knows where its C library is.
//!
//! There are two kinds: one for Linux, and one for a board without an operating system. Unless the
//! user names a program, the flags decide which kind fits.

use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};

use glassc_hir::Machine;

use super::request::Request;
use crate::cli::Failure;
use crate::run::cleanup::OwnedChild;

/// The environment variable that names the program, if `--gcc` does not.
const VARIABLE: &str = "GLASSC_GCC";

/// The first of each list is Debian's name.
const FOR_LINUX: &[&str] = &["riscv64-linux-gnu-gcc", "riscv64-unknown-linux-gnu-gcc"];
const FOR_BARE_METAL: &[&str] = &[
    "riscv64-unknown-elf-gcc",
    "riscv32-unknown-elf-gcc",
    "riscv-none-elf-gcc",
    "riscv64-elf-gcc",
];

/// A flag that starts like this shows that the program does not run under Linux.
const SIGNS_OF_BARE_METAL: [&str; 5] = ["-nostdlib", "-T", "-Wl,-T", "--specs", "-specs"];

pub(super) struct Toolchain {
    program: String,
    /// Whether the user has named it.
    is_named: bool,
    /// The kind that the flags ask for.
    pub(super) is_for_bare_metal: bool,
    /// What every run gets.
    words: Vec<String>,
}

/// What gcc says of itself.
pub(super) struct Description {
    pub(super) is_for_linux: bool,
    /// Where it looks for `#include <…>`, in order.
    pub(super) folders: Vec<String>,
}

impl Toolchain {
    pub(super) fn choose(request: &Request) -> Self {
        let machine = request.settings.code_options().machine;
        let has_sign = SIGNS_OF_BARE_METAL
            .iter()
            .any(|sign| request.has_gcc_flag(sign));
        let is_for_bare_metal =
            machine.is_bare_metal() || (has_sign && !request.has_gcc_flag("-shared"));

        let from_environment = std::env::var(VARIABLE).ok().filter(|name| !name.is_empty());
        let named = request.gcc.clone().or(from_environment);

        Self {
            is_named: named.is_some(),
            program: named.unwrap_or_else(|| installed_program(is_for_bare_metal).into()),
            is_for_bare_metal,
            words: [machine_words(&machine), request.words_for_gcc.clone()].concat(),
        }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.words);
        command
    }

    /// gcc prints its own messages.
    pub(super) fn run(&self, mut command: Command) -> Result<(), Failure> {
        let child = OwnedChild::spawn(&mut command);
        let status = child.and_then(|mut child| child.0.wait());

        match status.map_err(|error| self.failure(&error))? {
            status if status.success() => Ok(()),
            status if status.code().is_some() => Err(Failure::Program),
            status => Err(Failure::Usage(format!("`{}`: {status}", self.program))),
        }
    }

    /// `None` if no gcc is installed. glassc can then still preprocess and compile.
    pub(super) fn describe(&self) -> Result<Option<Description>, Failure> {
        let mut command = self.command();
        command
            .args(["-E", "-v", "-x", "c", "-"])
            .env("LC_ALL", "C")
            .stdin(Stdio::null());

        let output = match command.output() {
            Err(error) if error.kind() == ErrorKind::NotFound && !self.is_named => return Ok(None),
            output => output.map_err(|error| self.failure(&error))?,
        };
        let said = String::from_utf8_lossy(&output.stderr);

        if !output.status.success() {
            let errors: Vec<_> = said
                .lines()
                .filter(|line| line.contains("error:"))
                .collect();
            let message = format!("`{}` refuses these flags", self.program);
            return Err(Failure::Usage(
                [vec![&*message], errors].concat().join("\n"),
            ));
        }
        self.description_in(&said).map(Some)
    }

    /// Reads what `gcc -E -v` has said.
    fn description_in(&self, said: &str) -> Result<Description, Failure> {
        let target = said.lines().find_map(|line| line.strip_prefix("Target: "));
        let Some(target) = target.filter(|target| target.starts_with("riscv")) else {
            let message = format!("`{}` is not a gcc for RISC-V", self.program);
            return Err(Failure::Usage(message));
        };

        let list = said
            .lines()
            .skip_while(|line| !line.starts_with("#include <...> search starts here"))
            .skip(1);
        let folders = list.map_while(|line| line.strip_prefix(' '));

        Ok(Description {
            is_for_linux: target.contains("linux"),
            folders: folders.map(String::from).collect(),
        })
    }

    /// Says why the program could not be started.
    fn failure(&self, error: &io::Error) -> Failure {
        let program = &self.program;
        if error.kind() != ErrorKind::NotFound {
            return Failure::Usage(format!("cannot start `{program}`: {error}"));
        }

        let advice = if self.is_named {
            format!("`--gcc` or {VARIABLE} names it")
        } else {
            let package = format!("gcc-{}", program.trim_end_matches("-gcc"));
            format!("on Debian, install {package}, or name another gcc with {VARIABLE}")
        };
        Failure::Usage(format!(
            "this needs `{program}`, which is not on the PATH; {advice}"
        ))
    }
}

/// The first gcc on the PATH, by preference of the wanted kind. Either kind can assemble, and can
/// link a program that needs no library. If there is none, this is the one to install.
fn installed_program(is_for_bare_metal: bool) -> &'static str {
    let candidates = if is_for_bare_metal {
        [FOR_BARE_METAL, FOR_LINUX].concat()
    } else {
        [FOR_LINUX, FOR_BARE_METAL].concat()
    };

    let installed = candidates.iter().find(|name| is_on_path(name));
    installed.unwrap_or(&candidates[0])
}

fn is_on_path(program: &str) -> bool {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(&name).is_file())
}

/// gcc's own default may be another machine than glassc's.
fn machine_words(machine: &Machine) -> Vec<String> {
    vec![
        format!("-march={}", machine.march()),
        format!("-mabi={}", machine.mabi()),
    ]
}
