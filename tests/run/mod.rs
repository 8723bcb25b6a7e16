//! Running programs on the interpreter.

mod editor;
mod headers;
mod lua;
mod programs;
mod test_command;
