//! The command line.
//!
//! Each command has a module with its `Args` and a function `run`: `cc`, `check`, `compile`,
//! `fmt`, `generate`, `run`, `show`, `shrink` and `test`. The other modules serve the commands.
//!
//! | module | its job |
//! | --- | --- |
//! | `flags` | the options that all commands share |
//! | `program` | reads a file, with its settings |
//! | `case`, `trial` | a program with its input, and one test of a compiler on it |
//! | `batch` | works through many files |
//! | `report` | prints diagnostics |
//! | `write` | writes files and standard output |
//! | `screen`, `line_editor` | the output and the typed input of an interpreted program |

mod batch;
mod build;
mod case;
mod cc;
mod check;
mod compile;
mod flags;
mod flavour;
mod fmt;
mod generate;
#[cfg(unix)]
mod line_editor;
mod program;
mod report;
mod run;
mod screen;
mod show;
mod shrink;
mod test;
mod trial;
mod write;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::flags::Flags;
use self::program::Program;
use self::write::{print, write_atomically};
use crate::views::Refusal;

/// A language server for SysY and C with a glass-box RISC-V compiler inside.
#[derive(Parser)]
#[command(name = "glassc", version, after_help = EXIT_STATUSES)]
enum Command {
    /// Serve an editor on standard input and output
    Lsp {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
        /// End when this process does
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process_id: Option<u32>,
    },
    /// Report errors and warnings in files or folders
    Check(check::Args),
    /// Compile a file to GNU assembly for RISC-V
    Compile(compile::Args),
    /// Compile, assemble and link, with gcc's command line
    Cc(cc::Args),
    /// Show what the compiler makes of a file or of one function
    Show(show::Args),
    /// Run a program on the built-in interpreter, which catches faults
    Run(run::Args),
    /// Run programs against the .in and .out files beside them, or test your own compiler on them
    Test(test::Args),
    /// Print a random SysY program whose result is well defined
    Generate(generate::Args),
    /// Print the smallest program on which your compiler fails as it does on a given one
    Shrink(shrink::Args),
    /// Run what the language server prepared for an editor
    #[command(hide = true)]
    RunJob { folder: std::path::PathBuf },
    /// Format files or folders in place
    Fmt(fmt::Args),
    /// Print completions for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

const EXIT_STATUSES: &str = "The exit status is 0 for success, 1 for errors in the program, \
    and 2 for a wrong call or an unreadable file.";

/// Why a command did not succeed.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The program has errors, which have been printed.
    Program,
    /// The call is wrong, or a file cannot be read or written.
    Usage(String),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::BadRequest(message) => Self::Usage(message),
            Refusal::Program(message) => {
                report::message(&message);
                Self::Program
            }
        }
    }
}

pub(crate) fn main() -> ExitCode {
    let command = match Command::try_parse_from(command_line()) {
        Ok(command) => command,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // The text of `--help` or `--version`.
        Err(text) => return exit_code(write::printed(text.print())),
    };

    let outcome = match command {
        Command::Lsp {
            client_process_id, ..
        } => {
            if let Some(id) = client_process_id {
                crate::lsp::end_with_process(id);
            }
            return crate::lsp::serve();
        }
        Command::Check(args) => check::run(&args),
        Command::Compile(args) => compile::run(&args),
        Command::Cc(args) => cc::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Run(args) => return run::run(&args).unwrap_or_else(Failure::exit),
        Command::RunJob { folder } => return run::job(&folder).unwrap_or_else(Failure::exit),
        Command::Test(args) => test::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Shrink(args) => shrink::run(&args),
        Command::Fmt(args) => fmt::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "glassc", &mut script);
            print(&script)
        }
    };
    exit_code(outcome)
}

/// Started as `glassc-cc`, it is `glassc cc`. Some builds need a compiler whose name is one word.
fn command_line() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let program = words.first().and_then(|path| Path::new(path).file_stem());
    if program.is_some_and(|name| name == "glassc-cc") {
        words.insert(1, "cc".into());
    }
    words
}

fn exit_code(outcome: Result<(), Failure>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.exit(),
    }
}

impl Failure {
    pub(crate) fn exit(self) -> ExitCode {
        match self {
            Self::Program => ExitCode::from(1),
            Self::Usage(message) => {
                report::message(&message);
                ExitCode::from(2)
            }
        }
    }
}
