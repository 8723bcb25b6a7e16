//! End-to-end tests of the `glassc` binary.

mod cli;
mod format;
mod hints;
mod protocol;
mod run;
mod run_editor;
mod run_headers;
mod run_lua;
mod run_test_command;
mod support;
