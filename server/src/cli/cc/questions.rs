//! The flags that ask about the compiler, and build nothing.

use super::toolchain::Toolchain;
use crate::cli::{Failure, print};

const VERSION: &str = concat!("glassc ", env!("CARGO_PKG_VERSION"), "\n");

/// The version of gcc whose C glassc takes, as `__GNUC__` and its kin give it.
const GNU_VERSION: &str = "4.2.1\n";

const HELP: &str = "\
Compile C for RISC-V, with gcc's command line

Usage: glassc cc [GCC-ARGUMENTS]...

  -c, -S, -E, -fsyntax-only    Stop after assembling, compiling, preprocessing or checking
  -o FILE                      Write the result here
  -O0, -O1, -O2, -O3, -Os      Optimise; the other levels become the nearest [default: -O0]
  -g                           Add debug information
  -I, -isystem, -D, -U, …      As in gcc; so are -march, -std, -MD, -Wall, -l and more
  --gcc=PROGRAM                The cross gcc that assembles and links [env: GLASSC_GCC]
";

pub(super) enum Question {
    Help,
    Version,
    GnuVersion,
    /// `-v` without a file.
    Configuration,
    /// One about the machine or the libraries, with its flag.
    ForGcc(String),
}

impl Question {
    pub(super) fn asked_by(flag: &str) -> Option<Self> {
        Some(match flag {
            "--help" | "-h" => Self::Help,
            "--version" => Self::Version,
            "-dumpversion" | "-dumpfullversion" => Self::GnuVersion,
            "-dumpmachine" | "-dumpspecs" => Self::ForGcc(flag.into()),
            _ if flag.starts_with("-print-") || flag.starts_with("--print-") => {
                Self::ForGcc(flag.into())
            }
            _ => return None,
        })
    }
}

pub(super) fn answer(question: &Question, toolchain: &Toolchain) -> Result<(), Failure> {
    let flag = match question {
        Question::Help => return print(HELP.as_bytes()),
        Question::Version => return print(VERSION.as_bytes()),
        Question::GnuVersion => return print(GNU_VERSION.as_bytes()),
        Question::Configuration => {
            anstream::eprint!("{VERSION}");
            "-v"
        }
        Question::ForGcc(flag) => flag,
    };

    let mut gcc = toolchain.command();
    gcc.arg(flag);
    toolchain.run(gcc)
}
