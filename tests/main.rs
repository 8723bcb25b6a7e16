//! End-to-end tests of the `glassc` binary, grouped by what they test.

mod cli;
mod codegen;
mod editing;
mod grammar_files;
#[cfg(unix)]
mod judge;
mod language;
mod linking;
mod optimiser;
mod preprocessor;
mod protocol;
mod run;
mod simulator;
mod support;
mod views;
