//! An interpreter for the IR. It is the oracle of the optimiser's tests, and what `glassc run` runs.
//!
//! [`Program::link`] decodes the functions that the entry can reach into flat code. A [`Process`] runs that code on
//! explicit stacks, so a program's recursion is never the host's. Each value carries a shadow: the object that it
//! points into, and which of its bytes nothing has written. That is how faults are caught that hardware lets pass.

mod arithmetic;
mod call;
mod code;
mod counts;
mod decode;
mod execute;
mod fault;
mod host;
mod library;
mod link;
mod memory;
mod module;
mod peek;
#[cfg(test)]
mod tests;
mod value;

use glassc_hir::typed::Object;

pub use execute::{Process, Streams};
pub use fault::{Fault, Report, Site};
pub use link::{Missing, Program};
pub use module::Module;

use crate::ir::Function;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// What the entry returned, or what was passed to `exit`. A process's status is its lowest byte.
    Exit(i32),
    Fault(Report),
}

/// What can be seen of a whole run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    pub output: Vec<u8>,
    /// `None` if the steps ran out first.
    pub end: Option<End>,
    pub warnings: Vec<Report>,
}

/// Whether the interpreter's library has a function or a variable of this name.
pub fn is_in_library(name: &str) -> bool {
    library::find(name).is_some()
}

/// Runs `main` on `input` for at most `steps` basic blocks.
pub fn run(
    functions: &[&Function],
    objects: &[&Object],
    input: &[u8],
    steps: u64,
) -> Result<Transcript, Vec<Missing>> {
    let program = Program::link(functions, objects)?;
    let (mut input, mut output, mut errors) = (input, Vec::new(), std::io::sink());
    let mut process = Process::new(
        &program,
        Streams {
            input: &mut input,
            output: &mut output,
            errors: &mut errors,
        },
    );
    let end = process.run_for(steps);
    let warnings = process.take_warnings();
    Ok(Transcript {
        output,
        end,
        warnings,
    })
}
