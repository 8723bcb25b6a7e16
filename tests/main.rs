//! End-to-end tests of the `glassc` binary.

mod cli;
mod codegen;
mod codegen_abi;
mod codegen_views;
mod completion;
mod docs;
mod format;
mod hints;
mod navigation;
mod optimiser;
mod protocol;
mod refactoring;
mod run;
mod run_course;
mod run_editor;
mod run_headers;
mod run_lua;
mod run_stack_machine;
mod run_test_command;
mod support;
mod typing;
mod views;
mod warnings;
