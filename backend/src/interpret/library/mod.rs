//! The library that a running program calls: SysY's, the common parts of C's, and libgcc's helpers.
//!
//! The library does not know how the program is executed. It reaches the program's memory, streams
//! and functions only through the trait [`Machine`]:
//!
//! ```text
//! machine ---- Library::call(strlen, [pointer]) ----> library
//! machine <--- Machine::load_byte(pointer) ---------- library    once for each byte
//! machine <--- Outcome::Returned([length, 0]) ------- library
//! ```
//!
//! Where C leaves a choice, the functions do what glibc does. On `rv32` the real C library is
//! picolibc, so there they have its error numbers, messages and random numbers.
//!
//! - [`machine`] has the trait, and [`call`] has what each function is given and gives back.
//! - [`sysy`], [`stdio`], [`stdlib`], [`control`], [`string`], [`ctype`], [`errno`], [`math`],
//!   [`libgcc`] and [`atomic`] each have a table of functions. A new function is one line in a
//!   table.
//! - [`implied`] has one more table, of the functions that only machine code calls.
//! - [`streams`], [`tasks`] and [`random`] hold what the library remembers between calls.
//! - [`format`], [`print`], [`float`] and [`decimal`] are the parts of `printf`.
//! - [`scan`] and [`numeral`] are the parts of `scanf`. [`conversion`] serves both.

mod atomic;
mod call;
mod control;
mod conversion;
mod ctype;
mod decimal;
mod errno;
mod error_messages;
mod float;
mod format;
mod implied;
mod libgcc;
mod machine;
mod math;
mod merge_sort;
mod numeral;
mod print;
mod random;
mod scan;
mod stdio;
mod stdlib;
mod streams;
mod string;
mod sysy;
mod tasks;
#[cfg(test)]
mod tests;

use self::call::{Arguments, Libc, State};
pub(super) use self::call::{Builtin, Outcome};
pub(super) use self::machine::{Argument, Machine, Storage};
pub(super) use self::streams::Stream;
use super::fault::{Step, misuse};
use super::value::Value;

const TABLES: &[&[Builtin]] = &[
    sysy::FUNCTIONS,
    stdio::FUNCTIONS,
    stdlib::FUNCTIONS,
    control::FUNCTIONS,
    string::FUNCTIONS,
    ctype::FUNCTIONS,
    errno::FUNCTIONS,
    math::FUNCTIONS,
    libgcc::FUNCTIONS,
    atomic::FUNCTIONS,
];

/// What the library defines under a name.
pub(super) enum Export {
    Function(&'static Builtin),
    /// The variable `stdin`, `stdout` or `stderr`.
    Stream(Stream),
}

pub(super) fn find(name: &str) -> Option<Export> {
    // glibc's own headers rename some functions.
    let name = name.strip_prefix("__isoc99_").unwrap_or(name);

    let mut builtins = TABLES.iter().copied().flatten();
    match builtins.find(|builtin| builtin.name == name) {
        Some(builtin) => Some(Export::Function(builtin)),
        None => Stream::named(name).map(Export::Stream),
    }
}

/// The same, with what compilers and real headers call behind the program's back.
pub(super) fn find_for_machine_code(name: &str) -> Option<Export> {
    let name = name.strip_prefix("__isoc23_").unwrap_or(name);
    let alias = implied::ALIASES.iter().find(|&&(alias, _)| alias == name);
    let name = alias.map_or(name, |&(_, meaning)| meaning);

    let builtin = all_for_machine_code().find(|builtin| builtin.name == name);
    builtin.map(Export::Function).or_else(|| find(name))
}

pub(super) fn all_for_machine_code() -> impl Iterator<Item = &'static Builtin> {
    TABLES.iter().copied().flatten().chain(implied::FUNCTIONS)
}

/// The C library that a compiled program would be linked with. Where the two differ, this library
/// behaves as that one does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RealLibrary {
    Glibc,
    Picolibc,
}

/// The library of one run. Every method must be given the same machine.
pub(super) struct Library {
    state: State,
}

impl Library {
    pub(super) fn new(real: RealLibrary) -> Self {
        Self {
            state: State::new(real),
        }
    }

    /// Creates the library's variables. This must come before the first call.
    pub(super) fn start(&mut self, machine: &mut dyn Machine) -> Step {
        self.on(machine).create_errno()
    }

    pub(super) fn call(
        &mut self,
        machine: &mut dyn Machine,
        builtin: &Builtin,
        arguments: &[Argument],
    ) -> Step<Outcome> {
        let outcome = (builtin.function)(&mut self.on(machine), &Arguments(arguments))?;

        // The program must not take this for the end of its input.
        if self.was_interrupted() {
            return misuse("the wait for input was interrupted");
        }
        Ok(outcome)
    }

    /// Continues the function that made the latest [`Machine::call_back`], which gave `result`.
    pub(super) fn resume(&mut self, machine: &mut dyn Machine, result: Value) -> Step<Outcome> {
        control::resume(&mut self.on(machine), result)
    }

    /// Does what `atexit` does.
    pub(super) fn call_at_exit(&mut self, function: Value) {
        self.state.exit_handlers.push(function);
    }

    /// Does what follows the return from `main`: runs the `atexit` handlers, and ends the run.
    pub(super) fn exit(&mut self, machine: &mut dyn Machine, status: Value) -> Step<Outcome> {
        control::exit(&mut self.on(machine), status)
    }

    pub(super) fn flush(&mut self, machine: &mut dyn Machine) -> Step {
        self.on(machine).flush()
    }

    /// Whether a library function waits for the result of a callback.
    pub(super) fn is_waiting(&self) -> bool {
        !self.state.waiting.is_empty()
    }

    /// Whether the innermost such function waits for a comparison, and not for a handler of `exit`.
    pub(super) fn needs_result(&self) -> bool {
        !matches!(self.state.waiting.last(), Some(tasks::Task::Exit { .. }))
    }

    /// Whether a wait for input was cut short.
    pub(super) fn was_interrupted(&self) -> bool {
        self.state.input.was_interrupted
    }

    fn on<'a>(&'a mut self, machine: &'a mut dyn Machine) -> Libc<'a> {
        Libc {
            word: machine.target().word_bytes() as usize,
            machine,
            state: &mut self.state,
        }
    }
}
