//! The `glassc` binary: a language server, and the same compiler on the command line.

mod cli;
mod config;
mod graph;
mod ide;
#[cfg(test)]
mod incremental_tests;
mod lsp;
mod run;
mod threads;
mod views;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    threads::with_large_stacks(cli::main)
}
