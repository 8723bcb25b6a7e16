//! The language server, and the same compiler on the command line.
//!
//! Each module uses only those below it in this table.
//!
//! | module | its job |
//! | --- | --- |
//! | `cli` | the commands |
//! | `judge` | tests of another compiler, random programs, and shrinking |
//! | `lsp` | the protocol; nothing else sees its types |
//! | `languages` | what each kind of file offers: C and SysY, grammars and lexers |
//! | `views` | what the compiler makes of a function, as lines that know their source |
//! | `run` | runs of programs, on the interpreter or under QEMU |
//! | `disk` | the real files, for `ide` |
//! | `ide` | editor features, in offsets and plain types; it does no I/O |
//! | `graph` | graphs as DOT and SVG |
//! | `config` | settings |
//! | `codes` | the codes of diagnostics |
//! | `suggestion`, `threads` | "did you mean", and threads with large stacks |

mod cli;
mod codes;
mod config;
mod disk;
mod graph;
mod ide;
#[cfg(test)]
mod incremental_tests;
mod judge;
mod languages;
mod lsp;
mod run;
mod suggestion;
mod threads;
mod views;

use std::process::ExitCode;

/// Carries out the command that the process's arguments name.
pub fn main() -> ExitCode {
    threads::with_large_stacks(cli::main)
}
