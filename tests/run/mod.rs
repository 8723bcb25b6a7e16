//! Running programs on the interpreter.

pub(crate) mod editor;
mod fairness;
mod formats;
mod headers;
mod library;
mod lua;
mod programs;
mod several_files;
mod test_command;
